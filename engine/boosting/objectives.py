"""What gradient boosting lowers: squared error for a number, log loss for classes."""

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.boosting.grower import Grower
from engine.boosting.losses import (
    grid_for,
    log_loss_pairs,
    normalise,
    scale_by_leaf,
    subtract_by_leaf,
    weighted_pairs,
)
from engine.data.dataset import Dataset


class SquaredError:
    """Keeps each row's residual. `weights` are zero for the rows that `learning` leaves out."""

    labels: tuple[int, ...] = (0,)
    least_mass = 1e-9
    longest_step = np.inf

    def __init__(self, data: Dataset, weights: Floats, learning: Bools) -> None:
        self.start = np.array([np.average(data.y, weights=weights)])
        self._residuals = data.y - self.start[0]
        self._error, self._largest = np.nan, float(np.abs(self._residuals).max())
        self._counted = learning / learning.sum()
        self._grid = grid_for(weights.sum())

    def load(self, grower: Grower, _label: int, weights: Floats) -> float:
        """Give the grower each row's pair. Returns the unit that the pulls are in."""
        unit = self._largest or 1.0
        weighted_pairs(grower.pairs, self._residuals, unit, weights, self._grid)
        return unit

    def step(self, _label: int, ends: Ints, values: Floats) -> None:
        self._error, self._largest = subtract_by_leaf(self._residuals, ends, values, self._counted)

    def end_round(self) -> float:
        """The error on the learning rows."""
        return self._error

    def losses(self, rows: Ints) -> Floats:
        return self._residuals[rows] ** 2


class LogLoss:
    """Keeps each row's class probabilities. Two classes need a tree for the second only."""

    least_mass = 1e-3
    longest_step = 20.0  # in log odds: with no penalty, a leaf of confident mistakes asks for almost infinity

    def __init__(self, data: Dataset, weights: Floats, learning: Bools) -> None:
        rows = len(data)
        priors = np.bincount(data.y, weights, len(data.schema.classes)) / weights.sum()
        present = np.flatnonzero(priors).tolist()
        self.labels = tuple(present[1:] if len(present) == 2 else present)
        self.start = np.log(priors, where=priors > 0, out=np.full(len(priors), -np.inf))
        self._shares = np.repeat(priors[:, None], rows, axis=1)
        self._y, self._counted = np.array(data.y, np.int64), learning.copy()
        self._learning_rows = int(learning.sum())
        self._scratch = np.empty(512), np.empty(512), np.zeros(512, np.int64)
        self._grid = grid_for(weights.sum())

    def load(self, grower: Grower, label: int, weights: Floats) -> float:
        log_loss_pairs(grower.pairs, self._shares[label], self._y, label, weights, self._grid)
        return 1.0

    def step(self, label: int, ends: Ints, values: Floats) -> None:
        """Touches no other class's shares, so the classes of a round can go to different threads."""
        scale_by_leaf(self._shares[label], ends, np.exp(values))

    def end_round(self) -> float:
        return normalise(self._shares, self._y, self._counted, *self._scratch) / self._learning_rows

    def losses(self, rows: Ints) -> Floats:
        return -np.log(self._shares[self._y[rows], rows])
