"""Linear and quadratic discriminant analysis."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.classifiers.algebra import AT_ONCE, BlockPredictor, independent_columns, steady_product
from engine.classifiers.classes import SeenClasses, counted_rows, seen_classes
from engine.classifiers.coding import COLLINEAR, Coding, coding_notes, learn_coding, too_many_terms
from engine.classifiers.covariances import Scatter, sphering_of
from engine.classifiers.detached import detached_if
from engine.classifiers.gaussians import (
    LEAST_SPREAD,
    PRIORS,
    WIDENED,
    Gaussians,
    class_priors,
    level_counts,
    row_shares,
)
from engine.data.dataset import Dataset
from engine.models.baseline import nothing_to_learn
from engine.models.learner import Learner, Model
from engine.models.parameters import Number, Params
from engine.progress import Progress
from engine.stored import Stored
from engine.wording import quoted_list

MOST_LINEAR_TERMS = 2_000  # or rows, if they are fewer
MOST_QUADRATIC_TERMS = 500


@dataclass(frozen=True, eq=False)
class _Discriminant(BlockPredictor):
    coding: Coding
    classes: SeenClasses
    priors: Floats
    notes: tuple[str, ...]

    @property
    def _width(self) -> int:
        return len(self.coding) + self.classes.total

    def level_shares(self, training: Dataset, predictor: int) -> Floats:
        return row_shares(level_counts(training, predictor))

    def _bells(self, training: Dataset, predictors: Sequence[int], shrink: float, terms: int) -> Gaussians:
        """A normal distribution's margins are those of its own columns, so no more need be stored."""
        data = counted_rows(training.only(predictors))
        coding = learn_coding(data, reference_levels=True)
        z, scale = np.zeros(data.x.shape), np.ones(len(predictors))
        z[:, coding.source], scale[coding.source] = coding.apply(data.x), coding.scale
        scatter = Scatter.of(z, self.classes.number(data.y), data.row_weights, Progress())
        own = np.array([scatter.own(k, shrink, terms) for k in range(len(self.classes))])
        spreads = np.sqrt(np.einsum("kii->ki", own))
        spreads[spreads < 1e-12] = LEAST_SPREAD
        correlations = own[:, 0, -1] / spreads.prod(axis=1) * (len(predictors) > 1)
        means = coding.fill + scatter.means * scale
        return Gaussians(self.classes.positions, self.priors, means, spreads * scale, correlations)


@dataclass(frozen=True, eq=False)
class LinearDiscriminant(_Discriminant, Stored):
    axes: Floats  # terms by discriminant axes
    origin: Floats
    means: Floats  # classes by axes, from the origin
    axis_shares: Floats

    assumption = "LDA gives every class a bell of the same shape, so its boundaries are straight."

    def project(self, x: Floats) -> Floats:
        return steady_product(self.coding.apply_block(x), self.axes) - self.origin

    def _predict_block(self, x: Floats) -> Floats:
        offsets = np.log(self.priors) - np.square(self.means).sum(axis=1) / 2
        return self.classes.probabilities(steady_product(self.project(x), self.means.T) + offsets)

    def gaussians(self, training: Dataset, predictors: Sequence[int]) -> Gaussians:
        return self._bells(training, predictors, 1.0, len(predictors))

    def axis_gaussians(self) -> Gaussians:
        means = self.means[:, :2]
        return Gaussians(
            self.classes.positions, self.priors, means, np.ones_like(means), np.zeros(len(means))
        )


@dataclass(frozen=True, eq=False)
class QuadraticDiscriminant(_Discriminant, Stored):
    means: Floats  # classes by terms
    spherings: Floats  # for each class, the matrix that makes it round
    log_volumes: Floats
    shrink: float

    assumption = "QDA gives each class a bell of its own shape, so its boundaries curve."

    def _predict_block(self, x: Floats) -> Floats:
        z = self.coding.apply_block(x)
        squares = np.empty((len(self.classes), len(x)))
        for mean, sphering, out in zip(self.means, self.spherings, squares, strict=True):
            rounded = steady_product(z - mean, sphering)
            np.einsum("ij,ij->i", rounded, rounded, out=out)
        return self.classes.probabilities(np.log(self.priors) - self.log_volumes - squares.T / 2)

    def gaussians(self, training: Dataset, predictors: Sequence[int]) -> Gaussians:
        return self._bells(training, predictors, self.shrink, self.spherings.shape[2])


