"""Painting on the map by keyboard."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from gui.theme import theme
from gui.views.map.brush import Brush
from gui.widgets.map_plot import MapPlot

HINT = "By keyboard: the arrow keys aim, Space paints, and Shift with an arrow key drags."

_STEP = 10  # pixels
_WAYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class KeyCursor(QObject):
    """Takes the plot's keys while a painting tool is chosen."""

    def __init__(self, plot: MapPlot, brush: Brush) -> None:
        super().__init__(plot)
        self._plot, self._brush = plot, brush
        self.at = (0.0, 0.0)
        self._cross: Any = None
        plot.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self._hide()
        if not (event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and self._brush.paints):
            return False
        key, start = Qt.Key(event.key()), self.at
        if self._plot.scatter is None or (key not in _WAYS and key != Qt.Key.Key_Space):
            return False
        (across, up), (width, height) = _WAYS.get(key, (0, 0)), self._plot.reach(_STEP)
        plane = self._plot.scatter.plane
        self.at = plane.x.well_inside(start[0] + across * width), plane.y.well_inside(start[1] + up * height)
        if key == Qt.Key.Key_Space or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._brush.press(self._plot, *start)
            self._brush.drag(self._plot, *self.at)
            self._brush.release()
        self._hide()
        self._cross = self._plot.points([self.at[0]], [self.at[1]], theme.colours.ink, "crosshair", 14, True)
        self._cross.setZValue(100)
        return True

    def _hide(self) -> None:
        if self._cross:
            self._plot.removeItem(self._cross)
        self._cross = None
