"""A logistic regression: its table, and its curve on the probability and the logit scale."""

import math
from typing import Any, cast

import numpy as np
from PySide6.QtGui import QResizeEvent

from engine.classifiers.abilities import HasCoefficients
from engine.classifiers.coefficients import Coefficient, CoefficientTable
from engine.data.schema import Schema
from engine.odds import logit
from engine.pictures.s_curve import SCurve, s_curve
from engine.wording import counted, number, quoted
from gui.text import tooltip
from gui.theme import theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.chance_plot import ChancePlot
from gui.widgets.controls import Label, Picker, column, row
from gui.widgets.legend import Key, class_keys
from gui.widgets.plot import DASHED, SOLID, Plot
from gui.widgets.table import Cell, TableView
from gui.workspace import Workspace

_SCORE = -1
_FOOTNOTE_HEIGHT = 60
_HEIGHT_FOR_ALL = 350  # in less, the footnote gives way to the curves, and is the card's tooltip
_MOST_NAMES = 10
_HUGE = 1e6
_HEADERS = {
    "Class": "The class whose odds against the reference class this row describes.",
    "Term": "A number, or one level of a category set against its reference level.",
    "Estimate": "The change in the log-odds for one more unit, with the other predictors held still.",
    "Std. error": "How much the estimate would vary from sample to sample.",
    "z": "The estimate divided by its standard error.",
    "p": "The chance of a z this far from 0 if the term had no effect. Bold below 0.05.",
    "Odds ratio": "What one more unit multiplies the odds by.",
    "95% interval": "For the odds ratio (Wald’s interval).",
}


