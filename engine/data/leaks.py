"""Finding predictors that give the target away."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats, Ints
from engine.counting import cross_table
from engine.data.dataset import Dataset
from engine.progress import Progress

_SAMPLE = 2000
_FEWEST_ROWS = 20
_COLUMNS_AT_ONCE = 100
_SLACK = 0.02  # the share of the errors of always guessing the commonest class that may remain


def giveaways(data: Dataset, progress: Progress) -> tuple[str, ...]:
    """The predictors that alone tell the target almost without fault, judged on a sample of the rows."""
    if len(data) < _FEWEST_ROWS:
        return ()
    if len(data) > _SAMPLE:
        data = data.take(_sample(data))
    found = []
    for j in _suspects(data, progress):
        progress.check()
        column, values = data.schema.predictors[j], data.x[:, j]
        if data.schema.classes:
            tells = _tells_class(values, data.y, column.is_category)
        else:
            tells = not column.is_category and _tells_number(values, data.y)
        if tells:
            found.append(column.name)
    return tuple(found)


def _suspects(data: Dataset, progress: Progress) -> Iterator[int]:
    """Passes over the numbers along which the class changes too often, many columns at a time."""
    columns, classes = data.schema.predictors, len(data.schema.classes)
    if not classes:
        yield from range(len(columns))
        return
    most_changes = 2 * _SLACK * len(data) + classes  # a row out of place makes two
    for start in range(0, len(columns), _COLUMNS_AT_ONCE):
        progress.check()
        along = data.y[np.argsort(data.x[:, start : start + _COLUMNS_AT_ONCE], axis=0)]
        changes = np.count_nonzero(np.diff(along, axis=0), axis=0).tolist()
        yield from (j for j, n in enumerate(changes, start) if n <= most_changes or columns[j].is_category)


def _sample(data: Dataset) -> Ints:
    """Even by class, so that a rare class is there to be told apart."""
    classes = len(data.schema.classes)
    groups = [np.flatnonzero(data.y == code) for code in range(classes)] or [np.arange(len(data))]
    random, each = np.random.default_rng(0), _SAMPLE // len(groups)
    return np.concatenate([random.choice(rows, min(each, len(rows)), replace=False) for rows in groups])


def _tells_class(values: Floats, y: Ints, is_category: bool) -> bool:
    sizes = np.bincount(y)
    to_explain = len(y) - sizes.max()
    if to_explain < 5:
        return False
    distinct, groups = np.unique(values, return_inverse=True)  # the missing rows are one group
    counts = cross_table(groups, y, (len(distinct), len(sizes)))
    errors = len(y) - counts.max(axis=1).sum()
    if is_category:  # a level of one row is always pure, and shows nothing
        errors += (counts.sum(axis=1) == 1).sum()
    else:  # each class must keep to its own stretch of the numbers
        changes = np.count_nonzero(np.diff(counts[~np.isnan(distinct)].argmax(axis=1)))
        errors += max(changes - len(sizes) + 1, 0)
    return bool(errors <= _SLACK * to_explain)


def _tells_number(values: Floats, y: Floats) -> bool:
    present = ~np.isnan(values)
    if present.sum() < max(_FEWEST_ROWS, len(y) / 2):
        return False
    ranks = [np.unique(numbers[present], return_inverse=True)[1] for numbers in (values, y)]
    return all(rank.any() for rank in ranks) and bool(abs(np.corrcoef(ranks[0], ranks[1])[0, 1]) > 0.9995)
