"""Class impurity in rpart's order of arithmetic, because rounding settles which of two equal splits wins."""

import math

from engine.arrays import Floats
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.growing.records import CLASS_OF, HIGH_SUMS, Record


@bare_subroutine
def _term(share: float, information: bool) -> float:
    if not information:
        return share * (1 - share)
    return -share * math.log(share) if share > 0 else 0.0


@bare_subroutine
def measure(total: Record, sums: Floats, information: bool) -> None:
    """Work out what follows from a total's class weights."""
    total.squares, total.impurity, total.leniency = 0.0, 0.0, 1.0
    for k in range(total.classes):
        own = sums[at(total.sums), at(k)]
        share = own / total.weight
        total.squares += own * own
        total.impurity += total.weight * _term(share, information)
        if information and 0 < share < total.leniency:
            total.leniency = share


@bare_subroutine
def parted_impurity(
    total: Record, sums: Floats, low: float, high: float, information: bool
) -> tuple[float, bool]:
    """The impurity left in sides of these weights, and whether the low side has the lower classes."""
    impurity = low_mean = high_mean = 0.0
    for k in range(total.classes):
        low_share = (sums[at(total.sums), at(k)] - sums[HIGH_SUMS, at(k)]) / low
        high_share = sums[HIGH_SUMS, at(k)] / high
        impurity += low * _term(low_share, information)
        impurity += high * _term(high_share, information)
        low_mean += low_share * sums[CLASS_OF, at(k)]
        high_mean += high_share * sums[CLASS_OF, at(k)]
    return impurity, low_mean < high_mean
