"""How one variable is spread over a node's rows, laid out along an axis for drawing."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.counting import cross_table
from engine.trees.wording import number_text

_BINS = 36
_MOST_POINTS = 1500
_SPIKE = 3  # a bar this many times as tall as the next is drawn cut down
_LEAST_SPAN = 0.2  # of an even axis, for the middle four fifths of the values
_UNEVEN_TICKS = 5


@dataclass(frozen=True, eq=False)
class Axis:
    """Where each of a variable's distinct values stands."""

    places: Floats  # ascending
    ticks: tuple[tuple[float, str], ...] | None = None  # None if the places are the values themselves
    uneven: bool = False  # by rank, since a few extreme values would squeeze the rest into a corner

    @property
    def limits(self) -> tuple[float, float]:
        first, last = float(self.places[0]), float(self.places[-1])
        margin = (last - first) / max(len(self.places) - 1, 1) / 2 or 0.5
        return first - margin, last + margin


@dataclass(frozen=True, eq=False)
class Bars:
    starts: Floats
    ends: Floats
    heights: Floats  # bars by classes
    spike: tuple[float, float] | None = None  # the place and true height of a bar that was cut down


def number_axis(values: Floats) -> Axis:
    """For distinct values, ascending."""
    low, high = values[len(values) // 10] / 2, values[-1 - len(values) // 10] / 2
    span, largest = values[-1] / 2 - values[0] / 2, np.abs(values).max()
    plottable = 1e-6 < span < 1e9 and span > largest * 1e-4
    if plottable and high - low >= _LEAST_SPAN * span:
        return Axis(values)
    ranks = np.unique(np.linspace(0, len(values) - 1, _UNEVEN_TICKS if largest < 1e7 else 3).astype(np.int64))
    texts = next(
        (
            t
            for digits in range(2, 18)
            if len(set(t := [number_text(v, digits) for v in values[ranks]])) == len(ranks)
        ),
        [repr(value) for value in values[ranks].tolist()],
    )
    return Axis(
        np.arange(len(values), dtype=float), tuple(zip(ranks.tolist(), texts, strict=True)), len(values) > 2
    )


def level_axis(labels: list[str]) -> Axis:
    return Axis(np.arange(len(labels), dtype=float), tuple(enumerate(labels)))


def class_bars(
    axis: Axis, ranks: Ints, y: Ints, weights: Floats, classes: int, edge_at: float | None = None
) -> Bars:
    """A bar for each value if they are few, else a histogram in which no bar straddles `edge_at`."""
    places = axis.places
    if len(places) <= _BINS or (axis.ticks and not axis.uneven):
        gap = np.diff(places).min() if len(places) > 1 else 1.0
        half = 0.4 * max(gap, (places[-1] - places[0]) / max(150, len(places)))
        starts, ends, bins = places - half, places + half, ranks
    else:
        step, grain = (places[-1] - places[0]) / _BINS, float(np.diff(places).min())
        # Bins of a whole number of the data's own steps do not comb.
        step = np.ceil(step / grain) * grain if grain > step / 20 else step
        origin = places[0] - grain / 2 if edge_at is None else edge_at
        numbers = np.floor((places - origin) / step).astype(np.int64)
        starts = origin + step * np.arange(numbers[0], numbers[-1] + 1)
        starts, ends, bins = starts + step * 0.04, starts + step * 0.96, (numbers - numbers[0])[ranks]
    heights = class_totals(bins, y, weights, classes)
    totals = heights.sum(axis=1)
    tallest, second = int(totals.argmax()), np.sort(totals)[-2:][0]
    if len(totals) < 8 or not 0 < _SPIKE * second < totals[tallest]:
        return Bars(starts, ends, heights)
    heights[tallest] *= 1.5 * second / totals[tallest]
    return Bars(starts, ends, heights, (float(ends[tallest]), float(totals[tallest])))


def class_totals(groups: Ints, y: Ints, weights: Floats, classes: int) -> Floats:
    """Groups by classes: their weight."""
    return cross_table(groups, y, (groups.max() + 1, classes), weights)


def scatter(axis: Axis, ranks: Ints, y: Floats) -> tuple[Floats, Floats]:
    """A sample of the rows. Those of a category are spread sideways a little, so that they can be seen."""
    random = np.random.default_rng(0)
    shown = random.choice(len(y), min(len(y), _MOST_POINTS), replace=False)
    jitter = random.uniform(-0.25, 0.25, len(shown)) if axis.ticks and not axis.uneven else 0
    return axis.places[ranks[shown]] + jitter, y[shown]
