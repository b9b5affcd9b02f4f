"""The kinds of error that a setting can be tuned on. Less is always better."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.data.schema import Schema
from engine.evaluation.decision import predicted_classes
from engine.evaluation.losses import brier, log_loss, regression_metrics


def measure_titles(schema: Schema, loss: Floats | None) -> dict[str, str]:
    """The first is the default."""
    if not schema.classes:
        return {"rmse": "RMSE", "mae": "Mean absolute error"}
    usual = {"error": "Error rate", "brier": "Brier score", "log_loss": "Log loss"}
    return usual if loss is None else {"cost": "Mean cost", **usual}


def measured(
    scores: Floats, truth: NDArray[Any], positive: int, threshold: float, loss: Floats | None
) -> dict[str, float]:
    if scores.ndim == 1:
        return {key: value or 0.0 for key, value in regression_metrics(scores, truth).items() if key != "r2"}
    predicted = predicted_classes(scores, positive, threshold, loss)
    found = {
        "error": float(np.mean(predicted != truth)),
        "brier": brier(scores, truth),
        "log_loss": log_loss(scores, truth),
    }
    return found if loss is None else found | {"cost": float(loss[truth, predicted].mean())}
