"""What metrics are called and how they are written, and a summary laid out for a fixed-width font."""

from collections.abc import Sequence
from typing import Any

from engine.data.schema import Schema
from engine.evaluation.metrics import METRICS
from engine.run import Partition
from engine.wording import aligned, fixed, measurement, percent

TITLES = {key: metric.title for key, metric in METRICS.items()} | {
    "auc": "AUC",
    "average_precision": "Average precision",
    "brier": "Brier score",
    "log_loss": "Log loss",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
}
SHORT_TITLES = TITLES | {key: metric.short_title for key, metric in METRICS.items()}
MEANINGS = {key: f"{metric.title}. {metric.meaning}" for key, metric in METRICS.items()} | {
    "auc": "The area under the ROC curve: the chance that a positive row outscores a negative one.",
    "brier": "Brier score: the mean squared gap between probability and truth. Lower is better.",
    "log_loss": "The mean of −ln(probability given to the true class). Lower is better.",
    "rmse": "Root mean squared error, in the target’s units. Lower is better.",
    "mae": "Mean absolute error, in the target’s units. Lower is better.",
    "r2": "The share of the variance that is explained: 0 is no better than the mean.",
}
UNDEFINED_WHEN = {key: metric.undefined_when for key, metric in METRICS.items()} | {
    "auc": "the rows are all of one class",
    "brier": "these are no probabilities",
    "log_loss": "these are no probabilities",
    "rmse": "there are no rows",
    "mae": "there are no rows",
    "r2": "the observed values do not vary",
}
LOWER_IS_BETTER = ("brier", "log_loss", "rmse", "mae")


def metric_text(key: str, value: float | None) -> str:
    """An error rate is in per cent. Errors in the target's units can be of any size; the rest are near 1."""
    if key == "error_rate":
        return percent(value)
    return measurement(value) if key in ("rmse", "mae") else fixed(value)


def error_text(schema: Schema, error: float) -> str:
    """An ensemble's error: the share of the rows that it gets wrong, or its mean squared error."""
    return percent(error) if schema.classes else measurement(error)


def interval_text(interval: Sequence[float] | None) -> str:
    return "" if interval is None else f"{interval[0]:.3f} to {interval[1]:.3f}"


def summary_text(summary: dict[str, Any], classes: Sequence[str], positive: int) -> str:
    """The numbers of a summary, without its notes."""
    heading = f"Scored on {Partition(summary['scored_on']).describe(summary['rows_scored'])}"
    blocks = []
    if "confusion" in summary:
        heading += f". Positive: “{classes[positive]}”, with a score above {summary['threshold']:.10g}"
        cells = [
            [f"{c.upper()} {summary['confusion'][c]}" for c in row] for row in (("tn", "fp"), ("fn", "tp"))
        ]
        blocks.append(_matrix([classes[1 - positive], classes[positive]], cells))
    elif "matrix" in summary:
        blocks += [_matrix(classes, summary["matrix"]), _per_class(summary)]
    blocks.append(_metrics(summary["metrics"]))
    if "over_folds" in summary:
        blocks.append(_over_folds(summary["over_folds"]))
    return "\n\n".join([heading + ".", *blocks])


def _over_folds(folds: dict[str, Any]) -> str:
    mean, spread = (metric_text(folds["metric"], folds[key]) for key in ("mean", "sd"))
    return (
        f"Fold by fold, the {TITLES[folds['metric']]} averages {mean}, with a standard deviation of {spread}."
    )


def _matrix(classes: Sequence[str], cells: list[list[Any]]) -> str:
    rows = [[name, *map(str, row)] for name, row in zip(classes, cells, strict=True)]
    return aligned([["Truth \\ predicted", *classes], *rows])


def _per_class(summary: dict[str, Any]) -> str:
    keys = list(summary["averages"]["macro"])
    named = [(values["class"], values) for values in summary["per_class"]]
    named += [(f"{name.capitalize()} average", values) for name, values in summary["averages"].items()]
    rows = [[name, *(fixed(values[key]) for key in keys)] for name, values in named]
    return aligned([["Class", *(TITLES[key] for key in keys)], *rows])


def _metrics(metrics: dict[str, Any]) -> str:
    rows = []
    for key in filter(metrics.__contains__, TITLES):
        interval = interval_text(metrics.get(f"{key}_ci"))
        kind = "DeLong" if key == "auc" else "joint"
        rows.append(
            [TITLES[key], metric_text(key, metrics[key]), interval and f"{kind} 95% interval {interval}"]
        )
    return aligned(rows)
