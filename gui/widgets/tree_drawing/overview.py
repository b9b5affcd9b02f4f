"""Painting a tree from afar: dots for nodes, and as on a map, names for the largest that have room."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.trees.codes import LEFT
from gui.theme import theme
from gui.widgets.tree_drawing.cards import centred, fitting, paint_pill, width_of
from gui.widgets.tree_drawing.scene import Scene, mixed

_MOST_DOTS = 400
_MOST_NAMES_TRIED = 60
_FIRST_NAMES = 4
_MOST_GUARDED = 60


def paint_overview(painter: QPainter, scene: Scene) -> None:
    nodes = scene.in_sight
    nodes = nodes[np.argsort(-scene.chart.size[nodes], kind="stable")]
    picked = [n for n in (scene.emphasis.selected, scene.emphasis.path_end) if n is not None]
    ends = nodes[~scene.layout.is_open[nodes]][:_MOST_DOTS].tolist()
    for node in ends:
        _paint_dot(painter, scene, node)
    # A name may hide small leaves, but only one of the first few may hide a large one.
    leaves = [centred(scene.centre(node), *[2 * _radius(scene, node)] * 2) for node in ends[:_MOST_GUARDED]]
    taken: list[QRectF] = []
    wanted = dict.fromkeys([*picked, *scene.path, *nodes[:_MOST_NAMES_TRIED].tolist()])
    for node in wanted:
        in_the_way = taken if len(taken) < _FIRST_NAMES or node in scene.path else taken + leaves
        if scene.layout.shows(node) and not scene.is_faint(node):
            taken += _paint_name(painter, scene, node, [] if node in picked else in_the_way)


def _radius(scene: Scene, node: int) -> float:
    share = scene.chart.size[node] / max(scene.chart.size[0], 1)
    return float(min(max(scene.scale.slot / 7, 1.2), 3.2) + 9 * share**0.5) * scene.unit


def _paint_dot(painter: QPainter, scene: Scene, node: int) -> None:
    colours, marked, radius = theme.colours, scene.emphasis.marked, _radius(scene, node)
    colour = mixed(scene.colour(node), colours.surface, 0.65) if scene.is_faint(node) else scene.colour(node)
    painter.setBrush(colour)
    if node in (scene.emphasis.selected, scene.emphasis.path_end) or (marked is not None and marked[node]):
        painter.setPen(QPen(QColor(colours.ink), 1.5 * scene.unit))
    else:
        painter.setPen(Qt.PenStyle.NoPen)
    centre = scene.centre(node)
    if scene.is_collapsed(node):
        corners = (0, -1.2), (1.3, 1.2), (-1.3, 1.2)
        painter.drawPolygon([centre + QPointF(x, y) * radius for x, y in corners])
    else:
        painter.drawEllipse(centre, radius, radius)


def _paint_name(painter: QPainter, scene: Scene, node: int, in_the_way: list[QRectF]) -> list[QRectF]:
    """A split's question on it, or a leaf's prediction under it, if there is room. Returns the room taken."""
    chart, unit, colours, centre = scene.chart, scene.unit, theme.colours, scene.centre(node)
    picked = node in (scene.emphasis.selected, scene.emphasis.path_end)
    is_open, font = scene.layout.is_open[node], scene.font(11, bold=picked)
    if is_open:
        texts = [chart.split_text(node, LEFT, most) + "?" for most in (3, 1)]
    else:
        texts = [chart.outcome(node)]
        centre += QPointF(0, _radius(scene, node) + 9 * unit)
    text = fitting(texts, font, 190 * unit)
    pill = centred(
        centre, width_of(text, font) + (12 if is_open else 4) * unit, (17 if is_open else 13) * unit
    )
    if scene.bounds.contains(centre):
        pill.moveLeft(min(max(pill.left(), scene.bounds.left() + 1), scene.bounds.right() - pill.width() - 1))
    if any(pill.intersects(other) for other in in_the_way):
        return []
    outline = colours.surface if not is_open else colours.ink if picked else colours.control
    paint_pill(painter, pill, text, font, colours.ink if is_open else colours.muted, outline)
    return [pill.adjusted(-6 * unit, -4 * unit, 6 * unit, 4 * unit)]
