"""Bell-shaped classes: what LDA, QDA and naive Bayes have in common."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.classifiers.classes import SeenClasses
from engine.counting import cross_table
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.models.parameters import PerClass

# A class with no spread in some direction is given this share of all the rows' standard deviation.
LEAST_SPREAD = 0.1
WIDENED = f"is taken to be {LEAST_SPREAD:.0%} of that of all the rows"

PRIORS = PerClass(
    name="priors",
    label="Priors",
    help="How common each class is taken to be before any predictor is seen.",
    automatic="as in the data",
    advanced=True,
)


@dataclass(frozen=True, eq=False)
class Gaussians:
    """One bell for each class, over one or two columns in their own units."""

    classes: Ints  # positions in the schema's classes
    priors: Floats
    means: Floats  # classes by columns
    spreads: Floats  # standard deviations, classes by columns
    correlations: Floats  # for each class; 0 with one column

    def ellipses(self, share: float = 0.95) -> Floats:
        """Classes by points by (x, y): the closed outlines that hold this share of each class."""
        angles = np.linspace(0, 2 * np.pi, 121)
        lag = np.arccos(np.clip(self.correlations, -1, 1))[:, None]
        circle = np.stack(np.broadcast_arrays(np.cos(angles), np.cos(angles - lag)), axis=2)
        return self.means[:, None] + np.sqrt(-2 * np.log1p(-share)) * self.spreads[:, None] * circle

    def curves(self, column: int = 0) -> tuple[Floats, Floats]:
        """Classes by points: places along one column, and there the class's density times its prior."""
        z = np.linspace(-4, 4, 161)
        means, spreads = self.means[:, column, None], self.spreads[:, column, None]
        return means + spreads * z, self.priors[:, None] * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) / spreads


def class_priors(data: Dataset, classes: SeenClasses, given: tuple[float, ...] | None) -> Floats:
    if given is not None and len(given) != classes.total:
        raise UserError(f"priors needs one number for each of the {classes.total} classes, not {len(given)}.")
    totals = np.bincount(data.y, data.weights, classes.total) if given is None else np.array(given)
    priors = totals[classes.positions]
    if not priors.all():
        raise UserError("priors must be above 0 for every class in the training rows.")
    priors = priors / priors.max()
    return priors / priors.sum()


def class_rows(y: Ints) -> list[Ints]:
    """The rows of each class, which must be numbered from 0 with none absent."""
    order = np.argsort(y.astype(np.min_scalar_type(y.max())), kind="stable")
    return np.split(order, np.cumsum(np.bincount(y))[:-1])


def level_counts(data: Dataset, predictor: int) -> Floats:
    """The weight of each class (row) at each level (column), gaps aside."""
    shape = len(data.schema.classes), len(data.schema.predictors[predictor].levels)
    known = ~np.isnan(data.x[:, predictor])
    levels = data.x[known, predictor].astype(np.int64)
    return cross_table(data.y[known], levels, shape, data.row_weights[known]).astype(np.float64)


def row_shares(counts: Floats) -> Floats:
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
