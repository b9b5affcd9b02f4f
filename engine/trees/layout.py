"""Where a tree's nodes go: Reingold and Tilford's tidy layout, worked out a tier at a time."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.trees.tree import Tree

_COUSIN_GAP = 0.08  # siblings may touch


@dataclass(frozen=True, eq=False)
class Layout:
    """The arrays have an entry for every node. A hidden node lies where its nearest shown ancestor does."""

    tiers: tuple[Ints, ...]  # the shown nodes at each depth, from left to right
    nodes: Ints  # the same in one array
    is_open: Bools  # shown, and so are its children
    stand_in: Ints  # the node itself if it is shown, else that ancestor
    x: Floats  # of the centre; the leftmost node starts at 0
    depth: Ints
    room: Floats  # how wide a node can be without meeting a neighbour or leaving the layout
    width: float

    @property
    def height(self) -> int:
        return len(self.tiers) - 1

    @property
    def ends(self) -> Ints:
        return self.nodes[~self.is_open[self.nodes]]

    def shows(self, node: int) -> bool:
        return bool(self.stand_in[node] == node)


def tidy_layout(tree: Tree, splits: Bools | None = None, widths: Floats | None = None) -> Layout:
    """With only the `splits` under this mask open. Each parent is centred over its children."""
    splits = ~tree.is_leaf if splits is None else splits & ~tree.is_leaf
    widths = np.ones(len(tree)) if widths is None else widths
    stand_in, is_open = np.arange(len(tree)), np.zeros(len(tree), bool)
    is_open[0] = splits[0]
    tiers = [tree.tiers[0]]
    for nodes in tree.tiers[1:]:
        shown = is_open[tree.parent[nodes]]
        is_open[nodes] = shown & splits[nodes]
        stand_in[nodes] = np.where(shown, nodes, stand_in[tree.parent[nodes]])
        if shown.any():
            tiers.append(nodes[shown])

    x, shown = _offsets(tiers, is_open, widths / 2), np.concatenate(tiers)
    for nodes in tiers[1:]:
        x[nodes] += x[tree.parent[nodes]]
    x = x[stand_in] - (x - widths / 2)[shown].min()
    width, room = float((x + widths / 2)[shown].max()), widths.copy()
    for nodes in tiers:
        starts, ends = x[nodes] - widths[nodes] / 2, x[nodes] + widths[nodes] / 2
        gaps = np.concatenate([2 * starts[:1], starts[1:] - ends[:-1], 2 * (width - ends[-1:])])
        room[nodes] += np.minimum(gaps[:-1], gaps[1:])
    return Layout(tuple(tiers), shown, is_open, stand_in, x, tree.depth[stand_in], room, width)


def leaves_below(tree: Tree, splits: Bools) -> Ints:
    """For each node, when only the `splits` under this mask are made."""
    leaves = np.ones(len(tree), np.int64)
    for nodes in tree.tiers[::-1]:
        inner = nodes[splits[nodes]]
        leaves[inner] = leaves[tree.left[inner]] + leaves[tree.left[inner] + 1]
    return leaves


def _offsets(tiers: list[Ints], is_open: Bools, reach: Floats) -> Floats:
    """Each node's place beside its parent, with sibling subtrees pushed as close as their outlines allow."""
    offsets = np.zeros(len(is_open))
    # A row for each node of a tier: how far its subtree reaches left and right at each depth below it.
    low, high = -reach[tiers[-1], None], reach[tiers[-1], None]
    for parents, children in zip(tiers[-2::-1], tiers[:0:-1], strict=True):
        overlap = high[::2] - low[1::2]
        overlap[:, 1:] += _COUSIN_GAP
        half = overlap.max(axis=1, keepdims=True) / 2
        offsets[children[::2]], offsets[children[1::2]] = -half[:, 0], half[:, 0]
        lows = np.full((len(parents), low.shape[1] + 1), np.inf)
        highs = -lows
        lows[:, 0], highs[:, 0] = -reach[parents], reach[parents]
        lows[is_open[parents], 1:] = np.minimum(low[::2] - half, low[1::2] + half)
        highs[is_open[parents], 1:] = np.maximum(high[::2] - half, high[1::2] + half)
        low, high = lows, highs
    return offsets
