"""Trees against rpart's stored answers, from tests/reference/rpart.R."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from engine.models.cart import TREE
from engine.progress import Progress
from engine.trees.codes import LEFT, RIGHT
from engine.trees.routing import route
from engine.trees.wording import side_levels
from tests.support import TESTS, from_frame

CASES = {case["name"]: case for case in json.loads((TESTS / "reference" / "rpart.json").read_text("utf-8"))}
# Here two splits are exactly as good, and rpart's choice hangs on its rounding.
TIED = ("soybean",)
every_case = pytest.mark.parametrize("name", [name for name in CASES if name not in TIED])


@cache
def fitted(name):
    case = CASES[name]
    frame = pd.read_csv(TESTS.parent / case["path"], keep_default_na=False, na_values="")
    for column in case["ordered"]:
        frame[column] = pd.Categorical(frame[column], ordered=True)
    data = from_frame(frame, case["target"])
    position = np.arange(len(data))
    data = replace(data, folds=position % 10, weights=0.5 + position % 4 * 0.75 if case["weighted"] else None)
    return case, data, TREE.fit(data, TREE.complete(dict(case["params"])), 1, Progress())


def as_in_r(split, schema):
    column = schema.predictors[split.variable]
    if not column.is_category:
        return [column.name, [-1 if split.below_left else 1, approx(split.cut)]]
    left, right = (side_levels(split, side, column) for side in (LEFT, RIGHT))
    return [column.name, "".join("L" if k in left else "R" if k in right else "-" for k in column.levels)]


def nodes_of(name):
    case, data, model = fitted(name)
    assert [model.tree.numbers[node] for node in model.tree.preorder] == [n["id"] for n in case["nodes"]]
    return data, model.tree, zip(model.tree.preorder, case["nodes"], strict=True)


@every_case
def test_nodes(name):
    data, tree, nodes = nodes_of(name)
    for node, theirs in nodes:
        assert (tree.size[node], tree.risk[node]) == (theirs["n"], approx(theirs["risk"]))
        assert (tree.label[node] + 1 if data.schema.classes else tree.value[node]) == approx(theirs["value"])
        if tree.left[node]:
            assert as_in_r(tree.split(node), data.schema) == theirs["splits"][0][:2]


@every_case
def test_competitors(name):
    data, tree, nodes = nodes_of(name)
    for node, theirs in nodes:
        if tree.left[node]:
            ours = [tree.split(node), *tree.competitors_at(node)]
            unit = 1 if data.schema.classes else theirs["risk"]  # rpart gives a share of the sum of squares
            assert [split.improvement / unit for split in ours] == approx([s[2] for s in theirs["splits"]])
            for split in ours:
                # Under priors, rounding orders two competitors that are exactly as good.
                equals = [s[:2] for s in theirs["splits"] if s[2] == approx(split.improvement / unit)]
                assert as_in_r(split, data.schema) in equals


@every_case
def test_surrogates(name):
    data, tree, nodes = nodes_of(name)
    for node, theirs in nodes:
        ours = [
            [*as_in_r(split, data.schema), approx(split.agreement), approx(split.adjusted)]
            for split in tree.surrogates_at(node)
        ]
        assert ours == theirs.get("surrogates", [])


@every_case
def test_cp_table(name):
    case, _, model = fitted(name)
    table, theirs = model.cp_table, np.array(case["cp_table"])
    assert np.column_stack([table.cp, table.nsplit, table.rel_error]) == approx(theirs[:, :3])


@every_case
def test_cross_validated_error(name):
    case, _, model = fitted(name)
    table, theirs = model.cp_table, np.array(case["cp_table"])
    assert np.column_stack([table.xerror, table.xstd]) == approx(theirs[:, 3:])


@every_case
def test_importance(name):
    case, data, model = fitted(name)
    assert model.summary(data.schema)["importance"] == approx(case["importance"])


@every_case
def test_predictions_with_blanked_cells(name):
    case, data, model = fitted(name)
    x = data.x[case["rows"]]
    x[(np.add.outer(np.arange(len(x)), np.arange(x.shape[1])) + 2) % 3 == 0] = np.nan
    assert model.predict(x).reshape(len(x), -1).max(axis=1) == approx(case["scores"])
    if data.schema.classes:
        assert (model.tree.label[route(model.tree, x)] + 1).tolist() == case["predicted"]


@pytest.mark.parametrize("name", TIED)
def test_trees_part_only_where_splits_tie(name):
    case, data, model = fitted(name)
    tree, theirs = model.tree, {node["id"]: node for node in case["nodes"]}
    waiting, compared = [0], 0
    for node in waiting:
        their = theirs[tree.numbers[node]]
        assert (tree.size[node], tree.risk[node]) == (their["n"], their["risk"])
        if tree.left[node] and "splits" in their:
            assert tree.improvement[node] == approx(their["splits"][0][2])
            compared += 1
            if as_in_r(tree.split(node), data.schema) == their["splits"][0][:2]:
                waiting += [tree.left[node], tree.left[node] + 1]
    assert compared >= 13


def test_spam_pruned_at_0_004_has_16_leaves():
    assert fitted("spam in full")[2].pruned(0.004).tree.leaf_count == 16
