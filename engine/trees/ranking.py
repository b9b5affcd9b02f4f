"""Ranking each column once, so that no node has to compare floating-point values."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.schema import Column
from engine.parallel import parallel_map
from engine.progress import Progress

_BLOCK_CELLS = 65_536


@dataclass(frozen=True, eq=False)
class Ranked:
    """A cell's rank is its place among its column's distinct values. An unordered category's is its level."""

    ranks: Ints  # int32, predictors by rows; a missing or infinite value ranks last, at `distinct`
    values: Floats  # all the columns' distinct values, end to end
    start: Ints  # int64: where each column's begin in `values`
    distinct: Ints  # int64
    unordered: Bools
    has_gaps: Bools

    def values_of(self, variable: int) -> Floats:
        return self.values[self.start[variable] :][: self.distinct[variable]]

    def neighbours(self, variables: Ints, cuts: Floats) -> Floats:
        """For each cut through a number, its nearest values below and above. NaN for the rest."""
        found = np.full((len(cuts), 2), np.nan)
        for variable in np.unique(variables[(variables >= 0) & ~self.unordered[variables]]):
            values, own = self.values_of(variable), variables == variable
            found[own] = values[np.searchsorted(values, cuts[own])[:, None] + np.array([-1, 0])]
        return found


def rank_columns(x: Floats, predictors: tuple[Column, ...], progress: Progress) -> Ranked:
    rows, width = x.shape
    ranks = np.empty((width, rows), np.int32)
    unordered = np.array([column.is_category and not column.ordered for column in predictors], bool)
    distinct, has_gaps = np.empty(width, np.int64), np.empty(width, bool)

    def rank_block(block: slice) -> Floats:
        progress.check()
        columns = np.array(x[:, block].T, order="C")
        gaps = ~np.isfinite(columns)
        has_gaps[block] = gaps.any(axis=1)
        columns[gaps] = np.inf  # unlike NaN, it equals itself and lets numpy use its fastest sort
        order = np.argsort(columns, axis=1)
        order += np.arange(len(columns))[:, None] * rows
        ascending = columns.ravel()[order]
        fresh = np.ones(columns.shape, bool)
        np.not_equal(ascending[:, 1:], ascending[:, :-1], out=fresh[:, 1:])
        ranks[block].ravel()[order] = np.cumsum(fresh, axis=1, dtype=np.int32) - 1
        fresh &= ascending < np.inf
        distinct[block] = fresh.sum(axis=1)
        return ascending[fresh]

    step = max(_BLOCK_CELLS // max(rows, 1), 1)
    values = parallel_map(rank_block, [slice(first, first + step) for first in range(0, width, step)])
    start = np.cumsum(distinct) - distinct
    filled = int(distinct.sum())
    for j in np.flatnonzero(unordered):
        levels = len(predictors[j].levels)
        ranks[j] = np.where(np.isfinite(x[:, j]), x[:, j], levels)
        start[j], distinct[j] = filled, levels
    most_levels = distinct[unordered].max(initial=0)
    pooled = np.concatenate([*values, np.arange(most_levels, dtype=np.float64)])
    return Ranked(ranks, pooled, start, distinct, unordered, has_gaps)
