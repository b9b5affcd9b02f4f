"""Named bars, read from the top down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg

from engine.arrays import Floats
from gui.theme import theme
from gui.widgets.plot import Colour, Plot

_FEWEST_LINES = 6  # so that two bars are not drawn as two slabs


@dataclass(frozen=True, eq=False)
class Series:
    values: Floats
    colour: Colour | list[str]  # or one a bar
    texts: Sequence[str]  # beside the bars
    margins: Floats | None = None  # a whisker this far either way


class RankedBars(Plot):
    def __init__(self, x_label: str = "") -> None:
        super().__init__(x_label)
        self.box.invertY()
        self.names: Sequence[str] = ()
        self.series: Sequence[Series] = ()

    def show_bars(self, names: Sequence[str], *series: Series, limit: float = 0) -> None:
        """With several series, each name has a bar of each. The axis reaches at least `limit`."""
        self.clear()
        self.names, self.series = names, series
        thickness = 0.72 / len(series)
        low, high = 0.0, limit
        for k, each in enumerate(series):
            y = np.arange(len(names)) + (k + 0.5) * thickness - 0.36
            colours = each.colour if isinstance(each.colour, list) else [each.colour] * len(names)
            for value, level, colour in zip(each.values, y, colours, strict=True):
                self.bars(colour, x0=[min(value, 0)], x1=[max(value, 0)], y=[level], height=thickness * 0.94)
            margins = np.nan_to_num(each.margins) if each.margins is not None else 0
            starts, ends = each.values - margins, each.values + margins
            if each.margins is not None:
                pairs = np.column_stack([starts, ends]).ravel()
                self.add(
                    pg.PlotCurveItem(
                        pairs, np.repeat(y, 2), pen=theme.pen(theme.colours.ink), connect="pairs"
                    )
                )
            for end, level, text in zip(ends, y, each.texts, strict=True):
                self.text(max(end, 0), level, text)
            low, high = min(low, starts.min(initial=0)), max(high, ends.max(initial=0))
        self.name_ticks("left", names)
        self.getAxis("left").setGrid(False)
        self.set_range((low, (high + 0.17 * (high - low)) or 1), (-0.4, max(len(names), _FEWEST_LINES) - 0.6))
