import itertools

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from engine.evaluation import best
from engine.evaluation.curve import ThresholdCurve, curve_of
from engine.evaluation.decision import in_cell, predicted_classes
from engine.evaluation.delong import auc_interval
from engine.evaluation.metrics import METRICS, Counts
from engine.evaluation.reliability import calibration_bins
from engine.evaluation.sketch import ScoreBars, Sketch, metric_lines, threshold_text
from engine.evaluation.summary import delong_p, summarise
from engine.evaluation.text import summary_text
from engine.evaluation.venkatraman import venkatraman
from engine.progress import Progress
from engine.run import Partition
from tests.scored import predictions, schema
from tests.support import dataset

SCORES = st.sampled_from([0, 0.2, 0.5, np.nextafter(0.5, 1), 1]) | st.floats(-1e9, 1e9)
ROWS = st.lists(st.tuples(SCORES, st.booleans()), min_size=1, max_size=30)


def curve_from(rows):
    scores, truth = map(np.array, zip(*rows, strict=True))
    return ThresholdCurve.of(scores.astype(float), truth), scores, truth


def test_ties_count_half_in_any_row_order():
    rows = list(zip([0.8, 0.8, 0.2, 0.2], [True, False, True, False], strict=True))
    assert {curve_from(order)[0].auc for order in itertools.permutations(rows)} == {0.5}


def test_an_auc_below_a_half_is_not_flipped():
    assert curve_of(predictions([0.1, 0.4, 0.35, 0.8], [1, 1, 0, 0]), 1).auc == 0.25


def test_the_lecture_example():
    data = dataset("threshold_example")
    scored = predictions(data.x[:, 0], data.y)
    curve = curve_of(scored, 1)
    assert curve.counts(0.4) == curve.counts(0.5) == Counts(tp=75, fp=19, fn=40, tn=134)
    at_six = summarise(scored, data.schema, 1, 0.6)["metrics"]
    assert (at_six["specificity"], at_six["sensitivity"]) == approx((0.961, 0.478), abs=5e-4)
    assert METRICS["sensitivity"].filled_in(curve.counts(0.5)) == "75 / (75 + 40)"
    assert [in_cell(scored, 1, 0.5, cell).sum() for cell in Counts._fields] == [75, 19, 40, 134]
    assert "FN 40  TP 75" in summary_text(summarise(scored, data.schema, 1, 0.5), data.schema.classes, 1)


@given(ROWS, SCORES)
def test_positive_means_strictly_above(rows, threshold):
    curve, scores, truth = curve_from(rows)
    for cut in (threshold, scores[0]):
        assert curve.counts(cut)[:2] == ((truth & (scores > cut)).sum(), (~truth & (scores > cut)).sum())
        assert curve.counts(float(threshold_text(curve, cut))) == curve.counts(cut)


@given(ROWS)
def test_every_step_has_a_threshold(rows):
    curve = curve_from(rows)[0]
    steps = list(range(len(curve.scores) + 1))
    assert [curve.step(curve.threshold(step)) for step in steps] == steps


@given(ROWS, st.floats(0, 1))
def test_no_threshold_beats_the_best_ones(rows, wanted):
    curve, scores, _ = curve_from(rows)
    assume(curve.has_both_classes)
    tables = [curve.counts(cut) for cut in (-np.inf, *scores)]
    for threshold, merit in (
        (best.best_youden(curve), METRICS["balanced_accuracy"].of),
        (best.best_f1(curve), METRICS["f1"].of),
        (best.lowest_cost(curve, 1, 3), lambda c: -c.fp - 3 * c.fn),
        (best.for_sensitivity(curve, wanted), lambda c: (c.tp >= wanted * c.positives - 1e-7, c.tn, c.tp)),
        (best.for_specificity(curve, wanted), lambda c: (c.tn >= wanted * c.negatives - 1e-7, c.tp, c.tn)),
    ):
        assert merit(curve.counts(threshold)) == max(map(merit, tables))


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_the_formula_shown_gives_the_value_shown(metric):
    counts = Counts(75, 19, 40, 134)
    formula = metric.filled_in(counts).replace("×", "*").replace("−", "-").replace("√", "sqrt")
    formula = formula.replace(")(", ")*(").replace("2(", "2*(")
    assert eval(formula, {"sqrt": np.sqrt}) == approx(metric.of(counts))


def test_undefined_metrics_are_none_and_give_their_reason():
    found = summarise(predictions([0.1, 0.2, 0.3], [0, 0, 1], Partition.TRAINING), schema(2), 1, 0.5)
    assert [found["metrics"][key] for key in ("ppv", "mcc", "auc_ci", "f1")] == [None, None, None, 0]
    notes = " ".join(found["notes"])
    for words in ("no row is predicted positive", "always guessing “a” (0.667)", "optimistic", "two rows"):
        assert words in notes
    assert summarise(predictions([0.1, 0.9], [0, 0]), schema(2), 1, 0.5)["metrics"]["auc"] is None


