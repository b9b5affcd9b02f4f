"""Saying what separates the classes when a logistic regression has no finite estimates."""

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.coding import Coding
from engine.counting import cross_table
from engine.data.schema import Schema
from engine.wording import quoted, quoted_list


def separation_note(
    schema: Schema, coding: Coding, z: Floats, y: Ints, labels: list[str], unbounded: Bools
) -> str:
    """`unbounded` marks the terms whose estimates run away."""
    causes = _by_numbers(schema, coding, z, y, labels) + _by_levels(schema, coding, z, y, labels)
    if len(causes) > 3:
        causes[3:] = [f"and {len(causes) - 3:,} more like these"]
    if not causes:
        involved = quoted_list([schema.predictors[j].name for j in np.unique(coding.source[unbounded])])
        causes = [f"a combination of {involved} tells some classes apart without a mistake"]
    return (
        f"Perfect separation: {'; '.join(causes)}. The estimates concerned grow without limit, so their "
        "standard errors and p-values are withheld. The model still predicts. "
        "A ridge penalty would keep the estimates finite."
    )


def _by_numbers(schema: Schema, coding: Coding, z: Floats, y: Ints, labels: list[str]) -> list[str]:
    numbers = z[:, ~coding.is_dummy]
    low = np.array([numbers[y == k].min(axis=0) for k in range(len(labels))])
    high = np.array([numbers[y == k].max(axis=0) for k in range(len(labels))])
    causes = []
    for k in range(len(labels) == 2, len(labels)):
        gap = np.maximum(np.delete(low, k, 0).min(0) - high[k], low[k] - np.delete(high, k, 0).max(0))
        for apart, exception in ((gap > 0, ""), (gap == 0, ", but for rows that tie at one value")):
            if names := [schema.predictors[j].name for j in coding.source[~coding.is_dummy][apart]]:
                verb = "alone separates" if len(names) == 1 else "each separate"
                causes.append(f"{quoted_list(names)} {verb} “{labels[k]}” from the rest{exception}")
    return causes


def _by_levels(schema: Schema, coding: Coding, z: Floats, y: Ints, labels: list[str]) -> list[str]:
    causes = []
    for j in np.unique(coding.source[coding.is_dummy]):
        terms = coding.source == j
        levels = np.append(coding.reference[j], coding.level[terms]).astype(np.int64)
        place = (z[:, terms] @ np.arange(1, len(levels))).astype(np.int64)
        empty = cross_table(place, y, (len(levels), len(labels))) == 0
        column = schema.predictors[j]
        for k in np.flatnonzero(empty.any(axis=0)):
            named = [quoted(column.levels[level]) for level in levels[empty[:, k]]]
            where = " or ".join(named if len(named) < 5 else [*named[:3], f"one of {len(named) - 3:,} more"])
            causes.append(f"“{labels[k]}” never occurs where “{column.name}” is {where}")
    return causes
