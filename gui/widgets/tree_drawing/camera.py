"""How a layout maps to pixels. Zooming spreads the nodes apart; text keeps a size that can be read."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from math import log

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from engine.arrays import Floats
from engine.trees.layout import Layout
from gui.theme import theme

# In pixels at the usual text size: a slot is the step between siblings, and a tier the step down.
_ROOMY_SLOT, _ROOMY_TIER = 124, 108
_MOST_SLOT, _MOST_TIER = 156, 136
_MOST_FITTED_SIZE, _MOST_SIZE = 1.15, 2.0
_USUAL_HEIGHT = 620  # in a taller space, a small tree grows to match
_BESIDE_ENDS = 5
_BELOW_ENDS = 14  # for the badge of a collapsed branch


class Detail(Enum):
    """The height of a node, and the least slot and tier that it needs."""

    FULL = 54, 84, 90
    MEDIUM = 39, 54, 64
    BRIEF = 24, 41, 43
    OVERVIEW = 18, 0, 0

    def __init__(self, height: int, slot: int, tier: int) -> None:
        self.height, self.slot, self.tier = height, slot, tier


@dataclass(frozen=True)
class Scale:
    slot: float
    tier: float
    size: float = 1.0  # of text and nodes

    @property
    def unit(self) -> float:
        return theme.px(1000) / 1000 * self.size

    @property
    def detail(self) -> Detail:
        return next(each for each in Detail if self.slot >= each.slot and self.tier >= each.tier)

    def extent(self, layout: Layout) -> QSizeF:
        width = layout.width * self.slot + 2 * _BESIDE_ENDS
        return QSizeF(width, layout.height * self.tier + self.detail.height + _BELOW_ENDS) * self.unit


ROOMY = Scale(_ROOMY_SLOT, _ROOMY_TIER)


def fitted(layout: Layout, space: QSizeF) -> Scale:
    """The most detailed scale at which all of the layout fits."""
    roomy = ROOMY.extent(layout)
    most = min(max(space.height() / theme.px(_USUAL_HEIGHT), 1) * _MOST_FITTED_SIZE, _MOST_SIZE)
    size = min(max(min(space.width() / roomy.width(), space.height() / roomy.height()), 1), most)
    space = space / replace(ROOMY, size=size).unit
    slot = min((space.width() - 2 * _BESIDE_ENDS) / layout.width, _MOST_SLOT)
    for detail in Detail:
        tier = min((space.height() - detail.height - _BELOW_ENDS) / max(layout.height, 0.01), _MOST_TIER)
        if slot >= detail.slot and tier >= detail.tier:
            break
    # A tier that is too low for more detail must not pass for high enough once the nodes have shrunk.
    if (scale := Scale(max(slot, 1e-6), max(tier, 1e-6), size)).detail.height > detail.height:
        scale = replace(scale, tier=scale.detail.tier - 1)
    return scale


@dataclass(frozen=True)
class Camera:
    layout: Layout
    area: QRectF
    zoom: float = 1.0  # 1 fits the whole layout into the area
    shift: tuple[float, float] = (0.0, 0.0)  # of the layout's centre from the area's, in pixels
    fixed: Scale | None = None

    @property
    def is_fitted(self) -> bool:
        return self.zoom <= 1

    @cached_property
    def scale(self) -> Scale:
        if self.fixed:
            return self.fixed
        whole = fitted(self.layout, self.area.size())
        across, down = max(_ROOMY_SLOT / whole.slot, 1), max(_ROOMY_TIER / whole.tier, 1)
        reach = max(across, down)
        if self.zoom >= reach:
            return Scale(whole.slot * across, whole.tier * down, whole.size * self.zoom / reach)
        # Both steps become roomy together, though a large tree starts out far more cramped across than down.
        way = log(self.zoom, reach)
        return Scale(whole.slot * across**way, whole.tier * down**way, whole.size)

    @property
    def most_zoom(self) -> float:
        whole = fitted(self.layout, self.area.size())
        return max(_ROOMY_SLOT / whole.slot, _ROOMY_TIER / whole.tier, 1) * _MOST_SIZE / whole.size

    @cached_property
    def _across(self) -> tuple[float, float]:
        """The pixel of the layout's left edge, and the pixels in a slot."""
        step = self.scale.slot * self.scale.unit
        return self.area.center().x() + self.shift[0] - self.layout.width * step / 2, step

    @cached_property
    def _down(self) -> Floats:
        """The pixel of each depth. Where tiers are cramped the upper ones get more of the room."""
        scale, deepest = self.scale, self.layout.height
        bent = (1 + np.arange(deepest + 1) / 3) ** min(max(scale.tier / Detail.BRIEF.tier, 0.25), 1) - 1
        height = deepest * scale.tier * scale.unit
        top = self.area.center().y() + self.shift[1] - (height + _BELOW_ENDS * scale.unit) / 2
        return top + bent / (bent[-1] or 1) * height

    def pixels(self) -> tuple[Floats, Floats]:
        """The centre of every node."""
        left, step = self._across
        return left + self.layout.x * step, self._down[self.layout.depth]

    def point(self, node: int) -> QPointF:
        left, step = self._across
        return QPointF(left + self.layout.x[node] * step, self._down[self.layout.depth[node]])

    def panned(self, by: QPointF) -> "Camera":
        """Never so far that the tree leaves the area."""
        spare = (self.scale.extent(self.layout) - self.area.size() * (1 if self.is_fitted else 0.6)) / 2
        limits = max(spare.width(), 0), max(spare.height(), 0)
        x, y = self.shift[0] + by.x(), self.shift[1] + by.y()
        return replace(self, shift=(min(max(x, -limits[0]), limits[0]), min(max(y, -limits[1]), limits[1])))

    def zoomed(self, factor: float, about: QPointF) -> "Camera":
        zoom = min(self.zoom * factor, self.most_zoom)
        after = replace(self, zoom=zoom if zoom > 1.001 else 1.0)
        (left, step), (new_left, new_step) = self._across, after._across
        y = min(max(about.y(), self._down[0]), self._down[-1])
        moved = QPointF(
            new_left + (about.x() - left) / step * new_step, np.interp(y, self._down, after._down)
        )
        return after.panned(QPointF(about.x(), y) - moved)

    def showing(self, node: int) -> "Camera":
        """Panned just enough to bring a node well into the area."""
        margin = min(80 * self.scale.unit, self.area.width() / 2, self.area.height() / 2)
        inner, point = self.area.adjusted(margin, margin, -margin, -margin), self.point(node)
        x = min(max(point.x(), inner.left()), inner.right())
        return self.panned(QPointF(x, min(max(point.y(), inner.top()), inner.bottom())) - point)

    def following(self, layout: Layout, area: QRectF, node: int = 0) -> "Camera":
        """For another layout of this tree: fitted if it was, or else as close, with `node` in place."""
        after = Camera(layout, area)
        if self.is_fitted:
            return after
        after = after.zoomed(after.most_zoom * self.zoom / self.most_zoom, area.center())
        return after.panned(self.point(node) - after.point(node))
