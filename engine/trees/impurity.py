"""Class impurity in rpart's order of arithmetic, because rounding settles which of two equal splits wins."""

import math

from engine.arrays import Floats
from engine.jit import bare_subroutine
from engine.trees.records import CLASS_OF, HIGH_SUMS, KNOWN_SUMS


@bare_subroutine
def _term(share: float, information: bool) -> float:
    if not information:
        return share * (1 - share)
    return -share * math.log(share) if share > 0 else 0.0


@bare_subroutine
def whole_impurity(sums: Floats, classes: int, weight: float, information: bool) -> float:
    impurity = 0.0
    for k in range(classes):
        impurity += weight * _term(sums[KNOWN_SUMS, k] / weight, information)
    return impurity


@bare_subroutine
def parted_impurity(
    sums: Floats, classes: int, low: float, high: float, information: bool
) -> tuple[float, bool]:
    """The impurity left in sides of these weights, and whether the low side has the lower classes."""
    impurity = low_mean = high_mean = 0.0
    for k in range(classes):
        low_share = (sums[KNOWN_SUMS, k] - sums[HIGH_SUMS, k]) / low
        high_share = sums[HIGH_SUMS, k] / high
        impurity += low * _term(low_share, information)
        impurity += high * _term(high_share, information)
        low_mean += low_share * sums[CLASS_OF, k]
        high_mean += high_share * sums[CLASS_OF, k]
    return impurity, low_mean < high_mean
