"""Counting rows by two things at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints


def cross_table(
    down: Ints | int, across: Ints, shape: tuple[int, int], weights: Floats | None = None
) -> NDArray[Any]:
    """How many rows have each pair of codes or, given `weights`, what those rows weigh."""
    return np.bincount(down * shape[1] + across, weights, shape[0] * shape[1]).reshape(shape)
