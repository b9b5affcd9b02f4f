"""Bagging and forests, against ranger's stored answers (tests/reference/forests.R) and scikit-learn."""

import json
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.ensemble import RandomForestClassifier

from engine import parallel
from engine.models.abilities import HasImportance, OutOfBag, Staged
from engine.models.forest import FOREST
from engine.progress import Progress
from engine.trees import bagging
from engine.trees.abilities import Bagged
from engine.trees.drawing import streams
from engine.trees.growing import space
from engine.trees.routing import route
from tests.support import TESTS, dataset, fit
from tests.trees import messy_table, table

RANGER = json.loads((TESTS / "reference" / "forests.json").read_text("utf-8"))


@pytest.mark.parametrize("case", RANGER, ids=lambda case: f"{case['model']} on {case['data']}")
def test_error_and_importance_are_near_rangers(case):
    model = fit(case["model"], dataset(case["data"]), trees=case["trees"])
    assert model.oob_errors[-1] == approx(np.mean(case["errors"]), rel=0.08)
    assert np.corrcoef(model.importance, case["importance"])[0, 1] > 0.9
    assert model.importance.sum() == approx(sum(case["importance"]), rel=0.05)


@pytest.mark.parametrize("name", ["titanic", "penguins"])
def test_vote_shares_with_gaps_are_near_scikit_learns(name):
    data = dataset(name)
    theirs = RandomForestClassifier(150, oob_score=True, random_state=0).fit(data.x, data.y)
    ours = fit("forest", data, trees=150)
    assert ours.oob_errors[-1] == approx(1 - theirs.oob_score_, abs=0.02)
    assert np.corrcoef(ours.oob_scores[:, 0], theirs.oob_decision_function_[:, 0])[0, 1] > 0.93


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_predictions_and_out_of_bag_follow_from_the_members(classes):
    data = messy_table(0, 150, classes)
    model = fit("forest", data, trees=20)
    assert all(isinstance(model, able) for able in (Bagged, OutOfBag, Staged, HasImportance))
    members = [model.member(index, data) for index in range(20)]
    says = np.array(
        [(np.eye(classes)[t.label] if classes else t.value[:, None])[route(t, data.x)] for t in members]
    )
    out = np.array([model.bag(index, data) == 0 for index in range(20)])

    def error(scores, y):
        return np.mean(scores.argmax(axis=1) != y if classes else (scores[:, 0] - y) ** 2)

    scores, errors = model.predict_staged(data.x, data.y, Progress())
    assert scores.ravel() == approx(says.mean(axis=0).ravel())
    assert np.array_equal(scores, model.predict(data.x))
    for count in (1, 2, 7, 20):
        assert model.predict_first(data.x, count).ravel() == approx(says[:count].mean(axis=0).ravel())
        assert errors[count - 1] == approx(error(says[:count].mean(axis=0), data.y))
        voices = out[:count].sum(axis=0)
        oob = (says * out[:, :, None])[:count].sum(axis=0)[voices > 0] / voices[voices > 0, None]
        assert model.oob_errors[count - 1] == approx(error(oob, data.y[voices > 0]))
    assert model.oob_scores[voices > 0].ravel() == approx(oob.ravel())
    assert all(tree.size[0] == 150 for tree in members)


def test_rows_never_out_of_bag_have_no_score():
    data = dataset("iris")
    model = fit("bagging", data, trees=2)
    assert np.array_equal(
        np.isnan(model.oob_scores[:, 0]), (model.bag(0, data) > 0) & (model.bag(1, data) > 0)
    )


def test_the_seed_alone_decides_the_trees(monkeypatch):
    data = messy_table(1, 300, 3)
    model = fit("forest", data, trees=60)
    assert np.array_equal(fit("forest", data, trees=9).predict(data.x), model.predict_first(data.x, 9))
    assert not np.array_equal(fit("forest", data, 2, trees=60).predict(data.x), model.predict(data.x))
    lean = FOREST.lean_fit(data, FOREST.complete({"trees": 60}), 1, Progress())
    assert np.array_equal(lean.predict(data.x), model.predict(data.x))
    monkeypatch.setattr(parallel, "CORES", 1)
    alone = fit("forest", data, trees=60)
    for name in ("oob_scores", "oob_errors", "importance"):
        assert np.array_equal(getattr(alone, name), getattr(model, name), equal_nan=True)


@pytest.mark.parametrize("seed", [0, 1, 2**32 + 5, 2**150 + 1])
@pytest.mark.parametrize("rows", [1, 2, 151, 300_001])  # in the largest, some draws are thrown away
def test_bags_are_those_that_released_project_files_were_grown_on(seed, rows):
    data = table(np.zeros(rows), x=np.zeros(rows))
    weights = np.resize([4.0, 1.0, 3.0, 0.0], rows)
    trees = np.array([0, 1, 4999])
    plain, seeds = bagging.draw_bags(data, streams(seed, trees))
    weighted, _ = bagging.draw_bags(replace(data, weights=weights), streams(seed, trees))
    effective = weights.sum() ** 2 / (weights @ weights)
    for place, tree in enumerate(trees):
        random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(tree,)))
        copies = np.bincount(random.integers(rows, size=rows), minlength=rows)
        assert np.array_equal(plain[place], copies)
        assert seeds[place] == deepcopy(random).bit_generator.random_raw()
        thinned = (copies * weights * (effective / weights.sum()) + random.random(rows)).astype(int)
        if not thinned.any():
            thinned[random.choice(rows, p=weights / weights.sum())] = 1
        assert np.array_equal(weighted[place], thinned)


