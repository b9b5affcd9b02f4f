import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.evaluation.losses import brier, regression_metrics
from engine.folds import Method, Validation, assign_folds, hold_out
from engine.maps.generated import Recipe
from engine.maps.plane import plane_of
from engine.maps.resampling import CONTRASTS, fit_sample, population_of, series_of, steadiness
from engine.models.parameters import Number
from engine.models.registry import learners
from engine.progress import Progress
from engine.run import Spec
from engine.running import run_spec
from engine.tuning import curve as tuning
from engine.tuning.curve import TuningCurve, tune
from engine.tuning.decomposition import decompose
from engine.tuning.values import MOST_VALUES, places, tunable, usual_range, values_between
from tests.support import dataset

MOONS = Recipe().draw()
FIVE_FOLDS = Validation(folds=5)


def setting(key, name, data=MOONS):
    return next(each for each in tunable(key, data.schema) if each.name == name)


def tuned(spec, name, values, data=MOONS, validation=FIVE_FOLDS, progress=Progress()):
    run = run_spec(data, spec, validation, Progress())
    return tune(run, setting(spec.learner, name, data), values, 1, progress)


def test_the_curve_equals_scikit_learns_on_the_same_folds():
    values, previews = (1, 3, 9, 27, 81), []
    errors = tuned(Spec("knn"), "k", values, progress=Progress(on_preview=previews.append)).errors("error")
    model, name = make_pipeline(StandardScaler(), KNeighborsClassifier()), "kneighborsclassifier__n_neighbors"
    folds = PredefinedSplit(assign_folds(MOONS, 5, 1))
    wrong = 1 - validation_curve(model, MOONS.x, MOONS.y, param_name=name, param_range=values, cv=folds)[1]
    assert errors.validated == pytest.approx(wrong.mean(axis=1))
    assert errors.standard_error == pytest.approx(wrong.std(axis=1, ddof=1) / np.sqrt(5))
    own = [1 - model.set_params(**{name: k}).fit(MOONS.x, MOONS.y).score(MOONS.x, MOONS.y) for k in values]
    assert errors.training == pytest.approx(own)
    assert [np.isfinite(each.errors("error").validated).sum() for each in previews] == [0, 1, 2, 3, 4, 5]


def test_the_rmse_at_a_value_is_that_of_the_model_which_adopts_it():
    data = dataset("concrete")
    found = run_spec(data, Spec("tree", {"depth": 3}), Validation(folds=7), Progress()).on()
    curve = tuned(Spec("tree"), "depth", (2, 3), data, Validation(folds=7))
    assert curve.errors("rmse").validated[1] == pytest.approx(
        regression_metrics(found.scores, found.truth)["rmse"]
    )


@pytest.mark.parametrize("key", ["forest", "adaboost", "boosting"])
def test_stages_give_what_refits_give_from_one_fit_a_fold(key, monkeypatch):
    fits, fit_spec = [], tuning.fit_spec
    monkeypatch.setattr(tuning, "fit_spec", lambda *given, **more: fits.append(1) or fit_spec(*given, **more))
    staged = tuned(Spec(key, {"trees": 2}), "trees", (1, 5, 30))
    assert len(fits) == 6
    monkeypatch.setattr(tuning, "_is_staged", lambda *_: False)
    for measure, errors in tuned(Spec(key, {"trees": 2}), "trees", (1, 5, 30)).table.items():
        assert staged.table[measure] == pytest.approx(errors)


def test_held_out_rows_have_no_part_in_tuning():
    curve = tuned(Spec("knn"), "k", (1, 9), validation=Validation(Method.HOLDOUT, 5))
    alone = tuned(Spec("knn"), "k", (1, 9), MOONS.take(~hold_out(MOONS, 0.3, 1)))
    assert curve.held_out == 60 and curve.table["brier"] == pytest.approx(alone.table["brier"])


