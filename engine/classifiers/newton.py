"""Maximum likelihood for logistic regression, by Newton's method.

Coefficients have a row for each class but the first, and a column for each column of the design.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.classifiers.algebra import blocks, cross_product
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
    steps: int
    runaway: bool  # the deviance has settled but the estimates keep growing: the classes are separated
    curvatures: tuple[Floats, Floats, Floats]  # the information matrix at the first and the last two steps


@dataclass(frozen=True, eq=False)
class Likelihood:
    design: Floats  # the first column is all 1
    y: Ints
    classes: int
    weights: Floats
    ridge: float
    progress: Progress

    @cached_property
    def products(self) -> Floats:
        return cross_product(self.design, self.weights, self.progress)

    def maximise(self) -> Optimum:
        """For two classes this takes the steps of R's glm, so that even the standard errors agree."""
        coefficients, loss, fitted = self._start()
        first = earlier = latest = self._curvature(fitted)
        settled = 0
        for steps in range(2, _MOST_STEPS + 1):
            self.progress(1 - 0.85**steps, f"Newton step {steps}")
            move = solve(latest, self._slope(coefficients, fitted).ravel()).reshape(coefficients.shape)
            move, lower, fitted = self._descend(coefficients, move, loss)
            coefficients = coefficients + move
            settled += abs(loss - lower) < _SETTLED * (lower + 0.1)
            loss = lower
            if settled and (self.ridge or np.abs(self.design @ move.T).max() < 0.3):
                settled = 0
                break
            if settled > _RUNAWAY_STEPS:
                break
            earlier, latest = latest, self._curvature(fitted)
        deviance = loss - float(np.vdot(coefficients, self._pull(coefficients)))
        runaway = bool(settled or steps == _MOST_STEPS or (not self.ridge and deviance < 1e-6))
        return Optimum(coefficients, max(deviance, 0.0), steps, runaway, (first, earlier, latest))

    def _start(self) -> tuple[Floats, float, Floats]:
        if self.classes > 2:
            return self._start_from_means()
        guess = (self.weights * self.y + 0.5) / (self.weights + 1)
        variance = guess * (1 - guess)
        working = variance * np.log(guess / (1 - guess)) + self.y - guess
        alike = (variance == variance[0]).all()
        curvature = variance[0] * self.products + self._penalty if alike else self._curvature(guess[None])
        start = solve(curvature, (self.weights * working) @ self.design)[None]
        return start, *self._evaluate(start)

    def _start_from_means(self) -> tuple[Floats, float, Floats]:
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
        move, loss, fitted = self._descend(start, full[1:] - full[0], self._evaluate(start)[0])
        return start + move, loss, fitted

    def _descend(self, coefficients: Floats, move: Floats, loss: float) -> tuple[Floats, float, Floats]:
        """Halve a step that overshoots."""
        for _ in range(60):
            lower, fitted = self._evaluate(coefficients + move)
            if lower <= loss + 1e-12 * (loss + 0.1):
                break
            move = move / 2
        return move, lower, fitted

    def _evaluate(self, coefficients: Floats) -> tuple[float, Floats]:
        """The penalised deviance, and the probabilities of the classes but the first (classes by rows)."""
        fitted = np.empty((self.classes - 1, len(self.y)))

        def deviance(rows: slice) -> float:
            self.progress.check()
            y = self.y[rows]
            if self.classes == 2:
                return _binary_deviance(
                    self.design[rows] @ coefficients[0], y, self.weights[rows], fitted[0, rows]
                )
            scores = np.zeros((self.classes, len(y)))
            np.matmul(coefficients, self.design[rows].T, out=scores[1:])
            scores -= scores.max(axis=0)
            own = scores[y, np.arange(len(y))]
            total = np.exp(scores, out=scores).sum(axis=0)
            np.divide(scores[1:], total, out=fitted[:, rows])
            return 2 * float(self.weights[rows] @ (np.log(total) - own))

        parts = parallel_map(deviance, blocks(len(self.y), max(self.classes, self.design.shape[1] // 4)))
        return sum(parts) + float(np.vdot(coefficients, self._pull(coefficients))), fitted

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

    def _slope(self, coefficients: Floats, fitted: Floats) -> Floats:
        residuals = (self.y == np.arange(1, self.classes)[:, None]) - fitted
        residuals *= self.weights
        return residuals @ self.design - self._pull(coefficients)

    def _curvature(self, fitted: Floats) -> Floats:
        others, width = self.classes - 1, self.design.shape[1]
        runs = blocks(len(self.y), min(others * width, 128))

        def add_up(share: list[slice]) -> Floats:
            total = np.zeros((others * width, others * width))
            for rows in share:
                self.progress.check()
                total += information(self.design[rows], fitted[:, rows], self.weights[rows])
            return total

        return np.asarray(
            sum(parallel_map(add_up, [runs[i::4] for i in range(min(4, len(runs)))])) + self._penalty
        )


def _binary_deviance(log_odds: Floats, y: Ints, weights: Floats, fitted: Floats) -> float:
    """It also fills `fitted`."""
    against = np.exp(-np.abs(log_odds))
    above = np.maximum(log_odds, 0)
    np.divide(np.maximum(against, log_odds > 0), 1 + against, out=fitted)
    return 2 * float(weights @ (np.log1p(against) + (above - y * log_odds)))


def solve(curvature: Floats, right: Floats) -> Floats:
    """A trace added to the diagonal keeps the directions that separation flattens from dividing by 0."""
    trace = 1e-14 * max(curvature.diagonal().max(initial=0), 1e-3)
    return np.asarray(np.linalg.solve(curvature + trace * np.eye(len(curvature)), right), np.float64)
