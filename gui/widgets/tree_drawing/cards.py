"""Painting nodes as cards: a split asks about a variable, and the answer stands above each child."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QFontMetricsF, QPainter, QPen

from engine.trees.chart import share_text
from engine.wording import counted
from gui.text import shortened
from gui.theme import faded, theme
from gui.widgets.tree_drawing.camera import Detail
from gui.widgets.tree_drawing.scene import Scene

CENTRED = Qt.AlignmentFlag.AlignCenter
_ONE_LINE = CENTRED | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine
_FAINT = 0.42


@dataclass(frozen=True)
class _Style:
    """Sizes at the usual text size. A line is its middle, from the top of the card, and its height."""

    title: tuple[float, float]
    bar: tuple[float, float]
    figures: tuple[float, float] | None
    answer: float
    margin: float
    least_width: float


_STYLES = {
    Detail.FULL: _Style((14, 13), (29.5, 7), (43, 11), answer=12, margin=9, least_width=108),
    Detail.MEDIUM: _Style((10, 12), (21.5, 5), (31, 10), answer=11, margin=6, least_width=80),
    Detail.BRIEF: _Style((9, 11), (19, 4), None, answer=10, margin=4, least_width=48),
}


def paint_cards(painter: QPainter, scene: Scene) -> None:
    nodes = scene.in_sight.tolist()
    for node in nodes:
        card = _card_rect(scene, node)
        _paint_card(painter, scene, node, card)
        if scene.is_faint(node):
            painter.fillRect(card.adjusted(-1, -1, 1, 1), faded(theme.colours.surface, _FAINT))
        if node:
            _paint_answer(painter, scene, node, card)
        if scene.emphasis.marked is not None and not scene.layout.is_open[node]:
            _paint_marked(painter, scene, int(scene.emphasis.marked[node]), card)
    for node in nodes:
        if badge := fold_badge(scene, node):
            paint_pill(painter, *badge, scene.font(11), theme.colours.muted, theme.colours.control)


def fold_badge(scene: Scene, node: int) -> tuple[QRectF, str] | None:
    """The button under a node that expands or collapses its branch."""
    if scene.detail == Detail.OVERVIEW or not scene.splits[node]:
        return None
    if scene.is_collapsed(node):
        leaves = int(scene.leaves_below[node])
        text = f"+{leaves:,} leaves" if scene.scale.slot >= Detail.FULL.slot else f"+{leaves:,}"
    elif node == scene.emphasis.hovered:
        text = "\N{MINUS SIGN}"
    else:
        return None
    centre = scene.centre(node) + QPointF(0, (scene.detail.height / 2 + 6) * scene.unit)
    return centred(centre, width_of(text, scene.font(11)) + 10 * scene.unit, 16 * scene.unit), text


def centred(centre: QPointF, width: float, height: float) -> QRectF:
    """On whole pixels, which keeps a thin outline sharp."""
    left, top = round(centre.x() - width / 2) + 0.5, round(centre.y() - height / 2) + 0.5
    return QRectF(left, top, round(width), round(height))


def width_of(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


def fitting(texts: Sequence[str], font: QFont, width: float) -> str:
    """The first wording that fits, or else the last one cut short."""
    metrics = QFontMetricsF(font)
    whole = next((text for text in texts if metrics.horizontalAdvance(text) <= width), None)
    return shortened(texts[-1], QFontMetrics(font), width) if whole is None else whole


def paint_text(painter: QPainter, rect: QRectF, text: str, font: QFont, colour: str) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(rect, _ONE_LINE, text)


def paint_pill(
    painter: QPainter, rect: QRectF, text: str, font: QFont, ink: str, outline: str | QColor, fill: str = ""
) -> None:
    painter.setPen(QPen(QColor(outline), 1))
    painter.setBrush(QColor(fill or theme.colours.surface))
    painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)
    paint_text(painter, rect, text, font, ink)


def _title(scene: Scene, node: int) -> tuple[str, QFont]:
    is_open = scene.layout.is_open[node]
    text = scene.chart.variable(node) if is_open else scene.chart.outcome(node)
    return text, scene.font(_STYLES[scene.detail].title[1], bold=scene.detail != Detail.BRIEF or not is_open)


def _figures(scene: Scene, node: int) -> list[str]:
    """The wordings to choose from, the fullest first."""
    chart, size = scene.chart, int(scene.chart.size[node])
    rows, number = counted(size, "row"), f"{size:,}"
    if scene.layout.is_open[node]:
        return [f"{rows} · {chart.verdict(node)}", rows, number]
    share = share_text(chart.share(node)) if chart.classes else ""
    return [f"{rows} · {share}", f"{number} · {share}", number] if share else [rows, number]


def _card_rect(scene: Scene, node: int) -> QRectF:
    style, unit, room = _STYLES[scene.detail], scene.unit, scene.room(node)
    wanted = width_of(*_title(scene, node))
    if style.figures:
        font = scene.font(style.figures[1])
        wanted = max(wanted, width_of(fitting(_figures(scene, node), font, room - 10 * unit), font))
    width = min(max(wanted + (2 * style.margin + 3) * unit, style.least_width * unit), room)
    return centred(scene.centre(node), width, scene.detail.height * unit)


def _paint_card(painter: QPainter, scene: Scene, node: int, card: QRectF) -> None:
    colours, unit, style = theme.colours, scene.unit, _STYLES[scene.detail]
    is_end, radius = not scene.layout.is_open[node], (2 + style.margin / 2) * unit
    outline = scene.colour(node, 0.75) if is_end else QColor(colours.control)
    painter.setPen(QPen(outline, 1))
    painter.setBrush(scene.colour(node, 0.13 * is_end))
    if scene.is_collapsed(node):
        painter.drawRoundedRect(card.adjusted(4 * unit, 0, -4 * unit, 4 * unit), radius, radius)
    if node in (scene.emphasis.selected, scene.emphasis.path_end):
        painter.setPen(QPen(QColor(colours.ink), 2 * unit))
    elif node == scene.emphasis.hovered:
        painter.setPen(QPen(QColor(colours.muted), 1))
    painter.drawRoundedRect(card, radius, radius)

    def line(middle: float, height: float, margin: float = 2) -> QRectF:
        inside = card.adjusted(margin * unit, 0, -margin * unit, 0)
        return QRectF(inside.left(), card.top() + (middle - height / 2) * unit, inside.width(), height * unit)

    (title, font), rect = _title(scene, node), line(*style.title, style.margin / 2)
    if width_of(title, font) > rect.width():
        font = scene.font(style.title[1] - 1, font.bold())
    paint_text(painter, rect, fitting([title], font, rect.width()), font, colours.ink)
    _paint_bar(painter, scene, node, line(*style.bar, style.margin))
    if style.figures:
        rect, font = line(*style.figures), scene.font(style.figures[1])
        paint_text(painter, rect, fitting(_figures(scene, node), font, rect.width()), font, colours.muted)


def _paint_bar(painter: QPainter, scene: Scene, node: int, bar: QRectF) -> None:
    """The class shares side by side, or how high the node's value is among those of the tree."""
    chart, shares = scene.chart, scene.chart.tree.shares
    if shares is None:
        end = float(chart.position[node])
        low, high = sorted((0.5, end)) if chart.shows_steps else (0, end)  # a step starts from the middle
        filled = 0.96 * low, 0.04 + 0.96 * high
        parts = [(0.0, 1.0, QColor(theme.colours.border)), (*filled, scene.colour(node))]
    else:
        ends = np.cumsum(shares[node])
        parts = [(0.0, float(ends[k]), scene.colours[k]) for k in np.flatnonzero(shares[node])[::-1]]
    for start, end, colour in parts:
        left, width = bar.left() + bar.width() * start, bar.width() * (end - start)
        painter.fillRect(QRectF(left, round(bar.top()), width, round(bar.height())), colour)


