"""How far predicted probabilities and predicted numbers are from the truth."""

import numpy as np

from engine.arrays import Floats, Ints

SMALLEST_PROBABILITY = float(np.finfo(np.float64).eps)


def _given_to_truth(scores: Floats, truth: Ints) -> Floats:
    return scores[np.arange(len(truth)), truth]


def squared(differences: Floats, classes: int) -> Floats:
    """Each row's, on the scale of the squared error or of the Brier score, which counts two classes once."""
    if not classes:
        return differences**2
    return np.einsum("...k,...k->...", differences, differences) / (2 if classes == 2 else 1)


def brier(scores: Floats, truth: Ints) -> float:
    """The mean squared error of one class's probability or, with three or more, summed over the classes."""
    errors = scores.copy()
    errors[np.arange(len(truth)), truth] -= 1
    return float(squared(errors, scores.shape[1]).mean())


def log_loss(scores: Floats, truth: Ints) -> float:
    return float(-np.log(_given_to_truth(scores, truth).clip(SMALLEST_PROBABILITY, 1)).mean()) + 0.0


def ruled_out(scores: Floats, truth: Ints) -> int:
    """How many rows' true class got a probability so small that log loss had to raise it."""
    return int((_given_to_truth(scores, truth) < SMALLEST_PROBABILITY).sum())


def _root_mean_square(values: Floats) -> float:
    largest = float(np.abs(values).max())  # scaled, so that huge and tiny values can be squared
    return largest * float(np.sqrt(np.mean((values / largest) ** 2))) if largest else 0.0


def regression_metrics(predicted: Floats, observed: Floats) -> dict[str, float | None]:
    if not len(observed):
        return dict.fromkeys(("rmse", "mae", "r2"))
    rmse = _root_mean_square(observed - predicted)
    varies = observed.min() < observed.max()
    return {
        "rmse": rmse,
        "mae": float(np.abs(observed - predicted).mean()),
        "r2": 1 - (rmse / _root_mean_square(observed - observed.mean())) ** 2 if varies else None,
    }
