"""k-nearest neighbours, for classes and for numbers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.algebra import BlockPredictor
from engine.classifiers.classes import counted_rows, seen_classes
from engine.classifiers.coding import Coding, coding_notes, learn_coding
from engine.classifiers.neighbours import Electorate
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.models.baseline import nothing_to_learn
from engine.models.learner import BOTH_TASKS, Learner, Model
from engine.models.parameters import Integer, Params
from engine.progress import Progress
from engine.stored import Stored

MOST_ROWS, FEW_TERMS = 250_000, 8


@dataclass(frozen=True, eq=False)
class NearestNeighbours(BlockPredictor, Stored):
    """Every row tied at the k-th distance votes, so the order of the rows never matters."""

    coding: Coding
    rows: Floats  # coded
    positions: Ints  # of those rows in the training data
    y: NDArray[Any]
    weights: Floats
    classes: int  # 0 for regression
    k: int
    notes: tuple[str, ...]

    @cached_property
    def _electorate(self) -> Electorate:
        weights = self.weights / self.weights.max()
        if self.classes:
            return Electorate(self.rows, self.y, weights, weights, self.k, self.classes)
        return Electorate(self.rows, np.zeros(len(self.y), np.int64), weights * self.y, weights, self.k, 1)

    @property
    def _width(self) -> int:
        scanned = 0 if self._electorate.uses_tree else len(self.rows) // 8
        return len(self.coding) // 4 + scanned + 4 * self.k

    def predict_or_stop(self, x: Floats, progress: Progress) -> Floats:
        self._electorate.prepare(progress)
        return super().predict_or_stop(x, progress)

    def _predict_block(self, x: Floats) -> Floats:
        means = self._electorate.means(self.coding.apply_block(x))
        return means if self.classes else means[:, 0]

    def neighbours(self, case: Floats, among: Bools | None = None) -> tuple[Ints, Floats]:
        allowed = np.ones(len(self.rows), bool) if among is None else among[self.positions]
        near, distances = self._electorate.voters(self.coding.apply_block(case[None])[0], allowed)
        return self.positions[near], distances


def _fit(data: Dataset, params: Params, seed: int, progress: Progress) -> Model:
    progress.check()
    positions, data = np.flatnonzero(data.row_weights), counted_rows(data)
    coding = learn_coding(data, progress, reference_levels=False)
    if constant := nothing_to_learn(data, len(coding)):
        return constant
    if len(data) > MOST_ROWS and len(coding) > FEW_TERMS:
        raise UserError(
            f"With more than {FEW_TERMS} terms, nearest neighbours compares every row with every other: "
            f"the limit is {MOST_ROWS:,} training rows, not {len(data):,}."
        )
    notes = coding_notes(coding, data, standardised=True)
    if data.schema.classes:
        notes += seen_classes(data).notes(data.schema)
    if params["k"] > len(data):
        notes.append(
            f"k is {params['k']:,} but there are only {len(data):,} training rows, so all of them vote."
        )
    k, classes = min(params["k"], len(data)), len(data.schema.classes)
    return NearestNeighbours(
        coding, coding.apply(data.x, progress), positions, data.y, data.row_weights, classes, k, tuple(notes)
    )


KNN = Learner(
    key="knn",
    title="Nearest neighbours",
    summary="KNN: asks the k most similar training rows.",
    fit=_fit,
    parameters=(
        Integer(
            name="k",
            higher_is_simpler=True,
            label="Neighbours (k)",
            help="How many rows vote. Few follow every wiggle; many smooth the boundary. Ties all vote.",
            default=5,
            low=1,
            high=10_000,
            log=True,
            tuning=(1, 100),
        ),
    ),
    tasks=BOTH_TASKS,
)
