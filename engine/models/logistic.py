"""Logistic regression, for two classes or more."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Bools, Floats
from engine.classifiers.algebra import (
    AT_ONCE,
    BlockPredictor,
    cross_product,
    independent_columns,
    steady_product,
)
from engine.classifiers.classes import SeenClasses, counted_rows, seen_classes
from engine.classifiers.coding import COLLINEAR, Coding, coding_notes, learn_coding, too_many_terms
from engine.classifiers.coefficients import Coefficient, CoefficientTable
from engine.classifiers.detached import detached_if
from engine.classifiers.dummies import widest_category
from engine.classifiers.newton import Likelihood, Optimum, solve
from engine.classifiers.separation import separation_note
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.models.baseline import nothing_to_learn
from engine.models.learner import Learner, Model
from engine.models.parameters import Number, Params
from engine.progress import Progress
from engine.stored import Stored
from engine.wording import quoted_list

MOST_COEFFICIENTS = 2_000


@dataclass(frozen=True, eq=False)
class LogisticModel(BlockPredictor, Stored):
    """The arrays have a row for each class but the first, and columns for the intercept and each term."""

    coding: Coding
    classes: SeenClasses
    weights: Floats  # on the standardised terms
    std_errors: Floats  # in the columns' own units; NaN where withheld
    unbounded: Bools
    kept: Bools  # one row: false for a collinear term
    deviance: float
    null_deviance: float
    rows: int
    ridge: float
    notes: tuple[str, ...]

    @property
    def separation(self) -> str:
        return self.notes[0] if self.unbounded.any() else ""

    def log_scores(self, x: Floats) -> Floats:
        """The log-odds of each seen class against the first."""
        scores = np.zeros((len(x), len(self.classes)))
        scores[:, 1:] = steady_product(self.coding.apply_block(x), self.weights[:, 1:].T) + self.weights[:, 0]
        return scores

    @property
    def _width(self) -> int:
        return len(self.coding) + self.classes.total

    def _predict_block(self, x: Floats) -> Floats:
        return self.classes.probabilities(self.log_scores(x))

    def coefficients(self, schema: Schema) -> CoefficientTable:
        coding, (reference, *outcomes) = self.coding, self.classes.labels(schema)
        terms, sources = ["(Intercept)", *coding.names(schema)], [None, *coding.source.tolist()]
        with np.errstate(over="ignore"):
            estimates = self.weights / np.append(1, coding.scale)
        estimates[:, 0] -= self.weights[:, 1:] @ (coding.centre / coding.scale)
        cells = [table.tolist() for table in (estimates, self.std_errors, self.unbounded)]
        rows = tuple(
            Coefficient(outcome, terms[j], sources[j], *(table[k][j] for table in cells))
            for k, outcome in enumerate(outcomes)
            for j in np.flatnonzero(self.kept)
        )
        levels = {
            column.name: column.levels[int(level)]
            for column, level in zip(schema.predictors, coding.reference, strict=True)
            if not math.isnan(level)
        }
        dropped = tuple(terms[j] for j in np.flatnonzero(~self.kept))
        aic = math.nan if self.ridge else self.deviance + 2 * len(rows)
        freedom = self.rows * len(outcomes) - len(rows)
        return CoefficientTable(
            rows, reference, levels, dropped, self.deviance, self.null_deviance, freedom, aic
        )

    def summary(self, schema: Schema) -> dict[str, Any]:
        return self.coefficients(schema).plain()

    def summary_text(self, schema: Schema) -> str:
        return self.coefficients(schema).text()


def _fit(data: Dataset, params: Params, seed: int, progress: Progress) -> Model:
    progress.check()
    data, ridge = counted_rows(data), params["ridge"]
    coding, classes = learn_coding(data, progress, reference_levels=True), seen_classes(data)
    if len(classes) == 1 and (constant := nothing_to_learn(data, len(coding))):
        return constant
    _check_size(data, coding, len(classes), ridge)
    y, design = classes.number(data.y), np.empty((len(data), len(coding) + 1))
    design[:, 0] = 1
    coding.apply(data.x, progress, out=design[:, 1:])
    notes = coding_notes(coding, data, standardised=ridge > 0) + classes.notes(data.schema)

    dummies = widest_category(coding.source)
    likelihood = Likelihood(design, y, len(classes), data.row_weights, ridge, progress, dummies)
    kept = np.ones(len(coding) + 1, bool)
    if not ridge:
        kept = independent_columns(likelihood.products, progress)
    if not kept.all():
        twins = quoted_list(np.array(coding.names(data.schema), object)[~kept[1:]].tolist())
        notes.append(COLLINEAR.format(twins))
        likelihood = replace(
            likelihood, design=design.compress(kept, axis=1), dummies=widest_category(coding.source[kept[1:]])
        )
    maximise = _maximise_wide if ridge and len(coding) >= len(data) else Likelihood.maximise
    large = _unknowns(data, coding, len(classes)) > AT_ONCE
    optimum = detached_if(large, lambda: maximise(likelihood), progress)

    shape = (len(classes) - 1, len(kept))
    weights, errors, unbounded = np.zeros(shape), np.full(shape, np.nan), np.zeros(shape, bool)
    weights[:, kept] = optimum.coefficients
    if ridge:
        notes.append("The ridge penalty shrinks the estimates, so standard errors and p-values do not apply.")
    else:
        errors[:, kept], unbounded[:, kept] = detached_if(
            large, lambda: _std_errors(optimum, coding, kept), progress
        )
    if unbounded.any():
        labels, terms = classes.labels(data.schema), np.asarray(unbounded[:, 1:].any(axis=0))
        notes.insert(0, separation_note(data.schema, coding, design[:, 1:], y, labels, terms))
    totals = np.bincount(y, data.row_weights)
    null = float(-2 * totals @ np.log(totals / totals.sum()))
    return LogisticModel(
        coding,
        classes,
        weights,
        errors,
        unbounded,
        kept,
        optimum.deviance,
        null,
        len(data),
        ridge,
        tuple(notes),
    )


def _unknowns(data: Dataset, coding: Coding, classes: int) -> int:
    return (min(len(coding), len(data)) + 1) * (classes - 1)


def _check_size(data: Dataset, coding: Coding, classes: int, ridge: float) -> None:
    if not ridge and len(coding) >= len(data):
        what = f"a logistic regression on {len(data):,} rows"
        raise too_many_terms(coding, data.schema, what, "set the ridge penalty above 0")
    if _unknowns(data, coding, classes) > MOST_COEFFICIENTS:
        what = (
            f"a logistic regression of {classes:,} classes (the limit is {MOST_COEFFICIENTS:,} coefficients)"
        )
        raise too_many_terms(coding, data.schema, what)


def _maximise_wide(likelihood: Likelihood) -> Optimum:
    """A ridge solution lies in the span of the rows, so a wide table can be turned to fewer columns."""
    z = likelihood.design[:, 1:]
    products = cross_product(z.T, None, likelihood.progress)
    # Centred rows are never independent. A trace on the diagonal, little above rounding, makes them so.
    rows = np.linalg.cholesky(products + 1e-14 * max(products.trace(), 1) * np.eye(len(z)))
    turned = replace(likelihood, design=np.column_stack([np.ones(len(z)), rows]), dummies=None).maximise()
    slopes = np.linalg.solve(rows.T, turned.coefficients[:, 1:].T).T @ z
    return replace(turned, coefficients=np.column_stack([turned.coefficients[:, 0], slopes]))


def _std_errors(optimum: Optimum, coding: Coding, kept: Bools) -> tuple[Floats, Bools]:
    """In the columns' own units. Separation shows in a variance that has swollen, or is still swelling."""
    others, width = optimum.coefficients.shape
    to_origin = np.append(1, -coding.centre / coding.scale)[kept]

    def variances(curvature: Floats) -> Floats:
        covariance = solve(curvature, np.eye(len(curvature))).reshape(others, width, others, width)
        found = np.einsum("kiki->ki", covariance).copy()
        found[:, 0] = np.einsum("kikj,i,j->k", covariance, to_origin, to_origin)
        return found

    last = variances(optimum.curvatures[-1])
    unbounded = last <= 0
    if optimum.runaway:
        first, earlier = map(variances, optimum.curvatures[:2])
        unbounded |= (last > 1e6 * first) | (last > 1.5 * earlier)
    with np.errstate(over="ignore"):
        return np.sqrt(np.where(unbounded, np.nan, last)) / np.append(1, coding.scale)[kept], unbounded


LOGISTIC = Learner(
    key="logistic",
    title="Logistic regression",
    summary="A straight boundary, with a coefficient and an odds ratio for each predictor.",
    fit=_fit,
    parameters=(
        Number(
            name="ridge",
            higher_is_simpler=True,
            label="Ridge penalty",
            help="Pulls the standardised coefficients towards 0. At 0 the fit is R’s glm.",
            default=0.0,
            low=0,
            high=1e6,
            log=True,
            tuning=(0.01, 1000),
        ),
    ),
)
