"""Growing many trees on bootstrap samples, with their out-of-bag predictions."""

import threading
import time
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.models.abilities import GrowingErrors
from engine.parallel import parallel_map
from engine.progress import Progress
from engine.trees.costs import costs_of
from engine.trees.drawing import bootstrap, streams
from engine.trees.grove import Grove
from engine.trees.grower import Grower, Rules, in_data_units
from engine.trees.routing import for_trees, route_grove
from engine.trees.summing import Tally
from engine.trees.tree import Tree

_SECONDS_BETWEEN_PREVIEWS = 0.3
# Small trees are grown in batches, to spend less time in Python, where threads must take turns.
_ROWS_A_BATCH, _MOST_A_BATCH = 65_536, 25


def draw_bags(data: Dataset, own_streams: Ints) -> tuple[Ints, Ints]:
    """For each of `drawing.streams`: how often its tree draws each row, and a seed for the tree's choices.

    A bag is a bootstrap of the real rows, which weights then thin or multiply. Weights inside a tree would do
    next to nothing, since a full-grown tree gives each class its own leaves anyway. Drawing by weight from
    the start would leave heavy rows never out of bag.
    """
    rows = data.real_rows
    bags = np.zeros((len(own_streams), rows), np.int32)
    words = np.empty((len(bags), 1 if data.weights is None else rows + 1), np.uint64)
    bootstrap(own_streams, bags, words)
    if data.weights is not None:
        weights = data.weights[:rows] / data.weights[:rows].max()
        effective_rows = max(weights.sum() ** 2 / (weights @ weights), rows / 4)
        uniform = (words >> 11) * 2.0**-53
        bags = (bags * weights * (effective_rows / weights.sum()) + uniform[:, :-1]).astype(np.int32)
        empty = ~bags.any(axis=1)
        bags[empty, np.searchsorted(weights.cumsum(), uniform[empty, -1] * weights.sum(), "right")] = 1
    if data.parents is not None:
        bags = np.array([data.with_derived(bag) for bag in bags])
    return bags, words[:, -1]


@dataclass(frozen=True, eq=False)
class Bagging:
    grove: Grove
    importance: Floats
    oob_scores: Floats
    oob_errors: Floats


class _InOrder:
    """Takes batches of trees as they come from any thread, and counts their out-of-bag votes in order."""

    def __init__(self, data: Dataset, progress: Progress) -> None:
        rows, self._classes = data.real_rows, len(data.schema.classes)
        self.errors = np.zeros(0)
        self._tally = Tally(rows, np.zeros(self._classes or 1), data.y[:rows], average=True)
        self._early: dict[int, tuple[Tree, Ints]] = {}
        self._progress, self._lock, self._shown = progress, threading.Lock(), time.monotonic()

    def add(self, first_tree: int, nodes: Tree, ends: Ints) -> None:
        with self._lock:
            self._early[first_tree] = nodes, ends
            while len(self.errors) in self._early:
                nodes, ends = self._early.pop(len(self.errors))
                self.errors = np.append(
                    self.errors, self._tally.add(nodes, ends, len(ends)) * (self._classes != 1)
                )
            if time.monotonic() - self._shown > _SECONDS_BETWEEN_PREVIEWS and len(self.errors):
                self._progress.preview(GrowingErrors(self.errors, out_of_bag=True))
                self._shown = time.monotonic()

    def scores(self) -> Floats:
        scores = self._tally.totals / np.where(self._tally.voices > 0, self._tally.voices, np.nan)[:, None]
        return scores if self._classes else scores[:, 0]


def grow_bagged(
    data: Dataset, rules: Rules, trees: int, seed: int, progress: Progress, lean: bool
) -> Bagging:
    """A `lean` run skips the out-of-bag scores."""
    out_of_bag = _InOrder(data, progress)
    # The ranks and buffers are freed by now, which matters because joining holds the trees twice.
    groves, importances = zip(
        *_grow_batches(data, rules, trees, seed, progress, None if lean else out_of_bag), strict=True
    )
    importance = np.sum(importances, axis=0) / trees
    return Bagging(Grove.joined(groves), importance, out_of_bag.scores(), out_of_bag.errors)


def _grow_batches(
    data: Dataset, rules: Rules, trees: int, seed: int, progress: Progress, out_of_bag: _InOrder | None
) -> list[tuple[Grove, Floats]]:
    """Each batch's trees, and their summed importance."""
    ones, real = np.ones(len(data)), data.real_rows
    grower = Grower(data, ones, costs_of(data, ones, {}), progress)
    x = for_trees(data.x[:real], trees) if out_of_bag else data.x
    batch = min(_ROWS_A_BATCH // len(data) + 1, _MOST_A_BATCH, trees // 8 + 1)
    all_streams = streams(seed, np.arange(trees))

    def grow_batch(first: int) -> tuple[Grove, Floats]:
        progress(first / trees, f"Growing tree {first + 1:,} of {trees:,}")
        bags, seeds = draw_bags(data, all_streams[first : first + batch])
        grove = grower.grow_many(bags, seeds, rules)
        nodes = in_data_units(grove.nodes, grower.unit)
        grove = Grove(replace(nodes, improvement=None), grove.roots)
        if out_of_bag:
            out_of_bag.add(first, grove.nodes, route_grove(grove, x, skip=bags[:, :real] > 0))
        return grove, nodes.importance(data.x.shape[1])

    return parallel_map(grow_batch, range(0, trees, batch))
