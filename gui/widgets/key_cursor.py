"""Pointing at a plot by keyboard."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from gui.theme import theme
from gui.widgets.plot import Plot

_HOW = "The arrow keys aim, Space clicks, and Shift with the arrow keys drags."
_STEP = 10  # pixels
_WAYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class KeyCursor(QObject):
    """A cross that starts in the middle of the plot, and sends the plot's signals as the mouse would."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self._plot = plot
        self._at: tuple[float, float] | None = None
        self._dragging = False
        self._cross: Any = None
        plot.setAccessibleDescription(_HOW)
        plot.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self._let_go()
            self._plot.removeItem(self._cross)
        if not isinstance(event, QKeyEvent):
            return False
        key = Qt.Key(event.key())
        if event.type() == QEvent.Type.KeyRelease and key == Qt.Key.Key_Shift:
            self._let_go()
        if event.type() != QEvent.Type.KeyPress or (key not in _WAYS and key != Qt.Key.Key_Space):
            return False
        self._move(key, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        return True

    def _move(self, key: Qt.Key, shifted: bool) -> None:
        plot, clicks = self._plot, key == Qt.Key.Key_Space
        if (shifted or clicks) and not self._dragging:
            self._dragging = True
            plot.pressed.emit(*self._stepped(0, 0))
        x, y = self._at = self._stepped(*_WAYS.get(key, (0, 0)))
        if self._dragging:
            plot.dragged.emit(x, y)
        if not shifted:
            self._let_go()
        plot.removeItem(self._cross)
        self._cross = plot.handle(x, y)
        self._cross.setSymbol("crosshair")

    def _stepped(self, across: int, up: int) -> tuple[float, float]:
        """It stays half a step inside the edges."""
        area = self._plot.box.viewRect()
        x, y = self._at or area.center().toTuple()
        wide, high = (theme.px(_STEP) * size for size in self._plot.box.viewPixelSize())
        return (
            min(max(x + across * wide, area.left() + wide / 2), area.right() - wide / 2),
            min(max(y + up * high, area.top() + high / 2), area.bottom() - high / 2),
        )

    def _let_go(self) -> None:
        if self._dragging and self._at:
            self._dragging = False
            self._plot.released.emit(*self._at)
