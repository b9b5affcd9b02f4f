"""Several models side by side, with the baseline that they have to beat."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.evaluation.curve import ThresholdCurve
from engine.evaluation.decision import predicted_classes
from engine.evaluation.pooling import fold_values, is_lowered, lowered_note, over_folds
from engine.evaluation.reliability import Bins, calibration_bins
from engine.evaluation.residuals import error_curve
from engine.evaluation.sketch import CurvePicture, Line
from engine.evaluation.summary import headline, summarise
from engine.progress import Progress
from engine.run import Partition, Predictions, Run
from engine.wording import listed


@dataclass(frozen=True, eq=False)
class Entrant:
    """A model as it is compared: on which rows, and at which threshold."""

    name: str
    run: Run
    predictions: Predictions
    threshold: float
    loss: Floats | None = None  # decides among three or more classes

    def classify(self, predictions: Predictions, positive: int) -> Ints:
        return predicted_classes(predictions.scores, positive, self.threshold, self.loss)


@dataclass(frozen=True, eq=False)
class Standing:
    """One line of the comparison table."""

    name: str
    predictions: Predictions
    metrics: dict[str, Any]
    threshold: float | None = None
    fit_seconds: float | None = None
    by_fold: Floats = field(default_factory=lambda: np.empty(0))  # the AUC or RMSE of each fold that has one
    picture: CurvePicture | None = None
    bins: Bins | None = None
    errors: Line | None = None

    @property
    def over_folds(self) -> tuple[float, float] | None:
        """The mean and standard deviation of `by_fold`."""
        return over_folds(self.by_fold)


def standing(entrant: Entrant, positive: int, progress: Progress = Progress()) -> Standing:
    run, predictions = entrant.run, entrant.predictions
    metrics = summarise(predictions, run.data.schema, positive, entrant.threshold, entrant.loss, progress)[
        "metrics"
    ]
    by_fold = fold_values(predictions, lambda rows: headline(rows, positive, progress)[1])
    progress.check()
    found = Standing(entrant.name, predictions, metrics, entrant.threshold, run.fit_seconds, by_fold)
    if not run.data.schema.classes:
        return replace(found, errors=error_curve(predictions))
    picture = CurvePicture.of(predictions, positive)
    bins = calibration_bins(picture.curve) if predictions.are_probabilities else None
    return replace(found, picture=picture, bins=bins)


def baseline_standing(like: Entrant, positive: int) -> Standing:
    """Always the largest class of the same rows, with the class shares as scores; or always their mean."""
    rows, schema = like.predictions, like.run.data.schema
    if schema.classes:
        guess = np.bincount(rows.truth, minlength=len(schema.classes)) / len(rows.truth)
        name, scores = f"Always “{schema.classes[int(guess.argmax())]}”", np.tile(guess, (len(rows.truth), 1))
        threshold = 0.0 if guess.argmax() == positive else 0.5
    else:
        name, scores, threshold = "Always the mean", np.full(len(rows.truth), rows.truth.mean()), 0.5
    guesses = Predictions(rows.partition, rows.rows, rows.truth, scores)
    return Standing(name, guesses, summarise(guesses, schema, positive, threshold)["metrics"])


def standings(entrants: list[Entrant], positive: int, progress: Progress) -> list[Standing]:
    """One for each entrant, then the baseline on the rows of the one that scored most."""
    found = []
    for done, entrant in enumerate(entrants):
        progress(done / len(entrants), f"Measuring {entrant.name}")
        found.append(standing(entrant, positive, progress))
    return [*found, baseline_standing(max(entrants, key=lambda e: len(e.predictions.rows)), positive)]


def pooling_note(found: list[Standing]) -> str:
    """Names the models whose AUC suffers from pooling the folds, as those with few distinct scores do."""
    gaps = [
        f"{each.name} ({each.metrics['auc']:.3f} against {each.over_folds[0]:.3f})"
        for each in found
        if each.predictions.partition == Partition.OUT_OF_FOLD
        and each.over_folds
        and is_lowered(each.metrics.get("auc"), each.over_folds)
    ]
    return f"Pooling the folds gives a lower AUC than their mean for {listed(gaps)}." if gaps else ""


def own_pooling_note(predictions: Predictions, positive: int) -> str:
    """The same for one model, and its curve of the positive class against the rest."""
    if predictions.partition != Partition.OUT_OF_FOLD:
        return ""

    def auc(rows: Predictions) -> float | None:
        return ThresholdCurve.for_class(rows, positive).auc

    return lowered_note(auc(predictions), over_folds(fold_values(predictions, auc)))


def unevenness(entrants: list[Entrant]) -> str:
    """A warning if the models were not judged on the same rows or in the same way."""
    kinds = {entrant.predictions.partition for entrant in entrants} - {Partition.ALL}
    if len(kinds) > 1 or len({len(entrant.predictions.rows) for entrant in entrants}) > 1:
        return "The models were not all scored on the same rows: see the Rows column."
    return ""
