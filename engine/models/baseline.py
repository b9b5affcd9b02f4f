"""The model to beat: it ignores the predictors."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.models.learner import BOTH_TASKS, Learner
from engine.models.parameters import Params
from engine.progress import Progress
from engine.stored import Stored


@dataclass(frozen=True, eq=False)
class BaselineModel(Stored):
    answer: Floats  # the class shares, or for regression the mean alone
    regression: bool
    notes: tuple[str, ...] = ()

    def predict(self, x: Floats) -> Floats:
        return np.full(len(x), self.answer[0]) if self.regression else np.tile(self.answer, (len(x), 1))


def constant_model(data: Dataset, *notes: str) -> BaselineModel:
    shares = data.row_weights / data.row_weights.sum()
    if not data.schema.classes:
        return BaselineModel(np.array([shares @ data.y]), True, notes)
    totals = np.bincount(data.y, data.row_weights, len(data.schema.classes))
    return BaselineModel(totals / totals.sum(), False, notes)


def nothing_to_learn(data: Dataset, terms: int) -> BaselineModel | None:
    """The baseline stands in for a learner that has one class, or no varying predictor, to work with."""
    if data.schema.classes and (data.y == data.y[0]).all():
        label = data.schema.classes[data.y[0]]
        return constant_model(data, f"Every training row is “{label}”, so the model always predicts that.")
    if not terms:
        return constant_model(data, "No predictor varies in the training rows, so all rows get one answer.")
    return None


def _fit(data: Dataset, params: Params, seed: int, progress: Progress) -> BaselineModel:
    progress.check()
    return constant_model(data)


BASELINE = Learner(
    key="baseline",
    title="Baseline",
    summary="Gives every row the same answer: the score that any model must beat.",
    fit=_fit,
    tasks=BOTH_TASKS,
)
