"""The column to predict: classes or a number."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.data.choices import Choices, TwoClass, chosen_column, numbers_are_classes
from engine.data.kinds import as_kind
from engine.data.labels import keep_levels, level_counts, number_label
from engine.data.limits import MOST_CLASSES, check_magnitude
from engine.data.schema import Column, Kind
from engine.data.table import Table
from engine.errors import UserError
from engine.wording import quoted, quoted_list


def target_column(table: Table, choices: Choices) -> tuple[Column, Floats]:
    """The target over all the table's rows."""
    column, values = chosen_column(table, choices, choices.target)
    two_class = choices.two_class or TwoClass()
    if two_class.cut is not None:
        cut = number_label(two_class.cut)
        return _two_classes(column, values, (f"≤ {cut}", f"> {cut}"), values > two_class.cut)
    as_classes = choices.as_classes or two_class.label is not None
    if not column.is_category and (
        as_classes or (choices.as_classes is None and numbers_are_classes(values))
    ):
        column, values = _numbered_classes(table, column.name, values)
    if two_class.label is None:
        return column, values
    if two_class.label not in column.levels:
        raise UserError(f"{quoted(column.name)} has no class {quoted(two_class.label)}.")
    chosen = values == column.levels.index(two_class.label)
    return _two_classes(column, values, (f"not {two_class.label}", two_class.label), chosen)


def checked_target(column: Column, values: Floats) -> tuple[Column, np.ndarray]:
    """The target of the rows in use, without the classes that none of them has."""
    name = quoted(column.name)
    if not column.is_category:
        if values.min() == values.max():
            raise UserError(f"{name} is {number_label(values[0])} in every row: there is nothing to predict.")
        check_magnitude(column.name, values, "predict")
        return column, values
    levels, values = keep_levels(column.levels, values, level_counts(values, len(column.levels)) > 0)
    if len(levels) == 1:
        raise UserError(f"{name} has only one class, {quoted_list(levels)}, in the rows used. It takes two.")
    if len(values) >= 10 and len(levels) > 0.8 * len(values):
        raise UserError(
            f"{name} has {len(levels):,} distinct labels in {len(values):,} rows, so it looks like an "
            "identifier, not classes. Choose another column to predict."
        )
    if len(levels) > MOST_CLASSES:
        raise UserError(f"{name} has {len(levels):,} classes, and the most is {MOST_CLASSES}.")
    return replace(column, levels=levels), values.astype(np.int64)


def _numbered_classes(table: Table, name: str, numbers: Floats) -> tuple[Column, Floats]:
    column, codes = as_kind(table, name, Kind.CATEGORY)
    return column, np.where(np.isnan(numbers), np.nan, codes)  # a stray text makes no class


def _two_classes(
    column: Column, values: Floats, levels: tuple[str, str], second: np.ndarray
) -> tuple[Column, Floats]:
    return Column(column.name, Kind.CATEGORY, levels), np.where(np.isnan(values), np.nan, second)
