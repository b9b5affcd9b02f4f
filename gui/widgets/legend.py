"""A plot's legend. It sits above the data, never on it, and wraps."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QPainter

from gui.text import shortened
from gui.theme import theme


@dataclass(frozen=True)
class Key:
    """A symbol if one is given, else a line if `dash` is given, else a patch of colour."""

    label: str
    colour: str | QColor
    symbol: str | None = None
    dash: Qt.PenStyle | None = None
    hollow: bool = False
    rim: str = ""


def class_keys(classes: Sequence[str], symbols: bool = True) -> list[Key]:
    return [
        Key(name, theme.class_colour(k), theme.class_symbol(k) if symbols else None)
        for k, name in enumerate(classes)
    ]


def model_key(name: str, model_id: int) -> Key:
    return Key(name, theme.model_colour(model_id), dash=theme.model_dash(model_id))


Placed = tuple[Key, QRectF, QRectF, str]  # with the boxes of its sample and its label, and the label as shown
_LONGEST = (600, 320, 240, 180, 140, 110)  # pixels that a label may take, tried in turn


class Legend:
    GAP_BELOW = 7
    _MOST_KEYS = 30

    def __init__(self) -> None:
        self.keys: list[Key] = []
        self.height = 0.0
        self._width = self._room = 0.0
        self._placed: list[Placed] = []
        self._placed_for: object = None

    def fit(self, width: float, room: float = math.inf) -> None:
        """Lays the keys out. Those that would need more height than `room` are counted instead of named."""
        if (basis := (self.keys, width, room, theme.look)) != self._placed_for:
            self._placed_for, self._width, self._room = basis, width, room
            self._placed = self._place()
            self.height = max((text.bottom() + Legend.GAP_BELOW for _, _, text, _ in self._placed), default=0)

    def label_at(self, point: QPointF) -> str:
        """In full, if it was cut short."""
        cut = (key.label for key, _, box, shown in self._placed if shown != key.label and box.contains(point))
        return next(cut, "")

    def _place(self) -> list[Placed]:
        """Labels wrap before any is cut, and are cut before any is left out."""
        most, placed = min(len(self.keys), self._MOST_KEYS), []
        ways = [(most, longest) for longest in _LONGEST]
        for count, longest in ways + [(count, _LONGEST[-1]) for count in range(most - 1, 0, -1)]:
            rest = len(self.keys) - count
            keys = self.keys[:count] + [Key(f"and {rest:,} more", "transparent")] * (rest > 0)
            placed = list(self._flow(keys, min(theme.px(longest), self._width - theme.px(30))))
            if all(text.top() == 0 or text.bottom() <= self._room for _, _, text, _ in placed):
                break
        return placed

    def _flow(self, keys: Sequence[Key], longest: float) -> Iterator[Placed]:
        metrics = QFontMetrics(theme.font(12))
        x, y, line = 0.0, 0.0, metrics.height() + 2
        for key in keys:
            label = shortened(key.label, metrics, longest)
            sample = 0 if key.colour == "transparent" else theme.px(11 if key.dash is None else 22)
            width = metrics.horizontalAdvance(label) + 2
            if x and x + sample + 5 + width > self._width:
                x, y = 0, y + line
            yield key, QRectF(x, y, sample, line), QRectF(x + sample + 5, y, width, line), label
            x += sample + width + theme.px(15)

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(12))
        for key, sample, text, label in self._placed:
            painter.save()
            if key.symbol is None and key.dash is not None:
                painter.setPen(theme.pen(key.colour, 2, key.dash))
                middle = sample.center().y()
                painter.drawLine(QPointF(sample.left(), middle), QPointF(sample.right(), middle))
            else:
                painter.translate(sample.center())
                fill = QBrush() if key.hollow else QBrush(QColor(key.colour))
                drawSymbol(painter, key.symbol or "s", theme.px(9), theme.pen(key.rim or key.colour), fill)
            painter.restore()
            painter.setPen(QColor(theme.colours.ink))
            painter.drawText(text, Qt.AlignmentFlag.AlignVCenter, label)
