"""What the regression view draws."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.evaluation.losses import regression_metrics
from engine.run import Predictions
from engine.selecting import at_most, largest

MOST_POINTS = 5000
_WORST_POINTS = 50
_TREND_BINS = 12


@dataclass(frozen=True, eq=False)
class Residuals:
    """Observed less predicted, for as many rows as a plot can show."""

    drawn: Ints  # positions among the scored rows
    worst: Ints  # the same for the largest errors, largest first
    metrics: dict[str, float | None]
    observed: Floats
    predicted: Floats
    residuals: Floats
    trend: tuple[Floats, Floats]  # over all rows: mean prediction and mean residual in bins of the prediction

    @classmethod
    def of(cls, predictions: Predictions) -> "Residuals":
        observed, predicted = predictions.truth, predictions.scores
        residuals = observed - predicted
        drawn = np.arange(len(residuals))
        worst = largest(np.abs(residuals), _WORST_POINTS)
        if len(drawn) > MOST_POINTS:
            drawn = np.union1d(at_most(drawn, MOST_POINTS - len(worst), 0), worst)
        metrics, trend = regression_metrics(predicted, observed), _trend(predicted, residuals)
        return cls(drawn, worst, metrics, observed[drawn], predicted[drawn], residuals[drawn], trend)


def error_curve(predictions: Predictions) -> tuple[Floats, Floats]:
    """Sizes of error, and the share of the rows whose error is no larger."""
    shares = np.linspace(0, 1, 201)
    return np.quantile(np.abs(predictions.truth - predictions.scores), shares), shares


def _trend(predicted: Floats, residuals: Floats) -> tuple[Floats, Floats]:
    edges = np.quantile(predicted, np.arange(1, _TREND_BINS) / _TREND_BINS)
    bins = edges.searchsorted(predicted)
    rows = np.bincount(bins)
    used = rows > 0
    return np.bincount(bins, predicted)[used] / rows[used], np.bincount(bins, residuals)[used] / rows[used]
