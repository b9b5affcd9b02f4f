"""A plot's axes: which ticks there is room for, and painting them.

pyqtgraph's AxisItem learns its width only as it paints, so a new plot would be painted several times over.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from engine.ticks import round_ticks
from gui.text import without_aside, wrapped
from gui.theme import faded, theme

Tick = tuple[float, str]
Align = Qt.AlignmentFlag

_TICK_TEXT, _TITLE_TEXT, _LEAST_TITLE_TEXT = 11, 12, 10
_SHORTEST_NAME = 48
_MEASURED = 50
_GAP = 5
_MOST_GAPS = 9
_MOST_LINES = 3
_NUMBERS = re.compile(r"[-+\d.,e%\n]{1,24}")
_NUMBERS_APART = {False: 36, True: 26}  # pixels, across and upright


@dataclass(frozen=True)
class Axis:
    title: str = ""
    names: tuple[Tick, ...] | None = None  # in place of round numbers
    scale: float = 1  # 100 shows shares as percentages
    whole: bool = False  # it counts things, so no tick falls between two numbers
    highest: float = math.inf  # of the numbers written, where the range runs on to make room
    grid: bool = True
    labelled: bool = True
    shown: bool = True
    lines: int = 1  # of each name at the bottom
    least_room: int = 0  # in pixels, for lining up with another plot


class Ruler:
    """An Axis laid along so many pixels, with `ends` from the left or the bottom.

    An upright one wraps or cuts its names to `widest` pixels.
    """

    def __init__(
        self, axis: Axis, upright: bool, ends: tuple[float, float], length: float, widest: float = 0
    ) -> None:
        self.axis, self.upright = axis, upright
        self._ends, self._length = ends, length
        self._metrics = QFontMetrics(theme.font(_TICK_TEXT))
        self._longest = widest
        self.ticks = self._spaced(self._numbers() if axis.names is None else list(axis.names))

    @property
    def room(self) -> int:
        """The pixels that it takes beside the data."""
        axis = self.axis
        if not axis.shown:
            return 0
        texts = [text for _, text in self.ticks] if axis.labelled else []
        if self.upright:
            # In steps, so that the data area stays still while the numbers change.
            lines = (line for text in texts for line in text.splitlines())
            labels = 8 * math.ceil(max(map(self._metrics.horizontalAdvance, lines), default=0) / 8)
        else:
            labels = axis.lines * self._metrics.height() * axis.labelled
        title = theme.px(23 if self.upright else 18) * bool(axis.title)
        return max(labels + _GAP + title, axis.least_room)

    def name_at(self, pixel: float) -> str:
        """In full, the name nearest to a place along the axis."""
        start, end = self._ends
        value = start + (end - start) * pixel / max(self._length, 1)
        return min(self.axis.names or [(0, "")], key=lambda tick: abs(tick[0] - value))[1]

    def _numbers(self) -> list[Tick]:
        axis = self.axis
        low, high = sorted(end * axis.scale for end in self._ends)
        apart = theme.px(_NUMBERS_APART[self.upright])
        ticks = round_ticks(low, high, min(self._length / apart, _MOST_GAPS), axis.whole)
        if not self.upright:
            widest = max((self._metrics.horizontalAdvance(text) for _, text in ticks), default=0)
            if widest + 3 * _GAP > apart:
                ticks = round_ticks(
                    low, high, min(self._length / (widest + 3 * _GAP), _MOST_GAPS), axis.whole
                )
        return [(value / axis.scale, text) for value, text in ticks if value <= axis.highest]

    def _spaced(self, ticks: list[Tick]) -> list[Tick]:
        """In pixels along the axis. Names are cut to fit between ticks, and then some are left out."""
        start, end = self._ends
        if not self.axis.shown or start == end:
            return []
        placed = [((at - start) / (end - start) * self._length, text) for at, text in sorted(ticks)]
        placed = [(pixel, text) for pixel, text in placed if -0.5 <= pixel <= self._length + 0.5]
        gap = min((abs(after - before) for (before, _), (after, _) in pairwise(placed)), default=self._length)
        if self.upright:
            line = self._metrics.height()
            lines = min(int((gap - _GAP) / line), _MOST_LINES)
            return [(at, self._short(text, lines)) for at, text in _apart(placed, 0.75 * line)]
        self._longest = max(gap - _GAP, theme.px(_SHORTEST_NAME))
        sample = placed[:: -(-len(placed) // _MEASURED) or 1]
        widest = max((self._box(self._short(text)).width() for _, text in sample), default=0)
        return [(at, self._short(text)) for at, text in _apart(placed, widest + _GAP - 2.5)]

    def _short(self, text: str, lines: int = 1) -> str:
        if self.axis.names is None or _NUMBERS.fullmatch(text):
            return text  # part of a number would mislead
        return wrapped(text, theme.font(_TICK_TEXT), int(self._longest), lines)

    def _box(self, text: str) -> QRectF:
        return QRectF(self._metrics.boundingRect(0, 0, 0, 0, 0, text)).adjusted(0, 0, 2, 0)

    def paint(self, painter: QPainter, data: QRectF, page: QRectF) -> None:
        """Beside the `data` area, and within the `page`."""
        axis, colours = self.axis, theme.colours
        if not axis.shown:
            return
        left, bottom = data.left() - 1, data.bottom() + 1
        reach = (data.width() if self.upright else data.height()) if axis.grid else -3 * (axis.names is None)
        if self.upright:
            marks = [QLineF(left, y, left + reach, y) for y in (data.bottom() - at for at, _ in self.ticks)]
            spine = QLineF(left, data.top(), left, bottom)
        else:
            marks = [QLineF(x, bottom, x, bottom - reach) for x in (data.left() + at for at, _ in self.ticks)]
            spine = QLineF(left, bottom, data.right(), bottom)
        painter.setPen(theme.pen(faded(colours.faint, 0.2) if axis.grid else colours.control))
        painter.drawLines(marks)
        painter.setPen(theme.pen(colours.control))
        painter.drawLine(spine)
        painter.setPen(QColor(colours.muted))
        if axis.labelled:
            self._paint_labels(painter, data, page)
        if axis.title:
            self._paint_title(painter, data, page)

    def _paint_labels(self, painter: QPainter, data: QRectF, page: QRectF) -> None:
        painter.setFont(theme.font(_TICK_TEXT))
        for at, text in self.ticks:
            box = self._box(text)
            if self.upright:
                box.moveRight(data.left() - _GAP)
                box.moveTop(max(data.bottom() - at - box.height() / 2, page.top() - 2))
            else:
                box.moveLeft(min(max(data.left() + at - box.width() / 2, 0), page.right() - box.width()))
                box.moveTop(data.bottom() + _GAP - 1)
            painter.drawText(box, Align.AlignRight if self.upright else Align.AlignCenter, text)

    def _paint_title(self, painter: QPainter, data: QRectF, page: QRectF) -> None:
        """Centred on the data. A long one moves over, loses its brackets, shrinks, and then is cut."""
        length = page.bottom() - data.top() + _GAP if self.upright else page.width()
        title = without_aside(self.axis.title, QFontMetrics(theme.font(_TITLE_TEXT)), length - 3)
        for size in range(_TITLE_TEXT, _LEAST_TITLE_TEXT - 1, -1):
            font, line = theme.font(size), theme.px(18)
            if (metrics := QFontMetrics(font)).horizontalAdvance(title) < length - 2:
                break
        title = metrics.elidedText(title, Qt.TextElideMode.ElideRight, int(length) - 2)
        width = metrics.horizontalAdvance(title) + 2
        middle = page.bottom() - data.center().y() if self.upright else data.center().x()
        box = QRectF(max(min(middle - width / 2, length - width), 0), 0, width, line)
        painter.save()
        if self.upright:
            painter.translate(page.left() + 2, page.bottom())
            painter.rotate(-90)
        else:
            painter.translate(0, data.bottom() + self.room - line)
        painter.setFont(font)
        painter.drawText(box, Align.AlignCenter | Qt.TextFlag.TextSingleLine, title)
        painter.restore()


def _apart(ticks: list[Tick], pixels: float) -> Iterator[Tick]:
    last = math.inf
    for at, text in ticks:
        if abs(at - last) >= pixels:
            last = at
            yield at, text
