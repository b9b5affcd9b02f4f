"""What the two boosters share: a fitted sum of trees, and reporting on the rounds."""

import time
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.models.abilities import GrowingErrors
from engine.odds import softmax
from engine.progress import Progress
from engine.stored import Stored
from engine.trees.grove import Grove
from engine.trees.printing import importance_record, importance_text
from engine.trees.routing import route_grove
from engine.trees.summing import sum_staged, sum_trees

_REPORT_SECONDS = 0.05


@dataclass(frozen=True, eq=False)
class Booster(Stored):
    grove: Grove
    start: Floats  # each class's score before any tree (-inf if no row had it), or the regression's one
    per_round: int  # trees
    sharpness: float  # a class's log odds are this times its score
    importance: Floats
    notes: tuple[str, ...]

    @property
    def tree_count(self) -> int:
        return len(self.grove)

    @property
    def stages(self) -> int:
        return len(self.grove) // self.per_round

    def first(self, stages: int, training: Dataset) -> Self:
        """The model that a fit with so many rounds gives."""
        if stages >= self.stages:
            return self
        grove = self.grove.first(stages * self.per_round)
        return replace(self, grove=grove, importance=grove.nodes.importance(len(self.importance)), notes=())

    def totals(self, x: Floats, stages: int) -> Floats:
        """Rows by classes: the scores after so many rounds."""
        return sum_trees(self.grove, x, self.start, stages * self.per_round)

    def predict(self, x: Floats) -> Floats:
        return self.predict_first(x, self.stages)

    def predict_first(self, x: Floats, stages: int) -> Floats:
        return self.from_totals(self.totals(x, stages))

    def predict_staged(self, x: Floats, y: NDArray[Any], progress: Progress) -> tuple[Floats, Floats]:
        totals, errors = sum_staged(self.grove, x, y, self.start, progress, self.per_round)
        return self.from_totals(totals), errors

    def from_totals(self, totals: Floats) -> Floats:
        return totals[:, 0] if len(self.start) == 1 else softmax(self.sharpness * totals)

    def predict_running(self, row: Floats) -> Floats:
        labels, values = self._leaves(row)
        steps = np.zeros((self.stages, len(self.start)))
        steps[np.arange(len(labels)) // self.per_round, labels] = values
        return self.from_totals(self.start + np.cumsum(steps, axis=0)).reshape(self.stages, -1)

    def ballots(self, row: Floats) -> tuple[Ints, Floats] | None:
        return None

    def _leaves(self, row: Floats) -> tuple[Ints, Floats]:
        ends = route_grove(self.grove, row[None])[:, 0]
        return self.grove.nodes.label[ends], self.grove.nodes.value[ends]

    def summary(self, schema: Schema) -> dict[str, Any]:
        importance = importance_record(self.importance, schema)
        return {"rounds": self.stages, "trees": self.tree_count, "importance": importance}

    def summary_text(self, schema: Schema) -> str:
        size = f"Rounds: {self.stages:,}\nTrees: {self.tree_count:,}"
        return f"{size}\n\n{importance_text(self.importance, schema)}"


class RoundLog:
    """Collects each round's training error, and passes the curve on a few times a second."""

    def __init__(self, rounds: int, progress: Progress) -> None:
        self._errors = np.empty(rounds)
        self._progress = progress
        self._reported = -np.inf

    def record(self, index: int, error: float) -> None:
        self._errors[index] = error
        done, rounds = index + 1, len(self._errors)
        if (now := time.perf_counter()) - self._reported > _REPORT_SECONDS or done == rounds:
            self._reported = now
            self._progress(done / rounds, f"Boosting round {done:,} of {rounds:,}")
            self._progress.preview(GrowingErrors(self._errors[:done].copy(), out_of_bag=False))
