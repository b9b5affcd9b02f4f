"""Node statistics for a tree that was kept without them."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.counting import cross_table
from engine.data.dataset import Dataset
from engine.trees.grower import target_unit
from engine.trees.routing import route
from engine.trees.tree import Tree


def described(tree: Tree, data: Dataset, weights: Floats | None = None, copies: Ints | None = None) -> Tree:
    """The tree with the size, weight, risk and class shares of these rows, each taken `copies` times."""
    ends = route(tree, data.x).astype(np.int64)
    copies = np.ones(len(data), np.int64) if copies is None else copies
    weights = (data.row_weights if weights is None else weights) * copies

    def total(amounts: Floats | Ints) -> Floats:
        return tree.summed_up(np.bincount(ends, amounts, len(tree)))

    weight = total(weights)
    divisor = np.where(weight > 0, weight, 1)
    tree = replace(tree, size=total(copies).astype(np.int64), weight=weight)
    if not (classes := len(data.schema.classes)):
        unit = target_unit(data)
        y = data.y / unit - np.mean(data.y / unit)
        risk = np.maximum(total(weights * y * y) - total(weights * y) ** 2 / divisor, 0)
        with np.errstate(over="ignore"):
            return replace(tree, risk=risk * unit * unit)
    cells = cross_table(ends, data.y, (len(tree), classes), weights)
    counts = tree.summed_up(cells.astype(np.float64))
    risk = weight - counts[np.arange(len(tree)), tree.label]
    return replace(tree, counts=counts, shares=counts / divisor[:, None], risk=risk)


def with_improvements(tree: Tree) -> Tree:
    """A `described` tree with each split's fall in Gini impurity, or in the sum of squares."""
    assert tree.risk is not None and tree.weight is not None
    impurity = tree.risk if tree.shares is None else tree.weight * (1 - (tree.shares**2).sum(axis=1))
    inner, improvement = np.flatnonzero(tree.left), np.zeros(len(tree))
    with np.errstate(invalid="ignore"):  # the squares of a target above 1e154 are infinite
        improvement[inner] = impurity[inner] - impurity[tree.left[inner]] - impurity[tree.left[inner] + 1]
    return replace(tree, improvement=improvement)
