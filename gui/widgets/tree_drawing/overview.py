"""Painting a tree from afar: dots for nodes, and as on a map, names for the largest that have room."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.arrays import Ints
from engine.selecting import largest
from engine.trees.codes import LEFT
from gui.theme import theme
from gui.widgets.tree_drawing.cards import centred, fitting, paint_pill, width_of
from gui.widgets.tree_drawing.scene import Scene

_MOST_DOTS = 300
_MOST_NAMES_TRIED = 50
_FIRST_NAMES, _FEW_NODES = 4, 24
_MOST_GUARDED = 60
_QUESTION_WIDTHS = (190, 130, 95)  # tried in turn


def paint_overview(painter: QPainter, scene: Scene) -> None:
    nodes = scene.in_sight
    picked = [n for n in (scene.emphasis.selected, scene.emphasis.path_end) if n is not None]
    ends = _dotted(scene, nodes[~scene.layout.is_open[nodes]])
    for node in [*ends, *(node for node in picked if not scene.layout.is_open[node])]:
        _paint_dot(painter, scene, node)
    # A name may hide small leaves, but only the first few of a crowded tree may hide a large one.
    leaves = [centred(scene.centre(node), *[2 * _radius(scene, node)] * 2) for node in ends[:_MOST_GUARDED]]
    crowded = len(nodes) > _FEW_NODES
    if not crowded:  # nor a fork, whose branches would seem to be its own
        leaves += [centred(scene.centre(node), 2, 2) for node in nodes[scene.layout.is_open[nodes]].tolist()]
    taken: list[QRectF] = []
    wanted = dict.fromkeys([*picked, *scene.path, *_largest(scene, nodes, _MOST_NAMES_TRIED)])
    for node in wanted:
        free = crowded and len(taken) < _FIRST_NAMES
        guarded = [] if free or node in scene.path or node in picked else leaves
        if scene.layout.shows(node) and not scene.is_faint(node):
            paint_name = _paint_question if scene.layout.is_open[node] else _paint_outcome
            taken += paint_name(painter, scene, node, [] if node in picked else taken, guarded)


def _dotted(scene: Scene, ends: Ints) -> list[int]:
    """All of them if they are few; else those that are large or have marked rows."""
    if len(ends) > _MOST_DOTS:
        wanted = scene.chart.size[ends] * _MOST_DOTS > scene.chart.size[0]
        if scene.emphasis.marked is not None:
            wanted |= scene.emphasis.marked[ends] > 0
        ends = ends[wanted]
    return _largest(scene, ends, _MOST_DOTS)


def _largest(scene: Scene, nodes: Ints, count: int) -> list[int]:
    return list(nodes[largest(scene.chart.size[nodes], count)].tolist())


def _radius(scene: Scene, node: int) -> float:
    return float(min(max(scene.scale.slot / 7, 1.2), 3.2) + 9 * scene.share(node) ** 0.5) * scene.unit


def _paint_dot(painter: QPainter, scene: Scene, node: int) -> None:
    colours, marked, radius = theme.colours, scene.emphasis.marked, _radius(scene, node)
    painter.setBrush(scene.colour(node, 0.35 if scene.is_faint(node) else 1))
    if _is_picked(scene, node) or (marked is not None and marked[node]):
        painter.setPen(QPen(QColor(colours.ink), 1.5 * scene.unit))
    else:
        painter.setPen(Qt.PenStyle.NoPen)
    centre = scene.centre(node)
    if scene.is_collapsed(node):
        corners = (0, -1.2), (1.3, 1.2), (-1.3, 1.2)
        painter.drawPolygon([centre + QPointF(x, y) * radius for x, y in corners])
    else:
        painter.drawEllipse(centre, radius, radius)


def _paint_question(
    painter: QPainter, scene: Scene, node: int, taken: list[QRectF], leaves: list[QRectF]
) -> list[QRectF]:
    """On a split, if there is room. Returns the room taken."""
    chart, unit, colours, centre = scene.chart, scene.unit, theme.colours, scene.centre(node)
    if any(rect.contains(centre) for rect in taken):
        return []  # before the slow wording
    picked = _is_picked(scene, node)
    font, name, left = scene.font(11, picked), chart.variable(node), int(chart.tree.left[node])
    note = scene.emphasis.notes.get(left) or scene.emphasis.notes.get(left + 1, "")
    guarded = [rect for rect in leaves if not rect.contains(centre)]
    for room in _QUESTION_WIDTHS:
        text = fitting([f"{name} {chart.condition(node, LEFT, most)}?" for most in (3, 1)], font, room * unit)
        text = f"{text} {note}".strip()
        pill = _kept_in_sight(scene, centred(centre, width_of(text, font) + 12 * unit, 17 * unit))
        spaced = pill.adjusted(-6 * unit, -4 * unit, 6 * unit, 4 * unit)
        if not (any(map(spaced.intersects, taken)) or any(map(pill.intersects, guarded))):
            break
    else:
        return []
    if note:
        paint_pill(painter, pill, text, font, colours.warning, colours.warning, colours.warning_fill)
    else:
        paint_pill(painter, pill, text, font, colours.ink, colours.ink if picked else colours.control)
    return [pill]


def _paint_outcome(
    painter: QPainter, scene: Scene, node: int, taken: list[QRectF], leaves: list[QRectF]
) -> list[QRectF]:
    """Under a leaf, or beside it where a branch or another name is in the way. Returns the room taken."""
    unit, font = scene.unit, scene.font(11, _is_picked(scene, node))
    text, reach = fitting([scene.chart.outcome(node)], font, 120 * unit), _radius(scene, node)
    width = width_of(text, font) + 4 * unit
    aside = reach + width / 2 + 2
    below, *sides = (
        centred(scene.centre(node) + QPointF(x, y), width, 13 * unit)
        for x, y in ((0, reach + 9 * unit), (aside, 0), (-aside, 0))
    )
    below, beside = _kept_in_sight(scene, below), list(filter(scene.bounds.contains, sides))
    for pill in [*beside, below] if _branch_passes(scene, node, below) else [below, *beside]:
        if not any(map(pill.intersects, [*taken, *leaves])):
            paint_pill(painter, pill, text, font, theme.colours.muted, theme.colours.surface)
            return [pill]
    return []


def _branch_passes(scene: Scene, leaf: int, below: QRectF) -> bool:
    """Whether a branch from a neighbour of the leaf runs under it."""
    nodes = scene.in_sight
    splits = nodes[(scene.layout.depth[nodes] == scene.layout.depth[leaf]) & scene.layout.is_open[nodes]]
    left = scene.chart.tree.left[splits]
    return bool(((scene.x[left] < below.center().x()) & (scene.x[left + 1] > below.center().x())).any())


def _kept_in_sight(scene: Scene, pill: QRectF) -> QRectF:
    if scene.bounds.contains(pill.center()):
        pill.moveLeft(min(max(pill.left(), scene.bounds.left() + 1), scene.bounds.right() - pill.width() - 1))
    return pill


def _is_picked(scene: Scene, node: int) -> bool:
    return node in (scene.emphasis.selected, scene.emphasis.path_end)
