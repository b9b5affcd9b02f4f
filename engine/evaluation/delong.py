"""DeLong's variance of the AUC, from each row's placement among the rows of the other class."""

import math

import numpy as np

from engine.arrays import Bools, Floats
from engine.evaluation.curve import ThresholdCurve
from engine.evaluation.intervals import Interval
from engine.normal import two_sided_z


def _placements(curve: ThresholdCurve) -> tuple[Floats, Floats]:
    """At each distinct score, the share of the other class that a positive row, or a negative one, beats."""
    negatives_below = 1 - (curve.fp[:-1] + curve.fp[1:]) / (2 * curve.negatives)
    return negatives_below, (curve.tp[:-1] + curve.tp[1:]) / (2 * curve.positives)


def auc_interval(curve: ThresholdCurve, level: float = 0.95) -> Interval | None:
    """None unless each class has two rows: one row has no variance to estimate."""
    if curve.auc is None or min(curve.positives, curve.negatives) < 2:
        return None
    variance = 0.0
    for placement, rows in zip(_placements(curve), (curve.positives_at, curve.negatives_at), strict=True):
        size = int(rows.sum())
        variance += float((rows * (placement - curve.auc) ** 2).sum()) / (size - 1) / size
    reach = two_sided_z(level) * math.sqrt(variance)
    return max(curve.auc - reach, 0.0), min(curve.auc + reach, 1.0)


def _row_placements(scores: Floats, is_positive: Bools) -> tuple[Floats, Floats]:
    of_positive, of_negative = _placements(ThresholdCurve.of(scores, is_positive))
    at = np.unique(scores, return_inverse=True)[1]
    return of_positive[at[is_positive]], of_negative[at[~is_positive]]


def paired_z(a: Floats, b: Floats, is_positive: Bools) -> float | None:
    """The difference between two scores' AUCs in standard errors; None if there are too few rows to say."""
    if is_positive.all() or not is_positive.any():
        return None
    placements = zip(_row_placements(a, is_positive), _row_placements(b, is_positive), strict=True)
    gaps = [first - second for first, second in placements]
    if not any(gap.any() for gap in gaps):
        return 0.0
    if min(map(len, gaps)) < 2:
        return None
    difference = float(gaps[0].mean())
    error = math.sqrt(sum(float(gap.var(ddof=1)) / len(gap) for gap in gaps))
    return difference / error if error else math.copysign(math.inf, difference)
