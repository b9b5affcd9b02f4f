"""A tree on screen or on paper: which of its branches are open, and its legend."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEasingCurve, QRectF, QSize, QSizeF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.arrays import Bools, Floats, Ints
from engine.trees.chart import TreeChart
from engine.trees.layout import leaves_below
from gui.theme import theme
from gui.widgets.legend import Key, Legend
from gui.widgets.tree_drawing.branches import paint_branches
from gui.widgets.tree_drawing.camera import ROOMY, Camera, Detail, Scale, fitted
from gui.widgets.tree_drawing.cards import paint_cards
from gui.widgets.tree_drawing.overview import paint_overview
from gui.widgets.tree_drawing.scene import Emphasis, Scene, legend_keys

_MARGIN = 6
_NARROW = 330  # a picture that cannot spare its legend another line
_GLIDE_MS = 180
_MOST_GLIDING_NODES = 20_000
_LARGEST_PAGE = QSizeF(8000, 4000)


class TreePicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart: TreeChart | None = None
        self.camera: Camera | None = None
        self.emphasis = Emphasis()
        self.splits: Bools = np.zeros(0, bool)
        self.collapsed: Bools = np.zeros(0, bool)
        self._leaves_below: Ints = np.zeros(0, np.int64)
        self._legend = Legend()
        self._start: tuple[Floats, Floats] | None = None
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._glided)
        theme.changed.connect(self._refit)

    def sizeHint(self) -> QSize:
        return QSize(360, 260)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 110)

    def show_tree(self, chart: TreeChart, splits: Bools | None = None) -> bool:
        """With `splits`, the nodes outside that mask are leaves.

        Returns whether the tree is a new one. The same tree again keeps its zoom and picks.
        """
        tree, before = chart.tree, self.chart.tree if self.chart else None
        splits = ~tree.is_leaf if splits is None else splits & ~tree.is_leaf
        same = before is tree or (
            before is not None
            and np.array_equal(before.variable, tree.variable)
            and np.array_equal(before.cut, tree.cut, equal_nan=True)
        )
        unchanged = (
            same and np.array_equal(splits, self.splits) and self.chart and self.chart.schema == chart.schema
        )
        self.chart, self.splits = chart, splits
        if not same:
            self.camera, self.emphasis, self.collapsed = None, Emphasis(), np.zeros(len(tree), bool)
            self._glide.stop()
        if unchanged:
            self._refit()
        else:
            self._leaves_below = leaves_below(tree, splits)
            self._arrange()
        return not same

    def emphasise(self, **changes: object) -> None:
        """Set fields of Emphasis."""
        self.emphasis = replace(self.emphasis, **changes)  # type: ignore[arg-type]
        self.update()

    def toggle(self, node: int) -> None:
        """Collapse a branch, or expand it."""
        if self.splits[node]:
            self.collapsed[node] = not self.collapsed[node]
            self._arrange(node)

    def collapse(self, nodes: Bools) -> None:
        """Collapse the branches under this mask, and expand all others."""
        if not np.array_equal(nodes, self.collapsed):
            self.collapsed = nodes.copy()
            self._arrange()

    def look_through(self, camera: Camera) -> None:
        self.camera = camera
        self.update()

    def scene(self) -> Scene | None:
        """Where everything is, once any movement has ended."""
        return self._scene(self.camera, QRectF(self.rect()), self.emphasis) if self.camera else None

    # Export

    def whole_size(self) -> QSizeF:
        if not self.camera:
            return QSizeF(self.size())
        extent = self._whole_scale().extent(self.camera.layout)
        width = max(extent.width() + 2 * _MARGIN, theme.px(420))
        legend = self._legend_for(width, self._whole_scale())
        return QSizeF(width, extent.height() + 3 * _MARGIN + legend.height)

    def paint_whole(self, painter: QPainter) -> None:
        """All that is not collapsed, with the legend, whatever the zoom."""
        if self.camera:
            page, scale = QRectF(0, 0, *self.whole_size().toTuple()), self._whole_scale()
            camera = Camera(self.camera.layout, self._area(page, scale), fixed=scale)
            self._paint(
                painter, self._scene(camera, page, replace(self.emphasis, selected=None, hovered=None))
            )

    def _whole_scale(self) -> Scale:
        assert self.camera
        layout = self.camera.layout
        extent = ROOMY.extent(layout)
        bounded = extent.boundedTo(_LARGEST_PAGE)
        return ROOMY if bounded == extent else fitted(layout, bounded)

    # Arranging

    def _arrange(self, about: int = 0) -> None:
        assert self.chart
        layout = self.chart.layout(self.splits & ~self.collapsed)
        if self.camera and self.isVisible() and len(self.splits) <= _MOST_GLIDING_NODES:
            self._start = self._pixels_now(self.camera)
            self._glide.stop()
            self._glide.start()
        area = self._area(QRectF(self.rect()))
        self.look_through(self.camera.following(layout, area, about) if self.camera else Camera(layout, area))

    def _refit(self) -> None:
        if self.camera and (area := self._area(QRectF(self.rect()))) != self.camera.area:
            self.look_through(self.camera.following(self.camera.layout, area))
        self.update()

    def _area(self, page: QRectF, scale: Scale | None = None) -> QRectF:
        # On screen, room is kept for the longest legend, so that zooming does not move the tree.
        legend = self._legend_for(page.width(), scale or Scale(1, 1)).height
        return page.adjusted(_MARGIN, 2 * _MARGIN, -_MARGIN, -_MARGIN - legend)

    def _legend_for(self, width: float, scale: Scale) -> Legend:
        assert self.chart
        keys = legend_keys(self.chart)
        if width > theme.px(_NARROW):
            keys.append(Key("Wider: more rows", theme.colours.faint, dash=Qt.PenStyle.SolidLine))
        if scale.detail == Detail.OVERVIEW:
            keys.append(Key("True: left, false: right", theme.colours.faint, "t3"))
        self._legend.keys = keys
        self._legend.fit(width - 2 * _MARGIN)
        return self._legend

    def _pixels_now(self, camera: Camera) -> tuple[Floats, Floats]:
        x, y = camera.pixels()
        if self._start is None or self._glide.state() != QVariantAnimation.State.Running:
            return x, y
        left = 1 - self._glide.currentValue()
        return x + (self._start[0] - x) * left, y + (self._start[1] - y) * left

    def _glided(self) -> None:
        self.update()

    def _scene(self, camera: Camera, bounds: QRectF, emphasis: Emphasis) -> Scene:
        assert self.chart
        x, y = camera.pixels()
        return Scene(
            self.chart, camera.layout, camera.scale, x, y, bounds, self.splits, self._leaves_below, emphasis
        )

    # Painting

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._glide.stop()
        self._refit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.camera and (scene := self.scene()):
            x, y = self._pixels_now(self.camera)
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), QColor(theme.colours.surface))
                self._paint(painter, replace(scene, x=x, y=y))

    def _paint(self, painter: QPainter, scene: Scene) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_branches(painter, scene)
        (paint_overview if scene.detail == Detail.OVERVIEW else paint_cards)(painter, scene)
        legend = self._legend_for(scene.bounds.width(), scene.scale)
        top = scene.bounds.height() - legend.height
        painter.fillRect(scene.bounds.adjusted(0, top - 2, 0, 0), QColor(theme.colours.surface))
        painter.translate(_MARGIN, top)
        legend.paint(painter)
        painter.restore()
