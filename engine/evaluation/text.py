"""A summary laid out for a fixed-width font."""

from collections.abc import Sequence
from typing import Any

from engine.evaluation.metrics import METRICS
from engine.run import Partition
from engine.wording import aligned, fixed, number

TITLES = {key: metric.title for key, metric in METRICS.items()} | {
    "auc": "AUC",
    "average_precision": "Average precision",
    "brier": "Brier score",
    "log_loss": "Log loss",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
}


def metric_text(key: str, value: float | None) -> str:
    """Errors in the target's own units can be of any size; the other metrics are near 1."""
    return number(value) if key in ("rmse", "mae") else fixed(value)


def interval_text(interval: Sequence[float] | None) -> str:
    return "" if interval is None else f"{interval[0]:.3f} to {interval[1]:.3f}"


def as_text(summary: dict[str, Any], partition: Partition, classes: Sequence[str], positive: int) -> str:
    heading = f"Scored on {partition.describe(summary['rows_scored'])}"
    blocks = []
    if "confusion" in summary:
        heading += f". Positive: “{classes[positive]}”, with a score above {summary['threshold']:.10g}"
        cells = [
            [f"{c.upper()} {summary['confusion'][c]}" for c in row] for row in (("tn", "fp"), ("fn", "tp"))
        ]
        blocks.append(_matrix([classes[1 - positive], classes[positive]], cells))
    elif "matrix" in summary:
        blocks += [_matrix(classes, summary["matrix"]), _per_class(summary)]
    return "\n\n".join([heading + ".", *blocks, _metrics(summary["metrics"])])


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
