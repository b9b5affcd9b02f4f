"""The two-by-two table, and the metrics that are ratios of its counts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats


class Counts(NamedTuple):
    """Numbers for one threshold, or float arrays for many."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any

    @property
    def positives(self) -> Any:
        return self.tp + self.fn

    @property
    def negatives(self) -> Any:
        return self.fp + self.tn

    @property
    def flagged(self) -> Any:
        return self.tp + self.fp

    @property
    def cleared(self) -> Any:
        return self.fn + self.tn

    @property
    def total(self) -> Any:
        return self.positives + self.negatives

    @property
    def beats_guessing(self) -> bool:
        """Whether more rows are right than by always guessing the larger class."""
        return bool(self.tp > self.fp and self.tn > self.fn)

    def at_prevalence(self, prevalence: Any, rows: int = 1) -> "Counts":
        """The counts to expect among `rows` with this share of positives. It needs both classes."""
        up, down = rows * prevalence / self.positives, rows * (1 - prevalence) / self.negatives
        return Counts(self.tp * up, self.fp * down, self.fn * up, self.tn * down)


@dataclass(frozen=True)
class Metric:
    key: str
    title: str
    meaning: str
    template: str  # the formula, with {tp}, {fp}, {fn}, {tn} and their sum {n}
    ratio: Callable[[Counts], tuple[Any, Any]]
    undefined_when: str

    @property
    def short_title(self) -> str:
        return self.title.partition(" (")[0]

    @property
    def cells(self) -> frozenset[str]:
        return frozenset(
            cell for cell in Counts._fields if f"{{{cell}}}" in self.template or "{n}" in self.template
        )

    @property
    def formula(self) -> str:
        return self.template.format(n="N", **{cell: cell.upper() for cell in Counts._fields})

    def filled_in(self, counts: Counts) -> str:
        numbers = counts._asdict() | {"n": counts.total}
        return self.template.format(**{name: f"{count:,.0f}" for name, count in numbers.items()})

    def of(self, counts: Counts) -> float | None:
        above, below = self.ratio(Counts(*map(float, counts)))
        return above / below if below else None

    def along(self, counts: Counts) -> Floats:
        """The metric for arrays of counts; NaN where it is undefined."""
        above, below = self.ratio(counts)
        return above / np.where(below == 0, np.nan, below)


_NO_ROWS = "there are no rows"
_ONE_CLASS = "the rows are all of one class"

METRICS = {
    metric.key: metric
    for metric in (
        Metric(
            "sensitivity",
            "Sensitivity (recall)",
            "The share of the positive rows that are found: the true positive rate.",
            "{tp} / ({tp} + {fn})",
            lambda c: (c.tp, c.positives),
            "no row is truly positive",
        ),
        Metric(
            "specificity",
            "Specificity",
            "The share of the negative rows that are left alone: 1 − the false positive rate.",
            "{tn} / ({tn} + {fp})",
            lambda c: (c.tn, c.negatives),
            "no row is truly negative",
        ),
        Metric(
            "ppv",
            "PPV (precision)",
            "Positive predictive value: the share of the positive predictions that are right.",
            "{tp} / ({tp} + {fp})",
            lambda c: (c.tp, c.flagged),
            "no row is predicted positive",
        ),
        Metric(
            "npv",
            "NPV",
            "Negative predictive value: the share of the negative predictions that are right.",
            "{tn} / ({tn} + {fn})",
            lambda c: (c.tn, c.cleared),
            "no row is predicted negative",
        ),
        Metric(
            "accuracy",
            "Accuracy",
            "The share of all rows that are predicted rightly.",
            "({tp} + {tn}) / {n}",
            lambda c: (c.tp + c.tn, c.total),
            _NO_ROWS,
        ),
        Metric(
            "error_rate",
            "Error rate",
            "The share of all rows that are predicted wrongly.",
            "({fp} + {fn}) / {n}",
            lambda c: (c.fp + c.fn, c.total),
            _NO_ROWS,
        ),
        Metric(
            "f1",
            "F1",
            "The harmonic mean of precision and recall. It ignores the true negatives.",
            "2×{tp} / (2×{tp} + {fp} + {fn})",
            lambda c: (2 * c.tp, 2 * c.tp + c.fp + c.fn),
            "no row is positive or predicted positive",
        ),
        Metric(
            "balanced_accuracy",
            "Balanced accuracy",
            "The mean of sensitivity and specificity, so each class counts the same.",
            "({tp}/({tp}+{fn}) + {tn}/({tn}+{fp})) / 2",
            lambda c: (c.tp * c.negatives + c.tn * c.positives, 2 * c.positives * c.negatives),
            _ONE_CLASS,
        ),
        Metric(
            "mcc",
            "MCC",
            "Matthews correlation between truth and prediction: 0 is chance and 1 is perfect.",
            "({tp}×{tn} − {fp}×{fn}) / √(({tp}+{fp})({tp}+{fn})({tn}+{fp})({tn}+{fn}))",
            lambda c: (c.tp * c.tn - c.fp * c.fn, (c.flagged * c.positives * c.negatives * c.cleared) ** 0.5),
            "the rows, or the predictions, are all of one class",
        ),
        Metric(
            "kappa",
            "Kappa",
            "Cohen’s kappa: how far accuracy goes from what chance would give (0) to perfect (1).",
            "2({tp}×{tn} − {fp}×{fn}) / (({tp}+{fp})({fp}+{tn}) + ({tp}+{fn})({fn}+{tn}))",
            lambda c: (2 * (c.tp * c.tn - c.fp * c.fn), c.flagged * c.negatives + c.positives * c.cleared),
            "the rows and the predictions are all of one class",
        ),
    )
}
