"""Summing rows into histograms.

Each row carries a pair: its pull (a gradient, or a signed weight) and its mass (a curvature, or a weight).
A histogram is a flat array with a pair for each slot and channel. Pairs lie on a grid coarse enough for every
sum to be exact, so neither subtraction nor the way that threads share the rows can change a tree.
"""

from typing import Any

from engine.arrays import Floats, Ints
from engine.instructions import add_pair, at, prefetch
from engine.jit import bare_subroutine

_AHEAD = 12  # rows


@bare_subroutine
def _add_row(
    histogram: Floats, slots: Ints, entry: Any, end: Any, stride: Any, offset: Any, pull: float, mass: float
) -> None:
    add_pair(histogram, offset, pull, mass)
    while entry + at(4) <= end:
        for step in range(4):
            add_pair(histogram, slots[entry + at(step)] * stride + offset, pull, mass)
        entry += at(4)
    while entry < end:
        add_pair(histogram, slots[entry] * stride + offset, pull, mass)
        entry += at(1)


@bare_subroutine
def fill(histogram: Floats, bins: Any, rows: Ints, pairs: Floats, channel: Ints, channels: int) -> None:
    for cell in range(len(histogram)):
        histogram[cell] = 0.0
    slots, row_start = bins.slots, bins.row_start
    for i in range(len(rows)):
        coming = row_start[rows[at(min(i + _AHEAD, len(rows) - 1))]]
        for line in range(3):
            prefetch(slots, coming + at(16 * line))
        row = at(rows[i])
        pull, mass = pairs[at(2) * row], pairs[at(2) * row + at(1)]
        entry, end = row_start[row], row_start[row + at(1)]
        if mass != 0 and channels == 1:  # spelt out, so that it compiles with a fixed stride
            _add_row(histogram, slots, entry, end, at(2), at(0), pull, mass)
        elif mass != 0:
            _add_row(histogram, slots, entry, end, at(2 * channels), at(2 * channel[row]), pull, mass)


@bare_subroutine
def combine(result: Floats, first: Floats, second: Floats, sign: float) -> None:
    for cell in range(len(result)):
        result[cell] = first[cell] + sign * second[cell]
