"""The flat, immutable tree that CART, forests and boosters share."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints
from engine.stored import Stored
from engine.trees.codes import BELOW_LEFT, BELOW_RIGHT, LEFT, LEVELS, RIGHT

_STATISTICS = ("size", "weight", "counts", "shares", "risk", "complexity", "neighbours")


@dataclass(frozen=True)
class Split:
    """One split, unpacked for reading. An ordered category has a cut, like a number."""

    variable: int
    cut: float = np.nan
    below_left: bool = True  # x < cut goes left; otherwise it goes right
    left_levels: tuple[int, ...] = ()  # a level in neither tuple counts as missing here
    right_levels: tuple[int, ...] = ()
    improvement: float = np.nan  # of a primary or competing split
    agreement: float = np.nan  # of a surrogate
    adjusted: float = np.nan  # the part of that agreement which beats going with the majority
    neighbours: tuple[float, ...] = field(default=(), compare=False)  # as in `Tree.neighbours`

    @property
    def by_levels(self) -> bool:
        return bool(self.left_levels or self.right_levels)

    def pack(self, levels: list[int]) -> tuple[int, float]:
        """This split's `test` and `cut` in a Tree. A category split is appended to that tree's `levels`."""
        if not self.by_levels:
            return BELOW_LEFT if self.below_left else BELOW_RIGHT, self.cut
        entries = [2 * k + LEFT for k in self.left_levels] + [2 * k + RIGHT for k in self.right_levels]
        offset = len(levels)
        levels += [len(entries), *sorted(entries)]
        return LEVELS, float(offset)


@dataclass(frozen=True, eq=False)
class OtherSplits(Stored):
    """A tree's competitors or its surrogates, coded like its primary splits: by node, then best first."""

    node: Ints
    variable: Ints
    cut: Floats
    test: Ints
    score: Floats  # a competitor's improvement, or a surrogate's agreement
    adjusted: Floats  # a surrogate's adjusted agreement

    def at(self, node: int) -> range:
        return range(*np.searchsorted(self.node, [node, node + 1]))

    def renumbered(self, new_node: Ints) -> "OtherSplits":
        """Under new node positions, in the same order. Those of a node at -1 are dropped."""
        node = new_node[self.node]
        kept = node >= 0
        columns: tuple[Any, ...] = (node, self.variable, self.cut, self.test, self.score, self.adjusted)
        return OtherSplits(*(column[kept] for column in columns))


