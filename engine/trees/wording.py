"""Splits in the data's own words."""

from decimal import Decimal

import numpy as np

from engine.arrays import Floats
from engine.data.schema import Column, Schema
from engine.trees.codes import LEFT
from engine.trees.tree import Split

_USUAL_DIGITS = 4
_RPART_DIGITS = 7


def number_text(value: float, digits: int = _USUAL_DIGITS) -> str:
    """To so many significant digits, but all of those before the point, and no exponent unless extreme."""
    if not 1e-5 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    whole_digits = len(f"{int(abs(value))}")
    return f"{Decimal(f'{value:.{max(digits, whole_digits)}g}'):f}"


def _around(cut: float, values: Floats) -> tuple[float, float]:
    below = np.max(values, where=values < cut, initial=-np.inf)
    return float(below), float(np.min(values, where=values >= cut, initial=np.inf))


def cut_text(cut: float, values: Floats | None = None, least_digits: int = _USUAL_DIGITS) -> str:
    """A cut with just enough digits to part its column's `values` as the cut itself does.

    Without the values it keeps every digit but the last bits of rounding noise.
    """
    if values is None:
        return number_text(cut, 15)
    if number_text(cut, 15) == number_text(cut, _USUAL_DIGITS + 1):
        least_digits = max(least_digits, _USUAL_DIGITS + 1)  # 183.05, which 183.1 would hardly shorten
    below, above = _around(cut, values)
    for digits in range(least_digits, 17):
        shown = float(text := number_text(cut, digits))
        # Staying near the middle keeps 1700000002.5 from becoming 1700000003, which is one of the values.
        if below < shown <= above and abs(shown - cut) <= above / 4 - below / 4:
            return text
    return repr(float(cut))


def _comparison(cut: float, values: Floats | None, below: bool, ascii_only: bool) -> str:
    under, over = "<", ">=" if ascii_only else "≥"
    text = cut_text(cut, values, _RPART_DIGITS if ascii_only else _USUAL_DIGITS)  # printouts are in ASCII
    if values is not None and (rounded := float(number_text(cut, 15))) == _around(cut, values)[0]:
        # The middle of 0.1 and 0.2 comes out a hair above 0.15, and other rows have just that value.
        under, over, text = "<=" if ascii_only else "≤", ">", number_text(rounded, 15)
    return f"{under if below else over} {text}"


def side_levels(split: Split, side: int, column: Column) -> list[str]:
    """The labels that a split on a category, ordered or not, sends to one side."""
    if split.by_levels:
        return [column.levels[k] for k in (split.left_levels if side == LEFT else split.right_levels)]
    below = split.below_left == (side == LEFT)
    return [label for k, label in enumerate(column.levels) if (k < split.cut) == below]


def condition(
    split: Split,
    side: int,
    schema: Schema,
    x: Floats | None = None,
    most_levels: int = 0,
    ascii_only: bool = False,
) -> str:
    """What the rows on one side share, less the variable's name: `< 2.45`, `≥ 9.5` or `= 1st, 2nd`."""
    column = schema.predictors[split.variable]
    below = split.below_left == (side == LEFT)
    if split.cut == np.inf:
        return "is known" if below else "is missing"
    if not column.is_category:
        nearest = np.array(split.neighbours) if split.neighbours else None
        values = nearest if x is None else x[:, split.variable]
        return _comparison(split.cut, values, below, ascii_only)
    labels = side_levels(split, side, column)
    if not labels:
        return "is missing"
    if 0 < most_levels < len(labels) - 1:
        return f"= {', '.join(labels[:most_levels])} and {len(labels) - most_levels} more"
    return "= " + ", ".join(labels)


def split_text(
    split: Split,
    side: int,
    schema: Schema,
    x: Floats | None = None,
    most_levels: int = 0,
    ascii_only: bool = False,
) -> str:
    """Such as `Petal.Length < 2.45`. Given the training rows `x`, a cut has no more digits than they need."""
    return f"{schema.names[split.variable]} {condition(split, side, schema, x, most_levels, ascii_only)}"
