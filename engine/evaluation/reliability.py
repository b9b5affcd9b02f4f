"""How well scores can be read as probabilities."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.calibrating import corners, isotonic_shares
from engine.evaluation.curve import ThresholdCurve, curve_of
from engine.evaluation.intervals import clopper_pearson
from engine.evaluation.losses import log_loss
from engine.run import Predictions


@dataclass(frozen=True, eq=False)
class Bins:
    """The points of a calibration plot. Rows with the same score always share a bin."""

    predicted: Floats  # the rows' mean score; the bin's middle would bias the plot near 0 and 1
    observed: Floats
    low: Floats
    high: Floats
    rows: Ints

    @property
    def off_the_diagonal(self) -> int:
        """How many bins' intervals miss their mean score."""
        return int(((self.predicted < self.low) | (self.predicted > self.high)).sum())


@dataclass(frozen=True, eq=False)
class BrierSplit:
    """`calibration` is what the isotonic fit removes from the Brier score, and `refinement` what is left."""

    brier: float
    calibration: float
    refinement: float
    isotonic: tuple[Floats, Floats]  # scores and fitted shares, at both ends of each level stretch


@dataclass(frozen=True, eq=False)
class Reliability:
    """The calibration of one class's probability."""

    bins: Bins
    split: BrierSplit
    log_loss: float
    auc: float | None
    mean_score: float
    share_positive: float

    @classmethod
    def of(
        cls, predictions: Predictions, positive: int, count: int, equal_width: bool | None
    ) -> "Reliability":
        curve = curve_of(predictions, positive)
        scores, is_positive = predictions.scores[:, positive], predictions.truth == positive
        rest = np.delete(predictions.scores, positive, axis=1).sum(axis=1)
        loss = log_loss(np.column_stack([rest, scores]), is_positive.astype(np.int64))
        bins = calibration_bins(curve, count, equal_width)
        return cls(bins, brier_split(curve), loss, curve.auc, float(scores.mean()), float(is_positive.mean()))


def before_and_after(
    predictions: Predictions, positive: int, count: int, equal_width: bool | None
) -> dict[str, Reliability]:
    """By a column heading: one stage, or two if the scores were calibrated from probabilities."""
    before = predictions.before_calibration
    stages = {"Before": before, "After": predictions} if before else {"Value": predictions}
    usable = {name: scored for name, scored in stages.items() if scored.are_probabilities}
    return {name: Reliability.of(scored, positive, count, equal_width) for name, scored in usable.items()}


def calibration_bins(curve: ThresholdCurve, count: int = 10, equal_width: bool | None = None) -> Bins:
    """At most `count` bins, of about equal rows or of equal width, with exact 95% intervals."""
    rows = curve.positives_at + curve.negatives_at
    if equal_width is None:  # with equal rows, all the high scores of a rare class would share one bin
        equal_width = min(curve.prevalence, 1 - curve.prevalence) < 1 / count
    if equal_width:
        starts = curve.scores.searchsorted(np.arange(1, count) / count, side="right")
    elif len(rows) <= count:
        starts = np.arange(len(rows))
    else:
        middle_ranks = np.cumsum(rows) - rows / 2
        starts = middle_ranks.searchsorted(np.arange(1, count) * int(rows.sum()) / count)
    starts = np.unique(np.append(0, starts[starts < len(rows)]))
    sizes, hits = np.add.reduceat(rows, starts), np.add.reduceat(curve.positives_at, starts)
    low, high = np.array([clopper_pearson(hit, size) for hit, size in zip(hits, sizes, strict=True)]).T
    return Bins(np.add.reduceat(curve.scores * rows, starts) / sizes, hits / sizes, low, high, sizes)


def brier_split(curve: ThresholdCurve) -> BrierSplit:
    hits, misses = curve.positives_at, curve.negatives_at

    def brier(probabilities: Floats) -> float:
        squared = hits * (1 - probabilities) ** 2 + misses * probabilities**2
        return float(squared.sum()) / (curve.positives + curve.negatives)

    shares = isotonic_shares(hits, hits + misses)
    total = brier(curve.scores)
    refinement = min(brier(shares), total)
    return BrierSplit(total, total - refinement, refinement, corners(curve.scores, shares))
