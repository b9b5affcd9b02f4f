"""Means and standard deviations of columns that may have gaps, or be of any size."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.classifiers.algebra import blocks
from engine.parallel import parallel_map
from engine.progress import Progress

_LONG = 1024


@dataclass(frozen=True, eq=False)
class Moments:
    """A column with no values has a mean of 0, and one that never varies a spread of exactly 0."""

    mean: Floats
    spread: Floats  # the standard deviation once the gaps are filled with the mean
    spread_of_known: Floats
    known: Floats  # how many values are no gap


def column_moments(x: Floats, weights: Floats, progress: Progress = Progress()) -> Moments:
    def over_blocks(work: Callable[[Floats, Floats], tuple[Floats, ...]]) -> Floats:
        def checked(rows: slice) -> tuple[Floats, ...]:
            progress.check()
            return work(x[rows], weights[rows])

        return np.stack(parallel_map(checked, blocks(*x.shape)), axis=1)

    total = weights.sum()
    largest, counts, masses, means = over_blocks(lambda part, own: _survey(part, own / total))
    known, mass = counts.sum(axis=0), np.maximum(masses.sum(axis=0), 1e-300)
    # Working in units of each column's own size lets 1e300 and 1e-300 be squared.
    unit = np.ldexp(0.5, np.frexp(largest.max(axis=0))[1].clip(min=-1021))
    mean, gappy = (means / unit).sum(axis=0) / mass, (known < len(x)).any()

    def deviations(part: Floats, own: Floats) -> tuple[Floats, Floats]:
        away = part * (1 / unit)  # as exact as dividing, for a power of two, and quicker
        away -= mean
        if gappy:
            away[~np.isfinite(away)] = 0
        return np.dot(own, away), np.dot(own, np.square(away, out=away))

    drift, variance = over_blocks(deviations).sum(axis=1) / total / mass
    variance -= drift**2  # the drift is the rounding error of the mean
    variance[variance < 1e-30] = 0

    def spread(share: Floats | float, rows: Floats | int) -> Floats:
        in_units = np.sqrt(variance * share * rows / np.maximum(rows - 1, 1))
        return np.minimum(in_units, np.finfo(float).max / np.maximum(unit, 1)) * unit

    return Moments((mean + drift) * unit, spread(mass, len(x)), spread(1, known), known)


def _survey(part: Floats, shares: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """For each column: its largest magnitude, the count and share of its values, and their weighted sum."""
    largest, ones = _largest(part), np.ones(part.shape[1])
    if np.isfinite(largest).all():
        return largest, ones * len(part), ones * shares.sum(), np.dot(shares, part)
    finite = np.isfinite(part)
    part, present = np.where(finite, part, 0), finite.astype(np.float64)
    return _largest(part), np.dot(np.ones(len(part)), present), np.dot(shares, present), np.dot(shares, part)


def _largest(values: Floats) -> Floats:
    """Rows are laid end to end first, as numpy is slow along short ones."""
    fold = max(_LONG // max(values.shape[1], 1), 1)
    whole = len(values) // fold * fold
    parts = [values[whole:]]
    if whole and values.size:
        long = values[:whole].reshape(whole // fold, -1)
        parts += [long.max(axis=0).reshape(fold, -1), long.min(axis=0).reshape(fold, -1)]
    return np.abs(np.concatenate(parts)).max(axis=0, initial=0)
