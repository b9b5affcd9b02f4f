"""Balancing the classes against simply moving the threshold."""

from dataclasses import replace
from functools import partial

from engine.evaluation.comparison import Standing
from engine.evaluation.imbalance import class_shares, compare_remedies, lesson
from engine.run import BALANCE, GivenScore, Run
from engine.wording import number, percent, quoted
from gui.judging import standings as shared
from gui.judging.standings import Styled
from gui.theme import theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import ShortLabel, button, column, row
from gui.widgets.legend import Key
from gui.widgets.legend_strip import LegendStrip
from gui.widgets.plot import DASHED, DOTTED, SOLID, Plot
from gui.widgets.table import Cell, TableView
from gui.workspace import Workspace

_METRICS = ("auc", "sensitivity", "specificity", "ppv", "balanced_accuracy", "accuracy", "brier", "log_loss")
_BALANCE_OF_LINE = ("none", *BALANCE.options)
_DASHES = (DASHED, DOTTED)  # curves often coincide, and a solid one would hide the rest
_MOVED = 1  # the line that only moves the threshold


class ImbalanceView(View):
    without_ability = "A column used as a score learns nothing, so balancing cannot change it."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._found: list[Standing] | None = None
        self._line: int | None = None
        self.table = TableView()
        self.table.hug_rows(len(_BALANCE_OF_LINE))
        self.table.row_chosen.connect(self._choose)
        self.use = button(
            "Use the chosen remedy",
            self._use,
            tip="Sets this model’s balancing and threshold, with no calibration.",
        )
        self.roc = Plot("False positive rate", "True positive rate")
        self.calibration = Plot("Mean score", "Observed share")
        plots = row(
            Card("ROC curves, with each remedy’s own point", self.roc, term="roc"),
            Card("Calibration", self.calibration, term="calibration"),
            stretch=(1, 1),
        )
        self._card = Card(
            "Remedies", self.table, ShortLabel("Click a row", "muted"), self.use, term="balancing"
        )
        self.legend = LegendStrip(self.roc, self.calibration)
        self.setLayout(column(self._card, self.legend, plots, stretch=plots))

    @classmethod
    def suits(cls, run: Run) -> bool:
        return not isinstance(run.model, GivenScore)

    @property
    def _question(self) -> object:
        """The comparison tries every balancing, so the model's own makes no difference to it."""
        run = self.run
        return (
            run.data,
            replace(run.spec, balance="none", calibrate="none"),
            run.validation,
            self.workspace.positive,
        )

    def refresh(self) -> None:
        assert self.workspace.entry
        self._card.set_title(f"Remedies for {self.workspace.entry.name}")
        work = partial(compare_remedies, self.run, self.workspace.positive)
        self._found = found = self.compute("Comparing remedies", self._question, work)
        self._choose(self._line)
        if found is None:
            self.say("Fitting and testing the model once for each remedy…")
            return
        colours = theme.colours
        models = [Styled(found[0], colours.muted, SOLID), Styled(found[1], colours.ink, SOLID)]
        models += [
            Styled(standing, theme.spare_colour(k), _DASHES[k % len(_DASHES)])
            for k, standing in enumerate(found[2:])
        ]
        self._fill_table(found, models)
        keys = shared.keys_of(models)
        keys[_MOVED] = Key(f"{found[_MOVED].name} (the same curve)", colours.ink, "o")
        self.legend.set_keys(keys)
        # The first two share one curve; drawn last, it stays on top.
        shared.overlay_roc(self.roc, [*models[2:], models[1], models[0]])
        shared.overlay_calibration(self.calibration, [*models[2:], models[0]])
        rows = found[0].predictions.partition.describe(len(found[0].predictions.rows))
        data, positive = self.run.data, self.workspace.positive
        share, name = percent(class_shares(data)[positive]), quoted(data.schema.classes[positive])
        about = f", for {name} ({share} of all rows)"
        if len(data.schema.classes) > 2:
            about = f". The curves, sensitivity, specificity and PPV are for {name}; the rest for all classes"
        self.say(f"On {rows}{about}. {lesson(found)}")

    def _fill_table(self, found: list[Standing], models: list[Styled]) -> None:
        names = [Cell(model.standing.name, swatch=model.colour) for model in models]
        columns = [("Remedy", "", names)]
        if len(self.run.data.schema.classes) == 2:
            tip = "The moved threshold is the positive class’s share of the training rows."
            columns.append(
                ("Threshold", tip, [Cell(number(each.threshold, 3), each.threshold) for each in found])
            )
        columns += [shared.metric_column(found, key) for key in _METRICS]
        shared.fill(self.table, columns)
        self.table.choose_row(self._line)

    def _choose(self, line: int | None) -> None:
        self._line = line
        # With more than two classes there is no one threshold to move.
        usable = line != _MOVED or len(self.run.data.schema.classes) == 2
        self.use.setEnabled(self._found is not None and line is not None and usable)

    def _use(self) -> None:
        if self._found and self._line is not None and (entry := self.workspace.entry):
            threshold = self._found[_MOVED].threshold if self._line == _MOVED else None
            # The remedies were compared uncalibrated, and calibrating would undo a balancing.
            spec = replace(entry.spec, balance=_BALANCE_OF_LINE[self._line], calibrate="none")
            self.workspace.edit_model("Balance classes", replace(entry, spec=spec))
            self.workspace.set_threshold(threshold)
