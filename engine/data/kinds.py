"""A column of the table as another kind than it was read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.data.dates import parse_date
from engine.data.labels import collation_key, number_label, recode
from engine.data.numbers import parse_numbers
from engine.data.schema import Column, Kind
from engine.data.table import ColumnFacts, Table


def as_kind(table: Table, name: str, kind: Kind) -> tuple[Column, Floats]:
    """A date as a number counts days. A label that is no number becomes missing."""
    index = table.index(name)
    column, values, facts = table.columns[index], table.values[index], table.facts[index]
    if kind == column.kind:
        return column, values
    if column.kind == Kind.NUMBER:
        levels, codes = _numbers_as_labels(values, facts)
        return Column(name, kind, levels), codes
    if kind != Kind.NUMBER:
        return replace(column, kind=kind), values
    return Column(name), recode(values, labels_as_numbers(column.levels, column.kind, facts))


def labels_as_numbers(labels: Sequence[str], kind: Kind, facts: ColumnFacts) -> Floats:
    """By the conventions of a column that was read as this kind."""
    if kind == Kind.DATE:
        return np.array([parse_date(label, facts.day_first) for label in labels], np.float64)
    numbers = parse_numbers([label.removesuffix(facts.unit) for label in labels], facts.decimal)
    return np.where(np.isinf(numbers), np.nan, numbers)


def in_order(column: Column, codes: Floats, order: Sequence[str]) -> tuple[Column, Floats]:
    """An ordered category. Levels that `order` leaves out come last."""
    present = set(column.levels)
    levels = tuple(dict.fromkeys([*(level for level in order if level in present), *column.levels]))
    position = {level: code for code, level in enumerate(levels)}
    return replace(column, levels=levels, ordered=True), recode(codes, [position[x] for x in column.levels])


def _numbers_as_labels(values: Floats, facts: ColumnFacts) -> tuple[tuple[str, ...], Floats]:
    numbers = np.unique(values[~np.isnan(values)])
    codes = np.where(np.isnan(values), np.nan, np.searchsorted(numbers, values))
    texts = sorted(set(facts.stray_texts), key=collation_key)
    position = {text: code for code, text in enumerate(texts, len(numbers))}
    codes[facts.stray_rows] = [position[text] for text in facts.stray_texts]
    return (*map(number_label, numbers), *texts), codes
