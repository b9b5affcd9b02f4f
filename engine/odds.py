"""Between probabilities and log-odds."""

import numpy as np

from engine.arrays import Floats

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
