"""Rows along one axis."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.counting import cross_table


def jitter(rows: Ints, step: float = 0.6180339887) -> Floats:
    """From -1 to 1, and always the same for a row."""
    # Multiples of the plain row number would line up in stripes, which look like something in the data.
    return (rows % 100_003).astype(np.int64) ** 2 * step % 1 * 2 - 1


def histogram(values: Floats, groups: Ints, weights: Floats, count: int) -> tuple[Floats, Floats]:
    """Bin edges, and groups by bins of heights whose areas add up to 1."""
    known = np.isfinite(values)
    values, groups, weights = values[known], groups[known], weights[known]
    if not len(values):
        return np.array([0.0, 1.0]), np.zeros((count, 1))
    low, high = values.min(), values.max()
    bins = int(np.clip(1.3 * np.sqrt(len(values)), 5, 40))
    width = high / bins - low / bins or 1.0
    # Rounded measurements get a whole number of their steps in each bin, or the bars would alternate.
    steps = np.diff(np.unique(values[:5000]))
    if len(steps) and steps.min() > width / 10:
        width = steps.min() * max(round(width / steps.min()), 1)
        low -= steps.min() / 2
    place = (values / width - low / width).astype(np.int64)
    bins = int(place.max()) + 1
    totals = cross_table(groups, place, (count, bins), weights)
    return low + width * np.arange(bins + 1), totals / weights.sum() / width
