"""One frame of the drawing: what to paint, where, and in which colours."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont

from engine.arrays import Bools, Floats, Ints
from engine.trees.chart import SHADES, TreeChart
from engine.trees.layout import Layout
from gui.theme import theme
from gui.widgets.legend import Key
from gui.widgets.tree_drawing.camera import Detail, Scale

_WIDEST_NODE = 280


@dataclass(frozen=True, eq=False)
class Emphasis:
    selected: int | None = None
    hovered: int | None = None
    path_end: int | None = None  # all but the way to this node fades
    notes: Mapping[int, str] = field(default_factory=dict)  # in place of the answer that leads into a node
    marked: Ints | None = None  # each node's count of marked rows


@dataclass(frozen=True, eq=False)
class Scene:
    chart: TreeChart
    layout: Layout
    scale: Scale
    x: Floats
    y: Floats
    bounds: QRectF
    splits: Bools  # the nodes that are split, though some may be collapsed
    leaves_below: Ints
    emphasis: Emphasis
    _fonts: dict[tuple[float, bool], QFont] = field(default_factory=dict)
    _tints: dict[tuple[int, float], QColor] = field(default_factory=dict)

    @cached_property
    def unit(self) -> float:
        return self.scale.unit

    @cached_property
    def detail(self) -> Detail:
        return self.scale.detail

    @cached_property
    def in_sight(self) -> Ints:
        nodes, reach = self.layout.nodes, _WIDEST_NODE * self.unit
        near = self.bounds.adjusted(-reach / 2, -reach / 4, reach / 2, reach / 4)
        x, y = self.x[nodes], self.y[nodes]
        return nodes[(x > near.left()) & (x < near.right()) & (y > near.top()) & (y < near.bottom())]

    @cached_property
    def path(self) -> list[int]:
        """The nodes from the root to the one that matters now."""
        end = self.emphasis.selected if self.emphasis.path_end is None else self.emphasis.path_end
        return [] if end is None else self.chart.tree.lineage(self.layout.stand_in[end])

    @cached_property
    def colours(self) -> list[QColor]:
        return shade_colours(self.chart)

    def colour(self, node: int, strength: float = 1) -> QColor:
        """Below full strength it fades into the background, yet hides what lies under it."""
        if (key := (self.chart.shade[node], strength)) not in self._tints:
            self._tints[key] = _mixed(theme.colours.surface, self.colours[key[0]], strength)
        return self._tints[key]

    def share(self, node: int) -> float:
        """Of all rows."""
        return int(self.chart.size[node]) / max(int(self.chart.size[0]), 1)

    def is_faint(self, node: int) -> bool:
        return self.emphasis.path_end is not None and node not in self.path

    def is_collapsed(self, node: int) -> bool:
        return bool(self.splits[node] and not self.layout.is_open[node])

    def font(self, size: float, bold: bool = False) -> QFont:
        if (size, bold) not in self._fonts:
            self._fonts[size, bold] = theme.font(size * self.scale.size, bold)
        return self._fonts[size, bold]

    def centre(self, node: int) -> QPointF:
        return QPointF(self.x[node], self.y[node])

    def room(self, node: int) -> float:
        """The width that a node or its label can take without touching a neighbour or leaving the drawing."""
        return float(min(self.layout.room[node] * self.scale.slot - 4, _WIDEST_NODE) * self.unit)

    def node_at(self, point: QPointF) -> int | None:
        nodes = self.in_sight
        across, down = np.abs(self.x[nodes] - point.x()), np.abs(self.y[nodes] - point.y())
        half_width = (
            np.clip(self.layout.room[nodes] * self.scale.slot / 2, 14, 1.6 * self.detail.height) * self.unit
        )
        near = np.flatnonzero((across <= half_width) & (down <= (self.detail.height / 2 + 3) * self.unit))
        return int(nodes[near[np.argmin(np.hypot(across, down)[near])]]) if len(near) else None


def _mixed(first: str | QColor, second: str | QColor, share: float) -> QColor:
    """`first`, with this share of `second`."""
    a, b = QColor(first), QColor(second)
    parts = (a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue())
    red, green, blue = (round(low + share * (high - low)) for low, high in parts)
    return QColor(red, green, blue)


def end_colours(chart: TreeChart) -> tuple[str, str]:
    """Of a tree's lowest and highest values."""
    low, high = chart.ends
    return theme.colours.faint if low is None else theme.class_colour(low), theme.class_colour(high)


def shade_colours(chart: TreeChart) -> list[QColor]:
    if chart.classes:
        return [QColor(theme.class_colour(k)) for k in range(len(chart.classes))]
    middle, ends = (SHADES - 1) / 2, end_colours(chart)
    return [
        _mixed(theme.colours.faint, ends[shade > middle], abs(shade / middle - 1) ** 0.8)
        for shade in range(SHADES)
    ]


def legend_keys(chart: TreeChart) -> list[Key]:
    target, colours = chart.schema.target.name, shade_colours(chart)
    if chart.classes:
        name, labels = target, list(chart.classes)
    else:
        name, (low, high) = "step" if chart.shows_steps else f"mean {target}", chart.value_range
        labels = [chart.value_text(value) for value in (low, low / 2 + high / 2, high)]
        colours = colours[:: SHADES // 2]
        if low == high:
            labels, colours = labels[1:2], colours[1:2]
        elif chart.ends[0] is None:
            labels, colours = ["about 0, or less", labels[2]], colours[1:]
    return [*map(Key, [f"{name} = {labels[0]}", *labels[1:]], colours)]
