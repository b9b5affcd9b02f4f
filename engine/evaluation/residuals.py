"""What the regression view draws."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.run import Predictions

MOST_POINTS = 5000
_WORST_POINTS = 200
_TREND_BINS = 12


@dataclass(frozen=True, eq=False)
class Residuals:
    """Observed less predicted, for as many rows as a plot can show."""

    rows: Ints  # positions in Run.data
    observed: Floats
    predicted: Floats
    residuals: Floats
    trend: tuple[Floats, Floats]  # over all rows: mean prediction and mean residual in bins of the prediction

    @classmethod
    def of(cls, predictions: Predictions) -> "Residuals":
        observed, predicted = predictions.truth, predictions.scores
        residuals = observed - predicted
        drawn = np.arange(len(residuals))
        if len(drawn) > MOST_POINTS:
            worst = np.argpartition(np.abs(residuals), -_WORST_POINTS)[-_WORST_POINTS:]
            drawn = np.union1d(np.random.default_rng(0).choice(drawn, MOST_POINTS - len(worst), False), worst)
        trend = _trend(predicted, residuals)
        return cls(predictions.rows[drawn], observed[drawn], predicted[drawn], residuals[drawn], trend)


def _trend(predicted: Floats, residuals: Floats) -> tuple[Floats, Floats]:
    edges = np.quantile(predicted, np.arange(1, _TREND_BINS) / _TREND_BINS)
    bins = edges.searchsorted(predicted)
    rows = np.bincount(bins)
    used = rows > 0
    return np.bincount(bins, predicted)[used] / rows[used], np.bincount(bins, residuals)[used] / rows[used]
