"""Building a tree from splits that were chosen by hand."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.arrays import Ints
from engine.trees.codes import LEFT, NO_SIDE, RIGHT
from engine.trees.probing import Probe
from engine.trees.routing import sides
from engine.trees.rpart import ready_to_predict
from engine.trees.tree import Split, Tree, pack_others

_STATISTICS = ("label", "value", "size", "weight", "counts", "shares", "risk")


def tree_from_splits(probe: Probe, splits: Mapping[int, Split]) -> Tree:
    """A tree with statistics, competitors and surrogates, from splits under rpart's node numbers.

    A split that would leave a side empty, as one can on a fold's rows, is dropped with all below it.
    """
    waiting: list[tuple[int, Ints]] = [(1, np.flatnonzero(probe.used))]
    leaves: list[Tree] = []
    primaries: dict[int, tuple[int, Split]] = {}
    competitors: list[tuple[int, Split]] = []
    surrogates: list[tuple[int, Split]] = []
    for node, (number, rows) in enumerate(waiting):
        leaves.append(probe.leaf(rows))
        if (split := splits.get(number)) is None:
            continue
        x = probe.data.x[rows]
        side = sides(split, x)
        weights = np.bincount(side, probe.data.row_weights[rows], NO_SIDE)
        if not (weights[LEFT] and weights[RIGHT]):
            continue
        stand_ins = probe.surrogates(rows, split)
        for stand_in in stand_ins:
            side = np.where(side == NO_SIDE, sides(stand_in, x), side)
        if weights[LEFT] != weights[RIGHT]:
            side[side == NO_SIDE] = LEFT if weights[LEFT] > weights[RIGHT] else RIGHT
        rivals = [rival for rival in probe.best_splits(rows) if rival.variable != split.variable]
        competitors += [(node, rival) for rival in rivals[: probe.rules.competitors]]
        surrogates += [(node, stand_in) for stand_in in stand_ins]
        primaries[node] = len(waiting), replace(split, improvement=probe.improvement(rows, split))
        waiting += [(2 * number + way, rows[side == way]) for way in (LEFT, RIGHT)]

    levels: list[int] = []
    table = np.tile([0, -1, 0, 0, 0.0], (len(leaves), 1))
    for node, (left, split) in primaries.items():
        table[node] = left, split.variable, *split.pack(levels), split.improvement
    tree = Tree(
        left=table[:, 0].astype(np.int32),
        variable=table[:, 1].astype(np.int32),
        test=table[:, 2].astype(np.int8),
        cut=table[:, 3].copy(),
        improvement=table[:, 4].copy(),
        missing=np.full(len(leaves), NO_SIDE, np.int8),
        competitors=pack_others(competitors, levels),
        surrogates=pack_others(surrogates, levels),
        levels=np.array(levels, np.int32),
        **{
            name: np.concatenate([getattr(leaf, name) for leaf in leaves])
            for name in _STATISTICS
            if getattr(leaves[0], name) is not None
        },
    )
    return ready_to_predict(tree, probe.data)
