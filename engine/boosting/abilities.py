"""What the boosting player asks of a model."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import Dataset
from engine.models.abilities import Staged
from engine.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Round:
    """One round as the training rows met it. AdaBoost has `weights`, and gradient boosting `residuals`."""

    trees: tuple[Tree, ...]  # one, or one a class; a leaf adds its `value` to the score of its `label`
    say: float  # AdaBoost's α, or the learning rate
    emphasis: Floats  # what each row counted for, with a mean of 1: its weight, or its residual's size
    weights: Floats | None = None  # before the round; they sum to 1
    wrong: Bools | None = None  # the rows that AdaBoost's new tree gets wrong
    error: float | None = None  # their share of the weight
    residuals: Floats | None = None  # before the round, a column a tree: truth less prediction


@runtime_checkable
class Boosted(Staged, Protocol):
    def round(self, index: int, training: Dataset) -> Round:
        """Round `index`, from 0, worked out again from the rounds before it."""

    def first(self, stages: int, training: Dataset) -> "Boosted":
        """The model that a fit with so many rounds gives."""

    def predict_running(self, row: Floats) -> Floats:
        """Rounds by classes, or by one column: one row's prediction after each round."""

    def ballots(self, row: Floats) -> tuple[Ints, Floats] | None:
        """The class that each tree votes for and its say, or None where trees take steps and do not vote."""
