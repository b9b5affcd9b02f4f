"""From mixed columns with gaps to a matrix of numbers, by rules learned from the training rows."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.algebra import blocks
from engine.classifiers.moments import column_moments
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.errors import UserError
from engine.parallel import parallel_map
from engine.progress import Progress
from engine.stored import Stored
from engine.wording import quoted_list

MOST_DUMMY_CELLS = 100_000_000
LEFT_OUT = "Left out for never varying in the training rows: {}."
COLLINEAR = "Dropped as collinear (a combination of the columns before): {}."
FARTHEST = 1e12  # standard deviations; beyond it squares could overflow


@dataclass(frozen=True, eq=False)
class Coding(Stored):
    """A number becomes one standardised term, and a category one 0/1 term (dummy) for each level.

    A gap, or a level that the training rows lacked, counts as `fill`. A constant predictor has no term.
    """

    fill: Floats  # for each predictor, its mean or its commonest level
    reference: Floats  # for each predictor, the level that has no term, or NaN
    source: Ints  # for each term, its predictor
    level: Floats  # for each term, its level, or NaN for a number
    centre: Floats  # for each term; 0 for a dummy
    scale: Floats  # for each term; 1 for a dummy

    def __len__(self) -> int:
        return len(self.source)

    @property
    def is_dummy(self) -> Bools:
        return ~np.isnan(self.level)

    def names(self, schema: Schema, joiner: str = "") -> list[str]:
        """The terms as R names them: the column's name, then any level."""
        columns = [schema.predictors[j] for j in self.source]
        return [
            column.name + (joiner + column.levels[int(level)] if column.is_category else "")
            for column, level in zip(columns, self.level, strict=True)
        ]

    def apply(self, x: Floats, progress: Progress = Progress(), out: Floats | None = None) -> Floats:
        """Rows by terms, with no gaps."""
        z = np.empty((len(x), len(self))) if out is None else out

        def fill(rows: slice) -> None:
            progress.check()
            z[rows] = self.apply_block(x[rows])

        parallel_map(fill, blocks(*z.shape))
        return z

    def apply_block(self, x: Floats) -> Floats:
        dummy = self.is_dummy.any()
        z = standardise(
            x.take(self.source, axis=1) if dummy or len(self) < x.shape[1] else x, self.centre, self.scale
        )
        z[np.isnan(z)] = 0
        if dummy:
            z[:, self.is_dummy] = self._dummies(x)
        return z

    def _dummies(self, x: Floats) -> Bools:
        source, level = self.source[self.is_dummy], self.level[self.is_dummy]
        categories, starts, category = np.unique(source, return_index=True, return_inverse=True)
        hit = x[:, source] == level
        known = np.logical_or.reduceat(hit, starts, axis=1) | (x[:, categories] == self.reference[categories])
        return hit | (~known[:, category] & (level == self.fill[source]))


def standardise(x: Floats, centre: Floats, scale: Floats) -> Floats:
    """Gaps stay gaps."""
    with np.errstate(over="ignore"):
        z = np.subtract(x, centre, order="C")
        z /= scale
    return np.clip(z, -FARTHEST, FARTHEST, out=z)


def learn_coding(data: Dataset, progress: Progress = Progress(), *, reference_levels: bool) -> Coding:
    """With `reference_levels` a category's first level has no term, as in R's treatment coding."""
    moments = column_moments(data.x, np.ones(len(data)), progress)
    fill, spread = moments.mean, moments.spread
    reference = np.full(len(fill), np.nan)
    counts = (spread > 0).astype(np.int64)
    levels = {}
    for j, column in enumerate(data.schema.predictors):
        if column.is_category:
            progress.check()
            present = ~np.isnan(data.x[:, j])
            totals = np.bincount(data.x[present, j].astype(np.int64), minlength=1)
            seen = np.flatnonzero(totals)
            fill[j], counts[j] = totals.argmax(), 0
            if len(seen) > 1:
                reference[j] = seen[0] if reference_levels else np.nan
                levels[j] = seen[1:] if reference_levels else seen
                counts[j] = len(levels[j])
    source = np.repeat(np.arange(len(fill), dtype=np.int64), counts)
    dummy = np.isin(source, list(levels))
    level = np.full(len(source), np.nan)
    level[dummy] = np.concatenate([[], *levels.values()])
    centre, scale = np.where(dummy, 0, fill[source]), np.where(dummy, 1, spread[source])
    coding = Coding(fill, reference, source, level, centre, scale)
    if (len(coding) - len(fill)) * len(data) > MOST_DUMMY_CELLS:
        raise too_many_terms(coding, data.schema, f"this model on {len(data):,} rows")
    return coding


def too_many_terms(coding: Coding, schema: Schema, what: str, remedy: str = "use a tree") -> UserError:
    """A refusal that names the category to blame, if there is one."""
    counts = np.bincount(coding.source)
    cause = "Leave some columns out"
    if counts.max() > len(coding) / 4 and counts.max() > 1:
        cause = f"Leave out “{schema.names[counts.argmax()]}”, whose levels make {counts.max():,} of them"
    return UserError(f"{len(coding):,} terms are too many for {what}. {cause}, or {remedy}.")


def coding_notes(coding: Coding, data: Dataset, *, standardised: bool) -> list[str]:
    """What was done to the columns. Standardising is only mentioned where it changes the answer."""
    names = np.array(data.schema.names, object)
    numbers, categories = coding.source[~coding.is_dummy], np.unique(coding.source[coding.is_dummy])
    gaps = np.isnan(data.x)
    gappy = np.asarray(gaps.any(axis=0)) if gaps.any() else np.zeros(len(names), bool)
    first = ", but for the first (the reference)" if np.isfinite(coding.reference).any() else ""
    sentences = [
        (numbers[gappy[numbers]], "Gaps in {} are filled with the mean of the training rows."),
        (
            categories[gappy[categories]],
            "Gaps in {} are filled with the commonest level in the training rows.",
        ),
        (categories, f"Each level of {{}} becomes a 0/1 column (a dummy){first}."),
        (np.setdiff1d(np.arange(len(names)), coding.source), LEFT_OUT),
    ]
    notes = [
        sentence.format(quoted_list(names[columns].tolist()))
        for columns, sentence in sentences
        if len(columns)
    ]
    if standardised and len(numbers):
        notes.append("Numbers are standardised by the mean and standard deviation of the training rows.")
    return notes
