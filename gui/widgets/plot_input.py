"""Dragging on a plot, by mouse or keys."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from gui.widgets.focus import ring_if_by_keyboard

KEY_STEPS = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Down: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: 1,
    Qt.Key.Key_PageDown: -10,
    Qt.Key.Key_PageUp: 10,
}


class PlotInput(pg.GraphicsView):
    """A `draggable` plot reports the left button in data coordinates, wherever it is pressed."""

    pressed = Signal(float, float)
    dragged = Signal(float, float)  # also on the press
    released = Signal(float, float)
    stepped = Signal(int)  # arrow keys give ±1, page keys ±10
    hovered = Signal(float, float)

    box: pg.ViewBox

    def __init__(self, draggable: bool) -> None:
        super().__init__()
        self._draggable = draggable
        self._dragging = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if draggable else Qt.FocusPolicy.NoFocus)
        if draggable:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def _at(self, event: QMouseEvent) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))
        return point.x(), point.y()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._draggable and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = True
            self.pressed.emit(*self._at(event))
            self.dragged.emit(*self._at(event))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self.dragged.emit(*self._at(event))
        else:
            self.hovered.emit(*self._at(event))
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self.released.emit(*self._at(event))
        else:
            super().mouseReleaseEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.EnabledChange:
            self._dragging = False  # the release will not be heard
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._draggable and (step := KEY_STEPS.get(Qt.Key(event.key()))):
            self.stepped.emit(step)
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        ring_if_by_keyboard(self, event)
        super().focusInEvent(event)