def test_a_bag_that_weights_would_empty_keeps_one_row_with_weight():
    data = replace(table(np.zeros(4), x=np.zeros(4)), weights=np.array([0.0, 1.0, 0.0, 0.0]))
    bags, _ = bagging.draw_bags(data, streams(1, np.arange(50)))
    assert np.array_equal(bags > 0, np.tile(data.weights > 0, (50, 1)))


@pytest.mark.parametrize("key", ["tree", "bagging"])
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_copying_deep_nodes_rows_together_changes_no_tree(monkeypatch, key, classes):
    data = messy_table(0, 120_000, classes)  # enough for a copy from a copy
    params = {"cp": 0, "cp_folds": 0, "depth": 9} if key == "tree" else {"trees": 2, "depth": 9}
    huddled = fit(key, data, **params)
    monkeypatch.setattr(space, "spare_rows", lambda *_: 0)
    assert np.array_equal(fit(key, data, **params).predict(data.x), huddled.predict(data.x))


def test_size_settings_hold():
    data = dataset("concrete")
    tree = fit("forest", data, trees=1, leaf=25).member(0, data)
    assert 25 <= tree.size.min() < 30
    assert fit("forest", data, trees=1, depth=3).member(0, data).depth.max() == 3
    assert [fit(key, data, trees=1).tried for key in ("forest", "bagging")] == [2, 8]
    assert fit("forest", dataset("spam"), trees=1).tried == 7
    assert fit("forest", data, trees=1, m=99).notes == ("m is 8, not 99: there are no more predictors.",)


def test_fewer_predictors_a_split_vary_the_root():
    data = dataset("iris")
    roots = {m: {tree.variable[0] for tree in fit("forest", data, trees=50, m=m).grove} for m in (1, 4)}
    assert roots == {1: {0, 1, 2, 3}, 4: {2, 3}}


@pytest.mark.parametrize("known", [np.arange(100.0), np.zeros(100), ["same"] * 100, list("ab") * 50])
@pytest.mark.parametrize("labels", [["yes"], ["yes", "yes", "yes", "yes", "maybe"]])
def test_a_gap_that_tells_the_class_is_learned(known, labels):
    data = table(labels * (100 // len(labels)) + ["no"] * 30, x=[*known, *[np.nan] * 30])
    scores = fit("forest", data, trees=20).predict(data.x)
    assert np.array_equal(scores[:, data.schema.classes.index("no")], np.isnan(data.x[:, 0]))


def test_trees_with_more_category_splits_than_first_fitted_room():
    random = np.random.default_rng(0)
    level = np.arange(3000) % 1500
    data = table(random.integers(60, size=1500).astype(str)[level], code=[f"k{k}" for k in level])
    model = fit("bagging", data, trees=2, depth=30)
    for index in range(2):
        tree = model.member(index, data)
        assert tree.size.min() > 0
        assert tree.risk[tree.is_leaf & (tree.depth < 30)].sum() == 0


def test_class_weights_shift_the_votes_and_leave_rare_rows_out_of_bag():
    random = np.random.default_rng(0)
    rare = random.random(3000) < 0.08
    data = table(np.where(rare, "rare", "common"), a=random.normal(rare * 1.0), b=random.normal(rare * 1.0))
    weighted = replace(data, weights=np.where(rare, 1 / rare.mean(), 1 / (1 - rare.mean())))
    plain, balanced = (fit("forest", rows, trees=60).oob_scores[rare, 1] for rows in (data, weighted))
    assert not np.isnan(balanced).any()
    assert np.mean(balanced > 0.5) > np.mean(plain > 0.5) + 0.25
    equal = replace(data, weights=np.full(3000, 3.0))
    assert np.array_equal(*(fit("forest", rows, trees=1).bag(0, rows) for rows in (data, equal)))


def test_copies_of_an_out_of_bag_row_are_out_of_bag_too():
    random = np.random.default_rng(0)
    noise = table(random.choice(list("ab"), 400), x=random.normal(size=400))
    rows = np.arange(400)
    doubled = replace(noise.take(np.tile(rows, 2)), parents=np.column_stack([rows, rows]))
    model = fit("forest", doubled, trees=40)
    assert len(model.oob_scores) == 400
    assert model.oob_errors[-1] > 0.4


def test_previews_are_the_start_of_the_final_curve(monkeypatch):
    monkeypatch.setattr(bagging, "_SECONDS_BETWEEN_PREVIEWS", -1)
    monkeypatch.setattr(parallel, "CORES", 1)  # or the first trees may be the last to come in
    previews = []
    model = fit("forest", dataset("iris"), progress=Progress(on_preview=previews.append), trees=100)
    assert len(previews) > 1
    for preview in previews:
        assert preview.out_of_bag
        assert np.array_equal(preview.errors, model.oob_errors[: len(preview.errors)])
