"""How a layout maps to pixels. Zooming spreads the nodes apart; text keeps a size that can be read."""

from dataclasses import dataclass, replace
from enum import Enum
from math import log

from PySide6.QtCore import QPointF, QRectF, QSizeF

from engine.arrays import Floats
from engine.trees.layout import Layout
from gui.theme import theme

# In pixels at the usual text size: a slot is the step between siblings, and a tier the step down.
_ROOMY_SLOT, _ROOMY_TIER = 140, 112
_MOST_SLOT, _MOST_TIER = 176, 136
_MOST_FITTED_SIZE, _MOST_SIZE = 1.15, 2.0
_BELOW_ENDS = 16  # for the badge of a collapsed branch


class Detail(Enum):
    """The height of a node, and the least slot and tier that it needs."""

    FULL = 54, 80, 88
    BRIEF = 25, 46, 45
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
        width = layout.width * self.slot + max(self.slot, 24)
        return QSizeF(width, layout.height * self.tier + self.detail.height + _BELOW_ENDS) * self.unit


ROOMY = Scale(_ROOMY_SLOT, _ROOMY_TIER)


def fitted(layout: Layout, space: QSizeF) -> Scale:
    """The most detailed scale at which all of the layout fits."""
    roomy = ROOMY.extent(layout)
    size = min(max(min(space.width() / roomy.width(), space.height() / roomy.height()), 1), _MOST_FITTED_SIZE)
    space = space / replace(ROOMY, size=size).unit
    slot = min(space.width() / (layout.width + 1), (space.width() - 24) / max(layout.width, 0.01), _MOST_SLOT)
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

    @property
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

    def _origin_and_steps(self) -> tuple[float, float, float, float]:
        scale, centre = self.scale, self.area.center()
        across, down = scale.slot * scale.unit, scale.tier * scale.unit
        left = centre.x() + self.shift[0] - self.layout.width * across / 2
        top = centre.y() + self.shift[1] - (self.layout.height * down + _BELOW_ENDS * scale.unit) / 2
        return left, top, across, down

    def pixels(self) -> tuple[Floats, Floats]:
        """The centre of every node."""
        left, top, across, down = self._origin_and_steps()
        return left + self.layout.x * across, top + self.layout.depth * float(down)

    def point(self, node: int) -> QPointF:
        left, top, across, down = self._origin_and_steps()
        return QPointF(left + self.layout.x[node] * across, top + self.layout.depth[node] * down)

    def panned(self, by: QPointF) -> "Camera":
        """Never so far that the tree leaves the area."""
        spare = (self.scale.extent(self.layout) - self.area.size() * (1 if self.is_fitted else 0.6)) / 2
        limits = max(spare.width(), 0), max(spare.height(), 0)
        x, y = self.shift[0] + by.x(), self.shift[1] + by.y()
        return replace(self, shift=(min(max(x, -limits[0]), limits[0]), min(max(y, -limits[1]), limits[1])))

    def zoomed(self, factor: float, about: QPointF) -> "Camera":
        left, top, across, down = self._origin_and_steps()
        x, depth = (about.x() - left) / across, (about.y() - top) / down
        zoom = min(self.zoom * factor, self.most_zoom)
        after = replace(self, zoom=zoom if zoom > 1.001 else 1.0)
        left, top, across, down = after._origin_and_steps()
        return after.panned(about - QPointF(left + x * across, top + depth * down))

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
