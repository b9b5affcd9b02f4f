"""Preparing a data set for the compiled grower, and turning what it grows into a Tree."""

import threading
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.progress import Progress
from engine.trees import records
from engine.trees.costs import Costs
from engine.trees.growth import grow
from engine.trees.ranking import rank_columns
from engine.trees.routing import plain
from engine.trees.tree import OtherSplits, Tree

_ROUTING = ("left", "variable", "cut", "test", "missing", "label")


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
        self._benches = threading.local()
        self._slots = np.where(ranked.unordered, ranked.distinct + 1, 0)
        columns = np.zeros(len(ranked.distinct), records.COLUMN)
        for name in ("start", "distinct", "unordered", "has_gaps"):
            columns[name] = getattr(ranked, name)
        columns["slot"] = np.cumsum(self._slots) - self._slots
        weights = plain(weights, np.float64)
        split_weights = weights * costs.for_splits[data.y] if self._classes else weights
        self._sample = (
            ranked.ranks,
            ranked.values,
            columns,
            data.y / self.unit,
            weights,
            split_weights,
            costs.matrix,
        )

    def grow(
        self,
        copies: Ints,
        rules: Rules,
        seed: int = 0,
        variables: Ints | None = None,
        curve: Floats | None = None,
    ) -> Tree:
        """A tree from the rows that have `copies`, in the grower's `unit` and before any pruning.

        Only `variables`, if given, may make a primary split. See `records.Bench` for `curve`.
        """
        sample = records.Sample(*self._sample, plain(copies, np.int32))
        bench = self._bench()._replace(
            variables=np.arange(len(self._slots), dtype=np.int64)
            if variables is None
            else np.array(variables, np.int64),
            curve=np.zeros(0) if curve is None else curve,
        )
        bench.found["score"] = np.nan
        settings = asdict(rules) | {"classes": self._classes, "minbucket": max(rules.minbucket, 1)}
        packed = np.array([tuple(settings[name] for name in records.RULES.names or ())], records.RULES)
        room = 8 * len(copies) * bool(self._slots.any()) + 1
        while True:
            growth = self._room_to_grow(rules, np.count_nonzero(copies), room)
            state = np.array([(seed, 0, 0, 0, 0)], records.STATE)
            totals = np.zeros(2, records.TOTAL)
            grow(
                sample,
                bench._replace(variables=bench.variables.copy()),
                totals,
                packed,
                growth,
                state,
                self._progress.stop_flag,
            )
            self._progress.check()
            if (needed := int(state["levels"][0])) <= room:
                return self._tree(growth, state[0], rules)
            room = needed

    def _bench(self) -> records.Bench:
        """This thread's scratch space."""
        if not hasattr(self._benches, "own"):
            variables, rows = self.ranked.ranks.shape
            most_levels = int(self._slots.max(initial=0))
            self._benches.own = records.Bench(
                rows=np.empty(rows + 1, np.int32),
                items=np.empty(rows + records.MOST_CELLS, records.ITEM),
                keys=np.empty(rows + 2, np.int64),
                spare=np.empty(rows + 2, np.int64),
                buckets=np.empty(max(1 << records.RADIX_BITS, most_levels), np.int32),
                sums=np.zeros((records.AXIS + 1, self._classes + 2)),
                runs=np.empty(most_levels, records.LEVEL),
                found=np.zeros(variables, records.FOUND),
                levels=np.empty(self._slots.sum(), np.int32),
                variables=np.zeros(0, np.int64),
                curve=np.zeros(0),
            )
        return self._benches.own

    def _room_to_grow(self, rules: Rules, rows: int, levels: int) -> records.Growth:
        """Room for the largest tree there could be. Memory that is never touched costs nothing."""
        leaves = min(
            max(rows // max(rules.minbucket, 1), 1) if rules.cart else rows, 1 << min(rules.depth, 40)
        )
        return records.Growth(
            np.empty(2 * leaves, records.NODE),
            np.empty((2 * leaves * rules.cart, self._classes)),
            np.empty(leaves * (rules.competitors + rules.surrogates), records.OTHER),
            np.empty(levels, np.int32),
        )

    def _tree(self, growth: records.Growth, state: Any, rules: Rules) -> Tree:
        nodes = growth.nodes[: state["nodes"]]
        arrays = {name: nodes[name].copy() for name in (*_ROUTING, "value", "improvement")}
        tree = Tree(**arrays, levels=growth.levels[: state["levels"]].copy())
        if not rules.cart:
            return tree
        others = growth.others[: state["others"]]
        tree = replace(
            tree,
            size=(nodes["stop"] - nodes["first"]).astype(np.int64),
            competitors=_other_splits(others[~others["surrogate"]]),
            surrogates=_other_splits(others[others["surrogate"]]),
            **{name: nodes[name].copy() for name in ("weight", "risk", "complexity")},
        )
        if not self._classes:
            return tree
        counts = growth.counts[: len(nodes)].copy()
        shares = counts * self._costs.for_risk
        return replace(tree, counts=counts, shares=shares / shares.sum(axis=1, keepdims=True))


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
