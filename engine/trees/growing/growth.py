"""The kernel that grows trees, each depth first and left first, with no recursion."""

import math

from engine.arrays import Ints
from engine.instructions import at
from engine.jit import bare_kernel, bare_subroutine
from engine.trees.codes import LEFT, LEVELS, NO_SIDE, RIGHT
from engine.trees.growing.choosing import draw_variable, keep_others, kept_cut
from engine.trees.growing.complexity import bound, cap_of_right, lower_to_parents, settle
from engine.trees.growing.dividing import divide, label_sides, open_node, weigh_sides
from engine.trees.growing.huddling import huddle
from engine.trees.growing.impurity import measure
from engine.trees.growing.planting import pack, plant
from engine.trees.growing.records import Bench, Growth, Packed, Record, Records, Sample
from engine.trees.growing.scanning import TIE
from engine.trees.growing.searching import search
from engine.trees.growing.summarising import choose_cheapest_class, summarise
from engine.trees.growing.surrogates import mimic


@bare_subroutine
def _primary_variable(
    sample: Sample,
    bench: Bench,
    rows: Ints,
    rules: Record,
    state: Record,
    node: Record,
    stop: Ints,
) -> int:
    """The variable with the best split, or -1. A forest draws on past `tried` until one can split at all."""
    measure(bench.totals[0], bench.sums, rules.information)
    if not rules.classes:
        bench.totals[0].impurity = node.risk
    unit, perfect = 1.0 if rules.classes else node.risk, bench.totals[0].impurity
    best, bar = -1, 0.0 if rules.cart else -math.inf
    for place in range(len(bench.variables)):
        if stop[0] or (best >= 0 and (place >= rules.tried or (bar >= perfect and not rules.competitors))):
            break
        if not rules.cart:
            draw_variable(bench.variables, place, state)
        variable = bench.variables[at(place)]
        found = bench.found[at(variable)]
        splits = search(sample, bench, rows, rules, node, variable, 0.0 if rules.competitors else bar)
        if splits and rules.cart:
            state.largest = found.score / unit if found.score / unit > state.largest else state.largest
            splits = found.score / unit > 1e-10 * state.largest
        if not splits:
            found.score = math.nan
        elif found.score - found.handicap > bar:
            best, bar = variable, found.score - found.handicap + abs(found.score) * rules.tie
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
    """Find a node's surrogates and its majority side, and label each item with the side that its row gets."""
    node, first = tree.nodes[index], state.others
    label_sides(sample, bench, rows, node.variable, True)
    sent = weigh_sides(sample, rows, bench.items)
    node.missing = LEFT if sent[0] > sent[1] else RIGHT if sent[1] > sent[0] else NO_SIDE
    for variable in range(len(bench.found)):
        if stop[0] or variable == node.variable or not mimic(sample, bench, rows, sent, variable):
            bench.found[at(variable)].score = math.nan
    keep_others(bench.found, bench.levels, rules.surrogates, index, True, TIE, tree, state)
    if sent[2] < len(rows):
        for other in range(first, state.others):
            label_sides(sample, bench, rows, tree.others[other].variable, False)


@bare_subroutine
def _split(
    sample: Sample,
    bench: Bench,
    rows: Ints,
    rules: Record,
    index: int,
    tree: Growth,
    state: Record,
    stop: Ints,
) -> None:
    """Give a node the split that was found for its variable, and two children."""
    node = tree.nodes[index]
    found, column = bench.found[node.variable], sample.columns[node.variable]
    node.test, node.missing, node.improvement = found.test, found.missing, found.score
    node.cut, found.score = kept_cut(found, bench.levels, tree.levels, state), math.nan
    keep_others(bench.found, bench.levels, rules.competitors, index, False, rules.tie, tree, state)
    can_fail = column.has_gaps or (found.test == LEVELS and bench.levels[column.slot] < column.distinct)
    with_surrogates = rules.surrogates > 0 and (rules.explain or can_fail)
    if with_surrogates:
        _use_surrogates(sample, bench, rows, rules, index, tree, state, stop)
    lefts, rights = divide(sample, bench, rows, node, with_surrogates)
    if node.missing == NO_SIDE and not rules.cart:
        node.missing = LEFT if lefts > rights else RIGHT
    node.left = state.nodes
    state.nodes += 2
    open_node(tree.nodes[node.left], node, index, node.depth + 1, node.first, lefts)
    open_node(tree.nodes[node.left + 1], node, index, node.depth + 1, node.first + lefts, rights)
    tree.nodes[node.left].cap = bound(node) - rules.alpha


@bare_subroutine
def _after_leaf(nodes: Records, index: int, rules: Record) -> int:
    """Climb out of every subtree that this leaf completes. Returns the next right child, or -1 at the end."""
    while index and not index & 1:  # left children are odd
        if rules.cart:
            settle(nodes[nodes[index].parent], nodes[index - 1], nodes[index], rules.alpha)
        index = nodes[index].parent
    if index == 0:
        return -1
    nodes[index + 1].cap = cap_of_right(nodes[nodes[index].parent], nodes[index], rules.alpha)
    return index + 1


@bare_kernel
def grow(
    whole: Sample,
    spare: Sample,
    bags: Ints,
    seeds: Ints,
    bench: Bench,
    all_rules: Records,
    tree: Growth,
    packed: Packed,
    roots: Ints,
    states: Records,
    stop: Ints,
) -> None:
    """Grow a tree for each bag of copies. Splits short of `alpha` are left for the caller to prune."""
    rules, state, nodes = all_rules[0], states[0], tree.nodes
    state.packed = state.levels = 0
    for member in range(len(bags)):
        state.random, state.nodes, state.others, state.largest = seeds[member], 1, 0, 0.0
        plant(bags[member], whole.cases, bench, nodes[0], rules)
        index = 0
        while index >= 0 and not stop[0]:
            node = nodes[index]
            rows = bench.rows[node.first : node.stop]
            huddle(spare if node.home_stop else whole, spare, rows, node, stop)
            sample = spare if node.home_stop else whole
            summarise(sample, rows, bench.items, node, bench.totals[0], bench.sums, rules)
            if rules.cart and rules.classes:
                choose_cheapest_class(sample, rows, node, tree.counts[index])
            if index == 0 or not rules.cart:
                node.cap = node.risk
            node.complexity, node.risk_below, node.splits_below = rules.alpha, node.risk, 0
            small = bench.totals[0].count < rules.minsplit or node.depth >= rules.depth
            if not small and node.risk > 0 and bound(node) > rules.alpha:
                node.variable = _primary_variable(sample, bench, rows, rules, state, node, stop)
            if node.variable >= 0:
                _split(sample, bench, rows, rules, index, tree, state, stop)
                index = node.left
            else:
                index = _after_leaf(nodes, index, rules)
        if stop[0]:
            return
        if rules.cart:
            lower_to_parents(nodes, state.nodes)
        roots[member] = state.packed
        pack(nodes, packed, state)
