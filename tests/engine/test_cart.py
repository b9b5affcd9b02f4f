"""CART beyond the stored answers: settings, awkward tables, wording and stopping."""

import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from engine.errors import Cancelled, UserError
from engine.models.abilities import HasImportance, HasLoss, Summarised
from engine.models.cart import TREE
from engine.progress import Progress
from engine.trees.abilities import HasCpTable, HasTrees
from engine.trees.codes import LEFT, RIGHT
from engine.trees.routing import route
from engine.trees.tree import Split
from engine.trees.wording import condition, cut_text
from tests.support import dataset, fit
from tests.trees import messy_table, table


def nodes(model, data):
    return [(n["id"], n["split"], n["n"], n["prediction"]) for n in model.summary(data.schema)["nodes"]]


def test_iris_reads_as_in_the_textbook():
    data = dataset("iris")
    model = fit("tree", data)
    assert nodes(model, data) == [
        (1, "root", 150, "setosa"),
        (2, "Petal.Length < 2.45", 50, "setosa"),
        (3, "Petal.Length >= 2.45", 100, "versicolor"),
        (6, "Petal.Width < 1.75", 54, "versicolor"),
        (7, "Petal.Width >= 1.75", 46, "virginica"),
    ]
    text = model.summary_text(data.schema)
    assert "    6) Petal.Width < 1.75 54 5 versicolor (0.0000000 0.9074074 0.0925926) *" in text.splitlines()
    assert all(isinstance(model, able) for able in (HasTrees, HasCpTable, HasImportance, HasLoss, Summarised))


def test_every_titanic_row_reaches_one_of_four_leaves():
    data = dataset("titanic")
    tree = fit("tree", data).tree
    assert sorted(np.bincount(route(tree, data.x))[tree.is_leaf]) == [14, 29, 466, 800]


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        (1700000000 + np.arange(1, 5), "x < 1700000002.5"),
        (np.arange(1, 5) * 1e-9, "x < 2.5e-09"),
        (np.array([-1.7e308, -1e308, 1.5e308, 1.7e308]), "x < 2.5e+307"),
        (np.array([0.1, 0.123456789, 0.987654321, 1]), "x < 0.5555556"),
        (1 + np.arange(4) * 2.0**-52, "x < 1.0000000000000004"),
    ],
)
def test_cuts_are_exact_and_shown_with_enough_digits(values, shown):
    data = table(list("aabb"), x=values.astype(float))
    model = fit("tree", data, minsplit=2)
    assert model.predict(data.x)[:, 1].tolist() == [0, 0, 1, 1]
    assert nodes(model, data)[1][1] == shown


def test_a_cut_of_five_digits_is_shown_whole():
    values = np.array([100.0, 180.0, 186.1, 250.0])
    assert [cut_text(cut, values) for cut in (183.05, 183.0512)] == ["183.05", "183.1"]


def test_a_shown_cut_parts_the_values_as_the_cut_does():
    random = np.random.default_rng(0)
    for scale in 10.0 ** np.arange(-12, 18, 2):
        values = np.sort(scale * (1 + random.normal(size=30) * 10.0 ** random.integers(-13, 1)))
        for cut in values[:-1] / 2 + values[1:] / 2:
            assert np.array_equal(values < float(cut_text(cut, values)), values < cut)


def test_a_cut_a_hair_above_a_value_reads_as_at_most():
    data = table(list("aab"), x=[0.1, 0.15, 0.2])
    split = Split(0, 0.1 / 2 + 0.2 / 2)
    assert [condition(split, side, data.schema, data.x) for side in (LEFT, RIGHT)] == ["≤ 0.15", "> 0.15"]


def test_pruning_rules_need_no_refit():
    data = dataset("spam")
    full = fit("tree", data, cp=0)
    cps = full.cp_table
    best = cps.xerror.argmin()
    simplest = np.flatnonzero(cps.xerror <= cps.xerror[best] + cps.xstd[best])[0]
    assert 0 < simplest < best
    for rule, row in (("min", best), ("1se", simplest), ("none", -1)):
        assert full.pruned(rule).tree.leaf_count == cps.nsplit[row] + 1
    assert np.array_equal(
        fit("tree", data, cp=0, prune="1se").predict(data.x), full.pruned("1se").predict(data.x)
    )
    for row, cp in enumerate(cps.typical_cp):
        tree = full.pruned(cp).tree
        assert cps.row_at(cp) == row
        assert tree.risk[tree.is_leaf].sum() / tree.risk[0] == approx(cps.rel_error[row])


def test_new_folds_change_only_the_cross_validated_error():
    data = replace(dataset("concrete"), folds=np.arange(1030) % 5)
    first, second = (fit("tree", data, fold_draw=draw).cp_table for draw in (0, 1))
    assert np.array_equal(first.cp, second.cp)
    assert not np.allclose(first.xerror, second.xerror)


