"""The data that everyone is timed on. Each process makes its own copy, from fixed seeds."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.data.dataset import Dataset
from engine.data.schema import Column, Kind, Schema
from tests.support import dataset

# Rows to learn from, rows held out, and columns.
GENERATED = {
    "tall": (100_000, 20_000, 30),
    "wide": (200, 200, 5_000),
    "narrow": (50_000, 10_000, 5),
    "square": (2_000, 500, 300),
    "numbers": (20_000, 5_000, 12),
    "fewer": (20_000, 1_000, 20),
    "more": (200_000, 1_000, 20),
}
USUAL = ("spam", "letter", "churn", "tall", "wide", "concrete")
NAMES = (*USUAL, "narrow", "square", "numbers", "titanic")
REGRESSIONS = ("concrete", "numbers")


class Problem(NamedTuple):
    training: Dataset
    held_out: Dataset


def generated(rows, width, regression=False):
    """Normal columns. Five of them decide the target, in part through a product and a square."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, width))
    y = x[:, 0] + x[:, 1] + x[:, 2] * x[:, 3] + (x[:, 4] ** 2 - 1) / 2 + random.normal(size=rows) / 2
    predictors = tuple(Column(f"x{j}") for j in range(width))
    if regression:
        return Dataset(Schema(predictors, Column("y")), x, y, np.arange(rows))
    target = Column("y", Kind.CATEGORY, ("no", "yes"))
    return Dataset(Schema(predictors, target), x, (y > 0).astype(np.int64), np.arange(rows))


@cache
def problem(name, split=0):
    """Of a file, a fifth of the complete rows is held out: another fifth for each `split`."""
    if name in GENERATED:
        learning, held, width = GENERATED[name]
        data = generated(learning + held, width, name in REGRESSIONS)
    else:
        data = dataset(name)
        complete = np.flatnonzero(~np.isnan(data.x).any(axis=1))
        data = data.take(np.random.default_rng(split).permutation(complete))
        learning = len(data) * 4 // 5
    return Problem(data.take(np.arange(learning)), data.take(np.arange(learning, len(data))))


def title(name):
    rows, width = problem(name).training.x.shape
    return f"{name} ({rows:,} × {width:,})"


def cp_folds(data):
    """The rows are in random order already."""
    return np.arange(len(data)) % 10


def categories(data):
    return [j for j, column in enumerate(data.schema.predictors) if column.is_category]


def with_dummies(data, skipped=1):
    """Categories as 0/1 columns, without their first `skipped` levels."""
    if not categories(data):
        return data.x
    return np.column_stack(
        [
            values[:, None] == np.arange(skipped, len(column.levels)) if column.is_category else values
            for column, values in zip(data.schema.predictors, data.x.T, strict=True)
        ]
    )


def quality(scores, held_out):
    """The share of classes that are right, or the root mean squared error."""
    scores = np.asarray(scores)
    if not held_out.schema.classes:
        return float(np.sqrt(np.mean((scores - held_out.y) ** 2)))
    return float(np.mean((scores > 0.5 if scores.ndim == 1 else scores.argmax(axis=1)) == held_out.y))
