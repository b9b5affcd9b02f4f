"""Asking the grower about one node: what each cut is worth, and what would stand in for a chosen split."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import Dataset
from engine.data.schema import Column
from engine.models.parameters import Params
from engine.progress import Progress
from engine.trees.codes import NO_SIDE
from engine.trees.costs import costs_of
from engine.trees.grower import Grower, in_data_units
from engine.trees.routing import sides
from engine.trees.rpart import ready_to_predict, rpart_rules, usable_rows
from engine.trees.tree import Split, Tree


@dataclass(frozen=True, eq=False)
class CutCurve:
    """Every cut between two neighbouring values of a variable in a node, ascending."""

    cuts: Floats
    improvements: Floats
    below: Ints  # rows under each cut
    known: int  # rows that have the variable
    allowed: Bools  # leaves `minbucket` rows on each side


class Probe:
    """Works under a tree's settings, as far as `params` has them. A node is a mask or list of rows."""

    def __init__(self, data: Dataset, params: Params, progress: Progress = Progress()) -> None:
        self.data = data
        self.used = usable_rows(self.data)
        self.costs = costs_of(self.data, self.data.row_weights * self.used, params)
        self.rules = replace(rpart_rules(params), depth=1, alpha=-1.0)
        self._any_cut = replace(self.rules, minsplit=2, minbucket=1, competitors=0)
        self._progress = progress

    def cut_curve(self, rows: Bools | Ints, variable: int) -> CutCurve:
        """For a number or an ordered category."""
        node = self._node(rows, variable)
        grower = self._grower(node)
        values = grower.ranked.values_of(0)
        curve = np.zeros(len(values) + 1)
        if len(node):
            grower.grow(np.ones(len(node), np.int32), self._any_cut, curve=curve)
        counts = np.cumsum(np.bincount(grower.ranked.ranks[0], minlength=len(values))[: len(values)])
        below, known = counts[:-1], int(counts.max(initial=0))
        middles = values[:-1] / 2 + values[1:] / 2
        with np.errstate(over="ignore"):
            improvements = np.maximum(curve[1 : len(values)], 0) * grower.unit * grower.unit
        allowed = np.minimum(below, known - below) >= self.rules.minbucket
        return CutCurve(
            np.where(middles > values[:-1], middles, values[1:]), improvements, below, known, allowed
        )

    def improvement(self, rows: Bools | Ints, split: Split) -> float:
        """Of any split, on a cut or on levels. 0 if it leaves a side empty."""
        node = _with_sides(self._node(rows, split.variable), replace(split, variable=0))
        return self._stump(node, self._any_cut).importance(1).item() if len(node) else 0.0

    def best_splits(self, rows: Bools | Ints) -> list[Split]:
        """Each variable's best split that leaves `minbucket` rows a side, best first, as CART ranks."""
        node = self._node(rows)
        if not len(node):
            return []
        stump = self._stump(node, replace(self.rules, minsplit=2, competitors=node.x.shape[1], surrogates=0))
        return [stump.split(0), *stump.competitors_at(0)] if len(stump) > 1 else []

    def impurity(self, rows: Bools | Ints) -> float:
        """The node's weight times its impurity, or its sum of squares: what a perfect split would remove."""
        node = self._node(rows, 0)
        if not len(node):
            return 0.0
        if not node.schema.classes:
            return float(self.leaf(rows).risk[0])  # type: ignore[index]
        sums = np.bincount(node.y, node.row_weights * self.costs.for_splits[node.y])
        shares = sums[sums > 0] / sums.sum()
        return float(
            sums.sum() * np.sum(-shares * np.log(shares) if self.rules.information else shares * (1 - shares))
        )

    def leaf(self, rows: Bools | Ints) -> Tree:
        """These rows, of which there must be some, as a tree of one node with its statistics."""
        return self._stump(self._node(rows, 0), replace(self.rules, depth=0))

    def surrogates(self, rows: Bools | Ints, split: Split) -> list[Split]:
        """Those that the grower would keep for this split, best first."""
        node = _with_sides(self._node(rows), split)
        # With the sides as the target too, the split is sure to be made, and left stays left.
        schema = replace(node.schema, target=Column("side"))
        node = replace(node, schema=schema, y=np.nan_to_num(node.x[:, split.variable]))
        return self._stump(node, self._any_cut, np.array([split.variable])).surrogates_at(0)

    def _node(self, rows: Any, variable: int | None = None) -> Dataset:
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return (self.data if variable is None else self.data.only([variable])).take(rows[self.used[rows]])

    def _grower(self, node: Dataset) -> Grower:
        return Grower(node, node.row_weights, self.costs, self._progress)

    def _stump(self, node: Dataset, rules: Any, variables: Ints | None = None) -> Tree:
        grower = self._grower(node)
        grown = grower.grow(np.ones(len(node), np.int32), rules, variables=variables)
        return ready_to_predict(in_data_units(grown, grower.unit), node)


def _with_sides(node: Dataset, split: Split) -> Dataset:
    """With the split's variable replaced by a number that says which side each row takes."""
    side = sides(split, node.x)
    x, predictors = node.x.copy(), list(node.schema.predictors)
    x[:, split.variable] = np.where(side == NO_SIDE, np.nan, side)
    predictors[split.variable] = Column("side")
    return replace(node, schema=replace(node.schema, predictors=tuple(predictors)), x=x)
