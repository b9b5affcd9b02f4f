"""The two axes of a map: where a value is drawn, and which value a place stands for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.limits import check_magnitude
from engine.data.schema import Column, Schema
from engine.errors import UserError
from engine.models.registry import learner
from engine.pictures.rug import jitter
from engine.progress import Progress
from engine.selecting import at_most
from engine.trees.abilities import HasTrees

MOST_LEVELS = 200
_SAMPLE = 5_000
_STRIPS = 15  # a number's range is this many times as wide as the strip for its gaps
_FEWEST_TO_CROP = 200
_MOST_STEPS = 25
_RIM = 0.08  # between a generated row and the edge of its map


@dataclass(frozen=True)
class Axis:
    """A category's levels lie at 0, 1, 2… Rows that miss the value lie in a strip from `start` to `low`."""

    column: Column
    low: float
    high: float
    gaps: bool = False
    is_outcome: bool = False  # the target, which no model looks at
    cropped: bool = False  # a few far rows lie beyond it
    stepped: bool = False  # a few whole numbers, whose rows would hide one another

    @property
    def start(self) -> float:
        return self.low - self.gaps * (1 if self.column.is_category else (self.high - self.low) / _STRIPS)

    def edges(self, cells: int) -> Floats:
        """Of about so many equal cells, none of which straddles two levels or the strip's border."""
        parts = len(self.column.levels) + self.gaps if self.column.is_category else _STRIPS + 1
        return np.linspace(self.start, self.high, parts * -(-cells // parts) + 1)

    def well_inside(self, place: float) -> float:
        """The nearest place at which a new row would not widen the axis."""
        return min(max(place, self.low + _RIM), self.high - _RIM)

    def values(self, places: Floats) -> Floats:
        values = np.floor(places + 0.5) if self.column.is_category else places
        return np.where((places < self.low) | self.is_outcome, np.nan, values)

    def places(self, values: NDArray[Any], offsets: Floats) -> Floats:
        """`offsets`, within ±0.5, spread rows that share a level or the strip. NaN is off the map."""
        places = values + 0.7 * offsets if self.column.is_category or self.stepped else values
        places = np.where((places < self.low) | (places > self.high), np.nan, places)
        return np.where(
            np.isnan(values), self.start + (0.5 + 0.6 * offsets) * (self.low - self.start), places
        )


@dataclass(frozen=True)
class Plane:
    x: Axis
    y: Axis

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(axis.column.name for axis in (self.x, self.y) if not axis.is_outcome)

    @property
    def shows_curve(self) -> bool:
        """A predicted number is read off the vertical axis, not from a colour."""
        return self.y.is_outcome and not self.y.column.is_category

    def others(self, schema: Schema) -> int:
        """How many predictors the map does not show."""
        return len(set(schema.names) - set(self.predictors))

    def narrowed(self, data: Dataset) -> Dataset:
        """The rows with only the predictors on the axes, in their old order."""
        return data.only([j for j, name in enumerate(data.schema.names) if name in self.predictors])

    def places(self, data: Dataset, rows: Ints) -> tuple[Floats, Floats]:
        x, y = (
            axis.places(_values(data, axis.column.name)[rows], jitter(data.row_ids[rows], step) / 2)
            for axis, step in ((self.x, 0.7548776662), (self.y, 0.5698402910))
        )
        return x, y


def axis_names(schema: Schema) -> tuple[str, ...]:
    """The predictors that can be drawn along an axis."""
    return tuple(column.name for column in schema.predictors if len(column.levels) <= MOST_LEVELS)


def plane_of(data: Dataset, x: str, y: str, frame: float = 0.0, crop: bool = True) -> Plane:
    """`y` may name the target. Numbers reach at least `frame` from 0; if not, `crop` drops far rows."""
    return Plane(_axis(data, x, frame, crop), _axis(data, y, frame, crop))


def _values(data: Dataset, name: str) -> NDArray[Any]:
    return data.y if name == data.schema.target.name else data.x[:, data.schema.names.index(name)]


def _axis(data: Dataset, name: str, frame: float, crop: bool) -> Axis:
    schema, values = data.schema, _values(data, name)
    is_outcome = name == schema.target.name
    column = schema.target if is_outcome else schema.predictors[schema.names.index(name)]
    gaps, known = bool(np.isnan(values).any()), values[np.isfinite(values)]
    if column.is_category:
        return Axis(column, -0.5, max(len(column.levels), 1) - 0.5, gaps, is_outcome)
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    if frame:
        return Axis(column, min(low - _RIM, -frame), max(high + _RIM, frame), gaps, is_outcome)
    if 0 < high - low <= min(_MOST_STEPS, len(known) / 10) and (known == known.round()).all():
        return Axis(column, low - 0.5, high + 0.5, gaps, is_outcome, stepped=True)
    cropped = False
    if crop and len(known) >= _FEWEST_TO_CROP:
        first, last = np.quantile(known, [0.01, 0.99], method="nearest").tolist()
        if cropped := 0 < last - first < (high - low) / 3:
            low, high = max(low, first - (last - first) / 4), min(high, last + (last - first) / 4)
    check_magnitude(name, (low, high))
    margin = max((high - low) * 0.04, abs(high) * 1e-12) if high > low else abs(high) / 10 or 0.5
    return Axis(column, low - margin, high + margin, gaps, is_outcome, cropped)


def telling_pair(data: Dataset, progress: Progress = Progress()) -> tuple[str, str]:
    """The two predictors that a small tree leans on most, with a number among them if it uses one.

    A lone predictor is paired with the target.
    """
    names = axis_names(data.schema)
    if not names:
        raise UserError(f"A map needs a predictor that is a number or has at most {MOST_LEVELS} levels.")
    if len(names) <= 2:
        return names[0], (*names, data.schema.target.name)[1]
    sample = data.take(at_most(np.arange(len(data)), _SAMPLE, 0))
    sample = sample.only([j for j, c in enumerate(data.schema.predictors) if len(c.levels) <= MOST_LEVELS])
    method = learner("tree")
    model = method.fit(sample, method.complete({"depth": 3, "cp": 0, "cp_folds": 0}), 0, progress.quiet())
    assert isinstance(model, HasTrees)
    tree = model.member(0, sample)
    assert tree.improvement is not None
    inner = ~tree.is_leaf
    own = np.bincount(tree.variable[inner], tree.improvement[inner], len(names))
    ranked = np.lexsort((-tree.importance(len(names)), -own)).tolist()
    is_category = [column.is_category for column in sample.schema.predictors]
    pair = ranked[:2]
    if all(is_category[j] for j in pair):  # rows would differ by their jitter alone
        pair[1] = next((j for j in ranked if own[j] and not is_category[j]), pair[1])
    pair.sort(key=is_category.__getitem__)  # a number goes across, where there is more room
    return names[pair[0]], names[pair[1]]


def typical_row(data: Dataset) -> Floats:
    """Each number's median and each category's commonest level."""
    rows = at_most(np.arange(len(data)), 20 * _SAMPLE, 0)
    typical = np.full(len(data.schema.predictors), np.nan)
    for j, column in enumerate(data.schema.predictors):
        values = data.x[rows, j]
        if len(known := values[~np.isnan(values)]):
            typical[j] = (
                np.bincount(known.astype(np.int64)).argmax() if column.is_category else np.median(known)
            )
    return typical
