"""Choosing among the variables' best splits, and keeping the chosen."""

import math

import numpy as np

from engine.arrays import Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.codes import LEVELS
from engine.trees.growing.records import Growth, Record, Records


@bare_subroutine
def draw_variable(variables: Ints, place: int, state: Record) -> None:
    """One step of a shuffle, by a 64-bit linear congruential generator whose upper half is used."""
    state.random = state.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    other = place + (np.int64(state.random >> np.uint64(32)) * (len(variables) - place) >> 32)
    variables[at(place)], variables[at(other)] = variables[at(other)], variables[at(place)]


@bare_subroutine
def kept_cut(found: Record, found_levels: Ints, levels: Ints, state: Record) -> float:
    """A split's `cut` in the tree. A category's levels are copied if there is room, and counted anyway."""
    if found.test != LEVELS:
        return found.cut
    slot, offset = int(found.rank_cut), state.levels
    state.levels += found_levels[slot] + 1
    if state.levels <= len(levels):
        for k in range(state.levels - offset):
            levels[at(offset + k)] = found_levels[at(slot + k)]
    return float(offset)


@bare_subroutine
def keep_others(
    found: Records,
    found_levels: Ints,
    most: int,
    node: int,
    surrogate: bool,
    tie: float,
    tree: Growth,
    state: Record,
) -> None:
    """Move the best of `found` to the tree's other splits, the earliest on a tie. NaN marks no split."""
    for _ in range(most):
        best, bar = -1, -math.inf
        for variable in range(len(found)):
            if found[at(variable)].score > bar:
                best, bar = variable, found[at(variable)].score * (1 + tie)
        if best < 0:
            return
        split, other = found[best], tree.others[state.others]
        other.node, other.surrogate, other.variable, other.test = node, surrogate, best, split.test
        other.score, other.adjusted = split.score, split.adjusted
        other.cut = kept_cut(split, found_levels, tree.levels, state)
        split.score = math.nan
        state.others += 1
