"""Means and standard deviations of columns that may have gaps, or be of any size."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats

_LONG = 1024


@dataclass(frozen=True, eq=False)
class Moments:
    """A column with no values has a mean of 0, and one that never varies a spread of exactly 0."""

    mean: Floats
    spread: Floats  # the standard deviation once the gaps are filled with the mean
    spread_of_known: Floats
    known: Floats  # how many values are no gap


def column_moments(x: Floats, weights: Floats) -> Moments:
    finite = np.isfinite(x)
    gappy = not finite.all()
    values = np.where(finite, x, 0) if gappy else x
    known = np.ones(len(x)) @ finite if gappy else np.full(x.shape[1], float(len(x)))
    weight = np.maximum(weights @ finite, 1e-300) if gappy else weights.sum()
    # Working in units of each column's own size lets 1e300 and 1e-300 be squared.
    unit = np.ldexp(0.5, np.frexp(_largest(values))[1])
    values = values / unit
    mean = weights @ values / weight
    values -= mean
    if gappy:
        values *= finite
    drift = weights @ values / weight  # the rounding error of the mean
    squares = np.maximum(weights @ np.square(values, out=values) - drift**2 * weight, 0)
    squares[squares < 1e-30 * weight] = 0

    def spread(total: Floats | float, rows: Floats | int) -> Floats:
        return (
            np.minimum(
                np.sqrt(squares / total * rows / np.maximum(rows - 1, 1)),
                np.finfo(float).max / np.maximum(unit, 1),
            )
            * unit
        )

    return Moments((mean + drift) * unit, spread(weights.sum(), len(x)), spread(weight, known), known)


def _largest(values: Floats) -> Floats:
    """Each column's largest magnitude. Rows are laid end to end first, as numpy is slow along short ones."""
    fold = max(_LONG // max(values.shape[1], 1), 1)
    whole = len(values) // fold * fold
    parts = [values[whole:]]
    if whole and values.size:
        long = values[:whole].reshape(whole // fold, -1)
        parts += [long.max(axis=0).reshape(fold, -1), long.min(axis=0).reshape(fold, -1)]
    return np.abs(np.concatenate(parts)).max(axis=0, initial=0)
