"""Sharing a node's rows between its children."""

from engine.arrays import Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.codes import LEFT, LEVELS, NO_SIDE, RIGHT
from engine.trees.descent import remember_sides, side_of
from engine.trees.growing.records import Bench, Record, Records, Sample


@bare_subroutine
def _side_by_rank(test: int, cut: float, levels: Ints, rank: int, gap: int) -> int:
    return NO_SIDE if rank == gap else side_of(test, cut, levels, float(rank))


@bare_subroutine
def label_sides(sample: Sample, bench: Bench, rows: Ints, variable: int, afresh: bool) -> None:
    """Label all items, or those with no side, with the side that the variable's found split gives them."""
    ranks, gap = sample.ranks[at(variable)], sample.columns[at(variable)].distinct
    test, cut = bench.found[at(variable)].test, bench.found[at(variable)].rank_cut
    for i in range(len(rows)):
        item = bench.items[at(i)]
        if afresh or item.label == NO_SIDE:
            item.label = _side_by_rank(test, cut, bench.levels, ranks[at(rows[at(i)])], gap)


@bare_subroutine
def weigh_sides(sample: Sample, rows: Ints, items: Records) -> tuple[float, float, int]:
    """Give the items their plain weights. Returns those sent left and right, and the rows sent either way."""
    left = right = 0.0
    count = 0
    for i in range(len(rows)):
        item = items[at(i)]
        item.weight = sample.cases[at(rows[at(i)])].weight
        left += item.weight * (item.label == LEFT)
        right += item.weight * (item.label == RIGHT)
        count += item.label != NO_SIDE
    return left, right, count


@bare_subroutine
def divide(sample: Sample, bench: Bench, rows: Ints, node: Record, labelled: bool) -> tuple[int, int]:
    """Put the left child's rows first and the right's next, each still ascending. Returns their numbers.

    If the items are `labelled`, surrogates have had their say there.
    """
    ranks, column = sample.ranks[at(node.variable)], sample.columns[at(node.variable)]
    test, cut = bench.found[at(node.variable)].test, bench.found[at(node.variable)].rank_cut
    spare, gap, lefts, rights, done = bench.spare, column.distinct, 0, 0, 0
    if test != LEVELS and not column.has_gaps:  # nearly all the work, so it has a loop of its own
        first_high, done = int(cut), len(rows)
        for i in range(len(rows)):
            rows[at(lefts)] = spare[at(i - lefts)] = row = rows[at(i)]
            lefts += (ranks[at(row)] < first_high) ^ test
        rights = len(rows) - lefts
    noted = remember_sides(test, cut, bench.levels, len(rows), bench.buckets)
    for i in range(done, len(rows)):
        row = rows[at(i)]
        rank = ranks[at(row)]
        side = bench.buckets[at(rank)] if rank < noted else _side_by_rank(test, cut, bench.levels, rank, gap)
        if side == NO_SIDE:
            side = bench.items[at(i)].label if labelled else NO_SIDE
            side = node.missing if side == NO_SIDE else side
            if side == NO_SIDE:
                continue
        rows[at(lefts)] = spare[at(rights)] = row
        lefts, rights = lefts + 1 - side, rights + side
    for i in range(rights):
        rows[at(lefts + i)] = spare[at(i)]
    return lefts, rights


@bare_subroutine
def open_node(node: Record, above: Record, parent: int, depth: int, first: int, count: int) -> None:
    node.parent, node.depth, node.first, node.stop = parent, depth, first, first + count
    node.home_first, node.home_stop = above.home_first, above.home_stop
    node.left, node.variable, node.test, node.missing = 0, -1, 0, NO_SIDE
    node.cut = node.improvement = 0.0