@dataclass(frozen=True, eq=False)
class Tree(Stored):
    """One entry a node in each array. The root is node 0, and children come after their parent.

    A category split's `cut` is an offset into `levels`. There stands a count, followed by that many
    ascending entries of 2 * level + side. A level that is not listed counts as missing.
    """

    left: Ints  # int32: the left child, with the right child next to it; 0 at a leaf
    variable: Ints  # int32: -1 at a leaf
    cut: Floats  # infinity parts the known values from the missing ones
    test: Ints  # int8: BELOW_LEFT, BELOW_RIGHT or LEVELS
    missing: Ints  # int8: the side for a row that no split can place, or NO_SIDE if it stops here
    label: Ints  # int32: the class that the node predicts or speaks for; 0 for regression
    value: Floats  # what the node adds to that class's total: a mean, a boosting step or a vote
    levels: Ints = field(default_factory=lambda: np.zeros(0, np.int32))

    # Explanations, which an ensemble's members may go without.
    size: Ints | None = None  # training rows
    weight: Floats | None = None
    counts: Floats | None = None  # nodes by classes: weight
    shares: Floats | None = None  # nodes by classes: probabilities, which follow the priors
    risk: Floats | None = None  # the weighted cost of the node's mistakes, or its sum of squares
    improvement: Floats | None = None  # of the primary split, in weight units; 0 at a leaf
    complexity: Floats | None = None  # the split survives pruning at any cp below this
    neighbours: Floats | None = None  # nodes by 2: the training values nearest below and above the cut
    competitors: OtherSplits | None = None
    surrogates: OtherSplits | None = None

    def __len__(self) -> int:
        return len(self.left)

    @property
    def is_leaf(self) -> Bools:
        return self.left == 0

    @property
    def leaf_count(self) -> int:
        return (len(self) + 1) // 2

    @cached_property
    def parent(self) -> Ints:
        """-1 for the root."""
        parent = np.full(len(self), -1, np.int64)
        inner = np.flatnonzero(self.left)
        parent[self.left[inner]] = parent[self.left[inner] + 1] = inner
        return parent

    @cached_property
    def tiers(self) -> tuple[Ints, ...]:
        """The nodes at each depth, from left to right. Looping over these takes the place of recursion."""
        tiers = [np.zeros(1, np.int64)]
        while len(left := self.left[tiers[-1]][self.left[tiers[-1]] > 0]):
            tiers.append((left[:, None] + np.arange(2, dtype=np.int64)).ravel())
        return tuple(tiers)

    @cached_property
    def depth(self) -> Ints:
        depth = np.empty(len(self), np.int64)
        for level, nodes in enumerate(self.tiers):
            depth[nodes] = level
        return depth

    @cached_property
    def preorder(self) -> Ints:
        """The nodes as rpart prints them: each, then all to its left, then all to its right."""
        below = self.summed_up(np.ones(len(self), np.int64))
        place = np.zeros(len(self), np.int64)
        for nodes in self.tiers[1:]:
            left, right = nodes[::2], nodes[1::2]
            place[left] = place[self.parent[left]] + 1
            place[right] = place[left] + below[left]
        return np.argsort(place)

    def summed_up(self, own: NDArray[Any]) -> NDArray[Any]:
        """Each node's own amount plus those of all nodes below it."""
        total = own.copy()
        for nodes in self.tiers[:0:-1]:
            total[self.parent[nodes[::2]]] += total[nodes[::2]] + total[nodes[1::2]]
        return total

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        nodes = [int(node)]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def side(self, node: int) -> int:
        """Whether a node other than the root is its parent's LEFT or RIGHT child."""
        return int(node - self.left[self.parent[node]])

    @cached_property
    def numbers(self) -> tuple[int, ...]:
        """rpart's node numbers, which pruning keeps: the root is 1, and i has the children 2i and 2i + 1."""
        numbers = [1] * len(self)
        for node, left in enumerate(self.left.tolist()):
            if left:
                numbers[left], numbers[left + 1] = 2 * numbers[node], 2 * numbers[node] + 1
        return tuple(numbers)

    def split(self, node: int) -> Split:
        """The primary split of a node that is not a leaf."""
        improvement = np.nan if self.improvement is None else float(self.improvement[node])
        neighbours = () if self.neighbours is None else tuple(self.neighbours[node].tolist())
        return replace(self._unpack(self, node), improvement=improvement, neighbours=neighbours)

    def competitors_at(self, node: int) -> list[Split]:
        if (table := self.competitors) is None:
            return []
        return [replace(self._unpack(table, i), improvement=float(table.score[i])) for i in table.at(node)]

    def surrogates_at(self, node: int) -> list[Split]:
        if (table := self.surrogates) is None:
            return []
        return [
            replace(
                self._unpack(table, i), agreement=float(table.score[i]), adjusted=float(table.adjusted[i])
            )
            for i in table.at(node)
        ]

    def _unpack(self, table: "Tree | OtherSplits", index: int) -> Split:
        variable, cut = int(table.variable[index]), float(table.cut[index])
        if table.test[index] != LEVELS:
            return Split(variable, cut, bool(table.test[index] == BELOW_LEFT))
        entries = self.levels[int(cut) + 1 :][: self.levels[int(cut)]]
        left, right = (tuple((entries[entries % 2 == side] // 2).tolist()) for side in (LEFT, RIGHT))
        return Split(variable, left_levels=left, right_levels=right)

    def importance(self, predictors: int) -> Floats:
        """Each split's improvement goes to its variable, and to each surrogate by its adjusted agreement."""
        total = np.zeros(predictors)
        if self.improvement is not None:
            total += np.bincount(self.variable + 1, self.improvement, predictors + 1)[1:]
            if (table := self.surrogates) is not None:
                np.add.at(total, table.variable, table.adjusted * self.improvement[table.node])
        return total

    def pruned(self, cp: float) -> "Tree":
        """With just the splits whose complexity is strictly above `cp`."""
        assert self.complexity is not None
        return self.keeping(self.complexity > cp)

    def keeping(self, splits: Bools) -> "Tree":
        """The tree in which every node outside this mask is a leaf."""
        kept = np.ones(len(self), bool)
        for nodes in self.tiers[1:]:
            kept[nodes] = kept[self.parent[nodes]] & splits[self.parent[nodes]]
        inner = kept & splits & ~self.is_leaf
        position = np.cumsum(kept, dtype=np.int32) - 1
        changes: dict[str, Any] = {
            name: array[kept]
            for name in ("cut", "test", "missing", "label", "value", *_STATISTICS)
            if (array := getattr(self, name)) is not None
        }
        if self.improvement is not None:
            changes["improvement"] = np.where(inner, self.improvement, 0)[kept]
        for name in ("competitors", "surrogates"):
            if (table := getattr(self, name)) is not None:
                changes[name] = table.renumbered(np.where(inner, position, -1))
        left, variable = np.where(inner, position[self.left], 0), np.where(inner, self.variable, -1)
        return replace(self, left=left[kept], variable=variable[kept], **changes)


def pack_others(splits: Sequence[tuple[int, Split]], levels: list[int]) -> OtherSplits:
    """Competitors or surrogates from (node, split) pairs in order. Category splits go into `levels`."""
    rows = [
        (
            node,
            s.variable,
            *s.pack(levels),
            s.improvement if np.isnan(s.agreement) else s.agreement,
            s.adjusted,
        )
        for node, s in splits
    ]
    node, variable, test, cut, score, adjusted = np.array(rows, float).reshape(-1, 6).T.copy()
    return OtherSplits(
        node.astype(np.int32), variable.astype(np.int32), cut, test.astype(np.int8), score, adjusted
    )
