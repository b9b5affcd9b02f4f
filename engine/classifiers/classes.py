"""The classes that the training rows really hold."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.odds import softmax
from engine.stored import Stored
from engine.wording import quoted_list


@dataclass(frozen=True, eq=False)
class SeenClasses(Stored):
    """A learner works with these alone, numbered from 0. The others get a probability of 0."""

    positions: Ints  # in the schema's classes
    total: int

    def __len__(self) -> int:
        return len(self.positions)

    def number(self, y: Ints) -> Ints:
        return np.searchsorted(self.positions, y)

    def or_last(self, position: int) -> int:
        """That class if it was seen, so that there is always one to draw."""
        return position if position in self.positions else int(self.positions[-1])

    def labels(self, schema: Schema) -> list[str]:
        return [schema.classes[k] for k in self.positions]

    def probabilities(self, log_scores: Floats) -> Floats:
        """A column for every class of the schema, from a column of scores for each seen class."""
        full = np.zeros((len(log_scores), self.total))
        full[:, self.positions] = softmax(log_scores)
        return full

    def notes(self, schema: Schema) -> list[str]:
        absent = [label for k, label in enumerate(schema.classes) if k not in self.positions]
        return (
            [f"No training row is {quoted_list(absent)}, so the model never predicts that."] if absent else []
        )


def seen_classes(data: Dataset) -> SeenClasses:
    total = len(data.schema.classes)
    return SeenClasses(np.flatnonzero(np.bincount(data.y, data.weights, total)), total)


def counted_rows(data: Dataset) -> Dataset:
    """The rows whose weight is not 0."""
    return data if data.weights is None or data.weights.all() else data.take(data.weights > 0)
