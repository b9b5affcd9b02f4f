"""The kernel that grows one tree, depth first and left first, with no recursion."""

import math

from engine.arrays import Ints
from engine.jit import bare_kernel, bare_subroutine
from engine.trees.choosing import draw_variable, keep_others, kept_cut
from engine.trees.codes import LEFT, LEVELS, NO_SIDE, RIGHT
from engine.trees.complexity import bound, cap_of_right, lower_to_parents, settle
from engine.trees.descent import at
from engine.trees.dividing import divide, open_node, place_rows, weigh_sides
from engine.trees.records import Bench, Growth, Record, Records, Sample
from engine.trees.scanning import TIE
from engine.trees.searching import search
from engine.trees.summarising import choose_cheapest_class, summarise_classes, summarise_numbers
from engine.trees.surrogates import mimic


@bare_subroutine
def _primary_variable(
    sample: Sample,
    bench: Bench,
    rows: Ints,
    totals: Records,
    rules: Record,
    state: Record,
    unit: float,
    stop: Ints,
) -> int:
    """The variable with the best split, or -1. A forest draws on past `tried` until one can split at all."""
    tie = 0.0 if rules.cart and rules.classes else TIE
    best, bar = -1, 0.0 if rules.cart else -1.0
    for place in range(len(bench.variables)):
        if stop[0] or (place >= rules.tried and best >= 0):
            break
        if not rules.cart:
            draw_variable(bench.variables, place, state)
        variable = bench.variables[at(place)]
        found = bench.found[at(variable)]
        splits = search(sample, bench, rows, totals, rules, variable, 0.0 if rules.competitors else bar)
        if splits and rules.cart:
            state.largest = found.score / unit if found.score / unit > state.largest else state.largest
            splits = found.score / unit > 1e-10 * state.largest
        if not splits:
            found.score = math.nan
        elif found.score > bar:
            best, bar = variable, found.score + abs(found.score) * tie
    return best


@bare_subroutine
def _use_surrogates(
    sample: Sample,
    bench: Bench,
    rows: Ints,
    rules: Record,
    index: int,
    tree: Growth,
    state: Record,
    stop: Ints,
) -> None:
    """Find a node's surrogates and its majority side, and let the surrogates place what rows they can."""
    node, first = tree.nodes[index], state.others
    sent = weigh_sides(sample, rows, bench.items)
    node.missing = LEFT if sent[0] > sent[1] else RIGHT if sent[1] > sent[0] else NO_SIDE
    for variable in range(len(bench.found)):
        if stop[0] or variable == node.variable or not mimic(sample, bench, rows, sent, variable):
            bench.found[at(variable)].score = math.nan
    keep_others(bench.found, bench.levels, rules.surrogates, index, True, TIE, tree, state)
    unplaced = len(rows) - sent[2]
    for other in range(first, state.others):
        if unplaced:
            unplaced = place_rows(sample, bench, rows, tree.others[other].variable, False)


@bare_subroutine
def _can_fail(column: Record, found: Record, levels: Ints) -> bool:
    """Whether any row of the data might get no side from this split."""
    return column.has_gaps or (found.test == LEVELS and levels[column.slot] < column.distinct)


@bare_kernel
def grow(
    sample: Sample,
    bench: Bench,
    totals: Records,
    all_rules: Records,
    tree: Growth,
    states: Records,
    stop: Ints,
) -> None:
    """Grow from the rows that have copies. Splits short of `alpha` are left for the caller to prune."""
    rules, state, nodes, items = all_rules[0], states[0], tree.nodes, bench.items
    count = 0
    for row in range(len(sample.copies)):
        bench.rows[at(count)] = row
        count += sample.copies[at(row)] > 0
    open_node(nodes[0], -1, 0, 0, count)
    state.nodes, state.others, state.levels, state.largest = 1, 0, 0, 0.0

    index = 0
    while not stop[0]:
        node = nodes[index]
        rows = bench.rows[node.first : node.stop]
        if rules.classes:
            summarise_classes(sample, rows, items, node, totals[0], bench.sums, rules)
            if rules.cart:
                choose_cheapest_class(sample, rows, node, tree.counts[index])
        else:
            summarise_numbers(sample, rows, items, node, totals[0])
        if index == 0 or not rules.cart:
            node.cap = node.risk
        node.complexity, node.risk_below, node.splits_below = rules.alpha, node.risk, 0

        variable = -1
        if (
            totals[0].count >= rules.minsplit
            and node.depth < rules.depth
            and bound(node) > rules.alpha
            and node.risk > 0
        ):
            unit = 1.0 if rules.classes else node.risk
            variable = _primary_variable(sample, bench, rows, totals, rules, state, unit, stop)

        if variable >= 0:
            found = bench.found[variable]
            node.variable, node.test, node.missing = variable, found.test, found.missing
            node.cut, node.improvement = kept_cut(found, bench.levels, tree.levels, state), found.score
            found.score = math.nan
            keep_others(
                bench.found,
                bench.levels,
                rules.competitors,
                index,
                False,
                0.0 if rules.classes else TIE,
                tree,
                state,
            )
            place_rows(sample, bench, rows, variable, True)
            if rules.surrogates and (
                rules.explain or _can_fail(sample.columns[variable], found, bench.levels)
            ):
                _use_surrogates(sample, bench, rows, rules, index, tree, state, stop)
            lefts, rights = divide(rows, items, node.missing, bench.spare)
            if node.missing == NO_SIDE and not rules.cart:
                node.missing = LEFT if lefts > rights else RIGHT
            node.left = state.nodes
            state.nodes += 2
            open_node(nodes[node.left], index, node.depth + 1, node.first, lefts)
            open_node(nodes[node.left + 1], index, node.depth + 1, node.first + lefts, rights)
            nodes[node.left].cap = bound(node) - rules.alpha
            index = node.left
            continue

        # Left children are odd. Climb out of every subtree that this leaf completes, then cross to the right.
        while index and not index & 1:
            if rules.cart:
                settle(nodes[nodes[index].parent], nodes[index - 1], nodes[index], rules.alpha)
            index = nodes[index].parent
        if index == 0:
            break
        nodes[index + 1].cap = cap_of_right(nodes[nodes[index].parent], nodes[index], rules.alpha)
        index += 1
    if rules.cart:
        lower_to_parents(nodes, state.nodes)
