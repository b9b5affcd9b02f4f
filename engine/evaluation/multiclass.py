"""The full confusion matrix, and metrics over any number of classes."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.counting import cross_table
from engine.evaluation.curve import ThresholdCurve
from engine.evaluation.metrics import METRICS, Counts
from engine.progress import Progress
from engine.run import Predictions

PER_CLASS = ("sensitivity", "specificity", "ppv", "npv", "f1")


def confusion_matrix(truth: Ints, predicted: Ints, classes: int) -> Ints:
    """Truth in rows. Square, whichever classes occur."""
    return cross_table(truth, predicted, (classes, classes))


def with_totals(matrix: Floats) -> Floats:
    """With one more row and one more column."""
    taller = np.vstack([matrix, matrix.sum(axis=0)])
    return np.column_stack([taller, taller.sum(axis=1)])


def shares_of_totals(totalled: Floats, of_rows: bool) -> Floats:
    """Each cell's share of its row's total, or of its column's. NaN where that is 0."""
    totals = totalled[:, -1:] if of_rows else totalled[-1:]
    return totalled / np.where(totals, totals, np.nan)


def against_rest(matrix: Ints, positive: int) -> Counts:
    tp = int(matrix[positive, positive])
    fp, fn = int(matrix[:, positive].sum()) - tp, int(matrix[positive].sum()) - tp
    return Counts(tp, fp, fn, int(matrix.sum()) - tp - fp - fn)


def per_class(matrix: Ints) -> list[dict[str, float | None]]:
    tables = (against_rest(matrix, k) for k in range(len(matrix)))
    return [{key: METRICS[key].of(counts) for key in PER_CLASS} for counts in tables]


def average(values: list[float | None], weights: list[int] | None = None) -> float | None:
    """Over the classes for which the metric is defined."""
    pairs = zip(values, weights or [1] * len(values), strict=True)
    known = [(value, weight) for value, weight in pairs if value is not None]
    total = sum(weight for _, weight in known)
    return sum(value * weight for value, weight in known) / total if total else None


def overall(matrix: Ints) -> dict[str, float | None]:
    """The metrics that need no positive class."""
    rows, right = int(matrix.sum()), int(matrix.trace())
    true, predicted = matrix.sum(axis=1), matrix.sum(axis=0)
    chance = int(true @ predicted)
    spread = math.sqrt((rows**2 - int(true @ true)) * (rows**2 - int(predicted @ predicted)))
    return {
        "accuracy": right / rows if rows else None,
        "error_rate": (rows - right) / rows if rows else None,
        "balanced_accuracy": average([scores["sensitivity"] for scores in per_class(matrix)]),
        "mcc": (right * rows - chance) / spread if spread else None,
        "kappa": (right * rows - chance) / (rows**2 - chance) if rows**2 != chance else None,
    }


def hand_till(scores: Floats, truth: Ints, progress: Progress = Progress()) -> float | None:
    """The mean AUC over all ordered pairs of the classes that have rows."""
    sizes = np.bincount(truth, minlength=scores.shape[1])
    present = np.flatnonzero(sizes)
    if len(present) < 2:
        return None
    total = 0.0
    for k in present:
        progress.check()
        order = np.argsort(scores[:, k])
        ordered, classes = scores[order, k], truth[order]
        own = ordered[classes == k]
        beaten_by = len(own) - (own.searchsorted(ordered, "left") + own.searchsorted(ordered, "right")) / 2
        others = present[present != k]
        total += float((np.bincount(classes, beaten_by)[others] / sizes[others]).sum()) / len(own)
    return total / (len(present) * (len(present) - 1))


@dataclass(frozen=True, eq=False)
class ClassTable:
    """The matrix, and each class's metrics against the rest."""

    predicted: Ints
    matrix: Ints
    each: list[dict[str, float | None]]

    @classmethod
    def of(cls, predictions: Predictions, predicted: Ints, progress: Progress = Progress()) -> "ClassTable":
        matrix = confusion_matrix(predictions.truth, predicted, predictions.scores.shape[1])
        each = per_class(matrix)
        for k, values in enumerate(each):
            progress.check()
            values["auc"] = ThresholdCurve.for_class(predictions, k).auc
        return cls(predicted, matrix, each)

    @property
    def sizes(self) -> list[int]:
        return self.matrix.sum(axis=1).tolist()

    @property
    def averages(self) -> dict[str, dict[str, float | None]]:
        return {
            name: {key: average([values[key] for values in self.each], weights) for key in self.each[0]}
            for name, weights in (("macro", None), ("weighted", self.sizes))
        }
