"""Several models' figures as a table, and their curves on shared axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt

from engine.analysis import ModelEntry
from engine.evaluation.comparison import Entrant, Standing
from engine.evaluation.text import LOWER_IS_BETTER, MEANINGS, SHORT_TITLES, UNDEFINED_WHEN, metric_text
from engine.run import Run
from engine.wording import UNDEFINED
from gui.judging.curve_plots import start_unit_square
from gui.theme import theme
from gui.widgets.legend import Key
from gui.widgets.plot import Plot
from gui.widgets.table import Cell, TableView
from gui.workspace import Workspace

Column = tuple[str, str, list[Cell]]  # header, tip, cells


def metric_cell(key: str, value: float | None, bold: bool = False) -> Cell:
    if value is None:
        return Cell(UNDEFINED, math.nan, tip=f"Undefined: {UNDEFINED_WHEN[key]}.", muted=True)
    return Cell(metric_text(key, value), value, bold=bold)


def metric_column(standings: Sequence[Standing], key: str) -> Column:
    """With the best in bold."""
    values = [standing.metrics[key] for standing in standings]
    best = (min if key in LOWER_IS_BETTER else max)((v for v in values if v is not None), default=None)
    return SHORT_TITLES[key], MEANINGS[key], [metric_cell(key, value, bold=value == best) for value in values]


def fill(table: TableView, columns: Sequence[Column]) -> None:
    headers, tips, cells = zip(*columns, strict=True)
    table.set_rows(headers, list(zip(*cells, strict=True)), tips)


def entrant(workspace: Workspace, entry: ModelEntry, run: Run) -> Entrant:
    return Entrant(entry.name, run, run.on(workspace.partition), workspace.threshold_for(run), run.loss)


@dataclass(frozen=True)
class Styled:
    standing: Standing
    colour: str
    dash: Qt.PenStyle

    @classmethod
    def of(cls, standing: Standing, model_id: int) -> "Styled":
        return cls(standing, theme.model_colour(model_id), theme.model_dash(model_id))


def keys_of(models: Sequence[Styled]) -> list[Key]:
    return [Key(model.standing.name, model.colour, dash=model.dash) for model in models]


def overlay_roc(plot: Plot, models: Sequence[Styled]) -> None:
    """Each curve has a dot at its model's threshold."""
    start_unit_square(plot)
    for model in models:
        picture, threshold = model.standing.picture, model.standing.threshold
        if picture and picture.curve.has_both_classes:
            plot.line(*picture.sketch.roc, model.colour, 2, model.dash)
            if threshold is not None:
                metrics = model.standing.metrics
                plot.points([1 - metrics["specificity"]], [metrics["sensitivity"]], model.colour, size=10)
    plot.set_legend(keys_of(models))


def overlay_precision(plot: Plot, models: Sequence[Styled]) -> None:
    start_unit_square(plot, diagonal=False)
    pictures = [(model, picture) for model in models if (picture := model.standing.picture)]
    for model, picture in pictures:
        plot.line(*picture.sketch.precision_steps, model.colour, 2, model.dash)
    plot.guide(pictures[0][1].curve.prevalence, theme.colours.faint)
    plot.set_legend(keys_of(models))


def overlay_calibration(plot: Plot, models: Sequence[Styled]) -> None:
    start_unit_square(plot)
    for model in models:
        if bins := model.standing.bins:
            plot.line(bins.predicted, bins.observed, model.colour, 2, model.dash)
            plot.points(bins.predicted, bins.observed, model.colour, size=6)
    plot.set_legend(keys_of([model for model in models if model.standing.bins]))


def overlay_errors(plot: Plot, models: Sequence[Styled]) -> None:
    plot.clear()
    plot.set_range(None, (0, 1))
    for model in models:
        if errors := model.standing.errors:
            plot.line(*errors, model.colour, 2, model.dash)
    plot.set_legend(keys_of(models))
