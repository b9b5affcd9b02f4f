"""A figure taken fold by fold, beside the same figure of the folds' pooled scores."""

import statistics
from collections.abc import Callable

import numpy as np

from engine.arrays import Floats
from engine.run import Predictions

Spread = tuple[float, float]  # a mean and a standard deviation

_NOTICEABLE = 0.02


def fold_values(predictions: Predictions, figure: Callable[[Predictions], float | None]) -> Floats:
    """Of each fold that has the figure."""
    if predictions.folds is None:
        return np.empty(0)
    parts = (predictions.take(predictions.folds == fold) for fold in np.unique(predictions.folds))
    return np.array([value for part in parts if (value := figure(part)) is not None])


def over_folds(values: Floats) -> Spread | None:
    return (statistics.mean(values), statistics.stdev(values)) if len(values) > 1 else None


def is_lowered(pooled_auc: float | None, folds: Spread | None) -> bool:
    """As happens to a model with few distinct scores, whose ties pooling breaks the wrong way."""
    return pooled_auc is not None and folds is not None and folds[0] - pooled_auc > _NOTICEABLE


def lowered_note(pooled_auc: float | None, folds: Spread | None) -> str:
    if not folds or not is_lowered(pooled_auc, folds):
        return ""
    return (
        f"The folds’ own AUCs average {folds[0]:.3f}. Pooling gives less, "
        "as each fold’s model scores on a slightly different scale."
    )
