"""Rows over two predictors, with a model's regions beneath them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from engine.arrays import Bools, Floats
from engine.maps.plane import Axis, Plane
from engine.maps.scatter import Scatter
from engine.maps.surface import Rule, Surface
from engine.wording import number
from gui.theme import faded, theme
from gui.widgets.legend import Key, class_keys
from gui.widgets.map_items import Lines, Shading, class_pixels, scale_pixels
from gui.widgets.plot import SOLID, Plot

_EVEN = Rule()
_SHADES = 9
_LEGEND_SHADES = 5


class MapPlot(Plot):
    """Call `show_rows` first. Each `show_` call replaces its own layer, so `clear` is never needed."""

    def __init__(self, draggable: bool = False) -> None:
        super().__init__(draggable=draggable)
        self.scatter: Scatter | None = None
        self.surface: Surface | None = None
        self.shading, self.cuts, self.boundary = Shading(), Lines(-15), Lines(3)
        self.behind, self.truth, self.chosen = Lines(-14), Lines(2), Lines(4)
        self.rings = pg.ScatterPlotItem(brush=None)
        self.rings.setZValue(5)
        for item in (
            self.shading,
            self.cuts,
            self.boundary,
            self.behind,
            self.truth,
            self.chosen,
            self.rings,
        ):
            self.addItem(item, ignoreBounds=True)
        self.point_scale = 1.0
        self._vivid: Bools = np.empty(0, bool)
        self._row_items: list[Any] = []
        self._sizes: Floats = np.empty(0)

    def show_rows(self, scatter: Scatter, sizes: Floats | None = None, marked: Bools | None = None) -> None:
        """`sizes` multiply each point's width. If any rows are `marked`, the others fade."""
        for item in self._row_items:
            self.removeItem(item)
        self.scatter, self._row_items = scatter, []
        self._frame(scatter.plane)
        count = len(scatter.rows)
        usual = max(self.point_scale * (8 if count <= 300 else 6 if count <= 1_500 else 5), 4)
        # Whole pixels, so that few different symbols have to be rendered.
        self._sizes = np.round(usual * (np.ones(count) if sizes is None else sizes)).clip(2, 40)
        vivid = self._vivid = np.ones(count, bool) if marked is None or not marked.any() else marked
        for chosen, opacity in ((~vivid, 0.22), (vivid, 0.9)):
            for colour, symbol, members in self._groups(scatter):
                if (rows := chosen & members).any():
                    self._draw_points(scatter, rows, faded(colour, opacity), symbol)
        self.show_rings(np.zeros(count, bool))

    def show_rings(self, ringed: Bools) -> None:
        """Around some of the rows on show, such as the mistakes."""
        assert self.scatter
        ringed = ringed & self._vivid
        pen = theme.pen(
            faded(theme.colours.ink, 0.85 if ringed.sum() < 100 else 0.45 if ringed.sum() < 500 else 0.2)
        )
        sizes = (self._sizes[ringed] * 1.3 + 2.5) * theme.px(100) / 100
        self.rings.setData(self.scatter.x[ringed], self.scatter.y[ringed], size=sizes, pen=pen, brush=None)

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
        if surface is None or self.scatter is None:
            return
        ink = theme.colours.ink
        if surface.has_classes:
            regions = surface.regions(rule)
            classes = surface.scores.shape[2]
            self.shading.fill(surface, class_pixels(regions, classes))
            self.boundary.draw(regions.boundary, theme.pen(ink, 1.8 if classes <= 8 else 1))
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
            self.truth.draw(truth.outline(rule, 0), theme.pen(self.truth_colour(), 2.2))

    @staticmethod
    def truth_colour() -> str:
        return theme.class_colour(3)

    def truth_key(self) -> Key:
        return Key("truth", self.truth_colour(), dash=SOLID)

    def row_keys(self) -> Sequence[Key]:
        """The legend of the classes, or of the colour scale."""
        if self.scatter is None or self.scatter.plane.shows_curve:
            return []
        if classes := self.scatter.data.schema.classes:
            return class_keys(classes)
        values = np.linspace(*self.scatter.scale, _LEGEND_SHADES)
        colours = scale_pixels(values, self.scatter.scale).tolist()
        name = Key(f"{self.scatter.data.schema.target.name}:", "transparent")
        return [
            name,
            *(Key(number(v, 3), QColor(*colour)) for v, colour in zip(values, colours, strict=True)),
        ]

    def reach(self, pixels: float) -> tuple[float, float]:
        """So many pixels across and up, in the data's units."""
        across, up = self.box.viewPixelSize()
        return across * theme.px(pixels), up * theme.px(pixels)

    def row_at(self, x: float, y: float) -> int | None:
        """The position in the data of the row drawn here."""
        return self.scatter.nearest((x, y), self.reach(6)) if self.scatter else None

    def _groups(self, scatter: Scatter) -> list[tuple[str | QColor, str, Bools]]:
        outcomes = scatter.outcomes
        if classes := len(scatter.data.schema.classes):
            # The rarest class goes on top.
            order = np.argsort(-np.bincount(outcomes, minlength=classes), kind="stable").tolist()
            return [(theme.class_colour(k), theme.class_symbol(k), outcomes == k) for k in order]
        if scatter.plane.shows_curve:
            return [(theme.class_colour(0), "o", np.ones(len(outcomes), bool))]
        shades = np.linspace(*scatter.scale, _SHADES)
        nearest = np.abs(outcomes[:, None] - shades).argmin(axis=1)
        colours = scale_pixels(shades, scatter.scale).tolist()
        return [(QColor(*colour), "o", nearest == k) for k, colour in enumerate(colours)]

    def _draw_points(self, scatter: Scatter, rows: Bools, colour: QColor, symbol: str) -> None:
        sizes = self._sizes[rows]
        item = self.points(
            scatter.x[rows], scatter.y[rows], colour, symbol, sizes if np.ptp(sizes) else sizes[0]
        )
        on_scale = not (scatter.data.schema.classes or scatter.plane.shows_curve)
        rim = theme.colours.muted if on_scale else theme.colours.surface
        item.setPen(theme.pen(faded(rim, colour.alphaF() * 0.8), 0.6))
        self._row_items.append(item)

    def _frame(self, plane: Plane) -> None:
        self.set_labels(plane.x.column.name, plane.y.column.name)
        self.box.setRange(
            xRange=(plane.x.start, plane.x.high), yRange=(plane.y.start, plane.y.high), padding=0
        )
        for side, axis in (("bottom", plane.x), ("left", plane.y)):
            self.getAxis(side).setGrid(False)
            self._mark_axis(side, axis)
            if axis.gaps:
                gutter = self.guide(axis.low, theme.colours.surface, side == "bottom", 5, SOLID)
                gutter.setZValue(6)
                self._row_items.append(gutter)

    def _mark_axis(self, side: str, axis: Axis) -> None:
        if axis.column.is_category:
            names, places = list(axis.column.levels), [float(k) for k in range(len(axis.column.levels))]
        elif axis.gaps:
            span = axis.high - axis.low
            ticks = self.getAxis(side).tickValues(axis.low + span / 14, axis.high, 400)[0][1]
            names, places = [number(tick, 10) for tick in ticks], list(ticks)
        else:
            self.name_ticks(side, None)
            return
        if axis.gaps:
            names, places = ["missing", *names], [(axis.start + axis.low) / 2, *places]
        self.name_ticks(side, names, places)
