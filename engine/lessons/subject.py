"""What one mention of a quantity asks about."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from engine.arrays import Floats
from engine.errors import UserError
from engine.evaluation.curve import ThresholdCurve, curve_of
from engine.models.registry import learner
from engine.run import Predictions, Run
from engine.trees.abilities import HasTrees
from engine.trees.tree import Tree
from engine.wording import quoted, suggestion

Ability = TypeVar("Ability")


@dataclass(frozen=True)
class Subject:
    run: Run
    predictions: Predictions
    positive: int
    threshold: float
    row: int  # the case's row id
    detail: str  # what follows "for"
    run_named: Callable[[str], Run]

    @property
    def curve(self) -> ThresholdCurve:
        if not self.run.data.schema.classes:
            raise UserError("The target has no classes.")
        return curve_of(self.predictions, self.positive)

    @property
    def tree(self) -> Tree:
        return self.model(HasTrees, "is not made of trees").member(0, self.run.training)

    @property
    def case(self) -> Floats:
        data = self.run.data
        if not (chosen := data.row_ids == self.row).any():
            raise UserError(f"Row {self.row + 1:,} is not in use.")
        return data.x[chosen][0]

    @property
    def column(self) -> int:
        return self.among(list(self.run.data.schema.names), "predictor")

    def model(self, ability: Callable[..., Ability], otherwise: str) -> Ability:
        model: Any = self.run.model
        if not isinstance(model, ability):  # type: ignore[arg-type]
            raise UserError(f"{learner(self.run.spec.learner).title} {otherwise}.")
        return model

    def among(self, names: list[str], noun: str) -> int:
        if self.detail not in names:
            hint = suggestion(self.detail, names, f"{noun}s") if names else ""
            raise UserError(f"There is no {noun} {quoted(self.detail)}. {hint}".strip())
        return names.index(self.detail)

    def stage(self, stages: int) -> int:
        """From 0."""
        return self.among([str(each + 1) for each in range(stages)], "round")
