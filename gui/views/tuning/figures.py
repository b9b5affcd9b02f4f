"""A tuning curve as a plot, as a table and in words. `current` is the value in use, if not automatic."""

import math

import numpy as np

from engine.tuning.curve import Errors, TuningCurve
from engine.tuning.values import places
from engine.wording import counted, fixed, number, percent
from gui.theme import theme
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, DOTTED, SOLID
from gui.widgets.setting_plot import SettingPlot, value_text
from gui.widgets.table import Cell, TableView

_COLUMNS = {
    "Value": "The value of the setting",
    "Training": "The error on the rows that the model learned from",
    "Validated": "The cross-validated error",
    "SE": "Its standard error over the folds",
    "Choice": "The least error, the simplest value within one standard error of it, and the model’s own",
}


def draw(plot: SettingPlot, curve: TuningCurve, errors: Errors, colour: str, current: float | None) -> None:
    colours = theme.colours
    plot.trace(errors.training, colours.faint, "s", DASHED)
    plot.trace(errors.validated, colour)
    known = ~np.isnan(errors.validated)
    middle, spread = errors.validated[known], errors.standard_error[known]
    plot.error_bars(plot.places[known], middle - spread, middle + spread, colour)
    keys = [Key("Validated ± 1 SE", colour, dash=SOLID), Key("Training", colours.faint, dash=DASHED)]
    if errors.best is not None and errors.one_se is not None:
        plot.guide(errors.limit, colours.muted, dash=DOTTED)
        keys.append(Key("Best + 1 SE", colours.muted, dash=DOTTED))
        for index, name, ink, symbol, size in (
            (errors.best, "Best", colours.ink, "o", 14),
            (errors.one_se, "1-SE choice", colours.accent, "d", 26),
        ):
            plot.points([plot.places[index]], [errors.validated[index]], ink, symbol, size, hollow=True)
            keys.append(Key(name, ink, symbol, hollow=True))
    if current is not None and curve.values[0] <= current <= curve.values[-1]:
        at = places(curve.parameter, curve.values, np.array([current], float))[0]
        plot.guide(at, colours.ink, upright=True, dash=SOLID)
        keys.append(Key("In use", colours.ink, dash=SOLID))
    plot.set_legend(keys)


def fill(
    table: TableView, curve: TuningCurve, errors: Errors, current: float | None, as_percent: bool
) -> None:
    largest = float(np.nan_to_num([errors.validated, errors.training]).max()) or 1
    decimals = max(3 - math.floor(math.log10(largest)), 0)

    def figure(error: float, bold: bool) -> Cell:
        text = fixed(error, decimals) if 0 < decimals <= 6 else number(error)
        return Cell("" if np.isnan(error) else percent(error, 2) if as_percent else text, error, bold=bold)

    rows = []
    for index, value in enumerate(curve.values):
        picks = ", ".join(
            name for name, at in (("best", errors.best), ("1-SE", errors.one_se)) if at == index
        )
        figures = (each[index] for each in (errors.training, errors.validated, errors.standard_error))
        choice = Cell(", ".join(filter(None, [picks, "in use" * (value == current)])))
        first = Cell(value_text(value), value, bold=bool(picks))
        rows.append([first, *(figure(each, bool(picks)) for each in figures), choice])
    table.set_rows(tuple(_COLUMNS), rows, tuple(_COLUMNS.values()))


def caption(curve: TuningCurve, errors: Errors, current: float | None, as_percent: bool) -> str:
    rows = f"{counted(int(curve.fold_sizes.sum()), 'row')} in {len(curve.fold_sizes)} folds"
    if errors.best is None or errors.one_se is None:
        return "No value could be fitted." if curve.complete else f"Trying each value on {rows}…"
    best, choice = (value_text(curve.values[index]) for index in (errors.best, errors.one_se))
    simplest = "no simpler value is" if best == choice else f"{choice} is the simplest value"
    ends = {curve.values[0], curve.values[-1]} - {curve.parameter.low, curve.parameter.high}
    edge = ", at the end of the range tried" if curve.values[errors.best] in ends else ""
    least = errors.validated[errors.best]
    error = percent(least) if as_percent else number(least, 3)
    return (
        f"On {rows}, the error is least at {best} ({error}{edge}), and "
        f"{simplest} within one standard error of that. "
        f"In use: {curve.parameter.automatic if current is None else value_text(current)}. "
        "Click a value to use it."
    )
