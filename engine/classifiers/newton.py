"""Maximum likelihood for logistic regression, by Newton's method.

Coefficients have a row for each class but the first, and a column for each column of the design.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.algebra import blocks, cross_product, summed
from engine.classifiers.dummies import ByLevel
from engine.classifiers.information import information
from engine.parallel import parallel_map
from engine.progress import Progress

_SETTLED = 1e-8  # R's glm stops at this relative change in deviance
_MOST_STEPS = 100
_RUNAWAY_STEPS = 5


@dataclass(frozen=True, eq=False)
class Optimum:
    coefficients: Floats
    deviance: float
    runaway: bool  # the deviance has settled but the estimates keep growing: the classes are separated
    curvatures: tuple[Floats, Floats, Floats]  # the information matrix at the first and the last two steps


class _Point(NamedTuple):
    coefficients: Floats
    loss: float  # the penalised deviance
    slope: Floats  # of the penalised log likelihood
    fitted: Floats  # the probabilities of the classes but the first, classes by rows


@dataclass(frozen=True, eq=False)
class Likelihood:
    design: Floats  # the first column is all 1
    y: Ints
    classes: int
    weights: Floats
    ridge: float
    progress: Progress
    dummies: Bools | None = None  # the columns of one category with many levels

    @cached_property
    def _by_level(self) -> ByLevel | None:
        return None if self.dummies is None else ByLevel(self.design, self.dummies)

    def _cross_product(self, weights: Floats) -> Floats:
        if self._by_level:
            return self._by_level.cross_product(weights, self.progress)
        return cross_product(self.design, weights, self.progress)

    @cached_property
    def products(self) -> Floats:
        return self._cross_product(self.weights)

    def maximise(self) -> Optimum:
        """For two classes this takes the steps of R's glm, so that even the standard errors agree."""
        point = self._start()
        first = earlier = latest = self._curvature(point.fitted)
        settled = 0
        for steps in range(2, _MOST_STEPS + 1):
            self.progress(1 - 0.85**steps, f"Newton step {steps}")
            before, point = point, self._descend(point, solve(latest, point.slope.ravel()))
            move = point.coefficients - before.coefficients
            settled += abs(before.loss - point.loss) < _SETTLED * (point.loss + 0.1)
            if settled and (self.ridge or np.abs(self.design @ move.T).max() < 0.3):
                settled = 0
                break
            if settled > _RUNAWAY_STEPS:
                break
            earlier, latest = latest, self._curvature(point.fitted)
        deviance = point.loss - float(np.vdot(point.coefficients, self._pull(point.coefficients)))
        runaway = bool(settled or steps == _MOST_STEPS or (not self.ridge and deviance < 1e-6))
        return Optimum(point.coefficients, max(deviance, 0.0), runaway, (first, earlier, latest))

    def _start(self) -> _Point:
        if self.classes > 2:
            return self._start_from_means()
        guess = (self.weights * self.y + 0.5) / (self.weights + 1)
        variance = guess * (1 - guess)
        working = variance * np.log(guess / (1 - guess)) + self.y - guess
        alike = (variance == variance[0]).all()
        curvature = variance[0] * self.products + self._penalty if alike else self._curvature(guess[None])
        return self._evaluate(solve(curvature, (self.weights * working) @ self.design)[None])

    def _start_from_means(self) -> _Point:
        """Discriminant analysis, a little blurred, lands near the answer for the price of one pass."""
        sums = ((self.y == np.arange(self.classes)[:, None]) * self.weights) @ self.design
        totals, means = sums[:, 0], sums[:, 1:] / sums[:, :1]
        centre = totals @ means / totals.sum()
        total = self.products[1:, 1:] - totals.sum() * np.outer(centre, centre)
        away = means - centre
        within = total - 0.95 * (away.T * totals) @ away + self.ridge * np.eye(len(total))
        slopes = solve(within, away.T).T * totals.sum()
        full = np.column_stack([-(slopes * (means + centre)).sum(axis=1) / 2, slopes])
        start = np.zeros_like(full[1:])
        start[:, 0] = np.log(totals[1:] / totals[0])
        return self._descend(self._evaluate(start), full[1:] - full[0])

    def _descend(self, start: _Point, move: Floats) -> _Point:
        """Halve a step that overshoots."""
        for halvings in range(60):
            end = self._evaluate(start.coefficients + move.reshape(start.slope.shape) / 2**halvings)
            if end.loss <= start.loss + 1e-12 * (start.loss + 0.1):
                break
        return end

    def _evaluate(self, coefficients: Floats) -> _Point:
        fitted, others = np.empty((self.classes - 1, len(self.y))), np.arange(1, self.classes)[:, None]
        deviance_of = _binary_deviance if self.classes == 2 else _deviance

        def deviance_and_slope(rows: slice) -> tuple[float, Floats]:
            self.progress.check()
            design, y, weights = self.design[rows], self.y[rows], self.weights[rows]
            deviance = deviance_of(np.dot(coefficients, design.T), y, weights, fitted[:, rows])
            residuals = (y == others) - fitted[:, rows]
            residuals *= weights
            return deviance, np.dot(residuals, design)

        deviances, slopes = zip(*parallel_map(deviance_and_slope, self._runs), strict=True)
        pull = self._pull(coefficients)
        return _Point(
            coefficients, sum(deviances) + float(np.vdot(coefficients, pull)), sum(slopes) - pull, fitted
        )

    @property
    def _runs(self) -> list[slice]:
        return blocks(len(self.y), max(self.classes, self.design.shape[1] // 3))

    @property
    def _class_penalty(self) -> Floats:
        """With three or more classes the penalty treats all alike, whichever is the reference."""
        return self.ridge * (np.eye(self.classes - 1) - (self.classes > 2) / self.classes)

    @cached_property
    def _penalty(self) -> Floats:
        return np.kron(self._class_penalty, np.diag(np.arange(self.design.shape[1]) > 0)).astype(np.float64)

    def _pull(self, coefficients: Floats) -> Floats:
        pull = self._class_penalty @ coefficients
        pull[:, 0] = 0
        return pull

    def _curvature(self, fitted: Floats) -> Floats:
        if self.classes == 2:
            return self._cross_product(self.weights * fitted[0] * (1 - fitted[0])) + self._penalty
        runs = blocks(len(self.y), min(len(fitted) * self.design.shape[1], 128))

        def of_rows(rows: slice) -> Floats:
            return information(self.design[rows], fitted[:, rows], self.weights[rows])

        return summed(of_rows, runs, self.progress) + self._penalty


def _deviance(log_odds: Floats, y: Ints, weights: Floats, fitted: Floats) -> float:
    """It also fills `fitted`."""
    scores = np.concatenate([np.zeros((1, len(y))), log_odds])
    scores -= scores.max(axis=0)
    own = scores[y, np.arange(len(y))]
    total = np.exp(scores, out=scores).sum(axis=0)
    np.divide(scores[1:], total, out=fitted)
    return 2 * float(weights @ (np.log(total) - own))


def _binary_deviance(log_odds: Floats, y: Ints, weights: Floats, fitted: Floats) -> float:
    """The same with half the exponentials."""
    against = np.exp(-np.abs(log_odds))
    above = np.maximum(log_odds, 0)
    np.divide(np.maximum(against, log_odds > 0), 1 + against, out=fitted)
    return 2 * float(np.vdot(weights, np.log1p(against) + (above - y * log_odds)))


def solve(curvature: Floats, right: Floats) -> Floats:
    """A trace added to the diagonal keeps the directions that separation flattens from dividing by 0."""
    firm = curvature.copy()
    firm.flat[:: len(firm) + 1] += 1e-14 * max(curvature.diagonal().max(initial=0), 1e-3)
    return np.asarray(np.linalg.solve(firm, right), np.float64)
