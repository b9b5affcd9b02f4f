"""The cp table: the nested subtrees of a full tree, and their errors on held-out rows."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.trees.abilities import CpTable
from engine.trees.codes import NO_SIDE, RIGHT
from engine.trees.routing import route
from engine.trees.tree import Tree


def subtree_table(tree: Tree, cp: float) -> CpTable:
    """The table, as yet without xerror, of a tree whose splits all have a complexity above `cp`."""
    assert tree.complexity is not None and tree.risk is not None
    inner = np.flatnonzero(tree.left)
    inner = inner[np.argsort(-tree.complexity[inner], kind="stable")]
    values, splits = np.unique(-tree.complexity[inner], return_index=True)
    cps = np.append(-values, cp) if len(inner) else tree.complexity[:1]
    splits = np.append(splits, len(inner))
    saved = tree.risk[inner] - tree.risk[tree.left[inner]] - tree.risk[tree.left[inner] + 1]
    errors = 1 - np.append(0, np.cumsum(saved))[splits] / (tree.risk[0] or 1)
    return CpTable(cps, splits, np.maximum(errors, 0), np.full(len(cps), np.nan), np.full(len(cps), np.nan))


def held_out_losses(
    tree: Tree, x: Floats, rows: Ints, y: NDArray[Any], weights: Floats, costs: Floats, limits: Floats
) -> Floats:
    """The weighted sums of `rows`' losses and of their squares, for a fold's tree pruned at each of `limits`.

    The limits descend. Each node is the end of the line for a run of them, so one climb from the leaves to
    the root marks where each row's loss starts and stops counting.
    """
    assert tree.complexity is not None
    starts = np.searchsorted(
        -limits, -np.where(tree.parent < 0, np.inf, tree.complexity[tree.parent]), "right"
    )
    stops = np.where(tree.is_leaf, len(limits), np.searchsorted(-limits, -tree.complexity, "right"))
    nodes = route(replace(tree, missing=np.where(tree.missing == NO_SIDE, RIGHT, tree.missing)), x, rows)
    met = [(nodes[:0], rows[:0])]
    while len(nodes):
        counting, climbing = starts[nodes] < stops[nodes], nodes > 0
        met.append((nodes[counting], rows[counting]))
        nodes, rows = tree.parent[nodes[climbing]], rows[climbing]
    node, row = map(np.concatenate, zip(*met, strict=True))
    loss = costs[y[row], tree.label[node]] if len(costs) else (y[row] - tree.value[node]) ** 2
    changes = [
        np.bincount(starts[node], amount, len(limits) + 1) - np.bincount(stops[node], amount, len(limits) + 1)
        for amount in (weights[row] * loss, weights[row] * loss * loss)
    ]
    return np.cumsum(changes, axis=1)[:, :-1]


def with_xerror(table: CpTable, losses: Floats, weight: float, root_risk: float) -> CpTable:
    """Given `held_out_losses` summed over the folds, and the weight of all their rows."""
    total, squares = np.maximum(losses, 0)
    spread = np.sqrt(np.maximum(squares - total * total / weight, 0))
    # Rounding must not make one of two equal errors the smaller.
    return replace(table, xerror=np.round(total / root_risk, 13), xstd=spread / root_risk)
