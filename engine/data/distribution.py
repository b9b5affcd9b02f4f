"""How a column's values are spread, class by class."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.arrays import Floats, Ints
from engine.counting import cross_table
from engine.data.choices import chosen_column, chosen_kind
from engine.data.dates import date_label
from engine.data.inspection import mean_of
from engine.data.labels import level_counts
from engine.data.prepare import Prepared
from engine.data.schema import Column, Kind
from engine.selecting import largest
from engine.ticks import round_step
from engine.wording import counted, number

_BINS = 24
_MOST_BARS = 60
_TICKS = 6


@dataclass(frozen=True, eq=False)
class Distribution:
    """Over the rows in use. Bar `i` is drawn at `i`."""

    column: Column  # as a learner would get it
    bars: tuple[str, ...]  # what each holds
    ticks: dict[float, str]  # for numbers, the places to label; empty for a category
    counts: Ints  # classes by bars; a single class for regression
    row_bars: Ints  # each row's bar, or -1
    median: float  # NaN for a category
    summary: str

    @property
    def shares(self) -> Floats:
        """Each class's share of each bar."""
        return self.counts / np.maximum(self.counts.sum(axis=0), 1)


def distribution(prepared: Prepared, name: str) -> Distribution:
    data = prepared.data
    column, values = chosen_column(prepared.table, prepared.choices, name)
    values = values[data.row_ids]
    present = values[~np.isnan(values)]
    ticks: dict[float, str] = {}
    bars: list[str] = []
    middle = math.nan
    if not len(present):
        row_bars, summary = np.full(len(values), -1), "No values"
    elif column.is_category:
        bars, row_bars, summary = _by_level(column, values)
    else:
        is_date = chosen_kind(prepared.table, prepared.choices, name) == Kind.DATE
        bars, row_bars, ticks = _by_bin(values, present, date_label if is_date else _short)
        middle = float(np.median(present / 2) * 2)
        summary = f"From {number(present.min())} to {number(present.max())}, median {number(middle)}"
        summary += f", mean {number(mean_of(present))}"
        if is_date:
            summary = f"From {date_label(present.min())} to {date_label(present.max())}"
    barred, classes = row_bars >= 0, len(data.schema.classes)
    counts = cross_table(data.y[barred] if classes else 0, row_bars[barred], (classes or 1, len(bars)))
    return Distribution(column, tuple(bars), ticks, counts, row_bars, middle, summary)


def _by_level(column: Column, codes: Floats) -> tuple[list[str], Ints, str]:
    sizes = level_counts(codes, len(column.levels))
    in_use = np.flatnonzero(sizes)
    shown = largest(sizes, 8) if len(in_use) > _MOST_BARS else in_use
    bars = [column.levels[code] for code in shown]
    bar_of = np.full(len(column.levels) + 1, len(bars))
    bar_of[shown] = np.arange(len(shown))
    if len(shown) < len(in_use):
        bars.append(f"({len(in_use) - len(shown):,} others)")
    if (gaps := np.isnan(codes)).any():
        bar_of[-1] = len(bars)
        bars.append("(missing)")
    summary = counted(len(in_use), "label") + (", in order" if column.ordered else "")
    return bars, bar_of[np.where(gaps, -1, codes).astype(np.int64)], summary


def _by_bin(
    values: Floats, present: Floats, label: Callable[[float], str]
) -> tuple[list[str], Ints, dict[float, str]]:
    """Bins of a round width, or a bar for each whole number if there are few."""
    low, high = float(present.min()), float(present.max())
    if high / 2 - low / 2 < max(abs(high) * 1e-9, 1e-290) or (
        high / 2 - low / 2 <= _BINS and (present == present.round()).all()
    ):
        places = [low + offset for offset in range(int(min(high - low, 2 * _BINS)) + 1)]
        bars = [label(place) for place in places]
        every = round_step(len(bars) / (2 * _TICKS), 1)
        ticks = {float(i): bars[i] for i, place in enumerate(places) if every == 1 or place % every == 0}
        positions = np.floor(values - low)
    else:
        width = round_step(high / _BINS / 1.5 - low / _BINS / 1.5, 0)
        first, last = (math.floor(round(end / width, 9)) for end in (low, high))
        edges = [label(step * width) for step in range(first, last + 2)]
        bars = [f"{start} to under {end}" for start, end in pairwise(edges)]
        every = round(round_step(width * (len(bars) / (1.5 * _TICKS)), width) / width)
        ticks = {i - 0.5: edge for i, edge in enumerate(edges) if (first + i) % every == 0}
        positions = np.floor(np.round(values / width, 9)) - first
    return bars, np.where(np.isnan(values), -1, np.clip(positions, 0, len(bars) - 1)).astype(np.int64), ticks


def _short(value: float) -> str:
    return f"{value + 0.0:,.12g}"
