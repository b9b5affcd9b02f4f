"""All models in one table, with their curves overlaid."""

import numpy as np
from PySide6.QtGui import QResizeEvent

from engine.evaluation.comparison import Standing, pooling_note, standings, unevenness
from engine.evaluation.text import interval_text, metric_text
from engine.run import Partition
from engine.wording import listed, number, quoted
from gui.judging import standings as shared
from gui.judging.curve_plots import PRECISION_LABELS
from gui.judging.standings import Styled
from gui.text import sentences
from gui.theme import theme
from gui.view import Missing, View
from gui.widgets.card import Card
from gui.widgets.controls import boxed, column, row
from gui.widgets.legend_strip import LegendStrip
from gui.widgets.plot import Plot
from gui.widgets.table import NOT_APPLICABLE, Cell, TableView
from gui.workspace import Workspace

_FOR_CLASSES = ("accuracy", "sensitivity", "specificity", "f1", "brier")
_FOR_NUMBERS = ("mae", "r2")


class CompareView(View):
    needs_run = False
    uses_partition = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._ids: list[int] = []
        self._drawn: object = None
        self._drawn_as: object = None
        self.table = TableView(sortable=True)
        self.table.row_chosen.connect(self._select)
        self.roc, self.precision = Plot("False positive rate", "True positive rate"), Plot(*PRECISION_LABELS)
        self.calibration = Plot("Mean score", "Observed share")
        self.errors, self.folds = Plot("Size of error", "Share of rows within it"), Plot("RMSE")
        cards = (
            Card("ROC curves", self.roc, term="roc"),
            Card("Precision and recall", self.precision, term="average_precision"),
            Card("Calibration", self.calibration, term="calibration"),
        )
        self.legend = LegendStrip(self.roc, self.precision, self.calibration)
        self._for_classes = boxed(column(self.legend, row(*cards, stretch=(1, 1, 1)), stretch=(0, 1)))
        self._folds_card = Card("Each fold", self.folds)
        self._for_numbers = boxed(row(Card("Errors", self.errors), self._folds_card, stretch=(1, 1)))
        self._for_numbers.hide()
        self.setLayout(
            column(Card("Models", self.table), self._for_classes, self._for_numbers, stretch=(0, 1, 1))
        )

    @property
    def outdated(self) -> bool:
        return self.workspace.any_outdated

    def missing(self) -> Missing | None:
        if any(run.complete for _, run in self.workspace.runs):
            return None
        if self.workspace.any_pending:
            return Missing("The comparison appears as soon as a model has been tested…")
        return self.offer_model("There is no tested model to compare yet.")

    def refresh(self) -> None:
        workspace, positive = self.workspace, self.workspace.positive
        ready = [(entry, run) for entry, run in workspace.runs if run.complete]
        entrants = [shared.entrant(workspace, entry, run) for entry, run in ready]
        key = ([(each.name, each.predictions, each.threshold) for each in entrants], positive)
        found = self.compute("Comparing", key, lambda progress: standings(entrants, positive, progress))
        self._ids = [entry.id for entry, _ in ready] if found else []
        if found is None:
            return
        models = [Styled.of(standing, model_id) for standing, model_id in zip(found, self._ids, strict=False)]
        uneven = unevenness(entrants)
        self._fill_table(found, models, bool(uneven))
        if found is not self._drawn or self._drawn_as != (self._ids, theme.look):
            self._drawn, self._drawn_as = found, (self._ids, theme.look)
            self._draw(models)
        notes = [uneven, pooling_note(found)]
        if any(each.predictions.partition == Partition.TRAINING for each in entrants):
            notes.append("Training rows flatter whichever model overfits most.")
        if waiting := [entry.name for entry in workspace.models if entry.id not in self._ids]:
            notes.append(f"Not tested yet: {listed(waiting)}.")
        self.say(self._sentence(found), sentences(*notes))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.table.share_height(self.height_in_sight)

    def threshold_settled(self) -> None:
        self.redraw()

    @property
    def _lead(self) -> str:
        return "auc" if self.data.schema.classes else "rmse"

    def _fill_table(self, found: list[Standing], models: list[Styled], uneven: bool) -> None:
        names = [Cell(model.standing.name, swatch=model.colour) for model in models]
        names.append(Cell(found[-1].name, muted=True, tip="The baseline, which a useful model must beat."))
        columns = [("Model", "Choose a model to select it.", names), shared.metric_column(found, self._lead)]
        if len(self.data.schema.classes) == 2:
            columns.append(("95% interval", "DeLong’s interval for the AUC.", [_interval(s) for s in found]))
        if any(standing.over_folds for standing in found):
            tip = f"The mean and standard deviation of the folds’ own {self._lead.upper()}s."
            columns.append(("Over folds", tip, [_spread(standing, self._lead) for standing in found]))
        columns += [
            shared.metric_column(found, key)
            for key in (_FOR_CLASSES if self.data.schema.classes else _FOR_NUMBERS)
        ]
        columns.append(("Fit time", "Seconds for one fit of the final model.", [_seconds(s) for s in found]))
        if uneven:
            rows = [Cell(s.predictions.partition.describe(len(s.predictions.rows))) for s in found]
            columns.append(("Rows", "The rows that were scored.", rows))
        shared.fill(self.table, columns)
        selected = self.workspace.selected
        self.table.choose_row(self._ids.index(selected) if selected in self._ids else None)

    def _draw(self, models: list[Styled]) -> None:
        has_classes = bool(self.data.schema.classes)
        self._for_classes.setVisible(has_classes)
        self._for_numbers.setVisible(not has_classes)
        if has_classes:
            self.legend.set_keys(shared.keys_of(models))
            shared.overlay_roc(self.roc, models)
            shared.overlay_precision(self.precision, models)
            shared.overlay_calibration(self.calibration, models)
            return
        shared.overlay_errors(self.errors, models)
        self._folds_card.setVisible(any(model.standing.over_folds for model in models))
        self.folds.clear()
        self.folds.set_range(y=(0.5 - len(models), 0.5))
        self.folds.name_ticks("left", [model.standing.name for model in models], range(0, -len(models), -1))
        for position, model in enumerate(models):
            values = model.standing.by_fold
            self.folds.points(values, np.linspace(-0.15, 0.15, len(values)) - position, model.colour)

    def _sentence(self, found: list[Standing]) -> str:
        classes, lead = self.data.schema.classes, self._lead
        known = [standing for standing in found if standing.metrics[lead] is not None]
        if not known:
            return "The scored rows are all of one class, so no model has an AUC."
        top = (max if classes else min)(reversed(known), key=lambda standing: standing.metrics[lead])
        measure = "highest Hand-Till AUC" if len(classes) > 2 else "highest AUC" if classes else "lowest RMSE"
        rows = top.predictions.partition.describe(len(top.predictions.rows))
        sentence = f"{top.name} has the {measure}, {metric_text(lead, top.metrics[lead])} on {rows}."
        if not classes:
            return sentence
        name = classes[self.workspace.positive]
        if len(classes) > 2:
            return (
                f"{sentence} Each row gets one predicted class, with no threshold. The curves, sensitivity, "
                f"specificity and F1 are for {quoted(name)} against the rest, and the others for all classes."
            )
        cuts = {standing.name: number(standing.threshold) for standing in found[:-1]}
        alike = len(set(cuts.values())) == 1
        above = (
            next(iter(cuts.values()))
            if alike
            else listed([f"{cut} ({model})" for model, cut in cuts.items()])
        )
        return (
            f"{sentence} A row counts as {quoted(name)} with a score above {above}: "
            "the dots on the ROC curves."
        )

    def _select(self, line: int) -> None:
        if line < len(self._ids):
            self.workspace.select(self._ids[line])


def _interval(standing: Standing) -> Cell:
    interval = standing.metrics["auc_ci"]
    return (
        Cell(interval_text(interval), interval[0])
        if interval and standing.threshold is not None
        else NOT_APPLICABLE
    )


def _spread(standing: Standing, key: str) -> Cell:
    if standing.over_folds is None:
        return NOT_APPLICABLE
    mean, deviation = standing.over_folds
    deviation_text = metric_text(key, deviation) if key == "auc" else number(deviation, 2)
    tip = f"From {metric_text(key, standing.by_fold.min())} to {metric_text(key, standing.by_fold.max())}"
    return Cell(f"{metric_text(key, mean)} ± {deviation_text}", mean, tip=tip)


def _seconds(standing: Standing) -> Cell:
    return (
        NOT_APPLICABLE
        if standing.fit_seconds is None
        else Cell(f"{standing.fit_seconds:.3f} s", standing.fit_seconds)
    )
