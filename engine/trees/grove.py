"""Many trees in one set of arrays, so that storing and routing them needs no Python step a tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Ints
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
    def of(trees: Sequence[Tree]) -> "Grove":
        names = [name for name in ("left", "levels", *_BY_NODE) if getattr(trees[0], name) is not None]
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(tree, name) for tree in trees]) for name in names
        }
        roots = np.cumsum([0, *map(len, trees[:-1])], dtype=np.int64)
        offset = 0
        for tree, root in zip(trees, roots.tolist(), strict=True):
            arrays["left"][root : root + len(tree)] += (tree.left > 0) * np.int32(root)
            if offset:
                arrays["cut"][root : root + len(tree)] += (tree.test == LEVELS) * offset
            offset += len(tree.levels)
        return Grove(Tree(**arrays), roots)

    @staticmethod
    def joined(groves: Sequence["Grove"]) -> "Grove":
        whole = Grove.of([grove.nodes for grove in groves])
        roots = [grove.roots + start for grove, start in zip(groves, whole.roots, strict=True)]
        return Grove(whole.nodes, np.concatenate(roots))

    def __len__(self) -> int:
        return len(self.roots)

    def __iter__(self) -> Iterator[Tree]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Tree:
        index = range(len(self))[index]
        root = int(self.roots[index])
        span = slice(root, self.roots[index + 1] if index + 1 < len(self) else None)
        own = {name: array[span] for name in _BY_NODE if (array := getattr(self.nodes, name)) is not None}
        return Tree(np.maximum(self.nodes.left[span] - root, 0), levels=self.nodes.levels, **own)
