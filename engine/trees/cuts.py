"""All the ways to cut one variable in one node, ready for dragging from each to the next."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import Dataset
from engine.data.schema import Column, Schema
from engine.errors import UserError
from engine.trees import spread
from engine.trees.codes import LEFT
from engine.trees.probing import Probe
from engine.trees.routing import sides
from engine.trees.tree import Split
from engine.trees.wording import split_text

_MOST_CUTS = 2000  # beyond this, each stretch of neighbouring cuts is stood for by its best


@dataclass(frozen=True, eq=False)
class Side:
    rows: int
    totals: Floats  # each class's weight; for regression the weight, and the weighted sum of the target

    @property
    def shares(self) -> Floats:
        return self.totals / self.totals.sum()

    @property
    def mean(self) -> float:
        return float(self.totals[1] / self.totals[0])


@dataclass(frozen=True, eq=False)
class Cuts:
    """An unordered category's levels are lined up by outcome, as CART does, and then cut like a number."""

    schema: Schema
    variable: int
    axis: spread.Axis
    values: Floats  # distinct, in the order of the axis
    first_above: Ints  # for each cut, the position in `values` where its upper side starts
    improvements: Floats
    allowed: Bools  # leaves enough rows on each side for CART
    rows_below: Ints  # for each cut, and at last for all rows that have the variable
    totals_below: Floats  # likewise
    missing: int
    target_range: tuple[float, float]
    given: int | None  # the cut that equals the split that was asked about
    bars: spread.Bars | None
    points: tuple[Floats, Floats] | None

    def __len__(self) -> int:
        return len(self.first_above)

    @property
    def column(self) -> Column:
        return self.schema.predictors[self.variable]

    @property
    def places(self) -> Floats:
        return self.axis.places[self.first_above - 1] / 2 + self.axis.places[self.first_above] / 2

    def nearest(self, place: float) -> int:
        return int(np.argmin(np.abs(self.places - place)))

    def split(self, index: int) -> Split:
        """With the lower side on the left."""
        start, gain = self.first_above[index], float(self.improvements[index])
        if self.column.is_category and not self.column.ordered:
            left, right = (tuple(sorted(map(int, part))) for part in np.split(self.values, [start]))
            return Split(self.variable, left_levels=left, right_levels=right, improvement=gain)
        low, high = self.values[start - 1 : start + 1].tolist()
        middle = low / 2 + high / 2
        cut = np.floor(middle) + 0.5 if self.column.is_category else middle if middle > low else high
        return Split(self.variable, float(cut), improvement=gain, neighbours=(low, high))

    def with_level_moved(self, index: int, level: int) -> Split | None:
        """That cut with one unordered level on its other side. None if a side would be empty."""
        split = self.split(index)
        left, right = (tuple(sorted({*side} ^ {level})) for side in (split.left_levels, split.right_levels))
        return Split(self.variable, left_levels=left, right_levels=right) if left and right else None

    def text(self, index: int, side: int = LEFT, most_levels: int = 3) -> str:
        return split_text(self.split(index), side, self.schema, None, most_levels)

    def sides(self, index: int) -> tuple[Side, Side]:
        rows, totals = int(self.rows_below[index]), self.totals_below[index]
        return Side(rows, totals), Side(int(self.rows_below[-1]) - rows, self.totals_below[-1] - totals)


def cuts_of(probe: Probe, rows: Ints, variable: int, split: Split | None = None) -> Cuts | None:
    """None if none of the rows has the variable. A `split` of that variable is sure to be among the cuts."""
    whole = probe.data
    known = whole.only([variable]).take(rows[np.isfinite(whole.x[rows, variable])])
    if not len(known):
        return None
    column, classes = whole.schema.predictors[variable], len(whole.schema.classes)
    values, ranks = np.unique(known.x[:, 0], return_inverse=True)
    side: Ints = np.zeros(len(values), np.int64)
    if split is not None:
        side = sides(replace(split, variable=0), values[:, None])
    if column.is_category and not column.ordered:
        order = _level_order(known, ranks, side)
        values, ranks, side = values[order], np.argsort(order)[ranks], side[order]
    axis = (
        spread.level_axis([column.levels[int(code)] for code in values])
        if column.is_category
        else spread.number_axis(values)
    )
    improvements, allowed = _curve(probe, known, ranks)
    if not np.isfinite(improvements).all():
        raise UserError(
            f"The values of {whole.schema.target.name} are too large to plot their sums of squares."
        )
    changes = np.flatnonzero(np.diff(side))[:1]
    kept = np.union1d(_thinned(improvements), changes)
    given = int(np.searchsorted(kept, changes[0])) if len(changes) else None
    edge = float(axis.places[changes[0] : changes[0] + 2].mean()) if len(changes) else None
    stretch = np.searchsorted(kept, ranks)
    return Cuts(
        whole.schema,
        variable,
        axis,
        values,
        first_above=kept + 1,
        improvements=improvements[kept],
        allowed=allowed[kept],
        rows_below=np.cumsum(np.bincount(stretch)),
        totals_below=np.cumsum(_totals(known, stretch), axis=0),
        missing=len(rows) - len(known),
        target_range=(float(known.y.min()), float(known.y.max())),
        given=given,
        bars=spread.class_bars(axis, ranks, known.y, known.row_weights, classes, edge) if classes else None,
        points=None if classes else spread.scatter(axis, ranks, known.y),
    )


def _level_order(known: Dataset, ranks: Ints, side: Ints) -> Ints:
    """By the side that they take, then by their mean target or class position."""
    weights = known.row_weights
    return np.lexsort((np.bincount(ranks, weights * known.y) / np.bincount(ranks, weights), side))


def _curve(probe: Probe, known: Dataset, ranks: Ints) -> tuple[Floats, Bools]:
    """The improvement at every cut of the ranks, under the priors and costs of the whole data."""
    ranked = copy(probe)
    schema = replace(known.schema, predictors=(Column("rank"),))
    ranked.data = replace(known, schema=schema, x=ranks.astype(np.float64)[:, None])
    ranked.used = np.ones(len(known), bool)
    curve = ranked.cut_curve(ranked.used, 0)
    return curve.improvements, curve.allowed


def _thinned(improvements: Floats) -> Ints:
    length = max(-(-len(improvements) // _MOST_CUTS), 1)
    padded = np.append(improvements, np.full(-len(improvements) % length, -1.0)).reshape(-1, length)
    return padded.argmax(axis=1) + np.arange(len(padded)) * length


def _totals(known: Dataset, stretch: Ints) -> Floats:
    weights, classes = known.row_weights, len(known.schema.classes)
    if not classes:
        return np.column_stack([np.bincount(stretch, weights), np.bincount(stretch, weights * known.y)])
    return spread.class_totals(stretch, known.y, weights, classes)
