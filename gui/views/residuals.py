"""A regression's predictions against the truth, and what is left over."""

from functools import partial

import numpy as np

from engine.arrays import Floats
from engine.evaluation.residuals import Residuals
from engine.evaluation.summary import r2_note, row_notes
from engine.evaluation.text import TITLES, metric_text
from engine.wording import percent
from gui.judging.rows_drawer import RowsDrawer
from gui.text import sentences
from gui.theme import faded, theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import Label, button, column, row
from gui.widgets.glossary import TermLabel
from gui.widgets.judge_on import JudgeOn
from gui.widgets.key_cursor import KeyCursor
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, SOLID, Plot
from gui.workspace import Workspace

_REACH_PIXELS = 8


class ResidualsView(View):
    uses_partition = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._found: Residuals | None = None
        self.fitted, self.residuals = Plot(draggable=True), Plot(draggable=True)
        for plot in (self.fitted, self.residuals):
            plot.pressed.connect(partial(self._pick, plot))
            KeyCursor(plot)
        self.values = {key: Label(role="title") for key in ("rmse", "mae", "r2")}
        self.worst = button("Show the largest errors", self._show_worst)
        self.drawer = RowsDrawer(workspace)
        figures = [row(TermLabel(TITLES[key], key, "muted"), label) for key, label in self.values.items()]
        top = row(*figures, None, JudgeOn(workspace), spacing=28, margins=(4, 0, 0, 0))
        plots = row(
            Card("Predicted against observed", self.fitted),
            Card("Residuals", self.residuals, self.worst, term="residual"),
            stretch=(1, 1),
        )
        self.setLayout(column(top, plots, self.drawer, stretch=plots))

    def refresh(self) -> None:
        predictions = self.predictions
        self.drawer.close_if_stale(predictions)
        self._found = found = self.compute("Measuring", predictions, lambda _: Residuals.of(predictions))
        if found is None:
            return
        for key, label in self.values.items():
            label.setText(metric_text(key, found.metrics[key]))
        self._draw(found)
        self._describe(found)

    def marks_changed(self) -> None:
        self.redraw()

    def _coordinates(self, plot: Plot, found: Residuals) -> tuple[Floats, Floats]:
        return (
            (found.observed, found.predicted) if plot is self.fitted else (found.predicted, found.residuals)
        )

    def _draw(self, found: Residuals) -> None:
        colours, target = theme.colours, self.run.data.schema.target.name
        row_ids = self.run.data.row_ids[self.predictions.rows[found.drawn]]
        marked = np.isin(row_ids, self.workspace.marks.row_ids, kind="table")
        for plot in (self.fitted, self.residuals):
            x, y = self._coordinates(plot, found)
            plot.clear()
            plot.points(x, y, faded(self.colour, 0.45 if len(x) > 300 else 0.8), size=6)
            plot.points(x[marked], y[marked], colours.ink, size=9, hollow=True)
        ends = np.array([found.observed, found.predicted])
        span = float(ends.min()), float(ends.max())
        self.fitted.line(span, span, colours.muted, 1, DASHED)
        self.fitted.set_range(span, span)
        self.fitted.set_labels(f"Observed {target}", f"Predicted {target}")
        self.fitted.set_legend([Key("Row", self.colour, "o"), Key("Perfect", colours.muted, dash=DASHED)])
        self.residuals.guide(0, colours.muted)
        self.residuals.line(*found.trend, colours.ink)
        self.residuals.set_range()
        self.residuals.set_labels(f"Predicted {target}", "Observed − predicted")
        self.residuals.set_legend(
            [Key("Row", self.colour, "o"), Key("Mean residual", colours.ink, dash=SOLID)]
        )

    def _describe(self, found: Residuals) -> None:
        rows, r2, notes = len(self.predictions.rows), found.metrics["r2"], row_notes(self.predictions)
        mae = metric_text("mae", found.metrics["mae"])
        caption = f"On {self.predictions.partition.describe(rows)}, predictions miss by {mae} on average"
        caption += f" and explain {percent(r2)} of the variance." if r2 and r2 > 0 else "."
        if len(found.drawn) < rows:
            caption += f" The plots show the largest errors and a sample, {len(found.drawn):,} rows in all."
        self.say(f"{caption} Click a point to see its row.", sentences(*notes, r2_note(r2)))

    def _pick(self, plot: Plot, x: float, y: float) -> None:
        if self._found is None or 0 in plot.box.viewPixelSize():
            return
        (xs, ys), (width, height) = self._coordinates(plot, self._found), plot.box.viewPixelSize()
        near = self._found.drawn[np.hypot((xs - x) / width, (ys - y) / height) <= _REACH_PIXELS]
        if len(near):
            self.drawer.show_rows("Under the pointer", self.run, self.predictions, near)
        else:
            self.drawer.dismiss()

    def _show_worst(self) -> None:
        if self._found:
            self.drawer.show_rows("The largest errors", self.run, self.predictions, self._found.worst)