@pytest.mark.parametrize(("higher_is_simpler", "picks"), [(False, (2, 1)), (True, (3, 4))])
def test_the_one_se_rule_and_ties_lean_to_the_simpler_model(higher_is_simpler, picks):
    parameter = Number(name="a", label="", help="", low=0, high=9, higher_is_simpler=higher_is_simpler)
    means = np.array([0.5, 0.25, 0.2, 0.2, 0.29, 0.31])
    table = {"error": means[:, None] + [-0.1, 0.1, 0]}
    errors = TuningCurve(parameter, tuple(range(6)), np.array([5, 5]), 0, table, complete=True).errors(
        "error"
    )
    assert (errors.best, errors.one_se) == picks and errors.limit == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("key", "name"),
    [
        *(("tree", name) for name in ("cp", "depth", "minsplit", "minbucket")),
        *(("forest", name) for name in ("depth", "leaf", "minsplit")),
        *(("boosting", name) for name in ("trees", "depth", "learning_rate", "penalty")),
        *(("svm", name) for name in ("cost", "gamma")),
        ("knn", "k"),
        ("logistic", "ridge"),
    ],
)
def test_the_end_declared_simpler_fits_the_training_rows_less_closely(key, name):
    parameter, few = setting(key, name), {"trees": 20} if key in ("forest", "boosting") else {}
    losses = []
    for value in usual_range(parameter, MOONS):
        predict, _ = fit_sample(MOONS, Spec(key, {**few, name: value}), 1, Progress())
        losses.append(np.mean((predict(MOONS.x)[:, 1] - MOONS.y) ** 2))
    assert (losses[1] > losses[0]) == parameter.higher_is_simpler


@pytest.mark.parametrize("method", learners(), ids=lambda method: method.key)
def test_every_setting_has_values_that_it_accepts(method):
    for parameter in tunable(method.key, MOONS.schema):
        for low, high in (
            usual_range(parameter, MOONS),
            (parameter.low, parameter.high),
            (parameter.high,) * 2,
        ):
            values = values_between(parameter, low, high)
            assert (values[0], values[-1]) == (low, high) and len(values) <= MOST_VALUES + 2
            assert (np.diff(places(parameter, values)) > 0).all()


def test_bias_and_variance_follow_the_textbook_formulas_for_neighbours():
    recipe = Recipe("curve", rows=200, noise=0.5)
    population = population_of(recipe.draw(), recipe, 1)
    found = decompose(population, Spec("knn"), setting("knn", "k"), (1, 4, 200), Progress())
    curve = recipe.truth(population.probes.x)
    assert found.noise == 1
    assert found.variance[:2] == pytest.approx([1, 1 / 4], rel=0.1)  # σ² / k
    assert found.bias_squared == pytest.approx([0, 0, np.mean(curve**2)], abs=0.02)


@pytest.mark.parametrize("shape", ["moons", "three_blobs"])
def test_the_parts_add_up_to_the_brier_score_on_new_rows(shape):
    recipe, spec = Recipe(shape, noise=0.5), CONTRASTS["Stump"]
    found = decompose(
        population_of(recipe.draw(), recipe, 1), spec, setting("tree", "depth"), (5,), Progress()
    )
    new, deeper = Recipe(shape, rows=20_000, noise=0.5, seed=77).draw(), spec.with_settings({"depth": 5})
    fits = (fit_sample(recipe.draw(k), deeper, 1, Progress())[0] for k in range(1, 31))
    assert found.total[0] == pytest.approx(np.mean([brier(fit(new.x), new.y) for fit in fits]), rel=0.06)


def test_steadiness_is_the_sample_variance_at_unseen_rows():
    answers = np.random.default_rng(0).normal(size=(5, 40))
    assert steadiness(answers, 0)[0] == pytest.approx(answers.var(axis=0, ddof=1).mean())
    seen = np.array([[[0.9, 0.1], [0.9, 0.1], [np.nan] * 2], [[0.3, 0.7], [0.9, 0.1], [0, 1]]])
    assert steadiness(seen, 2) == pytest.approx((0.6**2 / 2 / 2, 0.5))


@pytest.mark.parametrize("recipe", [Recipe(), None])
def test_a_deep_tree_jumps_while_a_forest_holds_still(recipe):
    population, plane = population_of(MOONS, recipe, 1), plane_of(MOONS, "x1", "x2")
    tree, forest = (
        series_of(population, plane, CONTRASTS[name], range(1, 7), (), Progress())
        for name in ("Deep tree", "Forest")
    )
    assert tree.variance > 2.5 * forest.variance and tree.flips > forest.flips
