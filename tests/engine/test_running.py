"""Validation, balancing and calibration around any learner."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.calibration import _sigmoid_calibration
from sklearn.isotonic import IsotonicRegression
from sklearn.neighbors import NearestNeighbors

from engine.balancing import balanced
from engine.calibrating import fit_calibrator
from engine.errors import Cancelled, UserError
from engine.evaluation.comparison import Entrant, pooling_note, standings
from engine.evaluation.decision import default_threshold
from engine.evaluation.imbalance import compare_remedies, lesson
from engine.evaluation.losses import brier
from engine.evaluation.significance import contest
from engine.evaluation.summary import headline, summarise
from engine.folds import Method, Validation
from engine.progress import Progress
from engine.run import Partition, Spec
from engine.running import run_spec
from tests.scored import noise
from tests.support import dataset, from_frame

BALANCINGS = ["weights", "over", "under", "smote"]
CV, HOLDOUT, NONE = Validation(folds=5), Validation(Method.HOLDOUT), Validation(Method.NONE)
SMALL_FOREST = Spec("forest", {"trees": 30})


def run(data, spec, validation=CV):
    return run_spec(data, spec, validation, Progress())


def auc(predictions):
    return headline(predictions, 1)[1]


def lab_values(values, truth):
    return from_frame(pd.DataFrame({"lab": values, "y": list(truth)}), "y")


@pytest.mark.parametrize("balance", BALANCINGS)
def test_no_balancing_finds_a_signal_in_pure_noise(balance):
    runs = [run(noise(600, 0.1, seed), replace(SMALL_FOREST, balance=balance)) for seed in range(4)]
    for partition in (Partition.OUT_OF_FOLD, Partition.OUT_OF_BAG):
        scored = [one.on(partition) for one in runs]
        assert {(p.partition, len(p.rows), p.truth.sum()) for p in scored} == {(partition, 600, 60)}
        assert np.mean([auc(p) for p in scored]) == approx(0.5, abs=0.06)
    assert auc(runs[0].on(Partition.TRAINING)) > 0.85


@pytest.mark.parametrize("balance", BALANCINGS)
def test_balancing_evens_the_training_rows_and_spares_the_held_out_ones(balance):
    done = run(dataset("penguins"), Spec("tree", balance=balance), HOLDOUT)
    totals = np.bincount(done.training.y, done.training.row_weights)
    assert totals == approx(totals[0])
    assert not np.isin(done.training.row_ids, done.on().rows).any()
    assert len(done.on().rows) + len(done.on(Partition.TRAINING).rows) == 344


def test_smote_blends_near_neighbours_of_one_class():
    data = noise(300, 0.1, 0)
    grown = balanced(data, "smote", 1, Progress())[0]
    made, (first, second) = grown.x[300:], data.x[grown.parents.T]
    assert (data.y[grown.parents] == 1).all()
    along = (made - first)[:, :4] / (second - first)[:, :4]
    assert np.allclose(along, along[:, :1]) and along.min() >= 0 and along.max() <= 1
    assert ((made[:, 4] == first[:, 4]) | (made[:, 4] == second[:, 4])).all()

    rare = np.flatnonzero(data.y == 1)
    numbers = data.x[rare, :4]
    space = np.hstack([numbers / numbers.std(axis=0), 2**0.5 * np.eye(3)[data.x[rare, 4].astype(int)]])
    nearest = dict(zip(rare, rare[NearestNeighbors().fit(space).kneighbors()[1]], strict=True))
    assert all(partner in nearest[row] for row, partner in grown.parents)


@pytest.mark.parametrize("balance", BALANCINGS)
@pytest.mark.parametrize("calibrate", ["none", "platt", "isotonic"])
def test_a_class_of_one_keeps_its_column_and_gets_a_note(balance, calibrate):
    data = lab_values([1e300, np.nan, *range(19)], "a" * 12 + "b" * 8 + "c")
    done = run(data, Spec("tree", balance=balance, calibrate=calibrate))
    assert done.on().scores.shape == (21, 3)
    assert done.on().scores.sum(axis=1) == approx(1)
    assert any("Fewer rows than the 5 folds: “c” (1)" in note for note in done.notes)


@pytest.mark.parametrize("folds", [3, 10, 47])
def test_a_constant_model_has_an_auc_of_exactly_a_half(folds):
    assert auc(run(noise(47, 0.3, 0), Spec("baseline"), Validation(folds=folds)).on()) == 0.5


def test_leave_one_out_scores_are_not_mistaken_for_a_constant_model():
    assert auc(run(noise(60, 0.5, 0, signal=9), Spec("tree"), Validation(folds=60)).on()) > 0.95


def test_the_calibration_maps_equal_scikit_learns():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=300)
    lab = np.round(100 + 10 * (truth + random.normal(size=300)))
    scores, fresh = np.column_stack([-lab, lab]), np.column_stack([np.zeros(50), np.linspace(50, 150)])
    slope, intercept = _sigmoid_calibration(lab, truth)
    expected = {
        "platt": 1 / (1 + np.exp(slope * fresh[:, 1] + intercept)),
        "isotonic": IsotonicRegression(out_of_bounds="clip").fit(lab, truth).predict(fresh[:, 1]),
    }
    for method, probabilities in expected.items():
        assert fit_calibrator(method, scores, truth).apply(fresh)[:, 1] == approx(probabilities, abs=1e-4)


@pytest.mark.parametrize("calibrate", ["platt", "isotonic"])
@pytest.mark.parametrize("spec", [SMALL_FOREST, Spec("logistic")], ids=["forest", "logistic"])
def test_calibration_undoes_the_shift_that_balancing_makes(spec, calibrate):
    data = noise(1500, 0.1, 0, signal=1.5)
    done = run(data, replace(spec, balance="under", calibrate=calibrate), HOLDOUT)
    after, before = done.on(), done.on().before_calibration
    assert before.scores[:, 1].mean() > 0.25
    assert after.scores[:, 1].mean() == approx(0.1, abs=0.025)
    assert brier(after.scores, after.truth) < 0.6 * brier(before.scores, before.truth)
    assert done.predict(data.x[after.rows]) == approx(after.scores)
    assert done.model.predict(data.x[after.rows]) == approx(before.scores)


def test_calibration_never_sees_the_truth_of_tested_rows():
    data = replace(noise(200, 0.3, 0, signal=1), folds=np.arange(200) % 4)
    flipped = replace(data, y=np.where(data.folds == 0, 1 - data.y, data.y))
    spec = Spec("logistic", balance="smote", calibrate="isotonic")
    first, second = (run(one, spec).on().scores[data.folds == 0] for one in (data, flipped))
    assert np.array_equal(first, second)


def test_calibrated_out_of_bag_scores_find_nothing_in_noise():
    runs = [
        run(noise(200, 0.3, seed), replace(SMALL_FOREST, calibrate="isotonic"), NONE) for seed in range(6)
    ]
    assert np.mean([auc(one.on(Partition.OUT_OF_BAG)) for one in runs]) < 0.52


def test_progress_runs_forwards_over_given_folds_and_can_be_cancelled():
    data, steps = replace(noise(90, 0.5, 0), folds=np.arange(90) % 3), []
    run_spec(data, SMALL_FOREST, Validation(), Progress(lambda done, text: steps.append((done, text))))
    assert [done for done, text in steps if text.startswith("Testing")] == approx([0.25, 0.5, 0.75])
    progress = Progress(on_preview=lambda _: progress.cancel())
    with pytest.raises(Cancelled):
        run_spec(data, SMALL_FOREST, CV, progress)


def test_a_column_is_judged_as_it_stands():
    data = lab_values([80, 95, np.nan, 120, 140, 90], "nnyyyy")
    done = run(data, Spec("column", {"points_to": "y"}))
    found = summarise(done.on(), data.schema, 1, default_threshold(done, 1))
    assert (done.on().partition, found["threshold"], found["metrics"]["brier"]) == (Partition.ALL, 95, None)
    assert found["metrics"]["auc"] == headline(done.on(), 0)[1] == approx(5 / 6)
    assert "Left out: 1 row without a score." in found["notes"]
    assert "optimistic" not in " ".join(found["notes"])
    assert auc(run(data, Spec("column", {"points_to": "n"})).on()) == approx(1 / 6)


def test_a_calibrated_column_is_validated_and_gives_probabilities():
    done = run(noise(200, 0.5, 0, signal=2), Spec("column", {"column": "a"}, calibrate="platt"))
    assert done.on().partition == Partition.OUT_OF_FOLD
    assert done.on().are_probabilities and default_threshold(done, 1) == 0.5


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (Spec("column", {"column": "kind"}), "not a numeric column"),
        (Spec("column"), "Choose the numeric column"),
        (Spec("column", {"column": "a", "points_to": "maybe"}), "no class “maybe”"),
        (Spec("tree", balance="smite"), "balance must be one of"),
        (Spec("tree", calibrate="platt"), "at least 5"),
    ],
)
def test_mistakes_name_their_cause(spec, words):
    with pytest.raises(UserError, match=words):
        run(noise(4, 0.5, 0), spec)


def test_costs_set_the_default_threshold():
    done = run(dataset("kyphosis"), Spec("tree", {"loss": "0,1;4,0"}), NONE)
    assert (default_threshold(done, 1), default_threshold(done, 0)) == (0.2, 0.8)


def test_the_comparison_ends_with_the_baseline_and_tells_good_from_bad():
    data = noise(300, 0.2, 0, signal=2)
    runs = {"Good": run(data, Spec("logistic")), "Bad": run(data, Spec("column", {"column": "b"}))}
    entrants = [Entrant(name, one, one.on(), 0.5) for name, one in runs.items()]
    for positive in (0, 1):
        good, _, baseline = standings(entrants, positive, Progress())
        assert (baseline.name, baseline.metrics["auc"], baseline.metrics["accuracy"]) == (
            "Always “no”",
            0.5,
            0.8,
        )
        assert good.over_folds[0] == approx(good.metrics["auc"], abs=0.02)
    tested = contest(*entrants, 1, Progress())
    assert all(finding.p < 0.001 for finding in tested.findings)
    assert "Good ranks the rows better" in tested.findings[0].sentence
    assert "approximate" in tested.caveats[0]


def test_moving_the_threshold_does_what_balancing_does_and_keeps_the_probabilities():
    remedies = compare_remedies(run(noise(1000, 0.1, 0, signal=1.5), Spec("logistic"), NONE), 1, Progress())
    plain, moved, *balancings = (remedy.metrics for remedy in remedies)
    assert remedies[1].threshold == approx(0.1)
    assert moved["brier"] == plain["brier"] and moved["sensitivity"] > plain["sensitivity"] + 0.3
    for metrics in balancings:
        assert metrics["balanced_accuracy"] == approx(moved["balanced_accuracy"], abs=0.04)
    assert "Brier score is worse after 4 of the 4 balancings" in lesson(remedies)


def test_a_note_tells_when_pooling_the_folds_lowers_the_auc():
    runs = {key: run(dataset("threshold_example"), Spec(key), Validation()) for key in ("tree", "column")}
    tree, column, _ = standings(
        [Entrant(key, one, one.on(), 0.5) for key, one in runs.items()], 1, Progress()
    )
    assert "tree (0.7" in pooling_note([tree]) and not pooling_note([column])


def test_the_out_of_bag_error_keeps_the_real_class_mix_under_undersampling():
    done = run(noise(600, 0.1, 0, signal=1), replace(SMALL_FOREST, balance="under"), NONE)
    wrong = done.on().scores.argmax(axis=1) != done.on().truth
    assert done.model.summary(done.data.schema)["oob_error"] == approx(wrong.mean())
