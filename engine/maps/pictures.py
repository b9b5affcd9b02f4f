"""Maps of fitted models: which fit is shown, coarse and then sharp, and which rows it gets wrong."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import Dataset
from engine.ensembles.members import is_one_tree
from engine.errors import UserError
from engine.evaluation.curve import curve_of
from engine.evaluation.losses import regression_metrics
from engine.fitting import Predict, predictor
from engine.folds import Method, Validation
from engine.maps.generated import Recipe
from engine.maps.links import Links, links_of
from engine.maps.plane import Plane, typical_row
from engine.maps.scatter import Scatter
from engine.maps.surface import COARSE, MEDIUM, SHARP, Rule, Slice, Surface, flat_slice
from engine.models.learner import Model
from engine.progress import Progress
from engine.run import Partition, Predictions, Run, Spec
from engine.running import run_spec
from engine.trees.tree import Tree
from engine.wording import number

_UNNOTICED_SECONDS = 0.15  # a sharper picture that comes within this time needs no stand-in


@dataclass(frozen=True, eq=False)
class Picture:
    run: Run
    through: Slice
    surface: Surface
    scatter: Scatter
    drawn_scores: Floats  # for the rows of `scatter`, from all their predictors
    fixed_verdicts: dict[Partition, str]  # those that no threshold changes
    links: Links | None  # for a tree whose rectangles are exact

    def mistakes(self, rule: Rule) -> Bools:
        return rule.mistakes(self.drawn_scores, self.scatter.outcomes)

    def verdict(self, rule: Rule) -> str:
        """As in "wrong on 6 of 150 training rows (optimistic)", for the very model that is drawn."""
        found = [
            self.fixed_verdicts.get(p.partition) or _verdict(p, rule) for p in _own_predictions(self.run)
        ]
        return " and ".join([found[0], *(each.removeprefix("wrong ") for each in found[1:])])


def _own_predictions(run: Run) -> list[Predictions]:
    return [p for p in run.predictions if p.partition not in (Partition.OUT_OF_FOLD, Partition.OUT_OF_BAG)]


def _verdict(found: Predictions, rule: Rule) -> str:
    rows = found.partition.describe(len(found.truth))
    if found.scores.ndim == 1:
        return f"off by {number(regression_metrics(found.scores, found.truth)['rmse'], 3)} (RMSE) on {rows}"
    if found.scores.shape[1] == 2:
        counts = curve_of(found, rule.positive).counts(rule.threshold)
        return f"wrong on {counts.fp + counts.fn:,} of {rows}"
    return f"wrong on {np.sum(rule.classes(found.scores) != found.truth):,} of {rows}"


def refit(data: Dataset, spec: Spec, validation: Validation, plane: Plane, progress: Progress) -> Run:
    """The same recipe on just the predictors of the plane."""
    return run_spec(plane.narrowed(data), spec, validation, replace(progress, on_preview=lambda _: None))


def without_folds(validation: Validation) -> Validation:
    """A picture needs only the final model. Held-out rows stay held out."""
    return replace(validation, method=Method.NONE) if validation.method == Method.CV else validation


def lone_tree(model: Model, training: Dataset) -> Tree | None:
    return model.member(0, training) if is_one_tree(model) else None


def slice_of(data: Dataset, plane: Plane, case: int | None = None) -> Slice:
    """Through the row with this id in the table, or else through typical values."""
    if not plane.others(data.schema):
        return flat_slice(plane, data.schema)
    found: Ints = np.flatnonzero(data.row_ids == case)
    return Slice(plane, data.schema, data.x[found[0]] if len(found) else typical_row(data))


def truth_surface(recipe: Recipe, plane: Plane, progress: Progress) -> Surface:
    return flat_slice(plane, recipe.schema).surface(recipe.truth, MEDIUM, progress)


def pictures_of(
    sources: Sequence[Run | Spec],
    scatter: Scatter,
    validation: Validation,
    positive: int,
    progress: Progress,
    case: int | None = None,
    sizes: Sequence[int] = (COARSE, MEDIUM, SHARP),
) -> list[Picture | str]:
    """A Run is sliced and a Spec is refitted on the plane. One that cannot be fitted gives the reason.

    All the coarse pictures come before any sharp one, as previews.
    """
    runs = [_run_of(source, scatter, without_folds(validation), progress) for source in sources]
    slices = {run: slice_of(run.data, scatter.plane, case) for run in runs if isinstance(run, Run)}
    pictures: dict[Run, Picture] = {}
    for size, next_size in zip(sizes, [*sizes[1:], 0], strict=True):
        started = time.perf_counter()
        for run, through in slices.items():
            if run in pictures and pictures[run].surface.tree is not None:
                continue
            predict = predictor(run, progress)
            surface = through.surface(predict, size, progress, lone_tree(run.model, run.training))
            known = pictures.get(run) or _picture(run, through, surface, scatter, positive, predict)
            pictures[run] = replace(known, surface=surface)
        found = [pictures[run] if isinstance(run, Run) else run for run in runs]
        if (time.perf_counter() - started) * (next_size / size) ** 2 > _UNNOTICED_SECONDS:
            progress.preview(found)
    return found


def _run_of(source: Run | Spec, scatter: Scatter, validation: Validation, progress: Progress) -> Run | str:
    try:
        return (
            source
            if isinstance(source, Run)
            else refit(scatter.data, source, validation, scatter.plane, progress)
        )
    except UserError as error:
        return str(error)


def _picture(
    run: Run, through: Slice, surface: Surface, scatter: Scatter, positive: int, predict: Predict
) -> Picture:
    # With two classes this sorts the scores, so that a moving threshold need not.
    verdicts = {p.partition: _verdict(p, Rule(positive, loss=run.loss)) for p in _own_predictions(run)}
    fixed = {} if len(run.data.schema.classes) == 2 else verdicts
    links = None if surface.tree is None else links_of(surface.tree, run.training)
    return Picture(run, through, surface, scatter, predict(run.data.x[scatter.rows]), fixed, links)
