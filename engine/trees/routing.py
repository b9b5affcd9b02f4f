"""Sending rows down a tree."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.trees.codes import BY_PRIMARY, NO_SIDE, UNWANTED
from engine.trees.descent import descend
from engine.trees.grove import Grove
from engine.trees.tree import Split, Tree

_ROWS_TOGETHER = 16_384
_NARROW = 32  # columns
_NOTED_LEVELS = 1_024
_ROOT = np.zeros(1, np.int64)
_NO_TRAIL = np.zeros(0, np.int64)
_NO_SURROGATES = (_NO_TRAIL, np.zeros(0, np.int32), np.zeros(0), np.zeros(0, np.int8))
_arguments: WeakKeyDictionary[Tree, tuple[Any, ...]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Step:
    """A row's move from one node."""

    node: int
    side: int  # LEFT or RIGHT, or NO_SIDE where the row stops short of a leaf
    by: int  # BY_PRIMARY, BY_DEFAULT (the majority or a learned side), or a place in `surrogates_at`


def plain(array: Any, dtype: Any) -> Any:
    """The array in the one form that the kernels are compiled for, copied only if it must be."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.writeable else array.copy()


def _kernel_arguments(tree: Tree) -> tuple[Any, ...]:
    if (known := _arguments.get(tree)) is not None:
        return known

    def tests(table: Any) -> tuple[Any, ...]:
        return plain(table.variable, np.int32), plain(table.cut, np.float64), plain(table.test, np.int8)

    surrogates: tuple[Any, ...] = _NO_SURROGATES
    if tree.surrogates is not None:
        first = np.searchsorted(tree.surrogates.node, np.arange(len(tree) + 1))
        surrogates = (plain(first, np.int64), *tests(tree.surrogates))
    primary = (plain(tree.left, np.int32), *tests(tree), plain(tree.missing, np.int8))
    return _arguments.setdefault(tree, (primary, surrogates, plain(tree.levels, np.int32)))


def _descend(nodes: Tree, roots: Ints, x: Floats, rows: Ints, ends: Ints, trail: Ints = _NO_TRAIL) -> Ints:
    by_column = x.flags.f_contiguous
    flat = plain(x.T if by_column else x, np.float64).ravel()
    cells = (flat, 1, len(x)) if by_column else (flat, x.shape[1], 1)
    together = min(len(rows) + 1, _ROWS_TOGETHER)
    scratch = (
        np.empty(2 * together, np.int32),
        np.empty(3 * together + 3, np.int64),
        np.empty(_NOTED_LEVELS, np.int32),
    )
    splits, roots, rows = _kernel_arguments(nodes), plain(roots, np.int64), plain(rows, np.int64)
    for first in range(0, len(rows), together):
        descend(splits, roots, cells, rows[first : first + together], ends, scratch, trail)
    return ends


def for_trees(x: Floats, trees: int) -> Floats:
    """`x` stored column by column, which routes faster, if so many trees repay the copy.

    A tall and narrow table is better left: it outgrows the cache, and a row's cells then come in one trip.
    """
    rows, width = x.shape
    repaid = trees >= max(width // 4, 4) and (width > _NARROW or rows <= 2 * _ROWS_TOGETHER)
    return np.asfortranarray(x, np.float64) if repaid else x


def route(tree: Tree, x: Floats, rows: Ints | None = None) -> Ints:
    """The node where each row of `x` ends, or each of `rows`: a leaf, unless nothing can place the row."""
    ends = _descend(
        tree, _ROOT, x, np.arange(len(x)) if rows is None else rows, np.zeros((1, len(x)), np.int32)
    )
    return ends[0] if rows is None else ends[0, rows]


def route_grove(grove: Grove, x: Floats, trees: slice = slice(None), skip: Bools | None = None) -> Ints:
    """Trees by rows: where each row ends, as a position in `grove.nodes`, or UNWANTED under `skip`."""
    roots = grove.roots[trees]
    ends = np.zeros((len(roots), len(x)), np.int32) if skip is None else skip * np.int32(UNWANTED)
    return _descend(grove.nodes, roots, for_trees(x, len(roots)), np.arange(len(x)), ends)


def path(tree: Tree, row: Floats) -> tuple[list[Step], int]:
    """One row's steps from the root, and the node where it ends."""
    trail = np.full(len(tree), BY_PRIMARY, np.int64)
    end = _descend(
        tree, _ROOT, np.reshape(row, (1, -1)), np.arange(1), np.zeros((1, 1), np.int32), trail
    ).item()
    nodes = tree.lineage(end)
    steps = [Step(above, tree.side(node), int(trail[above])) for above, node in pairwise(nodes)]
    if tree.left[end]:
        steps.append(Step(end, NO_SIDE, int(trail[end])))
    return steps, end


def reaches(tree: Tree, node: int, ends: Ints) -> Bools:
    """Which rows pass through a node, given where `route` says that they end."""
    place = np.argsort(tree.preorder)
    below = tree.summed_up(np.ones(len(tree), np.int64))[node]
    return ((place >= place[node]) & (place < place[node] + below))[ends]


def sides(split: Split, x: Floats) -> Ints:
    """Where one split alone sends each row: LEFT, RIGHT or NO_SIDE."""
    levels: list[int] = []
    test, cut = split.pack(levels)
    left, variable, zeros = np.array([1, 0, 0]), np.array([split.variable, -1, -1]), np.zeros(3, np.int32)
    stump = Tree(
        left, variable, np.full(3, cut), zeros + test, zeros + NO_SIDE, zeros, np.zeros(3), np.array(levels)
    )
    return np.array([NO_SIDE, 0, 1])[route(stump, x)]