def _fit_linear(data: Dataset, params: Params, seed: int, progress: Progress) -> Model:
    progress.check()
    data = counted_rows(data)
    coding, classes = learn_coding(data, progress, reference_levels=True), seen_classes(data)
    if constant := nothing_to_learn(data, len(coding)):
        return constant
    if min(len(coding), len(data)) > MOST_LINEAR_TERMS:
        raise too_many_terms(coding, data.schema, f"LDA (the limit is {MOST_LINEAR_TERMS:,})")
    priors = class_priors(data, classes, params["priors"])
    scatter = Scatter.of(coding.apply(data.x, progress), classes.number(data.y), data.row_weights, progress)
    sphering, flat, factors = detached_if(
        min(len(coding), len(data)) * len(coding) > AT_ONCE**2, scatter.sphering, progress
    )
    progress.check()

    centred = scatter.means - priors @ scatter.means
    rounded = np.column_stack([centred @ sphering, centred[:, flat] * factors])
    _, lengths, directions = np.linalg.svd(rounded * np.sqrt(priors)[:, None], full_matrices=False)
    count = max(min(int((lengths > 1e-12 * lengths[0]).sum()), len(classes) - 1), 1)
    axes = sphering @ directions[:count, : sphering.shape[1]].T
    axes[flat] = factors[:, None] * directions[:count, sphering.shape[1] :].T
    axes *= np.where(centred[-1] @ axes < 0, -1, 1)  # the sign is arbitrary: put the last class on the right
    shares = row_shares(lengths[None, :count] ** 2)[0]

    notes = coding_notes(coding, data, standardised=False) + classes.notes(data.schema)
    if flat.any():
        names = np.array(coding.names(data.schema), object)[flat].tolist()
        notes.append(f"Constant within every class: {quoted_list(names)}. The spread there {WIDENED}.")
    if (rank := sphering.shape[1] + flat.sum()) < len(coding):
        notes.append(
            f"The {len(coding):,} terms are collinear: LDA uses the {rank:,} directions in which they vary."
        )
    origin = priors @ scatter.means @ axes
    return LinearDiscriminant(coding, classes, priors, tuple(notes), axes, origin, centred @ axes, shares)


def _fit_quadratic(data: Dataset, params: Params, seed: int, progress: Progress) -> Model:
    progress.check()
    data, shrink = counted_rows(data), params["shrink"]
    coding, classes = learn_coding(data, progress, reference_levels=True), seen_classes(data)
    if constant := nothing_to_learn(data, len(coding)):
        return constant
    if len(coding) > (most := min(MOST_QUADRATIC_TERMS, len(data) - 1)):
        what = f"QDA on {len(data):,} rows (the limit is {most:,})"
        raise too_many_terms(coding, data.schema, what, "use LDA or naive Bayes")
    priors = class_priors(data, classes, params["priors"])
    scatter = Scatter.of(coding.apply(data.x, progress), classes.number(data.y), data.row_weights, progress)
    kept = independent_columns(scatter.total, progress)
    terms = int(kept.sum())
    total = np.zeros((len(coding), terms))
    total[kept] = np.linalg.inv(np.linalg.cholesky(scatter.total[np.ix_(kept, kept)])).T
    own = [sphering_of(scatter.own(k, shrink, terms), total) for k in range(len(classes))]
    spherings, volumes, widened = map(np.array, zip(*own, strict=True))

    labels, names = np.array(classes.labels(data.schema), object), np.array(coding.names(data.schema), object)
    sentences = [
        (names[~kept], COLLINEAR),
        (labels[scatter.sizes <= terms], "With so few rows of {}, the classes' shared shape fills in."),
        (labels[widened], f"Some terms are constant or collinear within {{}}. The spread there {WIDENED}."),
    ]
    notes = coding_notes(coding, data, standardised=False) + classes.notes(data.schema)
    notes += [sentence.format(quoted_list(which.tolist())) for which, sentence in sentences if len(which)]
    return QuadraticDiscriminant(
        coding, classes, priors, tuple(notes), scatter.means, spherings, volumes, shrink
    )


LDA = Learner(
    key="lda",
    title="LDA",
    summary="Linear discriminant analysis: bell-shaped classes of one shape.",
    fit=_fit_linear,
    parameters=(PRIORS,),
)
QDA = Learner(
    key="qda",
    title="QDA",
    summary="Quadratic discriminant analysis: bell-shaped classes, each of its own shape.",
    fit=_fit_quadratic,
    parameters=(
        Number(
            name="shrink",
            higher_is_simpler=True,
            label="Shrink towards LDA",
            help="Blends each class’s own shape (covariance) with the shared one: 0 is QDA and 1 is LDA.",
            default=0.0,
            low=0,
            high=1,
        ),
        PRIORS,
    ),
)