def _paint_answer(painter: QPainter, scene: Scene, node: int, card: QRectF) -> None:
    colours, unit, style = theme.colours, scene.unit, _STYLES[scene.detail]
    note, gap = scene.emphasis.notes.get(node), scene.scale.tier - scene.detail.height
    outlined = gap >= 34 and scene.detail != Detail.BRIEF
    font, padding = scene.font(style.answer), (14 if outlined else 2) * unit
    height = (style.answer + (6 if outlined else 2)) * unit
    answers, room = scene.chart.answers(node), scene.room(node) + 4 * unit - padding
    text = note or fitting(answers, font, room)
    if text.endswith("…"):
        font = scene.font(style.answer - 1.5)
        text = fitting(answers, font, room)
    rise = height / 2 + min(max((gap - 36) / 4, 1.5), 7) * unit
    pill = centred(QPointF(scene.x[node], card.top() - rise), width_of(text, font) + padding, height)
    if note:
        paint_pill(painter, pill, text, font, colours.warning, colours.warning, colours.warning_fill)
    else:
        ink = colours.muted if scene.is_faint(node) else colours.ink
        paint_pill(painter, pill, text, font, ink, colours.control if outlined else colours.surface)


def _paint_marked(painter: QPainter, scene: Scene, count: int, card: QRectF) -> None:
    if count:
        text, font, colours = f"{count:,}", scene.font(10, bold=True), theme.colours
        centre = QPointF(card.center().x(), card.bottom() + 6 * scene.unit)
        pill = centred(centre, width_of(text, font) + 12 * scene.unit, 15 * scene.unit)
        paint_pill(painter, pill, text, font, colours.surface, colours.surface, colours.ink)
