"""Parts of a model: its first stages, its single trees, and a bagged one on the rows that it never saw."""

from functools import partial
from typing import TypeGuard

import numpy as np

from engine.arrays import Floats, Ints
from engine.boosting.abilities import Boosted
from engine.data.dataset import Dataset
from engine.fitting import Predict
from engine.models.abilities import Staged
from engine.models.learner import Model
from engine.trees.abilities import Bagged, HasTrees
from engine.trees.routing import route
from engine.trees.tree import Tree


def is_one_tree(model: object) -> TypeGuard[HasTrees]:
    return isinstance(model, HasTrees) and not isinstance(model, Staged)


def first_stages(model: Model, stages: int, training: Dataset) -> Predict:
    """Predicts as the same ensemble would if it had been fitted with only so many stages."""
    staged = model.first(stages, training) if isinstance(model, Boosted) else model
    assert isinstance(staged, Staged)
    return partial(staged.predict_first, stages=min(stages, staged.stages))


def out_of_bag(model: Bagged, index: int, training: Dataset) -> Ints:
    return np.flatnonzero(model.bag(index, training)[: training.real_rows] == 0)


def misses(tree: Tree, data: Dataset) -> Floats:
    """For each row, 1 if the tree gets its class wrong and else 0; in regression, its residual."""
    ends = route(tree, data.x)
    return (
        (tree.label[ends] != data.y).astype(np.float64) if data.schema.classes else data.y - tree.value[ends]
    )
