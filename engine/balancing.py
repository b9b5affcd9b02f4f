"""Evening out the classes of the training rows."""

from dataclasses import replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.coding import standardise
from engine.classifiers.moments import column_moments
from engine.data.dataset import Dataset
from engine.progress import Progress

NEIGHBOURS = 5
# SMOTE seeks neighbours within random groups of a class of at most this size, so its time stays linear.
NEIGHBOURHOOD = 2000


def balanced(data: Dataset, method: str, seed: int, progress: Progress) -> tuple[Dataset, Bools]:
    """The rows to learn from, and which rows of `data` are among them."""
    kept = np.ones(len(data), bool)
    if method == "none":
        return data, kept
    if method == "weights":
        totals = np.bincount(data.y, data.row_weights)
        each = totals.sum() / np.count_nonzero(totals)
        return replace(data, weights=data.row_weights * each / np.where(totals, totals, 1)[data.y]), kept
    # A stream of its own, so that the draw is unrelated to the folds drawn from the same seed.
    random = np.random.default_rng([seed, 1])
    members = [random.permutation(np.flatnonzero(data.y == k)) for k in np.unique(data.y)]
    if method == "under":
        smallest = min(map(len, members))
        kept[np.concatenate([rows[smallest:] for rows in members])] = False
        return data.take(kept), kept
    return _topped_up(data, members, method == "smote", random, progress), kept


def _topped_up(
    data: Dataset, members: list[Ints], blend: bool, random: np.random.Generator, progress: Progress
) -> Dataset:
    """Bring each class up to the largest. Its rows take turns as the first parent."""
    largest = max(map(len, members))
    pairs = []
    for rows in (rows for rows in members if len(rows) < largest):
        turns = np.arange(largest - len(rows)) % len(rows)
        partners = rows[turns]
        if blend and len(rows) > 1:
            near = _neighbours(data, rows, progress)
            partners = near[turns, random.integers(near.shape[1], size=len(turns))]
        pairs.append(np.column_stack([rows[turns], partners]))
    if not pairs:
        return data
    parents = np.concatenate(pairs).astype(np.int64)
    grown = data.take(np.concatenate([np.arange(len(data)), parents[:, 0]]))
    if blend:
        grown.x[len(data) :] = _between(data, parents, random)
    return replace(grown, parents=parents)


def _between(data: Dataset, parents: Ints, random: np.random.Generator) -> Floats:
    """A point on the line between two rows. A category or a gap comes from the nearer of the two."""
    first, second = data.x[parents[:, 0]], data.x[parents[:, 1]]
    along = random.random((len(parents), 1))
    is_number = np.array([not column.is_category for column in data.schema.predictors], bool)
    blends = is_number & np.isfinite(first) & np.isfinite(second)
    with np.errstate(invalid="ignore"):
        return np.where(blends, first + along * (second - first), np.where(along < 0.5, first, second))


def _neighbours(data: Dataset, rows: Ints, progress: Progress) -> Ints:
    """For each of one class's rows, the nearest others. A different category is two standard deviations."""
    is_category = np.array([column.is_category for column in data.schema.predictors], bool)
    count = min(NEIGHBOURS, len(rows) - 1)
    found = []
    for group in np.array_split(rows, -(-len(rows) // NEIGHBOURHOOD)):
        x = data.x[group]
        numbers = _standardised(x[:, ~is_category])
        # Squared distances, less a term that is the same along each row.
        distances = (numbers**2).sum(axis=1) - 2 * numbers @ numbers.T
        differing = np.zeros(distances.shape, np.int32)
        for codes in np.nan_to_num(x[:, is_category], nan=-1).T:
            progress.check()
            differing += codes[:, None] != codes
        distances += 4 * differing
        np.fill_diagonal(distances, np.inf)
        found.append(group[np.argpartition(distances, count - 1, axis=1)[:, :count]])
        progress.check()
    return np.concatenate(found)


def _standardised(x: Floats) -> Floats:
    """A gap counts as the column's mean."""
    moments = column_moments(x, np.ones(len(x)))
    x = np.where(np.isfinite(x), x, np.nan)
    return standardise(x, moments.mean, np.where(moments.spread > 0, moments.spread, 1))
