"""Painting the lines between nodes, each as wide as its share of the rows."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from engine.arrays import Ints
from engine.selecting import largest
from gui.widgets.tree_drawing.camera import Detail
from gui.widgets.tree_drawing.scene import Scene

_WIDEST = {Detail.FULL: 22, Detail.MEDIUM: 17, Detail.BRIEF: 13, Detail.OVERVIEW: 11}
_MOST_CURVES = 140  # in an overview; the smallest branches of a larger crowd are straight
_MOST_STROKES = 50  # likewise, as any line wider than a pixel is slow to paint


def paint_branches(painter: QPainter, scene: Scene) -> None:
    nodes = _in_sight(scene)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    least = 1.3 * scene.unit
    if scene.detail == Detail.OVERVIEW and len(nodes) > _MOST_STROKES:
        least, curved = 1, largest(scene.chart.size[nodes], _MOST_CURVES)
        _paint_hairlines(painter, scene, np.delete(nodes, curved))
        nodes = nodes[curved]
    for node in nodes.tolist():
        thin = _width(scene, node) < 3 * scene.unit
        strength = 0.26 if scene.is_faint(node) else 0.66 if thin else 0.4
        _paint_curve(painter, scene, node, scene.colour(node, strength), least)
    for node in scene.path[1:]:
        _paint_curve(painter, scene, node, scene.colour(node), 2.5 * scene.unit)


def _in_sight(scene: Scene) -> Ints:
    nodes, bounds = scene.layout.nodes[1:], scene.bounds
    parents = scene.chart.tree.parent[nodes]
    x, above = scene.x[nodes], scene.x[parents]
    across = (np.maximum(x, above) > bounds.left() - 20) & (np.minimum(x, above) < bounds.right() + 20)
    return nodes[across & (scene.y[nodes] > bounds.top()) & (scene.y[parents] < bounds.bottom())]


def _width(scene: Scene, node: int) -> float:
    return _WIDEST[scene.detail] * scene.unit * scene.share(node)


def _paint_curve(painter: QPainter, scene: Scene, node: int, colour: QColor, least: float) -> None:
    parent, width = scene.chart.tree.parent[node], _width(scene, node)
    inset = 0 if scene.detail == Detail.OVERVIEW else scene.detail.height * scene.unit / 2
    # The two branches leave side by side, together as wide as the one that came in.
    start = scene.x[parent] + (_width(scene, parent) - width) * (scene.chart.tree.side(node) - 0.5)
    top, end, bottom = scene.y[parent] + inset, scene.x[node], scene.y[node] - inset
    level = bottom - (inset and min(12 * scene.unit, (bottom - top) / 2))
    curve = QPainterPath()
    curve.moveTo(start, top)
    curve.cubicTo(start, (top + level) / 2, end, (top + level) / 2, end, level)
    curve.lineTo(end, bottom)
    painter.setPen(QPen(colour, max(width, least), c=Qt.PenCapStyle.FlatCap))
    painter.drawPath(curve)


def _paint_hairlines(painter: QPainter, scene: Scene, nodes: Ints) -> None:
    nodes = _one_a_pixel(scene, nodes)
    strength = 0.66 if scene.emphasis.path_end is None else 0.25
    for shade in np.unique(scene.chart.shade[nodes]):
        ends = nodes[scene.chart.shade[nodes] == shade]
        pairs = np.column_stack([scene.chart.tree.parent[ends], ends]).ravel()
        painter.setPen(QPen(scene.colour(ends[0], strength), 1))
        painter.drawPath(pg.arrayToQPath(scene.x[pairs], scene.y[pairs], connect="pairs"))


def _one_a_pixel(scene: Scene, nodes: Ints) -> Ints:
    """Of the branches that end on the same pixel from the same side, one. They would look alike."""
    width, depths = int(scene.bounds.width()), scene.layout.depth[nodes]
    across = np.rint(scene.x[nodes] - scene.bounds.left()).clip(-1, width).astype(np.int64)
    from_left = scene.x[nodes] > scene.x[scene.chart.tree.parent[nodes]]
    lines = (depths * min(scene.bounds.height() / (depths.max(initial=0) + 1), 1)).astype(np.int64)
    kept = np.full((lines.max(initial=0) + 1, 2 * width + 4), -1)
    kept[lines, 2 * across + from_left] = nodes
    return kept[kept >= 0]
