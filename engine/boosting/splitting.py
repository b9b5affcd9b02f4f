"""Finding a node's best split in its histogram."""

from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.boosting.scanning import CLEARLY, NONE, mass_of, scan
from engine.instructions import at
from engine.jit import bare_subroutine, subroutine
from engine.trees.codes import LEFT, NO_SIDE, RIGHT
from engine.trees.placing import midpoint, sort_by_score

# Grouping levels gains by luck in step with their number, so beyond this many the gain is scaled down.
_FREE_LEVELS = 8


@bare_subroutine
def _gather(sums: Floats, histogram: Floats, slot: int, factor: float) -> None:
    for cell in range(len(sums)):
        sums[cell] += factor * histogram[at(slot * len(sums) + cell)]


@subroutine
def _order_levels(histogram: Floats, order: Ints, first: int, gap: int, channel: int, rules: Any) -> int:
    """List the node's levels from order[first] on, by their mean pull. Returns where they end."""
    sums, _, means, penalty, _ = rules
    channels = len(sums) // 2
    end = first
    for slot in range(first, gap):
        mass = mass_of(histogram, slot, channels)
        if mass > 0:
            order[end], means[slot] = slot, histogram[2 * (slot * channels + channel)] / (mass + penalty)
            end += 1
    sort_by_score(order[first:end], means)
    return end


@subroutine
def _search(histogram: Floats, bins: Any, order: Ints, rules: Any) -> tuple[Any, ...]:
    """The best gain, its column, last place on the left and side for gaps, and what ordered the levels."""
    sums, bar, _, penalty, _ = rules
    channels = len(sums) // 2
    whole, squares = mass_of(histogram, 0, channels) + penalty, 0.0
    for k in range(channels):
        squares += histogram[2 * k] * histogram[2 * k]
    both = whole + penalty
    # The score of a split that is worth just what its node is.
    no_gain = squares * (both / whole * CLEARLY - 1)
    best, chosen, last, gap_side, ordered_by = 0.0, NONE, NONE, NO_SIDE, 0
    for column in range(len(bins.skipped)):
        first, gap, unordered = bins.first[column], bins.first[column + 1] - 1, bins.unordered[column]
        has_gaps = mass_of(histogram, gap, channels) > 0
        for channel in range(channels if unordered else 1):
            end = _order_levels(histogram, order, first, gap, channel, rules) if unordered else gap
            handicap = max((end - first) / _FREE_LEVELS, 1.0) if unordered else 1.0
            # Two scans close in on the skipped bin, so that neither needs its contents. With gaps, two
            # more carry those along, and the last sets the gaps against all the rest.
            middle = bins.skipped[column] if bins.skipped[column] else end - 1
            for turn in range(0 if end == first else 5 if has_gaps else 2):
                backward, with_gaps, gaps_alone = turn & 1, turn >> 1 == 1, turn == 4
                begin, stop = (gap, gap + 1) if gaps_alone else (end - 1 if backward else first, middle)
                if begin == stop:
                    continue
                bar[0] = (no_gain + best * both * handicap) * CLEARLY
                place = scan(histogram, order, begin, stop, 1 - 2 * backward, gap * with_gaps, rules)
                if place != NONE:
                    best, chosen, ordered_by = (bar[0] / CLEARLY - no_gain) / both / handicap, column, channel
                    last = end - 1 if gaps_alone else place - backward
                    gap_side = (backward if with_gaps else 1 - backward) if has_gaps else NO_SIDE
    return best, chosen, last, gap_side, ordered_by


@bare_subroutine
def _place_cut(histogram: Floats, bins: Any, column: int, last: int, channels: int) -> tuple[float, int]:
    """A cut halfway between the node's own values, as CART has it, and the last slot to its left."""
    first, gap = bins.first[column], bins.first[column + 1] - 1
    above = last + 1
    while last >= first and mass_of(histogram, last, channels) == 0:
        last -= 1
    while above < gap and mass_of(histogram, above, channels) == 0:
        above += 1
    if last < first or above == gap:
        return np.inf, gap - 1
    cut = midpoint(bins.high[last], bins.low[above])
    while last + 1 < above and bins.high[last + 1] < cut:
        last += 1
    if bins.low[last + 1] < cut:  # inside a bin, whose other rows must all go one way
        cut = midpoint(bins.high[last], bins.low[last + 1])
    return cut, last


@subroutine
def split_node(
    histogram: Floats, bins: Any, order: Ints, rules: Any, node: Any, sides: Ints, left: Floats
) -> None:
    """If any split gains, write it to `node`, its bins' sides to `sides` and its left sums to `left`."""
    sums = rules[0]
    channels = len(sums) // 2
    gain, column, last, gap_side, channel = _search(histogram, bins, order, rules)
    if column == NONE:
        return
    first, gap, skipped = bins.first[column], bins.first[column + 1] - 1, bins.skipped[column]
    if skipped:
        for cell in range(len(sums)):
            rest = histogram[cell]
            for slot in range(first, gap + 1):
                rest -= histogram[slot * len(sums) + cell]
            histogram[skipped * len(sums) + cell] += rest
    end = gap
    if bins.unordered[column]:
        end = _order_levels(histogram, order, first, gap, channel, rules)
    else:
        node.cut, last = _place_cut(histogram, bins, column, last, channels)
        if last == gap - 1:
            gap_side = RIGHT
    for cell in range(len(left)):
        left[cell] = 0.0
    for place in range(first, last + 1):
        _gather(left, histogram, order[place], 1.0)
    if gap_side == NO_SIDE:  # no gaps to learn from, so later ones join the heavier side
        gap_side = LEFT if 2 * mass_of(left, 0, channels) >= mass_of(histogram, 0, channels) else RIGHT
    _gather(left, histogram, gap, 1.0 * (gap_side == LEFT))
    for code in range(gap + 1 - first):
        sides[code] = gap_side + NO_SIDE  # marked as a default; the lowest bit is still the side
    for place in range(first, end):
        sides[order[place] - first] = LEFT if place <= last else RIGHT
    node.variable, node.missing, node.gain = column, gap_side, gain
