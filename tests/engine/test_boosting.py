"""Both boosters, against a worked example and scikit-learn."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor, HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from engine.boosting import grower
from engine.errors import Cancelled
from engine.folds import hold_out
from engine.models import boosting
from engine.progress import Progress
from tests.support import dataset, fit, from_frame
from tests.trees import table

BOTH = ["adaboost", "boosting"]


@pytest.fixture(autouse=True, scope="module")
def _scikit_learn_on_one_thread():
    with threadpool_limits(1):  # its threads spin, which crawls on a busy machine
        yield


def parted(name):
    data = dataset(name)
    held = hold_out(data, 0.3, 1)
    return data.take(~held), data.take(held)


def accuracy(model, data):
    return np.mean(model.predict(data.x).argmax(axis=1) == data.y)


def test_adaboost_follows_the_worked_example():
    # The classic ten points, small enough to work on paper. The textbook α is half of SAMME's.
    data = table(list("pppnnnpppn"), x=np.arange(10.0))
    model = fit("adaboost", data, trees=3)
    rounds = [model.round(index, data) for index in range(3)]
    assert [each.trees[0].cut[0] for each in rounds] == [2.5, 8.5, 5.5]
    assert [each.error for each in rounds] == pytest.approx([3 / 10, 3 / 14, 2 / 11])
    assert [each.say / 2 for each in rounds] == pytest.approx([0.4236, 0.6496, 0.7520], abs=1e-4)
    assert rounds[1].weights == pytest.approx([1 / 14] * 6 + [1 / 6] * 3 + [1 / 14])
    assert rounds[2].weights == pytest.approx([1 / 22] * 3 + [1 / 6] * 3 + [7 / 66] * 3 + [1 / 22])
    assert np.flatnonzero(rounds[0].wrong).tolist() == [6, 7, 8]
    assert model.predict_staged(data.x, data.y, Progress())[1].tolist() == [0.3, 0.3, 0]


@pytest.mark.parametrize(
    ("name", "depth", "rate"), [("spam", 1, 1), ("spam", 2, 0.5), ("letter", 1, 1), ("iris", 1, 1)]
)
def test_adaboost_equals_scikit_learn(name, depth, rate):
    data = dataset(name)
    data = data.take(np.arange(0, len(data), len(data) // 2000 or 1))
    theirs = AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=depth), n_estimators=25, learning_rate=rate, random_state=0
    )
    theirs.fit(data.x, data.y)
    ours = fit("adaboost", data, trees=25, depth=depth, learning_rate=rate)
    assert ours.errors == pytest.approx(theirs.estimator_errors_)
    assert ours.says == pytest.approx(theirs.estimator_weights_)
    assert (ours.predict(data.x).argmax(axis=1) == theirs.predict(data.x)).all()


def test_adaboost_probabilities_agree_with_its_vote_and_never_saturate():
    training, test = parted("spam")
    model = fit("adaboost", training, depth=8, trees=60)
    scores = model.predict(test.x)
    assert (scores.argmax(axis=1) == model.totals(test.x, model.stages).argmax(axis=1)).all()
    assert -np.log(scores[np.arange(len(test)), test.y]).mean() < 0.25
    assert np.mean(scores.max(axis=1) == 1) < 0.01


def test_adaboost_stops_at_a_perfect_tree_or_a_useless_one():
    perfect = fit("adaboost", table(list("aabb"), x=[1.0, 2, 3, 4]))
    assert perfect.stages == 1
    assert "every training row right" in perfect.notes[0]
    assert (perfect.predict(np.array([[1.0], [4.0]])).diagonal() > 0.75).all()
    useless = fit("adaboost", table(list("aaab"), x=[1.0] * 4))
    assert "no better than guessing" in useless.notes[0]
    assert useless.predict(np.ones((1, 1)))[0, 0] == pytest.approx(0.75, abs=0.1)


def test_regression_equals_scikit_learn():
    data = dataset("concrete")
    weights = np.random.default_rng(0).uniform(0.5, 2, len(data))
    theirs = GradientBoostingRegressor(n_estimators=40, random_state=0).fit(data.x, data.y, weights)
    ours = fit("boosting", replace(data, weights=weights), trees=40, bins=1000)
    assert ours.predict(data.x) == pytest.approx(theirs.predict(data.x))
    assert ours.importance / ours.importance.sum() == pytest.approx(theirs.feature_importances_, abs=0.002)


@pytest.mark.parametrize("name", ["titanic", "iris", "penguins"])
def test_classes_equal_scikit_learn(name):
    data = dataset(name)
    categories = [column.is_category for column in data.schema.predictors]
    data = data.only([j for j, is_category in enumerate(categories) if not is_category])
    theirs = HistGradientBoostingClassifier(max_iter=15, max_depth=3, min_samples_leaf=1, l2_regularization=1)
    theirs.fit(data.x, data.y)
    assert fit("boosting", data, trees=15).predict(data.x) == pytest.approx(
        theirs.predict_proba(data.x), abs=1e-4
    )


@pytest.mark.parametrize("name", ["spam", "churn", "titanic"])
def test_held_out_accuracy_matches_scikit_learn(name):
    training, test = parted(name)
    theirs = HistGradientBoostingClassifier(max_iter=200, max_depth=3).fit(training.x, training.y)
    assert accuracy(fit("boosting", training), test) > theirs.score(test.x, test.y) - 0.012


@pytest.mark.parametrize("key", BOTH)
def test_one_split_groups_levels_and_learns_where_gaps_go(key):
    data = table(list("yynnyynnyy"), g=["a", "a", "b", "b", "c", "c", "d", "d", None, None])
    split = (tree := fit(key, data, trees=1, depth=1).grove[0]).split(0)
    assert {split.left_levels, split.right_levels} == {(0, 2), (1, 3)}
    assert (split.left_levels, split.right_levels)[tree.missing[0]] == (0, 2)
    for gaps_with, x in [("low", [1, np.nan, np.nan, 5, 6, 7]), ("none", [np.nan] * 3 + [1, 1, 1])]:
        data = table(list("aaabbb"), x=x)
        assert accuracy(fit(key, data, trees=1, depth=1), data) == 1, gaps_with


@pytest.mark.parametrize("key", BOTH)
def test_a_weight_counts_like_copies_of_the_row(key):
    data = dataset("penguins")
    copies = np.random.default_rng(0).integers(0, 4, len(data))
    settings = {"trees": 8, "depth": 1} | ({"penalty": 0} if key == "boosting" else {})
    copied = data.take(np.repeat(np.arange(len(data)), copies))
    weighted = fit(key, replace(data, weights=copies.astype(float)), **settings)
    assert weighted.totals(copied.x, 8) == pytest.approx(fit(key, copied, **settings).totals(copied.x, 8))


@pytest.mark.parametrize(
    ("key", "name"), [("adaboost", "churn"), ("boosting", "churn"), ("boosting", "penguins")]
)
def test_threads_do_not_change_the_model(key, name, monkeypatch):
    def with_cores(cores):
        for module in (grower, boosting):
            monkeypatch.setattr(module, "CORES", cores)
        return fit(key, dataset(name), trees=10, depth=4).grove.nodes

    monkeypatch.setattr(grower, "CELLS_FOR_A_THREAD", 1)
    monkeypatch.setattr(grower, "CELLS_FOR_A_SUM", 0)
    monkeypatch.setattr(boosting, "_CELLS_FOR_THREADS", 1)
    one, five = with_cores(1), with_cores(5)
    for field in ("variable", "cut", "value"):
        assert np.array_equal(getattr(one, field), getattr(five, field))


def test_early_stopping_keeps_the_best_round_and_learns_nothing_from_rows_set_aside():
    data = dataset("titanic")
    aside = hold_out(data, 0.15, 1)
    model = fit("boosting", data, trees=500, learning_rate=0.5, early_stopping=True)
    assert f"kept {model.stages} of 500" in model.notes[0]
    alone, watched = (
        fit("boosting", data.take(~aside), trees=model.stages + 20, learning_rate=0.5),
        data.take(aside),
    )
    losses = [
        -np.log(alone.predict_first(watched.x, stages)[np.arange(len(watched)), watched.y]).sum()
        for stages in range(1, alone.stages + 1)
    ]
    assert np.argmin(losses) + 1 == model.stages
    assert model.predict(data.x) == pytest.approx(alone.predict_first(data.x, model.stages))


def test_copies_of_rows_set_aside_are_not_learned_from():
    data = dataset("titanic")
    copied = np.flatnonzero(hold_out(data, 0.15, 1))
    padded = replace(data.take(np.r_[: len(data), copied]), parents=np.column_stack([copied, copied]))
    plain, with_copies = (fit("boosting", each, trees=20, early_stopping=True) for each in (data, padded))
    assert with_copies.predict(data.x) == pytest.approx(plain.predict(data.x))


def test_subsampling_follows_the_seed():
    data = dataset("concrete")
    first, again, other = (
        fit("boosting", data, seed=s, trees=20, subsample=0.5).predict(data.x) for s in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert 0.1 < np.abs(first - other).mean() < 2


def test_a_round_fits_its_residuals():
    data = dataset("concrete")
    model = fit("boosting", data, trees=6)
    residuals, member = model.round(5, data).residuals[:, 0], model.member(5, data)
    assert residuals == pytest.approx(data.y - fit("boosting", data, trees=5).predict(data.x))
    left = data.x[:, member.variable[0]] < member.cut[0]
    assert (member.size[1], member.value[1]) == pytest.approx((left.sum(), 0.1 * residuals[left].mean()))


@pytest.mark.parametrize("key", BOTH)
def test_cancel_stops_the_fit(key):
    progress = Progress(on_preview=lambda _: progress.cancel())
    with pytest.raises(Cancelled):
        fit(key, dataset("titanic"), progress=progress, trees=10_000)


@pytest.mark.parametrize("key", BOTH)
def test_a_class_with_no_training_rows_gets_no_probability(key):
    data = dataset("iris")
    for absent in range(3):
        rest = data.take(data.y != absent)
        model = fit(key, rest, trees=20)
        assert (model.predict(data.x)[:, absent] == 0).all()
        assert accuracy(model, rest) > 0.95
    assert fit(key, data.take(data.y == 1)).predict(data.x[:1]).tolist() == [[0, 1, 0]]


@given(st.integers(0, 10**6), st.sampled_from(["adaboost", "boosting", "regression"]))
def test_the_grower_and_routing_agree_on_awkward_tables(seed, kind):
    random = np.random.default_rng(seed)
    rows = int(random.choice([2, 5, 40, 300]))
    frame = pd.DataFrame(
        {
            "plain": random.normal(size=rows) * random.choice([1e-300, 1, 1e300]),
            "sparse": random.normal(size=rows) * (random.random(rows) < 0.3),
            "close": 1 + random.integers(3, size=rows) * 2.0**-52,
            "constant": 1.0,
            "empty": np.nan,
            "group": random.choice(list("abcdefghijkl"), rows),
        }
    )
    frame = frame.mask(random.random(frame.shape) < random.choice([0, 0.3]))
    classes = np.array(list("abcd"))[np.arange(rows) % random.integers(2, 5)]
    data = from_frame(frame.assign(y=random.normal(size=rows) if kind == "regression" else classes), "y")
    settings = {"trees": 6, "depth": int(random.integers(1, 7)), "bins": int(random.choice([2, 7, 255]))}
    if kind != "adaboost":
        settings |= {"subsample": random.choice([0.3, 1]), "penalty": random.choice([0, 1])}
    previews = []
    model = fit(
        kind.replace("regression", "boosting"),
        data,
        progress=Progress(on_preview=previews.append),
        **settings,
    )
    scores, errors = model.predict_staged(data.x, data.y, Progress())
    assert np.isfinite(scores).all()
    assert model.predict_running(data.x[0])[-1] == pytest.approx(scores[0])
    # The curve offered while growing comes from bins, and this one from routing the values.
    grown = previews[-1].errors
    assert grown == pytest.approx(errors[: len(grown)], abs=1e-9 if kind == "regression" else 2 / rows)


@pytest.mark.parametrize("key", BOTH)
def test_the_first_rounds_are_a_shorter_fit(key):
    data = dataset("penguins")
    cut, short = fit(key, data, trees=30).first(9, data), fit(key, data, trees=9)
    assert cut.predict(data.x) == pytest.approx(short.predict(data.x))
    assert cut.importance == pytest.approx(short.importance)
