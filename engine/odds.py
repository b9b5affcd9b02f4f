"""Between probabilities and log-odds."""

import numpy as np

from engine.arrays import Floats
from engine.progress import Progress

LEAST_PROBABILITY = 1e-12


def logistic(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


def logit(probabilities: Floats | float, floor: float = LEAST_PROBABILITY) -> Floats:
    """Finite, as the probabilities are first moved `floor` away from 0 and 1."""
    inside = np.clip(probabilities, floor, 1 - floor)
    return np.log(inside) - np.log1p(-inside)


def softmax(scores: Floats) -> Floats:
    """A row of probabilities from each row of log-scores."""
    odds = np.array(scores.T, order="C")  # numpy is slow along short rows
    odds -= odds.max(axis=0)
    np.exp(odds, out=odds)
    odds /= sum(odds)
    return odds.T


def best_scale(
    scores: Floats,
    wanted: Floats,
    weights: Floats,
    span: tuple[float, float],
    within: float,
    progress: Progress,
) -> tuple[float, float]:
    """Bounds, a ratio of `within` apart, on the factor of `scores` whose softmax has the least log loss.

    `wanted` is each row's mean score under its target probabilities. At the best factor the softmax agrees.
    """
    low, high = span
    while high > low * within:
        progress.check()
        middle = (low * high) ** 0.5
        expected = np.einsum("ij,ij->i", softmax(scores * middle), scores)
        low, high = (low, middle) if weights @ (expected - wanted) > 0 else (middle, high)
    return low, high
