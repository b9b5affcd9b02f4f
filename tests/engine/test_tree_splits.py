"""The split search against brute force, and routing against a walk in plain Python."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from engine.trees.assembling import tree_from_splits
from engine.trees.codes import BY_DEFAULT, BY_PRIMARY, LEFT, NO_SIDE, RIGHT
from engine.trees.printing import tree_text
from engine.trees.probing import Probe
from engine.trees.routing import Step, path, reaches, route, route_grove
from engine.trees.tree import Split
from tests.support import dataset, fit, from_frame
from tests.trees import messy_table


def impurity(data, rows, weights, information=False):
    y, w = data.y[rows], weights[rows]
    if not w.sum():
        return 0
    if not data.schema.classes:
        return w @ (y - np.average(y, weights=w)) ** 2
    shares = np.bincount(y, w) / w.sum()
    shares = shares[shares > 0]
    return w.sum() * np.sum(-shares * np.log(shares) if information else shares * (1 - shares))


def gain(data, rows, low, weights, information=False):
    whole, *sides = (impurity(data, part, weights, information) for part in (rows, rows & low, rows & ~low))
    return whole - sum(sides)


@pytest.mark.parametrize(("classes", "criterion"), [(0, "gini"), *product((2, 3), ("gini", "information"))])
@pytest.mark.parametrize(("seed", "rows", "gaps"), [(0, 30, 0.1), (1, 300, 0), (2, 300, 0.1)])
def test_every_cut_and_the_best_equal_brute_force(classes, criterion, seed, rows, gaps):
    data = messy_table(seed, rows, classes, gaps)
    if seed == 2:
        data = replace(data, weights=np.random.default_rng(0).uniform(0.2, 3, rows))
    probe = Probe(data, {"criterion": criterion, "minbucket": 3})
    best = {split.variable: split for split in probe.best_splits(probe.used)}
    for variable in range(3):
        curve, values = probe.cut_curve(probe.used, variable), data.x[:, variable]
        known, information = ~np.isnan(values), criterion == "information"
        gains = np.array(
            [gain(data, known, values < cut, data.row_weights, information) for cut in curve.cuts]
        )
        assert len(gains) == len(np.unique(values[known])) - 1
        assert curve.improvements == approx(gains, abs=1e-9)
        assert best[variable].improvement == approx(gains[curve.allowed].max())
        assert probe.improvement(probe.used, best[variable]) == approx(best[variable].improvement)
    known = ~np.isnan(data.x[:, 4])
    subsets = [np.isin(data.x[:, 4], np.flatnonzero(chosen)) for chosen in product((0, 1), repeat=4)]
    most = max(gain(data, known, low, data.row_weights, information) for low in subsets)
    assert best[4].improvement == approx(most)
    assert probe.impurity(probe.used) == approx(impurity(data, probe.used, data.row_weights, information))


@pytest.mark.parametrize("classes", [0, 2, 5])
@pytest.mark.parametrize("gaps", [0, 0.15])
def test_a_bagged_tree_takes_the_best_cut_with_gaps_on_either_side(classes, gaps):
    data = messy_table(4, 400, classes, gaps).only([0, 1, 2, 3])
    model = fit("bagging", data, trees=1, depth=4)
    tree, weights = model.member(0, data), model.bag(0, data)
    ends = route(tree, data.x)
    for node in np.flatnonzero(tree.left):
        rows = reaches(tree, node, ends) & (weights > 0)
        most = max(
            gain(data, rows, (values <= cut) | (np.isnan(values) & gaps_low), weights)
            for values in data.x.T
            for cut in np.unique(values[rows])
            for gaps_low in {False, gaps > 0}
        )
        assert gain(data, rows, reaches(tree, tree.left[node], ends), weights) == approx(most)
        assert tree.improvement[node] == approx(most)


def side_by_hand(split, row):
    value = row[split.variable]
    if split.by_levels:
        return LEFT if value in split.left_levels else RIGHT if value in split.right_levels else NO_SIDE
    return NO_SIDE if np.isnan(value) else LEFT if (value < split.cut) == split.below_left else RIGHT


def walk(tree, row):
    node, steps = 0, []
    while tree.left[node]:
        splits = [(BY_PRIMARY, tree.split(node)), *enumerate(tree.surrogates_at(node))]
        offers = [(side, by) for by, split in splits if (side := side_by_hand(split, row)) != NO_SIDE]
        steps.append(Step(node, *(offers[0] if offers else (tree.missing[node], BY_DEFAULT))))
        if steps[-1].side == NO_SIDE:
            break
        node = tree.left[node] + steps[-1].side
    return steps, node


def test_routing_follows_the_primary_then_surrogates_then_the_majority():
    tree = fit("tree", messy_table(5, 600, 3), cp=0, minsplit=4).tree
    x = messy_table(6, 200, gaps=0.4).x
    x[0, 5] = 99  # a level that the tree never met
    walks = [walk(tree, row) for row in x]
    assert [path(tree, row) for row in x] == walks
    ends = [end for _, end in walks]
    assert route(tree, x).tolist() == route(tree, np.asfortranarray(x)).tolist() == ends
    assert route(tree, np.repeat(x, 2, axis=0)[::2], np.array([7, 3, 7])).tolist() == [
        ends[7],
        ends[3],
        ends[7],
    ]
    assert route(tree, np.tile(x, (100, 1))).tolist() == ends * 100
    steps = [step for steps, _ in walks for step in steps]
    assert {BY_PRIMARY, BY_DEFAULT, 0, 1} <= {step.by for step in steps}
    assert NO_SIDE in {step.side for step in steps}


def test_a_grove_routes_as_its_trees_do():
    data = messy_table(7, 200, 3)
    grove = fit("forest", data, trees=12).grove
    ends = route_grove(grove, data.x[:40]) - grove.roots[:, None]
    assert ends.tolist() == [[walk(tree, row)[1] for row in data.x[:40]] for tree in grove]


@pytest.mark.parametrize("name", ["titanic", "penguins", "concrete"])
def test_choosing_carts_splits_by_hand_gives_carts_tree(name):
    data = dataset(name)
    grown = fit("tree", data).tree
    splits = {grown.numbers[node]: grown.split(node) for node in np.flatnonzero(grown.left)}
    built = tree_from_splits(Probe(data, {}), splits)
    assert tree_text(built, data.schema, data.x) == tree_text(grown, data.schema, data.x)
    assert built.importance(data.x.shape[1]) == approx(grown.importance(data.x.shape[1]))


def test_a_chosen_split_with_an_empty_side_is_dropped():
    splits = {1: Split(2, 2.45), 2: Split(2, 5.0), 4: Split(0, 5.0), 3: Split(3, 1.75, below_left=False)}
    tree = tree_from_splits(Probe(dataset("iris"), {}), splits)
    assert dict(zip(tree.numbers, tree.size, strict=True)) == {1: 150, 2: 50, 3: 100, 6: 46, 7: 54}


def test_a_printout_gives_a_cut_as_rpart_does():
    data = from_frame(pd.DataFrame({"g2": [10.9, 11.11] * 20, "y": [*"ab" * 20]}), "y")
    assert "2) g2 < 11.005 20 0 a" in fit("tree", data).summary_text(data.schema)
