"""From the grower's records to the Tree that routing and drawing share."""

from collections.abc import Sequence

import numpy as np

from engine.boosting.grower import Sapling
from engine.trees.codes import LEVELS
from engine.trees.grove import Grove
from engine.trees.tree import Tree


def pack(saplings: Sequence[Sapling]) -> Grove:
    sizes = np.array([len(sapling.value) for sapling in saplings], np.int64)
    roots = np.cumsum(sizes) - sizes
    nodes = np.frombuffer(b"".join(sapling.nodes.tobytes() for sapling in saplings), saplings[0].nodes.dtype)
    entries = np.array([len(sapling.levels) for sapling in saplings], np.int64)
    earlier_entries = np.repeat(np.cumsum(entries) - entries, sizes)
    tree = Tree(
        left=np.where(nodes["left"] > 0, nodes["left"] + np.repeat(roots, sizes), 0).astype(np.int32),
        variable=nodes["variable"].copy(),
        cut=np.where(nodes["test"] == LEVELS, nodes["cut"] + earlier_entries, nodes["cut"]),
        test=nodes["test"].astype(np.int8),
        missing=nodes["missing"].astype(np.int8),
        label=nodes["label"].copy(),
        value=np.concatenate([sapling.value for sapling in saplings]),
        levels=np.concatenate([sapling.levels for sapling in saplings]),
        improvement=nodes["gain"] * np.repeat([sapling.gain_unit for sapling in saplings], sizes),
    )
    return Grove(tree, roots)
