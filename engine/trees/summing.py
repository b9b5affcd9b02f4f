"""Predicting with many trees. Each adds its leaf's `value` to the total of its leaf's `label`."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.parallel import CORES, parallel_map
from engine.progress import Progress
from engine.trees.grove import Grove
from engine.trees.routing import for_trees, plain, route_grove
from engine.trees.tallies import add_leaves
from engine.trees.tree import Tree

_FEWEST_ROWS, _MOST_ROWS = 512, 65_536
_LEAVES_A_CALL = 262_144


class Tally:
    """Running totals for some rows: a column a class, or one column for regression."""

    def __init__(
        self, rows: int, start: Floats, y: NDArray[Any] | None = None, average: bool = False
    ) -> None:
        self.totals = np.tile(np.asarray(start, np.float64), (rows, 1))
        self.voices = np.zeros(rows)  # how many trees have spoken on each row
        self._scoring: tuple[Any, Any, Any] = (
            np.zeros(0) if y is None else plain(y, np.float64),
            average,
            np.zeros(rows),
        )

    def add(self, nodes: Tree, ends: Ints, stages: int = 0) -> Floats:
        """Count the say of some trees, given the `ends` from `route_grove`.

        Returns the share wrong, or mean squared error, of the rows with a voice after each of `stages` steps.
        """
        errors, rows = np.empty(stages), np.empty(len(self.voices) + 1, np.int32)
        say: tuple[Any, Any] = plain(nodes.label, np.int32), plain(nodes.value, np.float64)
        add_leaves(*say, ends, self.totals, self.voices, *self._scoring, errors, rows)
        return errors


def sum_trees(
    grove: Grove, x: Floats, start: Floats, first: int | None = None, progress: Progress | None = None
) -> Floats:
    """Rows by columns: `start` plus what all the trees add, or the `first` so many."""
    count = len(grove) if first is None else min(first, len(grove))
    return _sum(grove, count, x, None, start, 1, False, progress or Progress())[0]


def sum_staged(
    grove: Grove,
    x: Floats,
    y: NDArray[Any],
    start: Floats,
    progress: Progress,
    per_stage: int = 1,
    average: bool = False,
) -> tuple[Floats, Floats]:
    """`sum_trees`, and the error after each `per_stage` trees.

    With several columns the error is the share of rows whose first largest total is not their class. With one
    it is the mean squared error of the total or, with `average`, of the total over the number of trees.
    """
    totals, losses = _sum(grove, len(grove), x, y, start, per_stage, average, progress)
    return totals, losses / max(len(x), 1)


def _sum(
    grove: Grove,
    count: int,
    x: Floats,
    y: NDArray[Any] | None,
    start: Floats,
    per_stage: int,
    average: bool,
    progress: Progress,
) -> tuple[Floats, Floats]:
    # Errors are summed by block, so their blocks must not depend on the cores.
    blocks = 2 * math.ceil(len(x) / _MOST_ROWS / 2) * (max(CORES // 2, 1) if y is None else 1)
    size = max(math.ceil(len(x) / max(blocks, 1)), _FEWEST_ROWS)
    batch = max(_LEAVES_A_CALL // size // per_stage, 1) * per_stage

    def sum_block(first_row: int) -> tuple[Floats, Floats]:
        block = slice(first_row, first_row + size)
        part = for_trees(x[block], count)
        tally = Tally(len(part), start, None if y is None else y[block], average)
        losses = [np.zeros(0)]
        for tree in range(0, count, batch):
            progress.check()
            ends = route_grove(grove, part, slice(tree, min(tree + batch, count)))
            losses.append(tally.add(grove.nodes, ends, 0 if y is None else len(ends) // per_stage))
        return tally.totals, np.concatenate(losses) * len(part)

    totals, losses = zip(*parallel_map(sum_block, range(0, max(len(x), 1), size)), strict=True)
    return np.concatenate(totals), np.sum(losses, axis=0)
