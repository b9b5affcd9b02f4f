"""The tree picture under the user's mouse and keys."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from gui.text import tooltip
from gui.theme import theme
from gui.widgets.controls import IconButton, boxed, row
from gui.widgets.tree_drawing.cards import fold_badge
from gui.widgets.tree_drawing.picture import TreePicture

Key = Qt.Key
_ZOOM_STEP = 1.5
_PAN_STEP = 80
_ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
_ZOOMS = {Key.Key_Plus: _ZOOM_STEP, Key.Key_Equal: _ZOOM_STEP, Key.Key_Minus: 1 / _ZOOM_STEP, Key.Key_0: 0}


class TreeCanvas(TreePicture):
    """Give it a tree with `show_tree`. Unless `selectable`, a click picks no node and the arrows pan."""

    node_chosen = Signal(object)  # by the user: a node, or None

    def __init__(self, selectable: bool = False) -> None:
        super().__init__()
        self._selectable = selectable
        self._held_at: QPointF | None = None
        self._panning = self._ringed = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def zoom_buttons(self) -> QWidget:
        """For the header of the card that holds the drawing."""
        out = IconButton("magnifying-glass-minus", "Zoom out", lambda: self.zoom(1 / _ZOOM_STEP))
        closer = IconButton("magnifying-glass-plus", "Zoom in", lambda: self.zoom(_ZOOM_STEP))
        return boxed(
            row(out, closer, IconButton("corners-out", "Fit to the view", lambda: self.zoom(0)), spacing=0)
        )

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """0 fits the tree. With no point given, the chosen node stays in sight, or else the root."""
        if camera := self.camera:
            if about is None:
                about = camera.point(self.emphasis.selected or self.emphasis.path_end or 0)
            self.look_through(
                camera.zoomed(factor, about if camera.area.contains(about) else camera.area.center())
            )

    def select(self, node: int | None) -> None:
        """Without signalling it."""
        if node != self.emphasis.selected:
            self.emphasise(selected=node)
            if self.chart and node is not None:
                self.setAccessibleDescription(self.chart.description(node, bool(self.splits[node])))

    def pixel(self, node: int) -> QPoint:
        assert self.camera
        return self.camera.point(node).toPoint()

    def _choose(self, node: int | None) -> None:
        if self._selectable and node != self.emphasis.selected:
            self.select(node)
            self.node_chosen.emit(node)

    def _under(self, point: QPointF) -> tuple[int | None, bool]:
        """The node at a point, and whether the point is on its fold badge."""
        if (scene := self.scene()) is None:
            return None, False
        above = scene.node_at(point - QPointF(0, 14 * scene.unit))
        if above is not None and (badge := fold_badge(scene, above)) and badge[0].contains(point):
            return above, True
        return scene.node_at(point), False

    # Mouse

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._held_at, self._panning = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held_at is None:
            node, _ = self._under(event.position())
            self._hover(node)
            return
        moved = event.position() - self._held_at
        self._panning = self._panning or moved.manhattanLength() >= QApplication.startDragDistance()
        if self._panning and self.camera:
            self._held_at = event.position()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.look_through(self.camera.panned(moved))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._held_at = self._held_at is not None and not self._panning, None
        node, on_badge = self._under(event.position())
        self._hover(node)
        if clicked and on_badge and node is not None:
            self.toggle(node)
        elif clicked:
            self._choose(node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        node, on_badge = self._under(event.position())
        if node is None:
            self.zoom(_ZOOM_STEP**2, event.position())
        elif not on_badge:
            self.toggle(node)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Two fingers on a touchpad pan, as pinching zooms. A wheel has no phases.
        if event.phase() != Qt.ScrollPhase.NoScrollPhase and self.camera and not event.modifiers():
            self.look_through(self.camera.panned(QPointF(event.pixelDelta())))
        else:
            self.zoom(1.25 ** (event.angleDelta().y() / 120), event.position())

    def _hover(self, node: int | None) -> None:
        if node is not None and self._selectable:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        elif self.camera and not self.camera.is_fitted:
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        else:
            self.unsetCursor()
        if node != self.emphasis.hovered:
            self.emphasise(hovered=node)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.chart:
            node, _ = self._under(QPointF(event.pos()))
            text = "" if node is None else self.chart.description(node, bool(self.splits[node]))
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position())
            return True
        closes_node = isinstance(event, QKeyEvent) and event.key() == Key.Key_Escape
        if (
            closes_node
            and event.type() == QEvent.Type.ShortcutOverride
            and self.emphasis.selected is not None
        ):
            event.accept()
            return True
        return super().event(event)

    # Keys

    def focusInEvent(self, event: QFocusEvent) -> None:
        # The focus ring is for those who came by keyboard.
        self._ringed = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        super().focusInEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._ringed and self.hasFocus():
            with QPainter(self) as painter:
                painter.setPen(theme.pen(theme.colours.accent))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, selected = Key(event.key()), self.emphasis.selected
        if self.camera is None:
            event.ignore()
        elif key in _ZOOMS:
            self.zoom(_ZOOMS[key])
        elif key in _ARROWS and (
            event.modifiers() & Qt.KeyboardModifier.ShiftModifier or not self._selectable
        ):
            self.look_through(self.camera.panned(QPointF(*_ARROWS[key]) * -_PAN_STEP))
        elif key in _ARROWS or key == Key.Key_Home:
            node = 0 if selected is None or key == Key.Key_Home else self._neighbour(selected, *_ARROWS[key])
            self.look_through(self.camera.showing(node))
            self._choose(node)
        elif key in (Key.Key_Space, Key.Key_Return, Key.Key_Enter) and selected is not None:
            self.toggle(selected)
        elif key == Key.Key_Escape and selected is not None:
            self._choose(None)
        else:
            event.ignore()

    def _neighbour(self, node: int, across: int, down: int) -> int:
        assert self.camera and self.chart
        layout, tree = self.camera.layout, self.chart.tree
        node = int(layout.stand_in[node])
        if down:
            child = int(tree.left[node]) if layout.is_open[node] else node
            return child if down > 0 else max(int(tree.parent[node]), 0)
        tier = layout.tiers[layout.depth[node]].tolist()
        return int(tier[min(max(tier.index(node) + across, 0), len(tier) - 1)])
