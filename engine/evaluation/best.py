"""Thresholds that are best for some purpose. Of equally good ones, the highest wins."""

import numpy as np

from engine.arrays import Floats
from engine.evaluation.curve import ThresholdCurve
from engine.evaluation.metrics import METRICS


def _where_highest(curve: ThresholdCurve, merit: Floats) -> float:
    best = np.nanmax(merit)
    return curve.threshold(int(np.flatnonzero(merit >= best - 1e-13 * abs(best))[-1]))


def best_youden(curve: ThresholdCurve) -> float:
    """The largest sensitivity + specificity − 1."""
    counts = curve.counts_at()
    return _where_highest(curve, counts.tp * curve.negatives - counts.fp * curve.positives)


def best_f1(curve: ThresholdCurve) -> float:
    return _where_highest(curve, METRICS["f1"].along(curve.counts_at()))


def lowest_cost(curve: ThresholdCurve, fp_cost: float, fn_cost: float) -> float:
    counts = curve.counts_at()
    return _where_highest(curve, -(counts.fp * fp_cost + counts.fn * fn_cost))


def for_sensitivity(curve: ThresholdCurve, wanted: float) -> float:
    """The best specificity with at least this sensitivity, and then the best sensitivity."""
    fewest = curve.fp[curve.tp >= wanted * curve.positives - 1e-7].min()
    return curve.threshold(int(np.argmax(curve.fp == fewest)))


def for_specificity(curve: ThresholdCurve, wanted: float) -> float:
    """The best sensitivity with at least this specificity, and then the best specificity."""
    most = curve.tp[curve.negatives - curve.fp >= wanted * curve.negatives - 1e-7].max()
    return curve.threshold(int(np.flatnonzero(curve.tp == most)[-1]))