class CoefficientsView(View):
    ability = HasCoefficients
    without_ability = "This view needs a logistic regression."
    suggests = "logistic"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table, self.footnote = TableView(sortable=True), Label(role="muted", wrap=True)
        self.along = Picker("Draw the curve along", on_pick=lambda _: self.redraw())
        self.probability, self.logit = ChancePlot(), Plot()
        self._table_card = Card("Coefficients", self.table, term="logistic")
        self.footnote.setContentsMargins(6, 2, 6, 0)
        self.footnote.setMaximumHeight(theme.px(_FOOTNOTE_HEIGHT))
        self._table_card.body.addWidget(self.footnote)
        self._curve_card = Card("Probability", self.probability, self.along)
        curves = row(self._curve_card, Card("Log-odds (logit)", self.logit, term="log_odds"), stretch=(1, 1))
        self.setLayout(column(self._table_card, curves, stretch=curves))
        self.table.row_chosen.connect(self._follow_term)
        self._rows: tuple[Coefficient, ...] = ()
        self._guides: list[Any] = []
        self._scrolled_for: tuple[object, ...] = ()

    def refresh(self) -> None:
        model, training = cast(HasCoefficients, self.run.model), self.run.training
        schema, positive = training.schema, model.classes.or_last(self.workspace.positive)
        used = {j: schema.predictors[j].name for j in model.coding.source.tolist()}
        self.along.set_options(used if len(used) == 1 else {_SCORE: "All predictors together"} | used)
        predictor = None if self.along.value == _SCORE else self.along.value
        found = self.compute(
            "Drawing the curve",
            (model, positive, predictor),
            lambda progress: (
                model.coefficients(schema),
                s_curve(model, training, positive, predictor, progress),
            ),
        )
        if found is None:
            return
        self._show_table(found[0])
        self._scroll_to(found[0], schema.classes[positive])
        self._show_curve(found[1], positive, predictor)
        if predictor is None:
            how = "along the model’s score. Choose a term to follow one predictor"
        elif len(used) == 1:
            how = f"along {quoted(used[predictor])}"
        else:
            how = (
                f"along {quoted(used[predictor])}, with the other predictors at their mean or commonest level"
            )
        rows = counted(len(training), "training row")
        name = quoted(schema.classes[positive])
        caption = f"The probability of {name}, fitted to {rows}, {how}."
        if len(schema.classes) > 2:
            caption += f" The rows of {name} lie above the curve, and the others below."
        if len(found[0].outcomes) == 1 and found[0].reference_class == schema.classes[positive]:
            caption += f" As in R, the table is for the second class: for {name}, reverse each sign."
        self.say(caption, model.separation)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.table.share_height(self.height_in_sight - theme.px(_FOOTNOTE_HEIGHT))
        self.footnote.setHidden(self.height_in_sight < theme.px(_HEIGHT_FOR_ALL))

    def threshold_moved(self) -> None:
        threshold = self.workspace.threshold
        for guide, value in zip(self._guides, (threshold, logit(threshold)), strict=False):
            guide.setValue(value)

    def _follow_term(self, index: int) -> None:
        predictor = self._rows[index].predictor
        self.along.set_value(_SCORE if predictor is None else predictor)
        self.redraw()

    def _show_table(self, table: CoefficientTable) -> None:
        rows = self._rows = table.rows
        alone = len(table.outcomes) == 1
        which = quoted(table.outcomes[0]) if alone else "each class"
        self._table_card.set_title(
            f"Coefficients: log-odds of {which} against {quoted(table.reference_class)}"
        )
        headers = list(_HEADERS)[alone:]
        tips = [_HEADERS[header] for header in headers]
        schema = self.run.training.schema
        self.table.set_source(headers, len(rows), lambda i, j: _cell(rows[i], j + alone, schema), tips)
        self.footnote.setText(" ".join(table.footnotes()))
        self._table_card.setToolTip(tooltip(self.footnote.text()))

    def _scroll_to(self, table: CoefficientTable, outcome: str) -> None:
        """To the rows of the class that the curves are of. After that the table stays where it is left."""
        if self._scrolled_for != (wanted := (table.outcomes, len(table.rows), outcome)):
            self._scrolled_for = wanted
            lines = (at for at, i in enumerate(self.table.cells.order) if table.rows[i].outcome == outcome)
            top = self.table.cells.index(next(lines, 0), 0)
            self.table.scrollTo(top, TableView.ScrollHint.PositionAtTop)

    def _show_curve(self, curve: SCurve, positive: int, predictor: int | None) -> None:
        data, colours = self.run.training, theme.colours
        self._curve_card.set_title(f"Probability of {quoted(data.schema.classes[positive])}")
        source = None if predictor is None else data.schema.predictors[predictor]
        levels = source.levels if source else ()
        stepped, step = bool(levels), len(levels) // _MOST_NAMES + 1
        for plot, name, fitted, observed in (
            (self.probability, "Probability", curve.probabilities, curve.group_shares),
            (self.logit, "Log-odds", curve.log_odds, curve.group_log_odds),
        ):
            plot.clear()
            plot.set_labels(source.name if source else "The model’s score (fitted log-odds)", name)
            plot.name_ticks("bottom", levels[::step] or None, range(0, len(levels), step))
            if stepped:
                plot.points(curve.along, fitted, self.colour, "d", 13 if step == 1 else 9)
            else:
                plot.line(curve.along, fitted, self.colour, 2.5)
            known = np.isfinite(observed)
            plot.points(
                curve.group_places[known],
                observed[known],
                colours.ink,
                size=8 if step == 1 else 5,
                hollow=True,
            )
        self.probability.show_rows(curve.rows, curve.row_places, data.y[curve.rows], positive, 0.45)
        self.probability.show_scale()
        self.logit.set_range(x=(curve.along[0] - 0.3, curve.along[-1] + 0.3) if stepped else None)
        keys = [
            Key("Fitted", self.colour, "d") if stepped else Key("Fitted", self.colour, dash=SOLID),
            Key("Observed in groups", colours.ink, "o", hollow=True),
        ]
        self._guides = []
        # The threshold cuts calibrated scores, which are not on these curves.
        if len(data.schema.classes) == 2 and self.run.calibrator is None:
            self._guides = [plot.guide(0, colours.muted) for plot in (self.probability, self.logit)]
            keys.append(Key("Threshold", colours.muted, dash=DASHED))
        self.threshold_moved()
        self.probability.set_legend(class_keys(data.schema.classes) if len(data.schema.classes) < 9 else keys)
        self.logit.set_legend(keys)


def _term(row: Coefficient, schema: Schema) -> str:
    """“sex = male”, which R runs together."""
    if row.predictor is None or not (source := schema.predictors[row.predictor]).is_category:
        return row.term
    return f"{source.name} = {row.term.removeprefix(source.name)}"


def _ratio(value: float) -> str:
    """With the digits to tell it from 1, which for a predictor in small units it is very near."""
    if value >= _HUGE:
        return "∞" if math.isinf(value) else f"{value:.4g}"
    gap = abs(value - 1)
    return number(value, min(2 - math.floor(math.log10(gap)), 10) if 0 < gap < 0.01 else 4)


def _cell(row: Coefficient, index: int, schema: Schema) -> Cell:
    if index < 2:
        return Cell(_term(row, schema) if index else row.outcome)
    low, high = row.interval
    value = (row.estimate, row.std_error, row.z, row.p, row.odds_ratio, low)[index - 2]
    if math.isnan(value):
        why = (
            "Separation lets this estimate grow without limit."
            if row.unbounded
            else "The ridge penalty biases it."
        )
        return Cell("–", value, tip=f"Withheld. {why}", muted=True)
    if index == 5:
        return Cell("< 2e-16" if value < 2e-16 else number(value, 3), value, bold=value < 0.05)
    write = _ratio if index > 5 else number
    text = f"{write(low)} to {write(high)}" if index == 7 else write(value)
    return Cell(text, value, muted=row.unbounded)
