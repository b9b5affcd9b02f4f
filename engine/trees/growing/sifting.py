"""Sparing most of a sort: a coarse histogram shows which stretches of a variable cannot hold its best cut.

Each such stretch is pooled into one item. Only the rows of the others stay apart, so the best cut is exact.
It works where `amount` says it all: for two classes under Gini, and for regression.
"""

import math

from engine.arrays import Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.growing.records import HALF, MOST_BINS, POSITION, Bench, Record, Records

_MARGIN = 1e-7  # far above rounding, so that every cut which ties with the best is kept


@bare_subroutine
def _fill_bins(
    keys: Ints, stop: int, base: int, shift: int, items: Records, mean: float, bins: Records
) -> None:
    for k in range(len(bins)):
        coarse = bins[at(k)]
        coarse.weight = coarse.amount = coarse.rise = 0.0
        coarse.count = 0
    for i in range(1, stop):
        item, coarse = items[at(keys[at(i)] & POSITION)], bins[at(keys[at(i)] - base >> shift)]
        weight, amount, count = item.weight, item.amount, item.count
        coarse.weight += weight
        coarse.amount += amount
        coarse.rise += abs(amount - mean * weight)
        coarse.count += count


@bare_subroutine
def _bound_bins(bins: Records, total: Record, mean: float, minbucket: int, bar: float) -> float:
    """Turn each bin's `rise` into the most that a cut in or beside it can gain. Returns a gain that is sure.

    A cut's gain is its excess squared over its spread. The excess is how far the high side's amount is above
    the mean's share, and inside a bin it can stray no further than all the bin's rows of one sign take it.
    """
    high = excess = spread = 0.0
    count = 0
    for k in range(len(bins) - 1, -1, -1):
        coarse = bins[at(k)]
        high += coarse.weight
        count += coarse.count
        next_excess, next_spread = excess + coarse.amount - mean * coarse.weight, high * (total.weight - high)
        farthest = (abs(excess + next_excess) + coarse.rise) / 2
        narrowest = spread if spread < next_spread else next_spread
        coarse.rise = farthest * farthest / narrowest if narrowest > 0 else math.inf
        excess, spread = next_excess, next_spread
        allowed = (minbucket <= count) & (count <= total.count - minbucket) & (spread > 0)
        gain = excess * excess / spread if allowed else 0.0
        bar = gain if gain > bar else bar
    return bar * (1 - _MARGIN)


@bare_subroutine
def sift(
    bench: Bench, stop: int, lowest: int, span: int, first_cell: int, minbucket: int, floor: float
) -> int:
    """Thin out unsorted keys to those near a cut that might improve by `floor`. Returns their new stop."""
    keys, items, total = bench.keys, bench.items, bench.totals[0]
    wanted, shift = math.sqrt(8.0 * stop), 0
    while span >> shift >= wanted or span >> shift >= MOST_BINS:
        shift += 1
    bins, base, mean = bench.bins[: (span - 1 >> shift) + 1], lowest << HALF, total.amount / total.weight
    _fill_bins(keys, stop, base, shift + HALF, items, mean, bins)
    bar = _bound_bins(bins, total, mean, minbucket, floor / total.weight / (2 if total.classes else 1))

    kept = 1
    for i in range(1, stop):
        keys[at(kept)] = key = keys[at(i)]
        kept += bins[at(key - base >> shift + HALF)].rise >= bar
    cell, pooling = first_cell - 1, False
    for k in range(len(bins)):
        coarse = bins[at(k)]
        if coarse.rise >= bar:
            pooling = False
        elif coarse.count:
            if not pooling:
                cell, pooling = cell + 1, True
                keys[at(kept)] = base + (k << shift + HALF) + cell
                kept += 1
                items[at(cell)].weight = items[at(cell)].amount = 0.0
                items[at(cell)].count = items[at(cell)].label = 0
            items[at(cell)].weight += coarse.weight
            items[at(cell)].amount += coarse.amount
            items[at(cell)].count += coarse.count
    return kept
