"""The single trees of a model, and judging a bagged one on the rows that it never saw."""

from typing import TypeGuard

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.models.abilities import Staged
from engine.trees.abilities import Bagged, HasTrees
from engine.trees.routing import route
from engine.trees.tree import Tree


def is_one_tree(model: object) -> TypeGuard[HasTrees]:
    return isinstance(model, HasTrees) and not isinstance(model, Staged)


def out_of_bag(model: Bagged, index: int, training: Dataset) -> Ints:
    return np.flatnonzero(model.bag(index, training)[: training.real_rows] == 0)


def misses(tree: Tree, data: Dataset) -> Floats:
    """For each row, 1 if the tree gets its class wrong and else 0; in regression, its residual."""
    ends = route(tree, data.x)
    return (
        (tree.label[ends] != data.y).astype(np.float64) if data.schema.classes else data.y - tree.value[ends]
    )
