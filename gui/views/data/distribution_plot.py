"""Bars stacked by class: a histogram for numbers, one bar a label for a category."""

import numpy as np
from PySide6.QtCore import Signal

from engine.data.distribution import Distribution
from engine.selecting import largest
from engine.wording import counted, percent
from gui.text import tooltip
from gui.theme import theme
from gui.widgets.legend import class_keys
from gui.widgets.plot import Plot

_MOST_LYING_BARS = 10
_MOST_KEYS = 26
_CLASSES_IN_TIP = 6


class DistributionPlot(Plot):
    bar_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(draggable=True)
        self.spread: Distribution | None = None
        self._classes: tuple[str, ...] = ()
        self._drawn: object = None
        self._lying = False
        self._bar = -1
        self.pressed.connect(lambda x, y: self._choose(self._bar_at(x, y)))
        self.stepped.connect(self._step)
        self.hovered.connect(self._explain)

    def show_distribution(self, spread: Distribution, classes: tuple[str, ...], shares: bool) -> None:
        wanted = (spread, shares, theme.look)
        if wanted == self._drawn:
            return
        self.spread, self._classes, self._drawn, self._bar = spread, classes, wanted, -1
        self._lying = not spread.ticks and len(spread.bars) <= _MOST_LYING_BARS
        self.clear()
        lengths = 100 * spread.shares if shares else spread.counts
        ends, places = np.cumsum(lengths, axis=0), np.arange(len(spread.bars))
        for k, (length, end) in enumerate(zip(lengths, ends, strict=True)):
            colour, filled = theme.class_colour(k) if classes else theme.colours.accent_fill, length > 0
            at, low, high = places[filled], (end - length)[filled], end[filled]
            if filled.any() and self._lying:
                self.bars(colour, y=at, height=0.68, x0=low, x1=high)
            elif filled.any():
                self.bars(colour, x=at, width=0.9, y0=low, y1=high)
        self.set_legend(class_keys(classes, symbols=False) if len(classes) <= _MOST_KEYS else [])
        self._set_axes(spread, float(ends.max(initial=1)), "Share of rows (%)" if shares else "Rows")

    def _set_axes(self, spread: Distribution, longest: float, measure: str) -> None:
        along, across = (-0.5, max(len(spread.bars), 1) - 0.5), (0, longest)
        self.box.invertY(self._lying)
        self.set_labels(*((measure, "") if self._lying else ("", measure)))
        self.set_range(*((across, along) if self._lying else (along, across)))
        named, counting = ("left", "bottom") if self._lying else ("bottom", "left")
        self.set_axis(named, names=tuple(spread.ticks.items() or enumerate(spread.bars)), grid=False)
        self.set_axis(counting, names=None, whole=True, grid=True)

    def _bar_at(self, x: float, y: float) -> int:
        bar = round(y if self._lying else x)
        return bar if self.spread and 0 <= bar < len(self.spread.bars) else -1

    def _choose(self, bar: int) -> None:
        if bar >= 0:
            self._bar = bar
            self.bar_chosen.emit(bar)

    def _step(self, step: int) -> None:
        if self.spread and self.spread.bars:
            self._choose((self._bar + (1 if step > 0 else -1)) % len(self.spread.bars))

    def _explain(self, x: float, y: float) -> None:
        lines = []
        if self.spread and (bar := self._bar_at(x, y)) >= 0:
            counts, shares = self.spread.counts[:, bar], self.spread.shares[:, bar]
            lines = [f"{self.spread.bars[bar]}: {counted(int(counts.sum()), 'row')}"]
            commonest = largest(counts, min(len(self._classes), _CLASSES_IN_TIP))
            lines += [
                f"{self._classes[k]}: {counts[k]:,} ({percent(shares[k])})" for k in commonest if counts[k]
            ]
        self.setToolTip(tooltip("\n".join(lines)))