def test_the_matrix_stays_square_when_a_class_is_never_predicted():
    found = summarise(
        predictions([[0.6, 0.3, 0.1], [0.2, 0.7, 0.1], [0.5, 0.1, 0.4]], [0, 1, 2]), schema(3), 0, 0.5
    )
    assert found["matrix"] == [[1, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert [values["ppv"] for values in found["per_class"]] == [0.5, 1, None]
    assert found["averages"]["macro"]["ppv"] == 0.75


def test_costs_pick_the_cheapest_class():
    loss = np.array([[0, 1, 1], [1, 0, 1], [9, 9, 0]], float)
    assert list(predicted_classes(np.array([[0.6, 0.2, 0.2], [0.9, 0.05, 0.05]]), 0, 0.5, loss)) == [2, 0]


def test_delong_with_one_positive_row_or_identical_scores():
    a, b = predictions([0.1, 0.5, 0.9, 0.7], [0, 0, 0, 1]), predictions([0.3, 0.2, 0.1, 0.9], [0, 0, 0, 1])
    assert auc_interval(curve_of(a, 1)) is None
    assert delong_p(a, b, 1) is None
    assert delong_p(a, a, 1) == 1
    flat = predictions([0.5] * 4, [0, 0, 1, 1])
    assert auc_interval(curve_of(flat, 1)) == (0.5, 0.5)
    assert delong_p(flat, flat, 1) == 1


def test_delong_uses_the_rows_that_both_scored():
    random = np.random.default_rng(0)
    a, b = (predictions(random.random(40), np.arange(40) % 2) for _ in range(2))
    late, early = a.rows >= 5, a.rows < 33
    assert delong_p(a.take(late), b.take(early), 1) == delong_p(a.take(late & early), b.take(late & early), 1)


def test_venkatraman_ignores_row_order_among_ties():
    random = np.random.default_rng(3)
    truth = np.arange(120) >= 60
    flat, good = np.full(120, 0.5), np.round(truth + random.normal(size=120))
    order = random.permutation(120)
    gap = venkatraman(flat, good, truth, 1, Progress())
    assert gap == venkatraman(flat[order], good[order], truth[order], 1, Progress())
    assert gap.p < 0.01
    assert venkatraman(good, good, truth, 1, Progress()).p == 1


def test_prevalence_moves_ppv_by_bayes_rule_and_leaves_sensitivity():
    rare = Counts(90, 5, 10, 95).at_prevalence(0.01)
    assert METRICS["ppv"].of(rare) == approx(0.009 / (0.009 + 0.05 * 0.99))
    assert METRICS["sensitivity"].of(rare) == approx(0.9)


@pytest.mark.parametrize("equal_width", [False, True])
def test_calibration_bins_are_unbiased_near_the_ends(equal_width):
    random = np.random.default_rng(1)
    scores = random.beta(0.1, 0.1, 100_000)
    bins = calibration_bins(ThresholdCurve.of(scores, random.random(len(scores)) < scores), 10, equal_width)
    assert bins.rows.sum() == len(scores)
    assert bins.observed[[0, -1]] == approx(bins.predicted[[0, -1]], abs=0.002)


def test_calibration_bins_keep_ties_together():
    scores = np.concatenate([np.zeros(900), np.linspace(0.1, 0.9, 50), np.ones(50)])
    bins = calibration_bins(ThresholdCurve.of(scores, scores > 0.5), equal_width=False)
    assert (list(bins.rows), bins.predicted[0]) == ([900, 100], 0)
    assert bins.high[0] == approx(1 - 0.025 ** (1 / 900))
    assert list(calibration_bins(ThresholdCurve.of(np.ones(3), np.arange(3) > 0)).observed) == [2 / 3]


def test_a_sketch_is_small_and_true_to_the_curve():
    random = np.random.default_rng(2)
    truth = random.random(200_000) < 0.02
    scores = (random.normal(size=len(truth)) / 5 + 0.4 * truth).clip(0, 1)
    curve = ThresholdCurve.of(scores, truth)
    x, y = Sketch.of(curve).roc
    assert len(x) < 1000
    assert -np.trapezoid(y, x) == approx(curve.auc, abs=1e-4)
    bars = ScoreBars.of(curve, 0, 1)
    assert (bars.positives[20:].sum(), bars.negatives[:20].sum()) == curve.counts(0.5)[::3]
    thresholds, counts = metric_lines(curve, 0, 1)
    assert counts.tp[123] == curve.counts(thresholds[123]).tp
