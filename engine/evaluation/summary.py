"""Every number about one set of predictions, as plain values."""

from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.schema import Schema
from engine.evaluation import losses, multiclass
from engine.evaluation.curve import curve_of
from engine.evaluation.decision import predicted_classes
from engine.evaluation.delong import auc_interval, paired_z
from engine.evaluation.intervals import joint_rectangle
from engine.evaluation.metrics import METRICS, Counts
from engine.evaluation.paired import on_shared_rows
from engine.evaluation.pooling import fold_values, lowered_note, over_folds
from engine.normal import two_sided_p
from engine.progress import Progress
from engine.run import Partition, Predictions
from engine.wording import counted, quoted_list

Summary = dict[str, Any]


def headline(
    predictions: Predictions, positive: int, progress: Progress = Progress()
) -> tuple[str, float | None]:
    """The one number that stands for a model: its AUC, or its RMSE for regression."""
    scores, truth = predictions.scores, predictions.truth
    if scores.ndim == 1:
        return "RMSE", losses.regression_metrics(scores, truth)["rmse"]
    if scores.shape[1] > 2:
        return "AUC", multiclass.hand_till(scores, truth, progress)
    return "AUC", curve_of(predictions, positive).auc


def delong_p(a: Predictions, b: Predictions, positive: int) -> float | None:
    """DeLong's paired test of two AUCs, on the rows that both scored."""
    a, b = on_shared_rows(a, b)
    z = paired_z(a.scores[:, positive], b.scores[:, positive], a.truth == positive)
    return None if z is None else two_sided_p(z)


def summarise(
    predictions: Predictions,
    schema: Schema,
    positive: int,
    threshold: float,
    loss: Floats | None = None,
    progress: Progress = Progress(),
) -> Summary:
    """`metrics` and `notes`; `confusion` for two classes; `matrix`, `per_class` and `averages` for more."""
    if not schema.classes:
        found = _regression(predictions)
    elif len(schema.classes) == 2:
        found = _two_classes(predictions, schema, positive, threshold)
    else:
        found = _many_classes(predictions, schema, positive, loss, progress)
    found["notes"] = [*row_notes(predictions), *found["notes"]]
    return {"scored_on": predictions.partition.value, "rows_scored": len(predictions.rows), **found}


def with_folds(summary: Summary, predictions: Predictions, positive: int) -> Summary:
    """With `over_folds` if the rows are out of fold: the mean and spread of the folds' own AUC or RMSE."""
    folds = over_folds(fold_values(predictions, lambda rows: headline(rows, positive)[1]))
    if predictions.partition != Partition.OUT_OF_FOLD or folds is None:
        return summary
    key = "auc" if "auc" in summary["metrics"] else "rmse"
    note = lowered_note(summary["metrics"].get("auc"), folds)
    return summary | {
        "over_folds": {"metric": key, "mean": folds[0], "sd": folds[1]},
        "notes": summary["notes"] + [note] * bool(note),
    }


def row_notes(predictions: Predictions) -> list[str]:
    notes = []
    if predictions.partition == Partition.TRAINING:
        notes.append("These are the rows that the model learned from, so the scores are optimistic.")
    if predictions.left_out:
        why = "in every tree’s bag" if predictions.partition == Partition.OUT_OF_BAG else "without a score"
        notes.append(f"Left out: {counted(predictions.left_out, 'row')} {why}.")
    return notes


def baseline_note(right: int, class_sizes: list[int], classes: tuple[str, ...]) -> str:
    """Empty if the model gets more rows right than always guessing the largest class does."""
    largest = max(class_sizes)
    if right > largest or not largest:
        return ""
    name = classes[class_sizes.index(largest)]
    return f"Accuracy is no better than always guessing “{name}” ({largest / sum(class_sizes):.3f})."


def r2_note(r2: float | None) -> str:
    if r2 is None:
        return "R² is undefined: the observed values do not vary."
    return "The predictions are no better than always guessing the mean." if r2 <= 0 else ""


