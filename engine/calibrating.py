"""Turning scores into probabilities: Platt scaling and isotonic calibration."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.odds import LEAST_PROBABILITY, logistic, logit
from engine.progress import Progress
from engine.stored import Stored


@dataclass(frozen=True, eq=False)
class PlattMap(Stored):
    """A logistic curve in the standardised score or, if `floor` is set, in the score's log-odds."""

    floor: float | None
    centre: float
    scale: float
    intercept: float
    slope: float

    def apply(self, scores: Floats) -> Floats:
        values = scores if self.floor is None else logit(scores, self.floor)
        return logistic(self.intercept + self.slope * (values - self.centre) / self.scale)


@dataclass(frozen=True, eq=False)
class IsotonicMap(Stored):
    """Straight lines between rising knots, and level beyond them."""

    scores: Floats
    probabilities: Floats

    def apply(self, scores: Floats) -> Floats:
        return np.interp(scores, self.scores, self.probabilities)


@dataclass(frozen=True, eq=False)
class Calibrator(Stored):
    maps: tuple[PlattMap | IsotonicMap, ...]  # one a class, or for two classes only the second's

    def apply(self, scores: Floats) -> Floats:
        """A row with no score stays without one."""
        known = ~np.isnan(scores).any(axis=1)
        result = np.full(scores.shape, np.nan)
        if len(self.maps) == 1:
            second = self.maps[0].apply(scores[known, -1])
            result[known] = np.column_stack([1 - second, second])
            return result
        each = np.column_stack([one.apply(scores[known, k]) for k, one in enumerate(self.maps)])
        each[each.sum(axis=1) == 0] = 1
        result[known] = each / each.sum(axis=1, keepdims=True)
        return result


def fit_calibrator(method: str, scores: Floats, truth: Ints, progress: Progress = Progress()) -> Calibrator:
    """The scores must be of rows that the model did not learn from."""
    fit = _fit_isotonic if method == "isotonic" else _fit_platt
    classes = [1] if scores.shape[1] == 2 else range(scores.shape[1])
    return Calibrator(tuple(fit(scores[:, k], truth == k, progress) for k in classes))


def isotonic_shares(hits: Ints, rows: Ints) -> Floats:
    """The rising sequence nearest to `hits / rows`, which are counted at each distinct score."""
    from scipy.optimize import isotonic_regression

    return isotonic_regression(hits / rows, weights=rows).x


def corners(scores: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """A rising sequence without the points inside its level stretches."""
    is_corner = np.ones(len(shares), bool)
    is_corner[1:-1] = shares[:-2] != shares[2:]
    return scores[is_corner], shares[is_corner]


def _fit_isotonic(scores: Floats, is_positive: Bools, progress: Progress) -> IsotonicMap:
    progress.check()
    distinct, at, rows = np.unique(scores, return_inverse=True, return_counts=True)
    shares = isotonic_shares(np.bincount(at[is_positive], minlength=len(distinct)), rows)
    return IsotonicMap(*corners(distinct, shares))


def _fit_platt(scores: Floats, is_positive: Bools, progress: Progress) -> PlattMap:
    """Log-odds undo a shifted class mix exactly; the plain score suits overconfident models. Try both."""
    positives = int(is_positive.sum())
    # Platt's softened targets keep the slope finite when the classes do not overlap.
    targets = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (len(scores) - positives + 2))
    fits = [_fit_sigmoid(scores, targets, None, progress)]
    inside = scores[(scores > 0) & (scores < 1)]
    if len(inside) and scores.min() >= 0 and scores.max() <= 1:
        floor = max(min(inside.min(), 1 - inside.max(), 2 / len(scores)) / 2, LEAST_PROBABILITY)
        fits.append(_fit_sigmoid(logit(scores, floor), targets, float(floor), progress))
    return min(fits, key=lambda fit: fit[0])[1]


def _fit_sigmoid(
    values: Floats, targets: Floats, floor: float | None, progress: Progress
) -> tuple[float, PlattMap]:
    from scipy.optimize import minimize

    reach = float(np.ptp(values))
    centre = float(values.mean()) if reach else float(values[0])
    scale = reach * float(((values - centre) / reach).std()) if reach else 1.0
    standard = (values - centre) / scale

    def loss_and_gradient(line: Floats) -> tuple[float, Floats]:
        progress.check()
        log_odds = line[0] + line[1] * standard
        excess = logistic(log_odds) - targets
        loss = float(np.mean(np.logaddexp(0, log_odds) - targets * log_odds))
        return loss, np.array([excess.mean(), (excess * standard).mean()])

    best = minimize(loss_and_gradient, np.zeros(2), jac=True, method="BFGS", options={"gtol": 1e-8})
    return best.fun, PlattMap(floor, centre, scale, float(best.x[0]), float(best.x[1]))