@pytest.mark.parametrize("prune", ["none", "1se", 0.02])
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_the_lean_fit_predicts_the_same(prune, classes):
    data, unseen = messy_table(1, 400, classes, gaps=0), messy_table(2, 400, classes, gaps=0.3)
    params = TREE.complete({"cp": 0, "prune": prune})
    full, lean = (fitter(data, params, 1, Progress()) for fitter in (TREE.fit, TREE.lean_fit))
    assert np.array_equal(full.predict(unseen.x), lean.predict(unseen.x))


def test_copies_of_a_held_out_row_stay_out_of_its_fold():
    random = np.random.default_rng(0)
    noise = table(random.choice(list("ab"), 300), x=random.normal(size=300))
    rows = np.arange(300)
    doubled = replace(noise.take(np.tile(rows, 2)), parents=np.column_stack([rows, rows]))
    cps = fit("tree", doubled, cp=0, minsplit=2).cp_table
    assert cps.rel_error[-1] == 0
    assert cps.xerror[-1] > 0.8


def test_200_levels_and_three_classes_are_grouped_by_class():
    level = np.arange(6000) % 200
    data = table(np.array(list("abc"))[level % 3], code=[f"level {k}" for k in level])
    model = fit("tree", data)
    assert model.tree.leaf_count == 3
    assert np.array_equal(model.predict(data.x).argmax(axis=1), data.y)
    assert "“code”" in model.notes[0]


@pytest.mark.parametrize("key", ["tree", "forest"])
@pytest.mark.parametrize(
    ("y", "x", "expected"),
    [
        (["a", "b"], [1.0, 1.0], [0.5, 0.5]),
        (["a"], [1.0], [1]),
        (["a"] * 30, np.arange(30.0), [1]),
        (["a", "a", "a", "b"] * 10, [np.nan] * 40, [0.75, 0.25]),
        (["a", "a", "a", "b"] * 10, [np.inf, 1] * 20, None),
        ([2.5] * 30, np.arange(30.0), 2.5),
        ([0.0] * 30, np.arange(30.0), 0),
    ],
)
def test_tables_with_nothing_to_learn(key, y, x, expected):
    data = table(y, x=x)
    model = fit(key, data)
    scores = model.predict(data.x)
    assert np.isfinite(scores).all()
    assert model.summary_text(data.schema)
    assert model.predict(data.x[:0]).shape == scores[:0].shape
    if expected is not None and (key == "tree" or len(set(y)) == 1):
        assert scores[0] == approx(expected)


@pytest.mark.parametrize("key", ["tree", "forest"])
@pytest.mark.parametrize(("scale", "offset"), [(2.0**600, 0), (2.0**-600, 0), (1, 2.0**40)])
def test_the_size_of_a_target_changes_no_split(key, scale, offset):
    data = messy_table(3, classes=0)
    data = replace(data, y=np.round(data.y * 64))
    moved = replace(data, y=data.y * scale + offset)
    model = fit(key, moved)
    assert (model.predict(data.x) - offset) / scale == approx(fit(key, data).predict(data.x), abs=0.01)
    assert model.member(0, moved).size[0] > 100
    assert model.summary_text(data.schema)


def test_rows_without_any_predictor_are_counted_in_a_note():
    model = fit("tree", table(list("ab") * 20, x=[np.nan] * 3 + list(range(37))))
    assert model.tree.size[0] == 37
    assert model.notes[0].startswith("3 rows with no value for any predictor")


def test_a_class_that_the_rows_lack_keeps_its_column():
    data = dataset("iris").take(np.arange(50, 150))
    scores = fit("tree", data, priors="0.2,0.4,0.4").predict(data.x)
    assert scores[0] == approx([0, 49 / 54, 5 / 54])


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"priors": "0.5,0.3,0.2"}, "priors needs 2 numbers, one for each of absent, present"),
        ({"priors": "0.5,0.9"}, "add up to 1, not 1.4"),
        ({"priors": "0,1"}, "above 0"),
        ({"loss": "1,1;1,0"}, "0 on its diagonal"),
        ({"loss": "0,1;0,0"}, "missing “present”"),
        ({"loss": "0,1,1;1,0,1;1,1,0"}, "needs 2 rows and columns"),
    ],
)
def test_bad_costs_name_their_cause(params, message):
    with pytest.raises(UserError, match=message):
        fit("tree", dataset("kyphosis"), **params)


def test_cancel_stops_the_kernel_inside_a_tree(monkeypatch):
    from engine.trees import grower

    data, progress, sizes = messy_table(0, 100_000), Progress(), []

    def grow_and_cancel(*arguments):
        state = arguments[-2]

        def cancel_once_begun():
            while state["nodes"][0] < 3 and not done.is_set():
                time.sleep(0)
            if not done.is_set():
                progress.cancel()

        done = threading.Event()
        watcher = threading.Thread(target=cancel_once_begun)
        watcher.start()
        grow(*arguments)
        done.set()
        watcher.join()
        sizes.append(state["nodes"][0])

    whole = len(fit("tree", data, cp=0, minsplit=2, cp_folds=0).tree)
    grow = grower.grow
    monkeypatch.setattr(grower, "grow", grow_and_cancel)
    with pytest.raises(Cancelled):
        fit("tree", data, progress=progress, cp=0, minsplit=2, cp_folds=0)
    assert 3 <= sizes[-1] < whole
