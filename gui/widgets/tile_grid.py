"""One tile a thing, in reading order, sized to fill the space."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QPainterPath, QTransform

from engine.arrays import Bools, Ints
from gui.theme import theme
from gui.widgets.plot import Colour, Plot

_LARGEST, _SMALLEST_WITH_TEXT = 34, 13  # pixels


@dataclass(frozen=True)
class Tile:
    colour: Colour
    symbol: str = "s"
    hollow: bool = False
    text: str = ""  # cut out of a square, where there is room


def _stencil(text: str) -> QPainterPath:
    letters = QPainterPath()
    letters.addText(0, 0, theme.font(60, bold=True), text)
    centre, scale = letters.boundingRect().center(), 0.7 / theme.px(60)
    square = QPainterPath()
    square.addRoundedRect(-0.5, -0.5, 1, 1, 0.14, 0.14)
    square.addPath(
        QTransform().scale(scale, scale).translate(-centre.x(), -centre.y()).map(letters.simplified())
    )
    return square


class TileGrid(Plot):
    picked = Signal(int)  # by a click, or by the arrow keys from the ringed tile

    def __init__(self) -> None:
        super().__init__(draggable=True)
        for side in ("left", "bottom"):
            self.hideAxis(side)
        self.box.invertY()
        self.kinds: Ints = np.zeros(0, np.int64)
        self.ringed: int | None = None
        self._tiles: Sequence[Tile] = ()
        self._marked: Bools | None = None
        self._items: dict[int, Any] = {}
        self._columns, self._shown = 1, 0
        self.box.sigResized.connect(self._lay_out)
        self.pressed.connect(self._press)
        self.stepped.connect(lambda steps: self._pick((self.ringed or 0) + steps))

    def show_tiles(
        self, kinds: Ints, tiles: Sequence[Tile], ringed: int | None = None, marked: Bools | None = None
    ) -> None:
        """`kinds` gives each thing's place in `tiles`."""
        self.kinds, self._tiles, self.ringed, self._marked = kinds, tiles, ringed, marked
        self._shown = len(kinds)
        self._lay_out()

    def reveal(self, count: int) -> None:
        """Show just the first so many, and ring the last of them."""
        self._shown, self.ringed = count, count - 1
        self._show_first()

    def spot(self, index: Any) -> tuple[Any, Any]:
        return index % self._columns + 0.5, index // self._columns + 0.5

    def _lay_out(self) -> None:
        self.clear()
        self._items = {}
        count, width, height = len(self.kinds), self.box.width(), self.box.height()
        if not count or min(width, height) < 1:
            return
        side = min(math.sqrt(width * height / count), theme.px(_LARGEST), width)
        self._columns = int(width / side)
        while math.ceil(count / self._columns) * width / self._columns > height:
            self._columns += 1
        side = width / self._columns
        self.box.setRange(xRange=(0, self._columns), yRange=(0, height / side), padding=0)
        if self._marked is not None and self._marked.any():
            self._scatter(
                np.flatnonzero(self._marked), Tile(theme.colours.ink, hollow=True), side - 1
            ).setZValue(1)
        for kind in np.unique(self.kinds).tolist():
            tile = self._tiles[kind]
            size = side * (0.62 if tile.hollow else 0.84)
            self._items[kind] = self._scatter(np.flatnonzero(self.kinds == kind), tile, size)
        self._ring = self._scatter(np.zeros(1, np.int64), Tile(theme.colours.ink, hollow=True), side + 1, 2)
        self._show_first()

    def _scatter(self, places: Ints, tile: Tile, size: float, width: float = 1) -> Any:
        symbol = _stencil(tile.text) if tile.text and size >= _SMALLEST_WITH_TEXT else tile.symbol
        pen, brush = (theme.pen(tile.colour, width), None) if tile.hollow else (None, pg.mkBrush(tile.colour))
        return self.add(
            pg.ScatterPlotItem(*self.spot(places), symbol=symbol, size=size, pen=pen, brush=brush)
        )

    def _show_first(self) -> None:
        for kind, item in self._items.items():
            item.setPointsVisible(np.flatnonzero(self.kinds == kind) < self._shown)
        if self._items:
            self._ring.setVisible(self.ringed is not None)
            self._ring.setPos(*(place - 0.5 for place in self.spot(self.ringed or 0)))

    def _press(self, x: float, y: float) -> None:
        if 0 <= x < self._columns:
            self._pick(math.floor(y) * self._columns + math.floor(x))

    def _pick(self, index: int) -> None:
        if 0 <= index < len(self.kinds):
            self.picked.emit(index)
