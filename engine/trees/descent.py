"""The one routing rule: the primary split, else the first surrogate that can tell, else the default side."""

from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.jit import bare_kernel, bare_subroutine
from engine.trees.codes import BY_DEFAULT, LEVELS, NO_SIDE

# Numba checks every signed index for a negative value. Hot loops skip that by indexing with these.
at = np.uint64

ABREAST = 64


@bare_subroutine
def side_of(test: int, cut: float, levels: Ints, value: float) -> int:
    """Where one split sends one value."""
    if value != value:
        return NO_SIDE
    if test != LEVELS:
        return test ^ (value >= cut)
    first, count = int(cut) + 1, levels[int(cut)]
    while count > 1:
        half = count >> 1
        first += half * ((levels[at(first + half)] >> 1) <= value)
        count -= half
    entry = levels[at(first)]
    return entry & 1 if entry >> 1 == value else NO_SIDE


@bare_subroutine
def _stand_in(surrogates: Any, levels: Ints, x: Floats, row: int, node: int, default: int) -> tuple[int, int]:
    """The side for a row that the primary split cannot place, and what decided it."""
    first, variable, cut, test = surrogates
    if len(first):
        for k in range(first[node], first[node + 1]):
            side = side_of(test[k], cut[k], levels, x[row, variable[k]])
            if side != NO_SIDE:
                return side, k - first[node]
    return default, BY_DEFAULT


@bare_kernel
def descend(
    primary: Any,
    surrogates: Any,
    levels: Ints,
    roots: Ints,
    x: Floats,
    rows: Ints,
    ends: Ints,
    walking: Ints,
    trail: Ints,
) -> None:
    """Write to `ends` the node where each of `rows` stops, from each root. A `trail` notes any stand-ins.

    Rows walk abreast, one step each in turn, so that the processor never waits on a single row's next node.
    """
    left, variable, cut, test, missing = primary
    for tree in range(len(roots)):
        for start in range(0, len(rows), ABREAST):
            count = 0
            for i in range(start, min(start + ABREAST, len(rows))):
                ends[at(tree), at(i)] = roots[tree]
                walking[at(count)] = i
                count += left[at(roots[tree])] != 0
            while count:
                going_on = 0
                for slot in range(count):
                    i = walking[at(slot)]
                    node, row = ends[at(tree), at(i)], rows[at(i)]
                    side = side_of(test[at(node)], cut[at(node)], levels, x[at(row), at(variable[at(node)])])
                    if side == NO_SIDE:
                        side, decider = _stand_in(surrogates, levels, x, row, node, missing[node])
                        if len(trail):
                            trail[node] = decider
                        if side == NO_SIDE:
                            continue
                    child = left[at(node)] + side
                    ends[at(tree), at(i)] = child
                    walking[at(going_on)] = i
                    going_on += left[at(child)] != 0
                count = going_on
