"""The training rows on two predictors that the user picks, for a model to draw over."""

from collections.abc import Callable, Sequence
from typing import Any

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.maps.plane import axis_names, plane_of, telling_pair
from engine.maps.scatter import Scatter, scatter_of
from gui.background import Background
from gui.widgets.axis_pickers import AxisPickers
from gui.widgets.map_plot import MapPlot


class PairPlot(MapPlot):
    """Put its `pickers` in the card's header."""

    def __init__(self, on_pick: Callable[[], object], draggable: bool = False) -> None:
        super().__init__(draggable)
        self._axes = AxisPickers(on_pick)
        self.pickers = self._axes.across, self._axes.up
        self._offered: tuple[str, ...] = ()
        self._overlay: list[Any] = []

    def placed(
        self, background: Background, data: Dataset, among: Sequence[int] | None = None
    ) -> Scatter | None:
        """The rows on the picked pair, or None for now. Picks last as long as the same predictors do."""
        schema = data.schema
        names = axis_names(schema) if among is None else tuple(schema.predictors[j].name for j in among)
        if names != self._offered:
            first = background.get(
                "Choosing predictors",
                (data, names),
                lambda progress: telling_pair(data if among is None else data.only(among), progress),
            )
            if first is None:
                return None
            self._offered = names
            self._axes.offer(names, first)
        for picker in self.pickers:
            picker.setVisible(len(names) > 2)
        pair = self._axes.pair if len(names) > 1 else (names[0], schema.target.name)
        return background.get(
            "Placing the rows", (data, pair), lambda _: scatter_of(data, plane_of(data, *pair))
        )

    def take_in(self, points: Floats) -> None:
        """Widen the axes to these points, but keep a strip for gaps at the edge."""
        assert self.scatter
        spans = [
            (axis.start if axis.gaps else min(axis.low, along.min()), max(axis.high, along.max()))
            for axis, along in zip((self.scatter.plane.x, self.scatter.plane.y), points.T, strict=True)
        ]
        self.box.setRange(xRange=spans[0], yRange=spans[1], padding=0.01)

    def overlay(self, *items: Any) -> None:
        """These items, just drawn, replace those of the last call."""
        for item in self._overlay:
            self.removeItem(item)
        self._overlay = list(items)
        for item in items:
            item.setZValue(8)
