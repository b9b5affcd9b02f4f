"""Many trees in one set of arrays, so that storing and routing them needs no Python step a tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Ints
from engine.parallel import parallel_map
from engine.stored import Stored
from engine.trees.codes import LEVELS
from engine.trees.tree import Tree

_BY_NODE = ("variable", "cut", "test", "missing", "label", "value", "size", "weight", "improvement")


@dataclass(frozen=True, eq=False)
class Grove(Stored):
    """Trees end to end in `nodes`, whose `left` and level offsets count from the start of the grove.

    Of the explanations it keeps those of `size`, `weight` and `improvement` that its trees have.
    """

    nodes: Tree
    roots: Ints  # int64

    @staticmethod
    def joined(groves: Sequence["Grove"]) -> "Grove":
        trees = [grove.nodes for grove in groves]
        starts = np.cumsum([0, *map(len, trees[:-1])], dtype=np.int64)
        offsets = np.cumsum([0, *(len(tree.levels) for tree in trees[:-1])])

        def join(name: str) -> Any:
            whole = np.concatenate([getattr(tree, name) for tree in trees])
            for tree, start, offset in zip(trees, starts.tolist(), offsets.tolist(), strict=True):
                if name == "left":
                    whole[start : start + len(tree)] += (tree.left > 0) * np.int32(start)
                elif name == "cut" and offset:
                    whole[start : start + len(tree)] += (tree.test == LEVELS) * offset
            return whole

        names = [name for name in ("left", "levels", *_BY_NODE) if getattr(trees[0], name) is not None]
        nodes = Tree(**dict(zip(names, parallel_map(join, names), strict=True)))
        return Grove(
            nodes, np.concatenate([own.roots + start for own, start in zip(groves, starts, strict=True)])
        )

    def __len__(self) -> int:
        return len(self.roots)

    def __iter__(self) -> Iterator[Tree]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Tree:
        index = range(len(self))[index]
        root = int(self.roots[index])
        span = slice(root, self.roots[index + 1] if index + 1 < len(self) else None)
        return self._part(span, np.maximum(self.nodes.left[span] - root, 0))

    def first(self, count: int) -> "Grove":
        """Fewer than all the trees, sharing their memory."""
        span = slice(self.roots[count])
        return Grove(self._part(span, self.nodes.left[span]), self.roots[:count])

    def _part(self, span: slice, left: Ints) -> Tree:
        own = {name: array[span] for name in _BY_NODE if (array := getattr(self.nodes, name)) is not None}
        return Tree(left, levels=self.nodes.levels, **own)
