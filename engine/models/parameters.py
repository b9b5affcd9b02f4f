"""Declared parameters. The settings form, the command line and the checks all come from these."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from engine.data.schema import Schema, Task
from engine.errors import UserError

Params = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Parameter:
    name: str  # as in --set NAME=VALUE
    label: str
    help: str
    default: Any = None  # None leaves the value to the learner, and the form shows `automatic`
    automatic: str = "automatic"
    advanced: bool = False  # folded away in the form
    only_for: Task | None = None

    _left_open: ClassVar[tuple[str | None, ...]] = (None, "", "auto")

    def read(self, value: Any) -> Any:
        """The checked value, from a value or from text as a user types it."""
        if self.default is None and value in self._left_open:
            return None
        try:
            return self._convert(value)
        except (ValueError, TypeError, OverflowError):
            raise UserError(f"{self.name} must be {self.expected}, not “{value}”.") from None

    @property
    def expected(self) -> str:
        return "text"

    def _convert(self, value: Any) -> Any:
        return str(value)


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    low: float
    high: float
    log: bool = False  # steps and tuning go by ratios
    tuning: tuple[float, float] | None = None  # the part of the range worth trying, if not all of it
    higher_is_simpler: bool = False  # which way the 1-SE rule leans
    tunable: bool = True  # false for a setting that only steers randomness or reporting
    usual: Callable[[Schema, Params], float] | None = None  # what automatic comes to, given the others

    @property
    def expected(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def _convert(self, value: Any) -> float:
        number = float(value)
        if not self.low <= number <= self.high:
            raise ValueError
        return number


@dataclass(frozen=True, kw_only=True)
class Integer(Number):
    @property
    def expected(self) -> str:
        return f"a whole number from {self.low:,.0f} to {self.high:,.0f}"

    def _convert(self, value: Any) -> int:
        number = super()._convert(value)
        if not number.is_integer():
            raise ValueError
        return int(number)


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    options: Mapping[str, str]  # value to label
    or_number: Number | None = None  # a number may stand in for an option, as a cp does for `prune`

    @property
    def expected(self) -> str:
        return (
            "one of " + ", ".join(self.options) + (f" or {self.or_number.expected}" if self.or_number else "")
        )

    def _convert(self, value: Any) -> str | float:
        if (option := str(value).strip().lower()) in self.options:
            return option
        if self.or_number is None:
            raise ValueError
        return self.or_number._convert(value)


@dataclass(frozen=True, kw_only=True)
class Switch(Parameter):
    @property
    def expected(self) -> str:
        return "yes or no"

    def _convert(self, value: Any) -> bool:
        return bool(("no", "yes", "false", "true", "0", "1").index(str(value).strip().lower()) % 2)


@dataclass(frozen=True, kw_only=True)
class PerClass(Parameter):
    """One number a class, in class order. The learner checks the count."""

    @property
    def expected(self) -> str:
        return "numbers of 0 or more, one a class, such as 0.3,0.7"

    def _convert(self, value: Any) -> tuple[Any, ...]:
        numbers = tuple(map(float, value.split(",") if isinstance(value, str) else value))
        if not all(0 <= number < math.inf for number in numbers):
            raise ValueError
        return numbers


@dataclass(frozen=True, kw_only=True)
class ClassMatrix(PerClass):
    """A number for each true class (row) and predicted class (column)."""

    @property
    def expected(self) -> str:
        return "one row of numbers for each true class, such as 0,1;4,0"

    def _convert(self, value: Any) -> tuple[Any, ...]:
        rows = tuple(map(super()._convert, value.split(";") if isinstance(value, str) else value))
        if any(len(row) != len(rows) for row in rows):
            raise ValueError
        return rows


@dataclass(frozen=True, kw_only=True)
class _Name(Parameter):
    _left_open = (None, "")  # a class may well be called "auto"


@dataclass(frozen=True, kw_only=True)
class NumberColumn(_Name):
    """The name of a numeric column of the table. The learner gets it as its only predictor."""


@dataclass(frozen=True, kw_only=True)
class ClassLabel(_Name):
    """The label of one class."""


@dataclass(frozen=True, kw_only=True)
class Hidden(Parameter):
    """Text that a view writes and the form leaves out, such as the splits of a tree grown by hand."""
