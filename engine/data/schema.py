"""What columns are: names, kinds and levels."""

from dataclasses import dataclass
from enum import StrEnum

from engine.stored import Stored


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    TEXT = "text"


class Task(StrEnum):
    CLASSIFICATION = "classification"
    REGRESSION = "regression"


@dataclass(frozen=True)
class Column(Stored):
    """A category's values are positions in `levels`. Trees split an ordered one like a number."""

    name: str
    kind: Kind = Kind.NUMBER
    levels: tuple[str, ...] = ()
    ordered: bool = False

    @property
    def is_category(self) -> bool:
        return self.kind == Kind.CATEGORY


@dataclass(frozen=True)
class Schema(Stored):
    """The columns of a Dataset. Each is a number or a category."""

    predictors: tuple[Column, ...]
    target: Column

    @property
    def task(self) -> Task:
        return Task.CLASSIFICATION if self.target.is_category else Task.REGRESSION

    @property
    def classes(self) -> tuple[str, ...]:
        """Empty for regression."""
        return self.target.levels

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.predictors)
