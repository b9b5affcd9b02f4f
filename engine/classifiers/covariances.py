"""The spread of the rows about their class's mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.algebra import cross_product, summed
from engine.classifiers.gaussians import LEAST_SPREAD, class_rows
from engine.parallel import parallel_map
from engine.progress import Progress

_FLAT = 1e-8  # MASS's tolerance, squared
_NO_SPREAD = 1e-24


@dataclass(frozen=True, eq=False)
class Scatter:
    """Divisors are as in MASS: the rows, less one for each mean."""

    parts: list[Floats]  # for each class, its rows less their mean
    weights: list[Floats]  # with a mean of 1 over all the rows
    means: Floats
    progress: Progress

    @classmethod
    def of(cls, z: Floats, y: Ints, weights: Floats, progress: Progress) -> "Scatter":
        weights = weights / weights.mean()

        def centred(rows: Ints) -> tuple[Floats, Floats, Floats]:
            progress.check()
            part, own = z.take(rows, axis=0), weights[rows]
            mean = np.dot(own, part) / own.sum()
            part -= mean
            return part, own, mean

        parts, owns, means = zip(*parallel_map(centred, class_rows(y)), strict=True)
        return cls(list(parts), list(owns), np.array(means), progress)

    @property
    def sizes(self) -> Ints:
        return np.array([len(part) for part in self.parts])

    @property
    def _totals(self) -> Floats:
        return np.array([own.sum() for own in self.weights])

    @property
    def _freedom(self) -> int:
        return max(int(self.sizes.sum()) - len(self.parts), 1)

    def _products(self, k: int) -> Floats:
        return cross_product(self.parts[k], self.weights[k], self.progress)

    @cached_property
    def pooled(self) -> Floats:
        return summed(self._products, range(len(self.parts)), self.progress) / self._freedom

    @cached_property
    def total(self) -> Floats:
        """The covariance of all the rows, whatever their class."""
        centre = np.average(self.means, axis=0, weights=self._totals)
        between = cross_product(self.means - centre, self._totals, self.progress)
        return (self.pooled * self._freedom + between) / max(self._totals.sum() - 1, 1)

    def own(self, k: int, shrink: float, terms: int) -> Floats:
        """One class's covariance. With too few rows for its terms, the pooled one makes up the number."""
        rows = len(self.parts[k])
        borrowed = max(terms + 1 - rows, 0)
        squares = self._products(k) / self.weights[k].mean() + borrowed * self.pooled
        return (1 - shrink) * squares / (rows - 1 + borrowed) + shrink * self.pooled

    def sphering(self) -> tuple[Floats, Bools, Floats]:
        """What makes the pooled covariance round: a matrix, and the terms with no spread and their factors.

        Like MASS it passes over directions in which collinear terms do not vary within the classes.
        """
        pairs = list(zip(self.parts, self.weights, strict=True))
        wide = self.sizes.sum() < self.means.shape[1]
        variances = sum(w @ part**2 for part, w in pairs) / self._freedom if wide else self.pooled.diagonal()
        flat = np.asarray(variances < _NO_SPREAD)
        inverse = np.where(flat, 0, 1 / np.sqrt(np.maximum(variances, _NO_SPREAD)))
        if wide:
            rows = np.concatenate([part * np.sqrt(w / self._freedom)[:, None] for part, w in pairs]) * inverse
            values, vectors = np.linalg.eigh(cross_product(rows.T, None, self.progress))
            vectors = rows.T @ (vectors[:, values > _FLAT] / values[values > _FLAT])
        else:
            values, vectors = np.linalg.eigh(self.pooled * inverse * inverse[:, None])
            vectors = vectors[:, values > _FLAT] / np.sqrt(values[values > _FLAT])
        between = self.means[:, flat] - np.average(self.means[:, flat], axis=0, weights=self._totals)
        spread = np.sqrt(np.average(between**2, axis=0, weights=self._totals))
        return vectors * inverse[:, None], flat, 1 / (LEAST_SPREAD * spread)


def sphering_of(covariance: Floats, total_sphering: Floats) -> tuple[Floats, float, bool]:
    """What makes one class round, half its log determinant, and whether a flat direction had to be widened.

    It is measured against all the rows' covariance, so rescaling a column changes nothing.
    """
    values, vectors = np.linalg.eigh(total_sphering.T @ covariance @ total_sphering)
    flat = values < 1e-13 * max(values[-1], 1)
    values[flat] = LEAST_SPREAD**2
    return total_sphering @ (vectors / np.sqrt(values)), float(np.log(values).sum() / 2), bool(flat.any())
