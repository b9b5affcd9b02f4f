"""Judging one bagged tree on the rows that it never saw."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.trees.abilities import Bagged
from engine.trees.routing import route
from engine.trees.tree import Tree


def out_of_bag(model: Bagged, index: int, training: Dataset) -> Ints:
    return np.flatnonzero(model.bag(index, training)[: training.real_rows] == 0)


def misses(tree: Tree, data: Dataset) -> Floats:
    """For each row, 1 if the tree gets its class wrong and else 0; in regression, its residual."""
    ends = route(tree, data.x)
    return (
        (tree.label[ends] != data.y).astype(np.float64) if data.schema.classes else data.y - tree.value[ends]
    )
