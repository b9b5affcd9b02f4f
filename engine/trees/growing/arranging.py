"""Putting a node's rows in the order of one variable, in the cheapest way for their number and range."""

from engine.arrays import Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.growing.pooling import pool_counts, pool_keys
from engine.trees.growing.records import HALF, MOST_CELLS, Bench, Sample
from engine.trees.growing.sifting import sift
from engine.trees.growing.sorting import can_sort_by_counting, radix_sort, sort_by_counting

_FEW_KEYS = 32
_WORTH_SIFTING = 48


@bare_subroutine
def arrange(
    sample: Sample, bench: Bench, rows: Ints, variable: int, labels: int, minbucket: int, floor: float
) -> int:
    """Fill `keys` from 1 in ascending rank, and return the last place. `keys[0]` holds the lowest rank.

    Where the ranks are few, rows of one rank and label are pooled in a histogram. Otherwise they are sorted,
    after sifting unless `floor` is NaN. Scans move rows across the cut from the top down, so a number's
    rank 0 may be left out: it never moves.
    """
    ranks, column = sample.ranks[at(variable)], sample.columns[at(variable)]
    keys, items, first_cell = bench.keys, bench.items, len(rows)
    span, bits = column.distinct + column.has_gaps, 1
    while labels - 1 >> bits:
        bits += 1
    countable = not sample.weighted and (labels > 1 or bench.totals[0].classes > 0)
    if countable and not column.sparse and span << bits <= min(2 * len(rows) + 32, MOST_CELLS):
        top = pool_counts(ranks, rows, items, bits, span << bits, bench.counts, keys)
        keys[0] = keys[1]
        return top

    stop = _gather(ranks, rows, not column.unordered, keys)
    any_left_out, lowest = stop <= len(rows), 0
    if stop > _FEW_KEYS:
        lowest, span = _rank_range(keys, stop)
        if span * labels <= min(stop + 16, MOST_CELLS):
            keys[0] = 0 if any_left_out else lowest << HALF
            return pool_keys(keys, stop, items, first_cell, lowest, span, labels)
        if stop > _WORTH_SIFTING and floor == floor and lowest + span <= column.distinct:
            stop = sift(bench, stop, lowest, span, first_cell, minbucket, floor)
    if can_sort_by_counting(stop, column.distinct):
        sort_by_counting(keys, stop, bench.spare, bench.buckets)
    else:
        radix_sort(keys, stop, lowest, span, bench.spare, bench.buckets)
    keys[0] = 0 if any_left_out else keys[1]
    return stop - 1


@bare_subroutine
def _gather(ranks: Ints, rows: Ints, without_lowest: bool, keys: Ints) -> int:
    least, stop = int(without_lowest), 1
    for i in range(len(rows)):
        rank = ranks[at(rows[at(i)])]
        keys[at(stop)] = (rank << HALF) | i
        stop += rank >= least
    return stop


@bare_subroutine
def _rank_range(keys: Ints, stop: int) -> tuple[int, int]:
    """The lowest rank, and how many there are from there to the highest."""
    lowest = highest = keys[1]
    for i in range(2, stop):
        lowest = keys[at(i)] if keys[at(i)] < lowest else lowest
        highest = keys[at(i)] if keys[at(i)] > highest else highest
    return lowest >> HALF, (highest >> HALF) - (lowest >> HALF) + 1
