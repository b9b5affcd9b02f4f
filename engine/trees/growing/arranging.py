"""Putting a node's rows in the order of one variable, in the cheapest way for their number and range."""

from engine.arrays import Ints
from engine.jit import bare_subroutine
from engine.trees.descent import at
from engine.trees.growing.pooling import add_to_cell, clear_cells, count_rows, list_cells, worth_pooling
from engine.trees.growing.records import HALF, POSITION, Bench, Sample
from engine.trees.growing.sifting import sift
from engine.trees.growing.sorting import radix_sort, sort_by_counting

_FEW_KEYS = 24
_WORTH_SIFTING = 40


@bare_subroutine
def arrange(
    sample: Sample, bench: Bench, rows: Ints, variable: int, labels: int, minbucket: int, floor: float
) -> int:
    """Fill `keys` from 1 in ascending rank, and return the last place. `keys[0]` holds the lowest rank.

    Where the ranks are few, rows of one rank and label are pooled in a histogram. Otherwise they are sorted,
    after sifting unless `floor` is NaN. Scans move rows across the cut from the top down, so a number's
    rank 0 may be left out: it never moves.
    """
    ranks, column, weighted = sample.ranks[at(variable)], sample.columns[at(variable)], sample.weighted
    keys, items, first_cell = bench.keys, bench.items, len(rows)
    span = column.distinct + column.has_gaps
    if not column.sparse and worth_pooling(span * labels, len(rows)):
        clear_cells(items, first_cell, span * labels)
        if labels > 1 and not weighted:
            count_rows(ranks, rows, items, labels)
        else:
            for i in range(len(rows)):
                add_to_cell(items, i, first_cell, ranks[at(rows[at(i)])], labels, weighted)
        top = list_cells(items, first_cell, 0, span, labels, weighted, keys)
        keys[0] = keys[1]
        return top

    stop = _gather(ranks, rows, not column.unordered, keys)
    any_left_out, lowest = stop <= len(rows), 0
    if stop > _FEW_KEYS:
        lowest, span = _rank_range(keys, stop)
        if worth_pooling(span * labels, stop):
            clear_cells(items, first_cell, span * labels)
            for i in range(1, stop):
                rank = (keys[at(i)] >> HALF) - lowest
                add_to_cell(items, keys[at(i)] & POSITION, first_cell, rank, labels, weighted)
            keys[0] = 0 if any_left_out else lowest << HALF
            return list_cells(items, first_cell, lowest, span, labels, weighted, keys)
        if stop > _WORTH_SIFTING and floor == floor and lowest + span <= column.distinct:
            stop = sift(bench, stop, lowest, span, first_cell, minbucket, floor)
    if stop > _FEW_KEYS:
        radix_sort(keys, stop, lowest, span, bench.spare, bench.buckets)
    else:
        sort_by_counting(keys, stop, bench.spare)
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
