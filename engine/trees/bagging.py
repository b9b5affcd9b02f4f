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
from engine.trees.grove import Grove
from engine.trees.grower import Grower, Rules, in_data_units
from engine.trees.routing import route
from engine.trees.summing import Tally
from engine.trees.tree import Tree

_SECONDS_BETWEEN_PREVIEWS = 0.3


def tree_generator(seed: int, index: int) -> np.random.Generator:
    """Each tree has its own stream, so neither the threads nor the number of trees changes it."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(index,)))


def draw_bag(data: Dataset, random: np.random.Generator) -> Ints:
    """How often each row is drawn: a bootstrap of the real rows, which weights then thin or multiply.

    Weights inside a tree would do next to nothing, since a full-grown tree gives each class its own leaves
    anyway. Drawing by weight from the start would leave heavy rows never out of bag.
    """
    rows = data.real_rows
    copies = np.bincount(random.integers(rows, size=rows), minlength=rows)
    if data.weights is not None:
        weights = data.weights[:rows] / data.weights[:rows].max()
        effective_rows = max(weights.sum() ** 2 / (weights @ weights), rows / 4)
        expected = copies * weights * (effective_rows / weights.sum())
        copies = (expected + random.random(rows)).astype(np.int64)
        if not copies.any():
            copies[random.choice(rows, p=weights / weights.sum())] = 1
    return data.with_derived(copies)


@dataclass(frozen=True, eq=False)
class Bagging:
    grove: Grove
    importance: Floats
    oob_scores: Floats
    oob_errors: Floats


class _InOrder:
    """Takes the trees as they come from any thread, and counts their out-of-bag votes in order."""

    def __init__(self, data: Dataset, trees: int, progress: Progress) -> None:
        rows, self._classes = data.real_rows, len(data.schema.classes)
        self.tally = Tally(rows, np.zeros(self._classes or 1), data.y[:rows], average=True)
        self.errors = np.full(trees, np.nan)
        self._early: dict[int, tuple[Tree, Ints, Ints]] = {}
        self._counted = 0
        self._progress, self._lock, self._shown = progress, threading.Lock(), time.monotonic()

    def add(self, index: int, tree: Tree, rows: Ints, ends: Ints) -> None:
        with self._lock:
            self._early[index] = tree, ends[None], rows
            while self._counted in self._early:
                loss = self.tally.add(*self._early.pop(self._counted), stages=1)[0]
                if voiced := np.count_nonzero(self.tally.voices):
                    self.errors[self._counted] = loss / voiced if self._classes != 1 else 0
                self._counted += 1
            if time.monotonic() - self._shown > _SECONDS_BETWEEN_PREVIEWS and self._counted:
                self._progress.preview(GrowingErrors(self.errors[: self._counted].copy(), out_of_bag=True))
                self._shown = time.monotonic()

    def scores(self) -> Floats:
        scores = self.tally.totals / np.where(self.tally.voices > 0, self.tally.voices, np.nan)[:, None]
        return scores if self._classes else scores[:, 0]


def grow_bagged(
    data: Dataset, rules: Rules, trees: int, seed: int, progress: Progress, lean: bool
) -> Bagging:
    """A `lean` run skips the out-of-bag scores and the importance."""
    ones, width = np.ones(len(data)), data.x.shape[1]
    grower = Grower(data, ones, costs_of(data, ones, {}), progress)
    out_of_bag = _InOrder(data, trees, progress)

    def grow_one(index: int) -> tuple[Tree, Floats]:
        progress(index / trees, f"Growing tree {index + 1:,} of {trees:,}")
        random = tree_generator(seed, index)
        copies = draw_bag(data, random)
        tree = in_data_units(grower.grow(copies, rules, int(random.bit_generator.random_raw())), grower.unit)
        if lean:
            return replace(tree, improvement=None), np.zeros(width)
        rows = np.flatnonzero(copies[: data.real_rows] == 0)
        out_of_bag.add(index, tree, rows, route(tree, data.x, rows))
        return replace(tree, improvement=None), tree.importance(width)

    grown, importances = zip(*parallel_map(grow_one, range(trees)), strict=True)
    return Bagging(Grove.of(grown), sum(importances) / trees, out_of_bag.scores(), out_of_bag.errors)
