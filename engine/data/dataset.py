"""The rows that a learner sees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.data.schema import Schema
from engine.stored import Stored


@dataclass(frozen=True, eq=False)
class Dataset(Stored):
    """Predictors and target, ready to fit.

    Balancing may append copied or synthetic rows after the real ones. So that those never leak across a
    fold or the out-of-bag boundary, a learner that resamples draws from the `real_rows` only, scores only
    those, and passes its draw through `with_derived`.
    """

    schema: Schema
    x: Floats  # rows by predictors, in C order; NaN is missing and a category is its level's position
    y: NDArray[Any]  # int64 class positions, or float64 for regression; never missing
    row_ids: Ints  # each row's position in the Table that it came from
    weights: Floats | None = None
    folds: Ints | None = None  # fold numbers from 0, when the user gave them
    parents: Ints | None = None  # for each appended row, the two real rows that it was made from
    groups: Ints | None = None  # rows with the same number stay on one side of any test

    def __len__(self) -> int:
        return len(self.y)

    @property
    def real_rows(self) -> int:
        return len(self) - (0 if self.parents is None else len(self.parents))

    @property
    def row_weights(self) -> Floats:
        return np.ones(len(self)) if self.weights is None else self.weights

    def with_derived(self, drawn: NDArray[Any]) -> NDArray[Any]:
        """Extend a mask or counts over the real rows to all rows: an appended row needs both its parents."""
        if self.parents is None:
            return drawn
        return np.concatenate([drawn, drawn[self.parents[:, 0]] * (drawn[self.parents[:, 1]] > 0)])

    def take(self, rows: NDArray[Any]) -> "Dataset":
        """The rows at these positions, or under this mask, all counted as real."""
        return Dataset(
            self.schema,
            self.x[rows],
            self.y[rows],
            self.row_ids[rows],
            None if self.weights is None else self.weights[rows],
            None if self.folds is None else self.folds[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    def only(self, predictors: Sequence[int]) -> "Dataset":
        """The same rows with just the predictors at these positions."""
        schema = replace(self.schema, predictors=tuple(self.schema.predictors[j] for j in predictors))
        return replace(self, schema=schema, x=np.ascontiguousarray(self.x[:, list(predictors)]))
