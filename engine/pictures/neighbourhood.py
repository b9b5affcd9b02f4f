"""The training rows that vote on one case."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.classifiers.abilities import HasNeighbours
from engine.data.dataset import Dataset
from engine.models.baseline import constant_model


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    rows: Ints  # positions in the training data, nearest first
    distances: Floats
    answer: Floats  # each class's share of the vote, or for regression the mean alone
    counts: Ints  # of the neighbours in each class; empty for regression
    left_itself_out: bool
    outline: Floats | None  # points by predictors: the edge of the neighbourhood, when two numbers are all


def neighbourhood(model: HasNeighbours, training: Dataset, case: Floats, row_id: int) -> Neighbourhood:
    """The case is treated as new: neither it nor a row made from it has a vote."""
    others = training.with_derived(training.row_ids[: training.real_rows] != row_id)
    rows, distances = model.neighbours(case, others)
    coding, outline = model.coding, None
    if len(case) == len(coding) == 2 and not coding.is_dummy.any() and np.isfinite(case).all():
        angles = np.linspace(0, 2 * np.pi, 91)
        outline = case + distances[-1] * coding.scale * np.column_stack([np.cos(angles), np.sin(angles)])
    voters, classes = training.take(rows), len(training.schema.classes)
    counts = np.bincount(voters.y, minlength=classes) if classes else np.zeros(0, np.int64)
    return Neighbourhood(rows, distances, constant_model(voters).answer, counts, not others.all(), outline)
