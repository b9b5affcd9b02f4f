"""Trying every cut in one column of a histogram.

A side is worth the sum over channels of pull² / (mass + penalty). With gradients that is Newton boosting's
gain, and with class weights it is the Gini index. Let the sides' masses, each with the penalty, be a and b.
The two together are worth a constant plus score / (a + b), where the score is the sum over channels of
(pull of one side * (a + b) - whole pull * a)² / (a * b). That takes the fewest operations a bin.
"""

from typing import Any

from engine.arrays import Floats, Ints
from engine.instructions import at
from engine.jit import bare_subroutine, subroutine

CLEARLY = 1 + 1e-11  # rounding must not break a tie, which goes to the earlier column
NONE = -1


@bare_subroutine
def mass_of(histogram: Floats, slot: int, channels: int) -> float:
    mass = 0.0
    for k in range(channels):
        mass += histogram[at(2 * (slot * channels + k) + 1)]
    return mass


@bare_subroutine
def _clears(bar: Floats, spread: float, near: float, far: float, least: float) -> bool:
    """Raise the bar if this split's score is above it. Only then does it cost a division."""
    if spread > bar[0] * (near * far) and min(near, far) >= least:
        bar[0] = spread / (near * far) * CLEARLY
        return True
    return False


@subroutine
def scan(histogram: Floats, order: Ints, begin: int, end: int, step: int, carried: int, rules: Any) -> int:
    """Move the slots order[begin:end:step] one by one to a side that starts with the slot `carried`, if any.

    Returns the place in `order` that raised the bar last, or NONE.
    """
    sums, bar, _, penalty, least_mass = rules
    channels = len(sums) // 2
    both, least = mass_of(histogram, 0, channels) + 2 * penalty, least_mass + penalty
    near = penalty + (mass_of(histogram, carried, channels) if carried else 0.0)
    for cell in range(len(sums)):
        sums[cell] = histogram[at(carried * len(sums) + cell)] if carried else 0.0
    pull, whole_pull, found = sums[0], histogram[0], NONE
    if channels == 1:  # by far the commonest case, kept in registers
        for place in range(begin, end, step):
            cell = at(2 * order[at(place)])
            pull += histogram[cell]
            near += histogram[cell + at(1)]
            lead = pull * both - whole_pull * near
            if _clears(bar, lead * lead, near, both - near, least):
                found = place
        return found
    for place in range(begin, end, step):
        near += mass_of(histogram, order[at(place)], channels)
        cell, spread = at(order[at(place)] * len(sums)), 0.0
        for k in range(0, len(sums), 2):
            sums[at(k)] += histogram[cell + at(k)]
            lead = sums[at(k)] * both - histogram[at(k)] * near
            spread += lead * lead
        if _clears(bar, spread, near, both - near, least):
            found = place
    return found
