"""Rules for which rows to keep."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.arrays import Bools, Floats
from engine.data.labels import number_label
from engine.data.schema import Column
from engine.stored import Stored
from engine.wording import listed


class Condition(StrEnum):
    ONE_OF = "is one of"
    NONE_OF = "is none of"
    BELOW = "<"
    AT_MOST = "≤"
    EQUAL = "="
    UNEQUAL = "≠"
    AT_LEAST = "≥"
    ABOVE = ">"
    PRESENT = "is not missing"


COMPARISONS = {
    Condition.BELOW: np.less,
    Condition.AT_MOST: np.less_equal,
    Condition.EQUAL: np.equal,
    Condition.UNEQUAL: np.not_equal,
    Condition.AT_LEAST: np.greater_equal,
    Condition.ABOVE: np.greater,
}


@dataclass(frozen=True)
class Filter(Stored):
    """Keeps the rows that meet it. A missing value meets only ≠ and "is none of"."""

    column: str
    condition: Condition
    number: float = 0.0
    labels: tuple[str, ...] = ()  # or, beside a number that counts days, the date

    def __str__(self) -> str:
        against = listed(self.labels) or (number_label(self.number) if self.condition in COMPARISONS else "")
        return f"{self.column} {self.condition} {against}".rstrip()

    def keeps(self, column: Column, values: Floats) -> Bools:
        if self.condition == Condition.PRESENT:
            return ~np.isnan(values)
        if self.condition in COMPARISONS:
            return COMPARISONS[self.condition](values, self.number)
        wanted = set(self.labels)
        codes = [code for code, level in enumerate(column.levels) if level in wanted]
        return np.isin(values, codes, invert=self.condition == Condition.NONE_OF)
