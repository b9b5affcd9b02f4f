"""One tile a thing, in reading order, sized to fill the space."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QPainter, QTransform

from engine.arrays import Bools, Ints
from gui.theme import faded, theme
from gui.widgets.canvas import Canvas, keep_as_picture
from gui.widgets.plot import Colour, Plot

_LARGEST, _SMALLEST_WITH_TEXT = 38, 14  # pixels


@dataclass(frozen=True)
class Tile:
    colour: Colour
    symbol: str = "s"
    hollow: bool = False
    text: str = ""  # shown where there is room
    text_colour: str = ""


class TileGrid(Plot):
    picked = Signal(int)  # by a click, or by the arrow keys from the ringed tile

    def __init__(self) -> None:
        super().__init__(draggable=True)
        for side in ("left", "bottom"):
            self.set_axis(side, shown=False)
        self.box.invertY()
        self.kinds: Ints = np.zeros(0, np.int64)
        self.ringed: int | None = None
        self._tiles: Sequence[Tile] = ()
        self._marked: Bools = np.zeros(0, bool)
        self.columns, self._side, self._shown = 1, 1.0, 0
        self._picture = Canvas(self, self._paint_tiles)
        self._overlay = Canvas(self, self._paint_overlay)
        self.box.sigResized.connect(self._lay_out)
        self.pressed.connect(self._press)
        self.stepped.connect(lambda steps: self._pick((self.ringed or 0) + steps))

    def show_tiles(
        self, kinds: Ints, tiles: Sequence[Tile], ringed: int | None = None, marked: Bools | None = None
    ) -> None:
        """`kinds` gives each thing's place in `tiles`."""
        self.kinds, self._tiles, self.ringed, self._shown = kinds, tiles, ringed, len(kinds)
        self._marked = np.zeros(0, bool) if marked is None else marked
        self._lay_out()

    def reveal(self, count: int) -> None:
        """Fade all but the first so many, and ring the last of them."""
        self._shown, self.ringed = count, count - 1
        self._overlay.update()

    def hold(self, held: bool) -> None:
        keep_as_picture(self._picture, held)

    def _lay_out(self) -> None:
        count, width, height = len(self.kinds), self.box.width(), self.box.height()
        if count and min(width, height) >= 1:
            side = float(min(int(math.sqrt(width * height / count)), theme.px(_LARGEST), int(width)) or 1)
            while side > 1 and math.ceil(count / (width // side)) * side > height:
                side -= 1  # whole pixels keep the tiles crisp and even
            self._side, self.columns = side, int(width // side)
            self.box.setRange(xRange=(0, width / side), yRange=(0, height / side), padding=0)
        self._picture.update()

    def _cells(self, places: Ints | list[int], margin: float) -> list[QRectF]:
        side, (lines, columns) = self._side, np.divmod(places, self.columns)
        corners = zip((columns * side + margin).tolist(), (lines * side + margin).tolist(), strict=True)
        return [QRectF(x, y, side - 2 * margin, side - 2 * margin) for x, y in corners]

    def _paint_tiles(self, painter: QPainter) -> None:
        font = theme.font()
        font.setPixelSize(max(round(self._side * 0.56), 1))
        painter.setFont(font)
        for kind in np.unique(self.kinds).tolist():
            tile = self._tiles[kind]
            cells = self._cells(np.flatnonzero(self.kinds == kind), max(self._side // 14, 1) + tile.hollow)
            painter.setPen(theme.pen(tile.colour) if tile.hollow else Qt.PenStyle.NoPen)
            painter.setBrush(QBrush() if tile.hollow else QBrush(QColor(tile.colour)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, tile.symbol != "s")
            if tile.symbol == "s":
                painter.drawRects(cells)
            else:
                shape = QTransform.fromScale(cells[0].width(), cells[0].height()).map(Symbols[tile.symbol])
                for cell in cells:
                    painter.drawPath(shape.translated(cell.center()))
            if tile.text and self._side >= _SMALLEST_WITH_TEXT:
                painter.setPen(QColor(tile.text_colour))
                offset = painter.fontMetrics().tightBoundingRect(tile.text).toRectF().center()
                for cell in cells:
                    painter.drawText(cell.center() - offset, tile.text)
        self._outline(painter, np.flatnonzero(self._marked), 1)

    def _paint_overlay(self, painter: QPainter) -> None:
        line, place = divmod(self._shown, self.columns)
        side, width, veil = self._side, self.box.width(), faded(theme.colours.surface, 0.88)
        if self._shown < len(self.kinds):
            painter.fillRect(QRectF(place * side, line * side, width, side), veil)
            painter.fillRect(QRectF(0, (line + 1) * side, width, self.box.height()), veil)
        if self.ringed is not None:
            self._outline(painter, [self.ringed], 2)

    def _outline(self, painter: QPainter, places: Ints | list[int], width: float) -> None:
        painter.setPen(theme.pen(theme.colours.ink, width))
        painter.setBrush(QBrush())
        painter.drawRects(self._cells(places, 1))

    def _press(self, x: float, y: float) -> None:
        if 0 <= x < self.columns:
            self._pick(math.floor(y) * self.columns + math.floor(x))

    def _pick(self, index: int) -> None:
        if 0 <= index < len(self.kinds):
            self.picked.emit(index)
