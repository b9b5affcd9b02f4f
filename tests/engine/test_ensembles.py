"""Importance, partial dependence, votes, bags and diversity, against R and closed forms."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from engine.ensembles.bootstrap import bag_of, shares_drawn
from engine.ensembles.dependence import partial_dependence
from engine.ensembles.diversity import sweep, tree_correlation, usual_values
from engine.ensembles.permutation import Measure, measures_for, permutation_importance
from engine.ensembles.votes import votes_on
from engine.errors import UserError
from engine.folds import Method, Validation
from engine.models.forest import FOREST
from engine.progress import Progress
from engine.run import Partition, Spec
from engine.running import run_spec
from engine.trees.routing import route
from tests.support import TESTS, dataset, from_frame

R = json.loads((TESTS / "reference" / "ensembles.json").read_text(encoding="utf-8"))


def run_on(data, key, method=Method.NONE, folds=4, balance="none", **params):
    return run_spec(data, Spec(key, params, balance), Validation(method, folds), Progress())


@cache
def forest(name):
    return run_on(dataset(name), "forest", trees=200)


def importance(run):
    return permutation_importance(run, measures_for(run)[0], Progress())


@pytest.mark.parametrize("name", ["iris", "concrete"])
def test_out_of_bag_importance_matches_random_forest(name):
    found = importance(forest(name))
    assert found.partition == Partition.OUT_OF_BAG
    assert (np.abs(found.rise - R["permutation"][name]) < 4 * found.standard_error).all()
    assert found.standard_error.max() < 0.1 * found.rise.max()


@pytest.mark.parametrize("method", list(Method))
def test_memorised_noise_has_no_permutation_importance(method):
    random = np.random.default_rng(0)
    signal, noise = random.normal(size=(2, 600))
    y = np.where(signal + random.normal(size=600) > 0, "yes", "no")
    data = from_frame(pd.DataFrame({"signal": signal, "noise": noise, "y": y}), "y")
    run = run_on(data, "boosting", method, depth=8, learning_rate=1, trees=20)
    assert run.on(Partition.TRAINING).staged_errors[-1] < 0.02
    for measure in (Measure.ERROR, Measure.BRIER):
        found = permutation_importance(run, measure, Progress())
        assert found.partition == (Partition.HELD_OUT if method == Method.HOLDOUT else Partition.OUT_OF_FOLD)
        assert found.baseline > 0.2
        assert found.rise[0] > 0.1
        assert abs(found.rise[1]) < 0.05  # on the training rows it would be about 0.25


def test_shuffling_adds_twice_the_variance_even_with_one_row_a_fold():
    x = np.tile([0.0, 1.0], 30)
    data = from_frame(pd.DataFrame({"x": x, "y": 4 * x}), "y")
    found = importance(run_on(data, "boosting", Method.CV, folds=60, trees=1, learning_rate=1))
    assert (found.baseline, found.count) == (pytest.approx(0), 60)
    assert found.rise[0] == pytest.approx(2 * np.var(4 * x), rel=0.15)


def test_partial_dependence_matches_random_forest():
    run = forest("concrete")
    found = partial_dependence(run, run.data.schema.names.index("age"), Progress())
    assert found.grid.tolist() == R["dependence"]["age"]
    assert found.mean[:, 0] == pytest.approx(R["dependence"]["strength"], abs=1.2)


def test_partial_dependence_recovers_an_additive_effect_of_levels():
    frame = pd.DataFrame({"g": list("abc") * 40, "x": np.repeat([0.0, 1.0], 60), "empty": np.nan})
    frame["y"] = frame["g"].map({"a": 0, "b": 5, "c": 2}) + 2 * frame["x"]
    run = run_on(from_frame(frame, "y"), "boosting", trees=30, learning_rate=1)
    assert partial_dependence(run, 0, Progress()).mean[:, 0] == pytest.approx([1, 6, 3])
    with pytest.raises(UserError, match="“empty” has no values"):
        partial_dependence(run, 2, Progress())


def test_a_bag_follows_the_binomial():
    run = forest("iris")
    bag, shares = bag_of(run, 3), shares_drawn(run, Progress())
    assert bag.draws.sum() == bag.groups.sum() == 150
    assert bag.expected == pytest.approx(
        150 * np.r_[binom.pmf(range(5), 150, 1 / 150), binom.sf(4, 150, 1 / 150)]
    )
    assert shares[3] == pytest.approx(bag.share_drawn)
    assert shares.mean() == pytest.approx(1 - (1 - 1 / 150) ** 150, abs=0.006)


@pytest.mark.parametrize("name", ["iris", "concrete"])
def test_votes_pile_up_to_the_forests_own_scores(name):
    run = forest(name)
    votes = votes_on(run, 70, Progress())
    assert votes.running[-1] == pytest.approx(run.predict(run.data.x[70:71])[0])
    assert votes.running[6] == pytest.approx(run.model.predict_first(run.data.x[70:71], 7)[0])
    assert votes.running_unseen[-1] == pytest.approx(run.model.oob_scores[70])


def test_a_held_out_case_is_unseen_by_every_tree():
    run = run_on(dataset("titanic"), "forest", Method.HOLDOUT, balance="over", trees=20)
    held, trained = (
        votes_on(run, run.on(p).rows[-1], Progress()) for p in (Partition.HELD_OUT, Partition.TRAINING)
    )
    assert not held.trained_on and held.unseen.all()
    assert trained.trained_on and not trained.unseen.all()


def test_tree_correlation_matches_a_simulation_on_fresh_samples():
    random = np.random.default_rng(0)

    def sample(rows):
        x = random.normal(size=(rows, 6))
        return from_frame(
            pd.DataFrame(x, columns=list("abcdef")).assign(y=x.sum(axis=1) + random.normal(size=rows)), "y"
        )

    points, pairs = sample(200).x, []
    for seed in range(150):
        model = FOREST.fit(sample(100), FOREST.complete({"trees": 2, "m": 6}), seed, Progress())
        pairs.append([tree.value[route(tree, points)] for tree in model.grove])
    centred = np.array(pairs) - np.mean(pairs, axis=(0, 1))
    simulated = np.mean(centred[:, 0] * centred[:, 1]) / np.mean(centred**2)
    assert tree_correlation(sample(300), 6, 1, Progress()) == pytest.approx(simulated, abs=0.025)


def test_fewer_predictors_a_split_spread_the_roots_and_lower_the_correlation():
    data = dataset("titanic")
    forests = sweep(data, Validation(), Progress()).forests
    one, bagged = forests[1], forests[data.x.shape[1]]
    assert data.schema.names[bagged.roots.argmax()] == "sex"
    assert bagged.roots.max() == 100 and one.roots.max() < 40
    assert (
        tree_correlation(dataset("iris"), 1, 1, Progress())
        < tree_correlation(dataset("iris"), 4, 1, Progress()) / 2
    )
    assert bagged.tree_error > bagged.forest_error
    assert usual_values(57) == {"p": 57, "p/2": 28, "√p": 7}
