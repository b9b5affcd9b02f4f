"""Painting, moving and erasing the rows of generated data. One stroke is one undo step."""

import math
from collections.abc import Callable

from PySide6.QtCore import Signal

from engine.data.prepare import prepare
from engine.errors import UserError
from engine.maps import painting
from engine.maps.generated import GeneratedTable
from engine.maps.scatter import MOST_DRAWN, Scatter, scatter_of
from gui.text import tooltip
from gui.widgets.controls import Segments
from gui.widgets.generator_bar import generated_table
from gui.widgets.map_plot import MapPlot
from gui.workspace import Workspace

INSPECT, MOVE, ERASE = "Inspect", "Move", "Erase"  # the other tools are the positions of the classes

_SPACING, _GRIP, _ERASER = 14, 12, 16  # pixels


class Brush(Segments):
    drafted = Signal(object)  # the Scatter of the rows as the stroke has left them so far

    def __init__(self, workspace: Workspace, on_pick: Callable[[], object]) -> None:
        super().__init__("Tool", {INSPECT: INSPECT}, lambda _: on_pick())
        self._workspace = workspace
        self.draft: GeneratedTable | None = None  # until the workspace has taken it over
        self._before: GeneratedTable | None = None  # during a stroke
        self._replaced: GeneratedTable | None = None  # by the last stroke
        self._held: int | None = None
        self._last = (math.inf, math.inf)

    @property
    def paints(self) -> bool:
        return bool(self.value != INSPECT)

    def follow(self) -> None:
        table = generated_table(self._workspace)
        awaited = table is self._replaced and self._workspace.file_worker.current
        if self._before is None and not awaited:
            self.draft = None
        self.setVisible(table is not None)
        if table is None:
            self.draft = self._before = None
        else:
            adders = {k: f"Add {label}" for k, label in enumerate(table.recipe.schema.classes)} or {0: "Add"}
            self.set_options({INSPECT: INSPECT, **adders, MOVE: MOVE, ERASE: ERASE})
        small = table is not None and len(table) <= MOST_DRAWN
        self.setEnabled(small)
        self.setToolTip(
            "" if small else tooltip(f"Painting needs at most {MOST_DRAWN:,} rows, so that all show.")
        )
        if not small:
            self.set_value(INSPECT)

    def press(self, plot: MapPlot, x: float, y: float) -> None:
        self._before = self.draft or generated_table(self._workspace)
        self._last = (math.inf, math.inf)
        self._held = painting.row_near(self._before, (x, y), plot.reach(_GRIP)) if self._before else None

    def drag(self, plot: MapPlot, x: float, y: float) -> None:
        if self._before is None or plot.scatter is None:
            return
        table, plane = self.draft or self._before, plot.scatter.plane
        inside = plane.x.well_inside(x), plane.y.well_inside(y)
        if self.value == ERASE:
            edited = painting.without_rows_near(table, (x, y), plot.reach(_ERASER))
        elif self.value == MOVE:
            edited = table if self._held is None else painting.with_row_moved(table, self._held, inside)
        else:
            edited = self._added(table, plot, x, y) if inside == (x, y) else table
        if edited is not table:
            self._show(edited, plot.scatter)

    def release(self) -> None:
        before, self._before = self._before, None
        self._replaced = generated_table(self._workspace)
        if self.draft is not None and self.draft is not before:
            text = f"{self.value if isinstance(self.value, str) else 'Add'} rows"
            self._workspace.change_data(text, self._workspace.choices, self.draft)

    def _added(self, table: GeneratedTable, plot: MapPlot, x: float, y: float) -> GeneratedTable:
        across, up = plot.reach(_SPACING)
        if math.hypot((x - self._last[0]) / across, (y - self._last[1]) / up) < 1 or len(table) >= MOST_DRAWN:
            return table
        self._last = (x, y)
        return painting.with_row(table, (x, y), self.value)

    def _show(self, table: GeneratedTable, on_show: Scatter) -> None:
        try:
            data = prepare(table, self._workspace.choices).data
        except UserError:  # it would leave nothing to learn from
            return
        if data.schema != on_show.data.schema:  # the map is still that of another shape
            return
        self.draft = table
        self.drafted.emit(scatter_of(data, on_show.plane))
