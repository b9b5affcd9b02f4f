"""One variable's best split of a node."""

import math

from engine.arrays import Floats, Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.codes import BELOW_LEFT, BELOW_RIGHT, LEFT, LEVELS, NO_SIDE, RIGHT
from engine.trees.growing.arranging import arrange
from engine.trees.growing.categories import (
    chance_gain,
    find_runs,
    rank_by_score,
    score_by_best_subset,
    score_by_main_axis,
    write_levels,
)
from engine.trees.growing.impurity import measure
from engine.trees.growing.records import HALF, KNOWN_SUMS, NODE_SUMS, POSITION, Bench, Record, Records, Sample
from engine.trees.growing.scanning import TIE, scan
from engine.trees.placing import midpoint


@bare_subroutine
def last_known(keys: Ints, top: int, column: Record) -> int:
    while top and keys[at(top)] >> HALF == column.distinct:
        top -= 1
    return top


@bare_subroutine
def set_cut(found: Record, values: Floats, column: Record, keys: Ints, place: int, low_left: bool) -> None:
    """Cut midway between the key at `place` and the one below."""
    below, above = keys[at(place - 1)] >> HALF, keys[at(place)] >> HALF
    found.test, found.rank_cut, found.cut = BELOW_LEFT if low_left else BELOW_RIGHT, above, math.inf
    if above < column.distinct:
        found.cut = midpoint(values[at(column.start + below)], values[at(column.start + above)])


@bare_subroutine
def _leave_out(keys: Ints, first: int, stop: int, items: Records, totals: Records, sums: Floats) -> None:
    """Make `totals[1]` the node's total less these keys."""
    totals[1] = totals[0]
    known = totals[1]
    known.sums = KNOWN_SUMS
    for k in range(known.classes):
        sums[KNOWN_SUMS, at(k)] = sums[NODE_SUMS, at(k)]
    for i in range(first, stop):
        item = items[at(keys[at(i)] & POSITION)]
        known.weight -= item.weight
        known.amount -= item.amount
        known.count -= item.count
        second = item.amount if known.labels == 1 else 0.0
        sums[KNOWN_SUMS, at(item.label)] -= item.weight - second
        sums[KNOWN_SUMS, 1] -= second


@bare_subroutine
def search(
    sample: Sample, bench: Bench, rows: Ints, rules: Record, node: Record, variable: int, floor: float
) -> bool:
    """Whether the variable has a split that improves by `floor` or more. If so it is in `bench.found`.

    rpart's rules leave out the rows that miss the variable. A forest's try them on each side.
    """
    if node.first < bench.flat_until[at(variable)]:
        return False
    keys, items, sums, totals = bench.keys, bench.items, bench.sums, bench.totals
    column, found, known = sample.columns[at(variable)], bench.found[at(variable)], totals[0]
    plain = known.labels == 1 and not (column.unordered or rules.information or len(bench.curve))
    top = arrange(sample, bench, rows, variable, known.labels, rules.minbucket, floor if plain else math.nan)
    if keys[at(top)] ^ keys[0] <= POSITION:
        bench.flat_until[at(variable)] = node.stop
        return False
    last = last_known(keys, top, column)
    if last < top and rules.cart:
        _leave_out(keys, last + 1, top + 1, items, totals, sums)
        known = totals[1]
        measure(known, sums, rules.information)

    runs = bench.runs[: find_runs(keys, last, items, bench.runs) if column.unordered else 0]
    if column.unordered:
        exhaustive = known.labels > 1 and 1 < len(runs) <= rules.exhaustive
        if exhaustive:
            score_by_best_subset(keys, items, runs, column.distinct - 1, known, sums, rules)
        elif known.labels > 1:
            score_by_main_axis(keys, items, runs, known, sums)
        elif known.classes:
            for k in range(len(runs)):
                runs[at(k)].score = -runs[at(k)].score  # ascending in the first class's share
        rank_by_score(keys, runs, exhaustive, bench.spare, bench.buckets)

    found.handicap = 0.0 if rules.cart else chance_gain(len(runs), known)
    place, low_left, floor = 0, True, floor + found.handicap
    # A scan from `top` has the gaps on the high side; one from `last` has them on the low side, or left out.
    for attempt in range(1 if rules.cart or last == top else 2):
        start = top if attempt else last
        improvement, better, lower = scan(keys, start, items, known, sums, rules, floor, bench.curve)
        if better:
            place, low_left, floor = better, lower, improvement + abs(improvement) * TIE
            found.score = improvement
            found.missing = NO_SIDE if rules.cart or last == top else RIGHT if attempt else LEFT
    if place and column.unordered:
        write_levels(runs, keys[at(place)] >> HALF, low_left, bench.levels, column.slot)
        found.test, found.rank_cut = LEVELS, column.slot
    elif place:
        set_cut(found, sample.values, column, keys, place, low_left)
    return place > 0
