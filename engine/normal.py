"""The two tails of the standard normal distribution."""

import math
from statistics import NormalDist


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def two_sided_z(level: float) -> float:
    """How many standard errors an interval at this level reaches to each side."""
    return NormalDist().inv_cdf((1 + level) / 2)
