"""Sharing a node's rows between its children. Each row's side is held as its item's label meanwhile."""

import math

from engine.arrays import Ints
from engine.jit import bare_subroutine
from engine.trees.codes import LEFT, NO_SIDE, RIGHT
from engine.trees.descent import at, side_of
from engine.trees.records import Bench, Record, Records, Sample


@bare_subroutine
def place_rows(sample: Sample, bench: Bench, rows: Ints, variable: int, afresh: bool) -> int:
    """Apply a variable's found split to all rows, or to those with no side. Returns how many have none."""
    ranks, gap = sample.ranks[at(variable)], sample.columns[at(variable)].distinct
    test, cut = bench.found[at(variable)].test, bench.found[at(variable)].rank_cut
    unplaced = 0
    for i in range(len(rows)):
        item = bench.items[at(i)]
        if afresh or item.label == NO_SIDE:
            rank = ranks[at(rows[at(i)])]
            item.label = side_of(test, cut, bench.levels, math.nan if rank == gap else float(rank))
            unplaced += item.label == NO_SIDE
    return unplaced


@bare_subroutine
def weigh_sides(sample: Sample, rows: Ints, items: Records) -> tuple[float, float, int]:
    """Give the items their plain weights. Returns those sent left and right, and the rows sent either way."""
    left = right = 0.0
    count = 0
    for i in range(len(rows)):
        item = items[at(i)]
        item.weight = sample.weights[at(rows[at(i)])]
        left += item.weight * (item.label == LEFT)
        right += item.weight * (item.label == RIGHT)
        count += item.label != NO_SIDE
    return left, right, count


@bare_subroutine
def divide(rows: Ints, items: Records, default: int, spare: Ints) -> tuple[int, int]:
    """Put the left child's rows first and the right's next, each still ascending. Returns their numbers."""
    lefts = rights = 0
    for i in range(len(rows)):
        row, side = rows[at(i)], items[at(i)].label
        side = default if side == NO_SIDE else side
        rows[at(lefts)] = spare[at(rights)] = row
        lefts += side == LEFT
        rights += side == RIGHT
    for i in range(rights):
        rows[at(lefts + i)] = spare[at(i)]
    return lefts, rights


@bare_subroutine
def open_node(node: Record, parent: int, depth: int, first: int, count: int) -> None:
    node.parent, node.depth, node.first, node.stop = parent, depth, first, first + count
    node.left, node.variable, node.test, node.missing = 0, -1, 0, NO_SIDE
    node.cut = node.improvement = 0.0
