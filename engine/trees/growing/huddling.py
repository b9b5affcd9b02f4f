"""Keeping a large table's deep nodes in the cache.

The further down a node is, the further apart its rows lie, until each rank costs a trip to memory. So once
they are thin on the ground they are copied side by side into a spare table, for all the nodes below to read.
A node's `home` is the stretch of that table which holds its rows, and is empty while they are in the sample.
"""

from engine.arrays import Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.growing.records import Record, Sample

_FEWEST_ROWS = 256
_THIN = 5  # a node has at most one in so many of the rows that it lies among
_CACHED_RANKS = 60_000
_MOST_COLUMNS_A_TRIED = 8


def spare_rows(rows: int, width: int, tried: int) -> int:
    """Room for a node's copy, a copy from that, and so on. 0 if splits read too few columns to repay it."""
    return rows // (_THIN - 1) if width <= _MOST_COLUMNS_A_TRIED * tried else 0


@bare_subroutine
def huddle(source: Sample, spare: Sample, rows: Ints, node: Record, stop: Ints) -> None:
    """If it pays, give the node a home of its own, and number its rows as they are there."""
    first = node.home_stop
    among = first - node.home_first if first else len(source.cases)
    crowded = among * len(source.ranks) > _CACHED_RANKS and len(spare.cases) > 0
    if not (crowded and _FEWEST_ROWS <= len(rows) <= among // _THIN):
        return
    for variable in range(len(source.ranks)):
        ranks, copy = source.ranks[at(variable)], spare.ranks[at(variable)]
        for i in range(len(rows) * (not stop[0])):
            copy[at(first + i)] = ranks[at(rows[at(i)])]
    for i in range(len(rows)):
        spare.cases[at(first + i)] = source.cases[at(rows[at(i)])]
        rows[at(i)] = first + i
    node.home_first, node.home_stop = first, first + len(rows)
