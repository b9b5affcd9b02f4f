"""How well each other variable mimics a primary split. An item's label here is the side that its row took."""

import math

from engine.arrays import Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.codes import LEFT, LEVELS, NO_SIDE, RIGHT
from engine.trees.growing.arranging import arrange
from engine.trees.growing.records import HALF, POSITION, Bench, Records, Sample
from engine.trees.growing.searching import last_known, set_cut

# The weight sent left, the weight sent right, and the number of rows sent either way.
Sent = tuple[float, float, int]


@bare_subroutine
def _sent(keys: Ints, first: int, stop: int, items: Records) -> Sent:
    left = right = 0.0
    count = 0
    for i in range(first, stop):
        item = items[at(keys[at(i)] & POSITION)]
        left += item.weight * (item.label == LEFT)
        right += item.weight * (item.label == RIGHT)
        count += item.count * (item.label != NO_SIDE)
    return left, right, count


@bare_subroutine
def _best_cut(keys: Ints, last: int, items: Records, both: Sent) -> tuple[float, int, bool]:
    """The most agreeing weight, the first key above its cut (0 if none beats the majority), and its sense."""
    all_left, all_right, all_count = both
    majority = best = all_left if all_left > all_right else all_right
    place, low_left, lead, count = 0, True, 0.0, 0
    for i in range(last, 0, -1):
        item = items[at(keys[at(i)] & POSITION)]
        lead += item.weight * ((item.label == RIGHT) - (item.label == LEFT))
        count += item.count * (item.label != NO_SIDE)
        straight, crossed = all_left + lead, all_right - lead
        agreeing = straight if straight > crossed else crossed
        parts = (keys[at(i)] ^ keys[at(i - 1)]) >> HALF
        if (agreeing >= best) & (parts != 0) and agreeing > majority and 2 <= count <= all_count - 2:
            best, place, low_left = agreeing, i, straight > crossed
    return best, place, low_left


@bare_subroutine
def _passes_rpart_level_test(agreeing_rows: int, disagreeing_rows: int) -> bool:
    """rpart documents two rows sent each way, but for a category it counts these. So do we, to equal it."""
    return agreeing_rows >= 2 and disagreeing_rows >= 2


@bare_subroutine
def _best_levels(keys: Ints, last: int, items: Records, both: Sent, levels: Ints, slot: int) -> float:
    """Send each level where most of its weight went. Returns the agreeing weight, or 0 for no surrogate."""
    agreeing, agreeing_rows, present, first = 0.0, 0, 0, 1
    for stop in range(2, last + 2):
        if stop <= last and keys[at(stop)] >> HALF == keys[at(first)] >> HALF:
            continue
        left, right, count = _sent(keys, first, stop, items)
        if count:
            side = LEFT if left > right or (left == right and both[0] > both[1]) else RIGHT
            agreeing += left if side == LEFT else right
            for i in range(first, stop):
                item = items[at(keys[at(i)] & POSITION)]
                agreeing_rows += item.count * (item.label == side)
            present += 1
            levels[slot + present] = 2 * (keys[at(first)] >> HALF) + side
        first = stop
    levels[slot] = present
    return agreeing if _passes_rpart_level_test(agreeing_rows, both[2] - agreeing_rows) else 0.0


@bare_subroutine
def mimic(sample: Sample, bench: Bench, rows: Ints, sent: Sent, variable: int) -> bool:
    """Whether the variable does better than the majority. If so its split is in `bench.found`."""
    keys, items = bench.keys, bench.items
    column, found = sample.columns[at(variable)], bench.found[at(variable)]
    top = arrange(sample, bench, rows, variable, 2 + (sent[2] < len(rows)), 0, math.nan)
    last = last_known(keys, top, column)
    gaps = _sent(keys, last + 1, top + 1, items)
    both = (sent[0] - gaps[0], sent[1] - gaps[1], sent[2] - gaps[2])
    if column.unordered:
        agreeing = _best_levels(keys, last, items, both, bench.levels, column.slot)
        found.test, found.rank_cut = LEVELS, column.slot
    else:
        agreeing, place, low_left = _best_cut(keys, last, items, both)
        if place == 0:
            return False
        set_cut(found, sample.values, column, keys, place, low_left)
    majority = (sent[0] if sent[0] > sent[1] else sent[1]) / (sent[0] + sent[1])
    found.score = agreeing / (sent[0] + sent[1])
    found.adjusted = (found.score - majority) / (1 - majority)
    return found.adjusted > 1e-10
