"""A threshold curve cut down to what a screen can show. For drawing only: no figure is computed from it."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.evaluation.curve import ThresholdCurve, curve_of
from engine.evaluation.delong import auc_interval
from engine.evaluation.intervals import joint_rectangle
from engine.evaluation.metrics import METRICS, Counts
from engine.run import Predictions

POINTS = 400
BINS = 40
LEVELS = (0.9, 0.95, 0.99)

Line = tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class Sketch:
    """Some of a curve's steps; all of them if it has few."""

    steps: Ints
    counts: Counts

    @classmethod
    def of(cls, curve: ThresholdCurve, points: int = POINTS) -> "Sketch":
        last = len(curve.scores)
        steps = np.arange(last + 1)
        if last > points * 5 // 4:
            travelled = 2 - curve.tp / max(curve.positives, 1) - curve.fp / max(curve.negatives, 1)
            even = travelled.searchsorted(np.linspace(0, 2, points))
            before_ties = even[1:][np.diff(even) == 0] - 1  # a long tie needs both its ends
            # Precision moves fastest among the top scores.
            top = last - np.geomspace(1, last, points // 4).astype(np.int64)
            steps = np.unique(np.concatenate([[0, last], even, before_ties, top]).clip(0, last))
        return cls(steps, curve.counts_at(steps))

    def metric(self, key: str) -> Floats:
        return METRICS[key].along(self.counts)

    @property
    def roc(self) -> Line:
        return 1 - self.metric("specificity"), self.metric("sensitivity")

    @property
    def precision_recall(self) -> Line:
        """One point a step. The last step flags no row, so its precision is NaN."""
        return self.metric("sensitivity"), self.metric("ppv")

    @property
    def precision_steps(self) -> Line:
        """The staircase whose area is the average precision. Straight joins would flatter it."""
        recall, precision = self.precision_recall
        return np.repeat(recall, 2)[1:-1], np.repeat(precision[:-1], 2)


def score_range(curve: ThresholdCurve, are_probabilities: bool) -> tuple[float, float]:
    if are_probabilities or not len(curve.scores):
        return 0.0, 1.0
    low, high = float(curve.scores[0]), float(curve.scores[-1])
    return (low, high) if low < high else (low - abs(low) / 2 - 1, low + abs(low) / 2 + 1)


def metric_lines(curve: ThresholdCurve, low: float, high: float) -> tuple[Floats, Counts]:
    """Thresholds across a range and the counts at each. With few scores, both sides of every jump."""
    if len(curve.scores) > POINTS:
        thresholds = np.linspace(low, high, POINTS)
        return thresholds, curve.counts_at(curve.scores.searchsorted(thresholds, side="right"))
    thresholds = np.concatenate([[low], np.repeat(curve.scores, 2), [high]])
    return thresholds, curve.counts_at(np.repeat(np.arange(len(curve.scores) + 1), 2))


@dataclass(frozen=True, eq=False)
class ScoreBars:
    centres: Floats
    width: float
    positives: Ints
    negatives: Ints

    @classmethod
    def of(cls, curve: ThresholdCurve, low: float, high: float) -> "ScoreBars":
        """A bar on each score if they are few; else bins that, like a threshold, include their right edge."""
        width = (high - low) / BINS
        if len(curve.scores) <= BINS:
            gap = float(np.diff(curve.scores).min(initial=width))
            return cls(curve.scores, max(gap, width / 3), curve.positives_at, curve.negatives_at)
        edges = low + (high - low) * np.arange(BINS + 1) / BINS
        steps = np.concatenate([[0], curve.scores.searchsorted(edges[1:-1], "right"), [len(curve.scores)]])
        return cls(edges[:-1] + width / 2, width, -np.diff(curve.tp[steps]), -np.diff(curve.fp[steps]))


@dataclass(frozen=True, eq=False)
class CurvePicture:
    """All that is costly about one curve, made ahead so that a drag has only to look things up."""

    curve: ThresholdCurve
    sketch: Sketch
    span: tuple[float, float]  # of the threshold's axis
    bars: ScoreBars
    auc_intervals: dict[float, tuple[float, float] | None]  # by confidence level
    average_precision: float | None

    @classmethod
    def of(cls, predictions: Predictions, positive: int) -> "CurvePicture":
        curve = curve_of(predictions, positive)
        span = score_range(curve, predictions.are_probabilities)
        joint_rectangle(curve.counts(span[0]))  # loads scipy now, not in the first drag
        intervals = {level: auc_interval(curve, level) for level in LEVELS}
        return cls(
            curve, Sketch.of(curve), span, ScoreBars.of(curve, *span), intervals, curve.average_precision
        )

    def rounded(self, threshold: float) -> float:
        """Within the span, and with no more digits than a pointer can mean."""
        low, high = self.span
        return min(max(round(threshold, 3 - math.floor(math.log10(high - low) + 0.5)), low), high)

    def nudged(self, threshold: float, steps: int) -> float:
        """Moved by hundredths of the span."""
        low, high = self.span
        return self.rounded(min(max(threshold, low), high) + steps * (high - low) / 100)

    def stepped(self, threshold: float, steps: int) -> float:
        """Moved by points of the drawn curve."""
        drawn, now = self.sketch.steps, self.curve.step(threshold)
        start = drawn.searchsorted(now, "right") - 1 if steps > 0 else drawn.searchsorted(now)
        return self.curve.threshold(int(drawn[min(max(int(start) + steps, 0), len(drawn) - 1)]))


def threshold_text(curve: ThresholdCurve, threshold: float, least_digits: int = 3) -> str:
    """Short, yet long enough that typing it gives the same counts."""
    step = curve.step(threshold)
    roundings = (float(f"{threshold:.{digits}g}") for digits in range(least_digits, 18))
    return repr(next(value for value in roundings if curve.step(value) == step)).removesuffix(".0")
