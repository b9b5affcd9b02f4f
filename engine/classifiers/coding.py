"""From mixed columns with gaps to a matrix of numbers, by rules learned from the training rows."""

from dataclasses import dataclass
from functools import cached_property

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
        terms, sources, centre, scale = self._numbers
        numbers = standardise(x if len(terms) == x.shape[1] else x.take(sources, axis=1), centre, scale)
        if len(terms) == len(self):
            return numbers
        z = np.zeros((len(x), len(self)))
        z[:, terms] = numbers
        for j, term_of in self._categories.items():
            term = term_of[np.fmin(x[:, j], len(term_of) - 1).astype(np.int64)]
            rows = np.flatnonzero(term >= 0)
            z[rows, term[rows]] = 1
        return z

    @cached_property
    def _numbers(self) -> tuple[Ints, Ints, Floats, Floats]:
        terms = np.flatnonzero(~self.is_dummy)
        return terms, self.source[terms], self.centre[terms], self.scale[terms]

    @cached_property
    def _categories(self) -> dict[int, Ints]:
        """For each category, the term of each level, or -1. The last entry is for gaps and later levels."""
        found = {}
        for j in np.unique(self.source[self.is_dummy]).tolist():
            terms = np.arange(*np.searchsorted(self.source, [j, j + 1]))
            levels = self.level[terms].astype(np.int64)
            found[j] = np.full(levels.max() + 2, terms[levels == self.fill[j]].max(initial=-1))
            found[j][levels] = terms
            if not np.isnan(self.reference[j]):
                found[j][int(self.reference[j])] = -1
        return found


def standardise(x: Floats, centre: Floats, scale: Floats) -> Floats:
    """A gap becomes 0."""
    with np.errstate(over="ignore"):
        z = np.subtract(x, centre, order="C")
        z /= scale
        if np.vdot(z, z) < FARTHEST**2:  # one quick pass shows that there is no gap and nothing to clip
            return z
    z[np.isnan(z)] = 0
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
    columns = data.schema.predictors
    numbers, categories = coding.source[~coding.is_dummy], np.unique(coding.source[coding.is_dummy])
    gaps = np.isnan(data.x)
    gappy = np.asarray(gaps.any(axis=0)) if gaps.any() else np.zeros(len(columns), bool)
    first = ", but for the first (the reference)" if np.isfinite(coding.reference).any() else ""
    sentences = [
        (numbers[gappy[numbers]], "Gaps in {} are filled with the mean of the training rows."),
        (
            categories[gappy[categories]],
            "Gaps in {} are filled with the commonest level in the training rows.",
        ),
        (categories, f"Each level of {{}} becomes a 0/1 column (a dummy){first}."),
        (np.flatnonzero(np.bincount(coding.source, minlength=len(columns)) == 0), LEFT_OUT),
    ]
    notes = [
        sentence.format(quoted_list([columns[j].name for j in which]))
        for which, sentence in sentences
        if len(which)
    ]
    if gappy.any():
        notes.append("R would leave out the rows that have gaps, so its numbers differ.")
    if standardised and len(numbers):
        notes.append("Numbers are standardised by the mean and standard deviation of the training rows.")
    return notes
