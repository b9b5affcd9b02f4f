"""Preparing a data set for the compiled grower, and turning what it grows into a Tree."""

import threading
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import Dataset
from engine.progress import Progress
from engine.trees.costs import Costs
from engine.trees.grove import Grove
from engine.trees.growing import records
from engine.trees.growing.growth import grow
from engine.trees.growing.scanning import TIE
from engine.trees.growing.space import Space
from engine.trees.ranking import rank_columns
from engine.trees.routing import plain
from engine.trees.tree import OtherSplits, Tree


@dataclass(frozen=True, kw_only=True)
class Rules:
    """See `records.RULES`."""

    cart: bool
    minsplit: int
    minbucket: int
    depth: int
    exhaustive: int
    tried: int = 2**31
    information: bool = False
    explain: bool = False
    competitors: int = 0
    surrogates: int = 0
    alpha: float = 0.0


def target_unit(data: Dataset) -> float:
    """A power of two near the size of a numeric target. In this unit, squares neither overflow nor vanish."""
    return (
        1.0 if data.schema.classes else float(np.ldexp(1.0, np.frexp(np.abs(data.y).max(initial=0))[1] - 1))
    )


class Grower:
    """Ranks the columns once, then grows any number of trees, on any threads, from counts of its rows."""

    def __init__(self, data: Dataset, weights: Floats, costs: Costs, progress: Progress) -> None:
        self.ranked = ranked = rank_columns(data.x, data.schema.predictors, progress)
        self.unit = target_unit(data)  # of the values in a grown tree; its risks are in this unit squared
        self._classes = len(data.schema.classes)
        self._costs = costs
        self._progress = progress
        self._spaces = threading.local()
        self._slots = np.where(ranked.unordered, ranked.distinct + 1, 0)
        columns = np.zeros(len(ranked.distinct), records.COLUMN)
        for name in ("start", "distinct", "unordered", "has_gaps"):
            columns[name] = getattr(ranked, name)
        columns["slot"] = np.cumsum(self._slots) - self._slots
        glimpse = ranked.ranks[:, :: len(data) // 256 + 1]
        columns["sparse"] = ~ranked.unordered & (2 * np.count_nonzero(glimpse, axis=1) < glimpse.shape[1])
        split_weights = weights * costs.for_splits[data.y] if self._classes else weights
        weighted = not (((weights == 0) | (weights == 1)).all() and np.array_equal(weights, split_weights))
        cases = np.zeros(len(data), records.CASE)
        cases["y"], cases["weight"], cases["split_weight"] = data.y / self.unit, weights, split_weights
        cases["label"] = data.y if self._classes else 0
        self._sample = records.Sample(ranked.ranks, ranked.values, columns, cases, costs.matrix, weighted)
        # With whole numbers, rpart's rounding between equal splits can be followed. Otherwise the first wins.
        self._tie = 0.0 if self._classes and not (split_weights % 1).any() else TIE

    def grow(
        self, copies: Ints | Bools, rules: Rules, variables: Ints | None = None, curve: Floats | None = None
    ) -> Tree:
        """An rpart tree of the rows that have `copies`, in the grower's `unit` and before any pruning.

        Only `variables`, if given, may make a primary split. See `records.Bench` for `curve`.
        """
        space = self._space(rules, 1)
        if variables is not None:
            space.bench = space.bench._replace(variables=np.array(variables, np.int64))
        if curve is not None:
            space.bench = space.bench._replace(curve=curve)
        arrays, _ = self._grow(space, copies[None], np.zeros(1, np.uint64))
        nodes = space.growth.nodes[: len(arrays["left"])]
        arrays |= {name: nodes[name].copy() for name in ("weight", "risk", "complexity")}
        others = space.growth.others[: space.state["others"][0]]
        arrays["size"] = (nodes["stop"] - nodes["first"]).astype(np.int64)
        if self._classes:
            arrays["counts"] = space.growth.counts[: len(nodes)].copy()
            shares = arrays["counts"] * self._costs.for_risk
            arrays["shares"] = shares / shares.sum(axis=1, keepdims=True)
        return Tree(
            competitors=_other_splits(others[~others["surrogate"]]),
            surrogates=_other_splits(others[others["surrogate"]]),
            **arrays,
        )

    def grow_many(self, bags: Ints, seeds: Ints, rules: Rules) -> Grove:
        """A forest's tree for each bag of copies, in the grower's `unit`."""
        if getattr(self._spaces, "job", None) != (rules, len(bags)):
            self._spaces.job, self._spaces.own = (rules, len(bags)), self._space(rules, len(bags))
        arrays, roots = self._grow(self._spaces.own, bags, seeds)
        return Grove(Tree(**arrays), roots)

    def _space(self, rules: Rules, trees: int) -> Space:
        settings = vars(rules) | {"classes": self._classes, "tie": self._tie if rules.cart else TIE}
        return Space(settings, self._sample, self._slots, trees)

    def _grow(self, space: Space, bags: Ints | Bools, seeds: Ints) -> tuple[dict[str, Any], Ints]:
        """The arrays of a Tree with all the trees end to end, and their roots."""
        state, roots = space.state[0], np.empty(len(bags), np.int64)
        given = space.sample, space.spare, plain(bags, np.int32), plain(seeds, np.uint64), space.bench
        grow(*given, space.rules, space.growth, space.packed, roots, space.state, self._progress.stop_flag)
        self._progress.check()
        if (levels := int(state["levels"])) > len(space.growth.levels):
            space.growth = space.growth._replace(levels=np.empty(2 * levels, np.int32))
            return self._grow(space, bags, seeds)
        arrays = {name: array[: state["packed"]].copy() for name, array in space.packed._asdict().items()}
        return arrays | {"levels": space.growth.levels[:levels].copy()}, roots


def _other_splits(others: records.Records) -> OtherSplits:
    others = others[np.argsort(others["node"], kind="stable")]
    return OtherSplits(
        *(others[name].copy() for name in ("node", "variable", "cut", "test", "score", "adjusted"))
    )


def in_data_units(tree: Tree, unit: float) -> Tree:
    """A tree as grown, with its values and sums of squares in the target's own unit."""
    if unit == 1:
        return tree
    with np.errstate(over="ignore"):
        squared = {
            name: array * unit * unit
            for name in ("risk", "improvement")
            if (array := getattr(tree, name)) is not None
        }
        if tree.competitors is not None:
            squared["competitors"] = replace(tree.competitors, score=tree.competitors.score * unit * unit)
    return replace(tree, value=tree.value * unit, **squared)
