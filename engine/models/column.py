"""A numeric column used directly as a score: a lab value, or another program's predictions."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.choices import find_class
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.errors import UserError
from engine.models.learner import Learner
from engine.models.parameters import ClassLabel, NumberColumn, Params
from engine.progress import Progress
from engine.stored import Stored


@dataclass(frozen=True, eq=False)
class ColumnScore(Stored):
    predictor: int
    points_to: int
    classes: int
    is_probability: bool
    median: float
    notes: tuple[str, ...] = ()

    def predict(self, x: Floats) -> Floats:
        """The other classes share what is left of a probability, or get the negative of any other score."""
        values = x[:, self.predictor]
        values = np.where(np.isfinite(values), values, np.nan)
        others = (1 - values) / (self.classes - 1) if self.is_probability else 0 - values
        scores = np.repeat(others[:, None], self.classes, axis=1)
        scores[:, self.points_to] = values
        return scores

    def middle_score(self, positive: int) -> float:
        return self.median if positive == self.points_to else 0 - self.median

    def score_name(self, schema: Schema, positive: int) -> str:
        name = schema.names[self.predictor]
        if positive == self.points_to:
            return name
        if not self.is_probability:
            return f"−{name}"
        return f"1 − {name}" if self.classes == 2 else f"(1 − {name}) / {self.classes - 1}"


def _position(data: Dataset, name: str | None) -> int:
    numbers = {column.name: j for j, column in enumerate(data.schema.predictors) if not column.is_category}
    if name is None and len(numbers) == 1:
        return next(iter(numbers.values()))
    if name is None:
        raise UserError("Choose the numeric column that holds the score.")
    if name not in numbers:
        raise UserError(f"“{name}” is not a numeric column, so it cannot be used as a score.")
    return numbers[name]


def _fit(data: Dataset, params: Params, seed: int, progress: Progress) -> ColumnScore:
    position, classes = _position(data, params["column"]), data.schema.classes
    points_to = find_class(data.schema, params["points_to"] or classes[-1])
    name, label = data.schema.names[position], classes[points_to]
    values = data.x[: data.real_rows, position]
    values = values[np.isfinite(values)]
    if not len(values):
        raise UserError(f"“{name}” has no values, so it cannot be used as a score.")
    notes = [f"High values of “{name}” are taken to point to “{label}”."]
    if len(classes) > 2:
        notes.append(f"One column cannot tell the other classes apart: judge “{label}” against the rest.")
    is_probability = bool(values.min() >= 0 and values.max() <= 1)
    median = float(np.median(values))
    return ColumnScore(position, points_to, len(classes), is_probability, median, tuple(notes))


COLUMN = Learner(
    key="column",
    title="Column as score",
    summary="Judge a numeric column as it stands, such as a lab value or another program’s predictions.",
    fit=_fit,
    parameters=(
        NumberColumn(name="column", label="Column", help="The numeric column that holds the score."),
        ClassLabel(name="points_to", label="High values mean", help="The class that high values indicate."),
    ),
)
