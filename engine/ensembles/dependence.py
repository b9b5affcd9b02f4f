"""Partial dependence: the mean prediction when every row is given the same value of one predictor."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.limits import check_magnitude
from engine.errors import UserError
from engine.fitting import predictor
from engine.progress import Progress
from engine.run import Partition, Run
from engine.selecting import at_most, largest

_MOST_ROWS = 500
_CURVES = 30
_MOST_VALUES = 40
_MOST_LEVELS = 25
_TAIL = 0.01


@dataclass(frozen=True, eq=False)
class Dependence:
    variable: int
    grid: Floats  # the values tried, or the positions of the levels
    mean: Floats  # grid by classes, or by one column for regression
    curves: Floats  # some rows' own predictions (ICE): rows by grid by classes
    deciles: Floats  # where the training values lie; empty for a category
    rows: int  # averaged over
    trimmed: bool  # the grid leaves out a number's extremes, or a category's rarest levels


def _number_grid(values: Floats) -> Floats:
    """Every value if there are few. Otherwise even steps, and quantiles for detail where the rows are."""
    if len(distinct := np.unique(values)) <= _MOST_VALUES:
        return distinct
    quantiles = np.quantile(values, np.linspace(_TAIL, 1 - _TAIL, _MOST_VALUES // 2), method="nearest")
    low, high = quantiles[[0, -1]] if quantiles[0] < quantiles[-1] else distinct[[0, -1]]
    return np.union1d(quantiles, np.linspace(low, high, _MOST_VALUES // 2))


def _level_grid(values: Floats) -> Floats:
    levels, counts = np.unique(values, return_counts=True)
    return np.sort(levels[largest(counts, _MOST_LEVELS)])


def partial_dependence(run: Run, variable: int, progress: Progress) -> Dependence:
    """Over the real training rows: neither held-out rows nor any that balancing made."""
    column, seed = run.data.schema.predictors[variable], run.validation.seed
    rows: Ints = run.on(Partition.TRAINING).rows
    values = run.data.x[rows, variable]
    values = values[np.isfinite(values)]
    if not len(values):
        raise UserError(f"“{column.name}” has no values in the training rows.")
    grid = _level_grid(values) if column.is_category else _number_grid(values)
    check_magnitude(column.name, grid)
    x = run.data.x[at_most(rows, _MOST_ROWS, seed)]
    shown = at_most(np.arange(len(x)), _CURVES, seed)
    predict, means, curves = predictor(run, progress), [], []
    for done, value in enumerate(grid):
        progress(done / len(grid), f"Varying {column.name}")
        x[:, variable] = value
        scores = predict(x).reshape(len(x), -1)
        means.append(scores.mean(axis=0))
        curves.append(scores[shown])
    deciles = np.zeros(0) if column.is_category else np.quantile(values, np.arange(1, 10) / 10)
    beyond = ~np.isin(values, grid) if column.is_category else (values < grid[0]) | (values > grid[-1])
    return Dependence(
        variable, grid, np.array(means), np.stack(curves, axis=1), deciles, len(x), bool(beyond.any())
    )