def _regression(predictions: Predictions) -> Summary:
    metrics = losses.regression_metrics(predictions.scores, predictions.truth)
    note = r2_note(metrics["r2"])
    return {"metrics": metrics, "notes": [note] if note else []}


def _two_classes(predictions: Predictions, schema: Schema, positive: int, threshold: float) -> Summary:
    curve = curve_of(predictions, positive)
    counts = curve.counts(threshold)
    metrics = {key: metric.of(counts) for key, metric in METRICS.items()} | _rectangle(counts)
    interval = auc_interval(curve)
    metrics |= {"auc": curve.auc, "auc_ci": interval and list(interval)}
    metrics |= {"average_precision": curve.average_precision}
    sizes = [counts.negatives, counts.positives] if positive else [counts.positives, counts.negatives]
    found = _completed(metrics, predictions, baseline_note(counts.tp + counts.tn, sizes, schema.classes))
    if curve.auc is not None and interval is None:
        found["notes"].append("The AUC has no interval: that needs two rows of each class.")
    return {"threshold": threshold, "confusion": counts._asdict(), **found}


def _many_classes(
    predictions: Predictions, schema: Schema, positive: int, loss: Floats | None, progress: Progress
) -> Summary:
    classes = schema.classes
    table = multiclass.ClassTable.of(
        predictions, predicted_classes(predictions.scores, positive, 0.5, loss), progress
    )
    metrics: Summary = table.each[positive] | multiclass.overall(table.matrix)
    metrics |= _rectangle(multiclass.against_rest(table.matrix, positive))
    metrics |= {"auc": multiclass.hand_till(predictions.scores, predictions.truth, progress), "auc_ci": None}
    found = _completed(metrics, predictions, baseline_note(int(table.matrix.trace()), table.sizes, classes))
    lines = zip(classes, table.sizes, table.each, strict=True)
    return found | {
        "notes": found["notes"] + _class_notes(table.matrix, classes, positive, loss),
        "matrix": table.matrix.tolist(),
        "per_class": [{"class": name, "rows": size, **values} for name, size, values in lines],
        "averages": table.averages,
    }


def _class_notes(matrix: Ints, classes: tuple[str, ...], positive: int, loss: Floats | None) -> list[str]:
    notes = [
        f"Each row gets its {'likeliest' if loss is None else 'cheapest'} class, with no threshold. "
        "The AUC is Hand and Till’s. Sensitivity, specificity, PPV, NPV and F1 are for "
        f"“{classes[positive]}” against the rest."
    ]
    for axis, what in ((0, "Never predicted, so PPV"), (1, "Absent from these rows, so sensitivity")):
        if names := [classes[k] for k in np.flatnonzero(matrix.sum(axis=axis) == 0)]:
            notes.append(f"{what} is undefined and left out of the averages: {quoted_list(names)}.")
    return notes


def _rectangle(counts: Counts) -> Summary:
    sides = zip(("sensitivity_ci", "specificity_ci"), joint_rectangle(counts), strict=True)
    return {key: side and list(side) for key, side in sides}


def _completed(metrics: Summary, predictions: Predictions, baseline: str) -> Summary:
    """Add the metrics of the probabilities, and the reason for each one that is undefined."""
    notes = [baseline] if baseline else []
    notes += [
        f"{m.title} is undefined: {m.undefined_when}." for m in METRICS.values() if metrics[m.key] is None
    ]
    if metrics["auc"] is None:
        notes.append("The AUC is undefined: it needs rows of two classes.")
    scores, truth = predictions.scores, predictions.truth
    metrics |= {"brier": None, "log_loss": None}
    if not predictions.are_probabilities:
        notes.append("Scores outside 0 to 1 are no probabilities, so they have no Brier score or log loss.")
    elif len(truth):
        metrics |= {"brier": losses.brier(scores, truth), "log_loss": losses.log_loss(scores, truth)}
        if count := losses.ruled_out(scores, truth):
            notes.append(
                f"The true class has probability 0 in {count:,} of the rows. Log loss would be infinite, "
                f"so it counts that as {losses.SMALLEST_PROBABILITY:.1e}."
            )
    return {"metrics": metrics, "notes": notes}
