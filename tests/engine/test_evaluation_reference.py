"""Our figures against R's (tests/reference/evaluation.R) and scikit-learn's."""

import json

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk
from sklearn.isotonic import IsotonicRegression

from engine.evaluation import best
from engine.evaluation.curve import curve_of
from engine.evaluation.delong import paired_z
from engine.evaluation.reliability import brier_split
from engine.evaluation.significance import mcnemar, paired_t
from engine.evaluation.sketch import Sketch
from engine.evaluation.summary import delong_p, summarise
from engine.evaluation.venkatraman import venkatraman
from engine.progress import Progress
from tests.scored import predictions, schema
from tests.support import TESTS, dataset

ANSWERS = json.loads((TESTS / "reference" / "evaluation.json").read_text(encoding="utf-8"))


@pytest.fixture(params=ANSWERS["cases"])
def case(request):
    stored = ANSWERS["cases"][request.param]
    return stored | {key: np.array(stored[key], float) for key in "ab"} | {"truth": np.array(stored["truth"])}


def test_auc_and_intervals_equal_r(case):
    found = summarise(predictions(case["a"], case["truth"]), schema(2), 1, 0.5)["metrics"]
    for key in ("auc", "auc_ci", "sensitivity_ci", "specificity_ci"):
        assert found[key] == approx(case[key], abs=1e-10)


def test_best_youden_equals_proc(case):
    curve = curve_of(predictions(case["a"], case["truth"]), 1)
    assert best.best_youden(curve) == approx(min(np.array(case["youden"], float).max(), curve.scores[-1]))


def test_delong_equals_proc(case):
    assert paired_z(case["a"], case["b"], case["truth"] == 1) == approx(case["delong_z"])
    a, b = (predictions(case[key], case["truth"]) for key in "ab")
    assert delong_p(a, b, 1) == approx(case["delong_p"])
    assert delong_p(a, b, 0) == approx(case["delong_p"])


@pytest.mark.parametrize("case", ["untied", "alike"], indirect=True)
def test_venkatraman_equals_proc_without_ties(case):
    assert not case["tied"]
    gap = venkatraman(case["a"], case["b"], case["truth"] == 1, 1, Progress())
    assert gap.statistic == case["venkatraman_e"]
    p = case["venkatraman_p"]
    assert gap.p == approx(p, abs=3 * np.sqrt(p * (1 - p) * (1 / 2000 + 1 / 4000)) + 1 / 2000)


def test_mcnemar_and_paired_t_equal_r(case):
    right_a, right_b = ((case[key] > 0.5) == case["truth"] for key in "ab")
    _, p, exact = mcnemar((right_a & ~right_b).sum(), (right_b & ~right_a).sum())
    assert (p, exact) == approx((case["mcnemar_p"], case["mcnemar_exact"]))
    gaps = (case["a"] - case["truth"]) ** 2 - (case["b"] - case["truth"]) ** 2
    assert paired_t(gaps)[1] == approx(case["paired_t_p"])


def test_two_class_metrics_equal_scikit_learn(case):
    truth, scores = case["truth"], case["a"]
    found = summarise(predictions(scores, truth), schema(2), 1, 0.5)
    flagged = (scores > 0.5).astype(int)
    assert [found["confusion"][c] for c in ("tn", "fp", "fn", "tp")] == list(
        sk.confusion_matrix(truth, flagged).ravel()
    )
    expected = {
        "sensitivity": sk.recall_score(truth, flagged),
        "specificity": sk.recall_score(truth, flagged, pos_label=0),
        "ppv": sk.precision_score(truth, flagged),
        "npv": sk.precision_score(truth, flagged, pos_label=0),
        "accuracy": sk.accuracy_score(truth, flagged),
        "error_rate": sk.zero_one_loss(truth, flagged),
        "f1": sk.f1_score(truth, flagged),
        "balanced_accuracy": sk.balanced_accuracy_score(truth, flagged),
        "mcc": sk.matthews_corrcoef(truth, flagged),
        "kappa": sk.cohen_kappa_score(truth, flagged),
        "average_precision": sk.average_precision_score(truth, scores),
        "brier": sk.brier_score_loss(truth, scores),
        "log_loss": sk.log_loss(truth, scores),
    }
    assert {key: found["metrics"][key] for key in expected} == approx(expected)


def test_curves_equal_scikit_learn(case):
    sketch = Sketch.of(curve_of(predictions(case["a"], case["truth"]), 1))
    false_rate, true_rate, _ = sk.roc_curve(case["truth"], case["a"], drop_intermediate=False)
    assert np.allclose(sketch.roc, [false_rate[::-1], true_rate[::-1]])
    precision, recall, _ = sk.precision_recall_curve(case["truth"], case["a"])
    assert np.allclose(np.array(sketch.precision_recall)[:, :-1], [recall[:-1], precision[:-1]])
    x, y = sketch.precision_steps
    assert -np.trapezoid(y, x) == approx(sk.average_precision_score(case["truth"], case["a"]))


def test_brier_split_adds_up_and_uses_the_isotonic_fit(case):
    split = brier_split(curve_of(predictions(case["a"], case["truth"]), 1))
    fitted = IsotonicRegression().fit_transform(case["a"], case["truth"])
    assert split.brier == approx(sk.brier_score_loss(case["truth"], case["a"]))
    assert split.refinement == approx(sk.brier_score_loss(case["truth"], fitted))
    assert split.calibration + split.refinement == approx(split.brier, abs=1e-16)
    assert np.interp(case["a"], *split.isotonic) == approx(fitted)


def test_many_classes_equal_proc_and_scikit_learn():
    truth, scores = np.array(ANSWERS["many"]["truth"]), np.array(ANSWERS["many"]["scores"], float)
    found = summarise(predictions(scores, truth), schema(4), 2, 0.5)
    predicted = scores.argmax(axis=1)
    assert found["matrix"] == sk.confusion_matrix(truth, predicted).tolist()
    expected = {
        "auc": ANSWERS["many"]["hand_till"],
        "accuracy": sk.accuracy_score(truth, predicted),
        "balanced_accuracy": sk.balanced_accuracy_score(truth, predicted),
        "mcc": sk.matthews_corrcoef(truth, predicted),
        "kappa": sk.cohen_kappa_score(truth, predicted),
        "sensitivity": sk.recall_score(truth, predicted, average=None)[2],
        "brier": sk.brier_score_loss(truth, scores),
        "log_loss": sk.log_loss(truth, scores),
    }
    assert {key: found["metrics"][key] for key in expected} == approx(expected)
    for name, averages in found["averages"].items():
        theirs = sk.precision_recall_fscore_support(truth, predicted, average=name)[:3]
        assert (averages["ppv"], averages["sensitivity"], averages["f1"]) == approx(theirs)
        assert averages["auc"] == approx(sk.roc_auc_score(truth, scores, multi_class="ovr", average=name))


@pytest.mark.parametrize("scale", [1, 1e200, 1e-200])
def test_regression_metrics_equal_scikit_learn(scale):
    data = dataset("concrete")
    guesses = data.y * 0.8 + data.x[:, 0] / 30
    found = summarise(predictions(guesses * scale, data.y * scale), data.schema, 0, 0.5)["metrics"]
    assert found["rmse"] / scale == approx(sk.root_mean_squared_error(data.y, guesses))
    assert found["mae"] / scale == approx(sk.mean_absolute_error(data.y, guesses))
    assert found["r2"] == approx(sk.r2_score(data.y, guesses))
