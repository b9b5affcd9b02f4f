"""Rows over two predictors, with a model's regions beneath them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetrics

from engine.arrays import Bools, Floats
from engine.maps.plane import Axis, Plane
from engine.maps.scatter import Scatter
from engine.maps.surface import Rule, Surface
from engine.selecting import largest
from engine.ticks import round_ticks
from engine.wording import number
from gui.theme import faded, theme
from gui.widgets.legend import Key, class_keys
from gui.widgets.map_items import Dots, Lines, Shading, class_pixels, dot, scale_pixels
from gui.widgets.plot import SOLID, Plot

_EVEN = Rule()
_SHADES = 9
MOST_BY_COLOUR = 8  # more classes than this are named on the map too


class MapPlot(Plot):
    """Call `show_rows` first. Each `show_` call replaces its own layer, so `clear` is never needed."""

    def __init__(self, draggable: bool = False) -> None:
        super().__init__(draggable=draggable)
        self.scatter: Scatter | None = None
        self.surface: Surface | None = None
        self.shading, self.cuts, self.boundary = Shading(), Lines(-15), Lines(2)
        self.behind, self.truth, self.chosen = Lines(-14), Lines(3), Lines(4)
        self.dots, self.rings = Dots(0), Dots(5)
        lines = (self.cuts, self.boundary, self.behind, self.truth, self.chosen)
        for item in (self.shading, *lines, self.dots, self.rings):
            self.addItem(item, ignoreBounds=True)
        self.point_scale = 1.0
        self.names: list[Any] = []
        self._gutters: list[Any] = []
        self._framed: object = None
        self._points: Floats = np.empty((0, 3))
        self._vivid: Bools = np.empty(0, bool)

    def show_rows(self, scatter: Scatter, sizes: Floats | None = None, marked: Bools | None = None) -> None:
        """`sizes` multiply each point's width. If any rows are `marked`, the others fade."""
        self.scatter, count = scatter, len(scatter.rows)
        self._frame(scatter.plane)
        usual = theme.px(max(self.point_scale * (8 if count <= 300 else 6 if count <= 1_500 else 5), 4))
        widths = (usual * (_standing_out(scatter) if sizes is None else sizes)).clip(
            theme.px(2.5), theme.px(40)
        )
        self._points = np.column_stack([scatter.x, scatter.y, widths])
        self._vivid = np.ones(count, bool) if marked is None or not marked.any() else marked
        on_scale = not (scatter.data.schema.classes or scatter.plane.shows_curve)
        rim, groups = theme.colours.muted if on_scale else theme.colours.surface, self._groups(scatter)
        looks = []
        for chosen, opacity in ((~self._vivid, 0.34), (self._vivid, 0.9)):
            pen = theme.pen(faded(rim, 0.8 * (max(opacity, 0.7) if on_scale else opacity)), 0.6)
            looks += [(dot(symbol, faded(hue, opacity), pen), chosen & rows) for hue, symbol, rows in groups]
        self.dots.draw(self._points, looks)
        self.show_rings(np.zeros(count, bool))

    def show_rings(self, ringed: Bools) -> None:
        """Around some of the rows on show, such as the mistakes. The more there are, the fainter."""
        ringed, ink = ringed & self._vivid, theme.colours.ink
        pen = theme.pen(faded(ink, float(np.interp(ringed.sum(), (60, 300, 1_500), (0.85, 0.5, 0.22)))))
        wider = self._points * (1, 1, 1.3) + (0, 0, theme.px(2.5))
        self.rings.draw(wider, [(dot("o", faded(ink, 0), pen), ringed)])

    def show_surface(
        self,
        surface: Surface | None,
        rule: Rule = _EVEN,
        scale: tuple[float, float] | None = None,
        ends: tuple[str, str] | None = None,
    ) -> None:
        """`scale` and the colours of its `ends` are for numbers that are not in the outcome's units."""
        self.surface = surface
        for layer in (self.shading, self.cuts, self.boundary):
            layer.clear()
        while self.names:
            self.removeItem(self.names.pop())
        if surface is None or self.scatter is None:
            return
        ink = theme.colours.ink
        if surface.has_classes:
            regions = surface.regions(rule)
            classes = surface.scores.shape[2]
            self.shading.fill(surface, class_pixels(regions, classes))
            self.boundary.draw(regions.boundary, theme.pen(ink, 1.8 if classes <= MOST_BY_COLOUR else 1))
            if classes > MOST_BY_COLOUR:
                self._name_regions(surface.name_places(regions), self.scatter.data.schema.classes)
        elif surface.plane.shows_curve:
            self.boundary.draw(surface.curve, theme.pen(ink, 2.2))
        else:
            self.shading.fill(
                surface, scale_pixels(surface.scores, scale or self.scatter.scale, 0.4 if ends else 0.6, ends)
            )
        if surface.nodes is not None:
            self.cuts.draw(surface.cuts, theme.pen(faded(ink, 0.2 if surface.plane.shows_curve else 0.4)))

    def show_truth(self, truth: Surface | None, rule: Rule = _EVEN) -> None:
        if truth is None:
            self.truth.clear()
        else:
            self.truth.draw(truth.outline(rule), theme.pen(self.truth_colour(), 2.2))

    @staticmethod
    def truth_colour() -> str:
        return theme.class_colour(3)

    def truth_key(self) -> Key:
        return Key("Truth", self.truth_colour(), dash=SOLID)

    def row_keys(self, brief: bool = False) -> Sequence[Key]:
        """The legend of the classes, or of the colour scale. A `brief` one fits a narrow map."""
        if self.scatter is None or self.scatter.plane.shows_curve:
            return []
        schema = self.scatter.data.schema
        if schema.classes:
            return [] if brief and len(schema.classes) > MOST_BY_COLOUR else class_keys(schema.classes)
        values = np.linspace(*self.scatter.scale, 3 if brief else 5)
        colours = scale_pixels(values, self.scatter.scale).tolist()
        low, *others = (number(value, 3) for value in values)
        labels = f"{schema.target.name} = {low}", *others
        rim = theme.colours.muted  # as the points have, or the middle colour would be lost
        return [Key(label, QColor(*rgb), "o", rim=rim) for label, rgb in zip(labels, colours, strict=True)]

    def reach(self, pixels: float) -> tuple[float, float]:
        """So many pixels across and up, in the data's units."""
        across, up = self.box.viewPixelSize()
        return across * theme.px(pixels), up * theme.px(pixels)

    def row_at(self, x: float, y: float) -> int | None:
        """The position in the data of the row drawn here."""
        return self.scatter.nearest((x, y), self.reach(6)) if self.scatter else None

    def _name_regions(self, places: list[tuple[int, float, float]], classes: Sequence[str]) -> None:
        metrics = QFontMetrics(theme.font(12))
        for label, x, y in places:
            short = metrics.elidedText(classes[label], Qt.TextElideMode.ElideRight, theme.px(110))
            name = self.text(x, y, short, theme.colours.ink, (0.5, 0.5))
            name.fill = pg.mkBrush(faded(theme.colours.surface, 0.8))
            name.setZValue(10)
            self.names.append(name)

    def _groups(self, scatter: Scatter) -> list[tuple[str | QColor, str, Bools]]:
        outcomes = scatter.outcomes
        if classes := len(scatter.data.schema.classes):
            # The rarest class goes on top.
            order = largest(np.bincount(outcomes, minlength=classes)).tolist()
            return [(theme.class_colour(k), theme.class_symbol(k), outcomes == k) for k in order]
        if scatter.plane.shows_curve:
            return [(theme.class_colour(0), "o", np.ones(len(outcomes), bool))]
        shades = np.linspace(*scatter.scale, _SHADES)
        nearest = np.abs(outcomes[:, None] - shades).argmin(axis=1)
        colours = scale_pixels(shades, scatter.scale).tolist()
        return [(QColor(*colour), "o", nearest == k) for k, colour in enumerate(colours)]

    def _frame(self, plane: Plane) -> None:
        x, y = plane.x, plane.y
        self.box.setRange(xRange=(x.start, x.high), yRange=(y.start, y.high), padding=0)
        if self._framed == (framed := (plane, theme.look)):
            return
        self._framed = framed
        self.set_labels(x.column.name, y.column.name)
        while self._gutters:
            self.removeItem(self._gutters.pop())
        for side, axis in (("bottom", x), ("left", y)):
            self.set_axis(side, grid=False)
            self._mark_axis(side, axis)
            if axis.gaps:
                self._gutters.append(self.guide(axis.low, theme.colours.surface, side == "bottom", 5, SOLID))
                self._gutters[-1].setZValue(-14.5)  # over the ground and its cuts alone

    def _mark_axis(self, side: str, axis: Axis) -> None:
        if axis.column.is_category:
            names, places = list(axis.column.levels), [float(k) for k in range(len(axis.column.levels))]
        elif axis.gaps:
            span = axis.high - axis.low
            ticks = round_ticks(axis.low + span / 14, axis.high, 7)
            names, places = [name for _, name in ticks], [at for at, _ in ticks]
        else:
            self.name_ticks(side, None)
            return
        if axis.gaps:
            names, places = ["missing", *names], [(axis.start + axis.low) / 2, *places]
        self.name_ticks(side, names, places)


def _standing_out(scatter: Scatter) -> Floats:
    """The points of a class with under a tenth of its even share are larger, or they would be lost."""
    count, classes = len(scatter.rows), len(scatter.data.schema.classes)
    if not classes:
        return np.ones(count)
    return np.where(np.bincount(scatter.outcomes)[scatter.outcomes] < 0.1 * count / classes, 2.0, 1.0)
