"""Named bars, read from the top down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats
from gui.theme import theme
from gui.widgets.canvas import Canvas
from gui.widgets.plot import Colour, Plot

_THICKEST = 56  # pixels, so that two bars are not drawn as two slabs
_ROOM_A_LETTER = 0.032  # of the longest bar
_GAP = 5  # pixels
_FILLED = 0.76  # of a line's height


@dataclass(frozen=True, eq=False)
class Series:
    values: Floats
    colour: Colour | Sequence[Colour]  # or one a bar
    texts: Sequence[str]  # beside the bars
    margins: Floats | None = None  # a whisker this far either way

    @property
    def reach(self) -> Floats:
        return np.zeros(len(self.values)) if self.margins is None else np.nan_to_num(self.margins)


class RankedBars(Plot):
    def __init__(self, x_label: str = "") -> None:
        super().__init__(x_label)
        self.box.invertY()
        self.names: Sequence[str] = ()
        self.series: Sequence[Series] = ()
        self._canvas = Canvas(self, self._paint)

    def show_bars(self, names: Sequence[str], *series: Series, limit: float = 0) -> None:
        """With several series, each name has a bar of each. The axis reaches at least `limit`."""
        self.names = names
        self.name_ticks("left", names)
        self.set_axis("left", grid=False)
        low = min((np.min(each.values - each.reach, initial=0) for each in series), default=0)
        high = max((np.max(each.values + each.reach, initial=limit) for each in series), default=limit)
        longest = max((len(text) for each in series for text in each.texts), default=0)
        room = min(max(0.2, _ROOM_A_LETTER * longest), 0.5)  # for the figure beside the longest bar
        self.set_range((low, (high + room * (high - low)) or 1), (-0.45, max(len(names), 1) - 0.55))
        self.move_bars(*series)

    def move_bars(self, *series: Series) -> None:
        """New values for the same names, on the same axis."""
        self.series = series
        self._canvas.update()

    def _paint(self, painter: QPainter) -> None:
        painter.setFont(theme.font(12 if len(self.series) == 1 else 11))
        at = self._canvas.at
        filled = min(_FILLED, theme.px(_THICKEST) / (abs(at(0, 1).y() - at(0, 0).y()) or 1))
        for k, each in enumerate(self.series):
            thickness = filled / len(self.series)
            colours = (
                [each.colour] * len(each.values) if isinstance(each.colour, str | QColor) else each.colour
            )
            for line, (value, reach) in enumerate(zip(each.values, each.reach, strict=True)):
                top = line - filled / 2 + k * thickness
                middle = top + thickness / 2
                painter.fillRect(
                    self._canvas.span(0, top, value, top + 0.96 * thickness), QColor(colours[line])
                )
                if reach:
                    painter.setPen(theme.pen(theme.colours.ink))
                    painter.drawLine(at(value - reach, middle), at(value + reach, middle))
                self._label(painter, at(max(value + reach, 0), middle), each.texts[line])

    def _label(self, painter: QPainter, end: QPointF, text: str) -> None:
        """Beside the bar's end, or over it where the plot is too narrow."""
        metrics = painter.fontMetrics()
        last = self.box.width() - metrics.horizontalAdvance(text)
        painter.setPen(QColor(theme.colours.muted if end.x() + _GAP <= last else theme.colours.ink))
        painter.drawText(QPointF(min(end.x() + _GAP, last), end.y() + metrics.capHeight() / 2), text)
