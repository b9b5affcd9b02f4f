"""One class against the rest, at every threshold."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.evaluation.metrics import Counts
from engine.run import Predictions


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """At step `i` the `i` lowest distinct scores are negative: step 0 flags every row and the last none."""

    scores: Floats  # distinct, ascending
    tp: Ints  # one a step, so one more than there are scores
    fp: Ints

    @classmethod
    def of(cls, scores: Floats, is_positive: Bools) -> "ThresholdCurve":
        # Two plain sorts are several times quicker than one argsort.
        ordered, hits = np.sort(scores), np.sort(scores[is_positive])
        is_first = np.ones(len(ordered), bool)
        is_first[1:] = ordered[1:] != ordered[:-1]
        starts = np.flatnonzero(is_first)
        distinct = ordered[starts]
        hits_at = np.bincount(np.searchsorted(distinct, hits), minlength=len(distinct) + 1)
        tp = np.cumsum(hits_at[::-1], dtype=np.int64)[::-1]
        return cls(distinct, tp, np.append(len(ordered) - starts, 0) - tp)

    @classmethod
    def for_class(cls, predictions: Predictions, positive: int) -> "ThresholdCurve":
        return cls.of(predictions.scores[:, positive], predictions.truth == positive)

    @property
    def positives(self) -> int:
        return int(self.tp[0])

    @property
    def negatives(self) -> int:
        return int(self.fp[0])

    @property
    def prevalence(self) -> float:
        return self.positives / (self.positives + self.negatives)

    @property
    def has_both_classes(self) -> bool:
        return self.positives > 0 and self.negatives > 0

    @property
    def positives_at(self) -> Ints:
        """How many positive rows have each distinct score."""
        return self.tp[:-1] - self.tp[1:]

    @property
    def negatives_at(self) -> Ints:
        return self.fp[:-1] - self.fp[1:]

    def step(self, threshold: float) -> int:
        return int(self.scores.searchsorted(threshold, side="right"))

    def counts(self, threshold: float) -> Counts:
        """Positive means a score strictly above the threshold."""
        step = self.step(threshold)
        tp, fp = int(self.tp[step]), int(self.fp[step])
        return Counts(tp, fp, self.positives - tp, self.negatives - fp)

    def counts_at(self, steps: Ints | slice = slice(None)) -> Counts:
        tp, fp = self.tp[steps].astype(np.float64), self.fp[steps].astype(np.float64)
        return Counts(tp, fp, self.positives - tp, self.negatives - fp)

    def threshold(self, step: int) -> float:
        """A threshold that gives this step: midway between its two scores, as in pROC."""
        if step >= len(self.scores):
            return float(self.scores[-1])
        above = float(self.scores[step])
        if step == 0:
            return 0.0 if 0 < above <= 1 else above - max(abs(above), 1e-3) * 1e-3
        below = float(self.scores[step - 1])
        middle = below / 2 + above / 2
        return middle if below <= middle < above else below

    @cached_property
    def auc(self) -> float | None:
        """The chance that a positive row outscores a negative one, a tie counting half."""
        if not self.has_both_classes:
            return None
        twice_wins = int(self.negatives_at @ (self.tp[:-1] + self.tp[1:]))
        return twice_wins / (2 * self.positives * self.negatives)

    @cached_property
    def average_precision(self) -> float | None:
        """The area under the stepped precision-recall curve."""
        if not self.positives:
            return None
        precision = self.tp[:-1] / (self.tp[:-1] + self.fp[:-1])
        return float((self.positives_at * precision).sum() / self.positives)


_curves: WeakKeyDictionary[Predictions, dict[int, ThresholdCurve]] = WeakKeyDictionary()


def curve_of(predictions: Predictions, positive: int) -> ThresholdCurve:
    """Sorts on the first call; afterwards the curve is kept for as long as the predictions are."""
    known = _curves.setdefault(predictions, {})
    if positive not in known:
        known[positive] = ThresholdCurve.for_class(predictions, positive)
    return known[positive]
