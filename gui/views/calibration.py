"""Whether the scores can be read as probabilities, before and after calibrating."""

from dataclasses import replace
from functools import partial

from engine.evaluation.reliability import Bins, Reliability, before_and_after
from engine.evaluation.summary import row_notes
from engine.evaluation.text import interval_text
from engine.run import CALIBRATE, Partition
from engine.wording import counted, fixed, quoted
from gui.judging.curve_plots import UNIT, start_unit_square
from gui.theme import faded, theme
from gui.view import Missing, View
from gui.widgets.card import Card
from gui.widgets.controls import Label, Picker, Segments, column, row
from gui.widgets.glossary import TermLabel
from gui.widgets.judge_on import JudgeOn
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, DOTTED, Plot
from gui.widgets.table import Cell, TableView
from gui.workspace import Workspace

_SPACINGS = {None: "Automatic", False: "Equal rows", True: "Equal width"}
_NOTICEABLE_AUC = 0.01
_FIGURES = (
    (
        "Brier score",
        "The mean squared gap between score and truth. Lower is better.",
        lambda r: r.split.brier,
    ),
    ("= calibration", "The part that the best rising rescaling would remove.", lambda r: r.split.calibration),
    ("+ refinement", "The part that only a better ranking can remove.", lambda r: r.split.refinement),
    (
        "Log loss",
        "Punishes confident mistakes hardest. A probability of 0 counts as 2e-16.",
        lambda r: r.log_loss,
    ),
    ("AUC", "Depends on the ranking only.", lambda r: r.auc),
)


class CalibrationView(View):
    uses_partition = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.method = Segments(CALIBRATE.label, CALIBRATE.options, self._calibrate)
        self.count = Picker("Bins", {n: f"{n} bins" for n in (5, 10, 15, 20)}, lambda _: self.redraw())
        self.count.set_value(10)
        self.spacing = Picker("Bins by", _SPACINGS, lambda _: self.redraw())
        self.plot = Plot()
        self.figures, self.bins = TableView(), TableView()
        self.figures.hug_rows(len(_FIGURES))
        controls = row(
            TermLabel("Calibrate this model", "calibration", "heading"),
            self.method,
            None,
            JudgeOn(workspace),
            margins=(4, 0, 0, 0),
        )
        right = column(
            Card("Quality of the probabilities", self.figures, term="brier"),
            Card("Bins", self.bins),
            stretch=(0, 1),
        )
        cards = row(
            Card(
                "Calibration plot",
                self.plot,
                self.count,
                Label("Spacing", "muted"),
                self.spacing,
                term="calibration",
            ),
            right,
            stretch=(3, 2),
        )
        self.setLayout(column(controls, cards, stretch=cards))

    def missing(self) -> Missing | None:
        if (missing := super().missing()) or self.predictions.are_probabilities:
            return missing
        message = "These scores go outside 0 to 1, so they are no probabilities. Calibrating makes them so."
        return Missing(message, "Calibrate by Platt scaling", partial(self._calibrate, "platt"))

    def _calibrate(self, method: str) -> None:
        if entry := self.workspace.entry:
            self.workspace.edit_model("Calibrate", replace(entry, spec=replace(entry.spec, calibrate=method)))

    def refresh(self) -> None:
        assert self.workspace.entry
        self.method.set_value(self.workspace.entry.spec.calibrate)
        key = (self.predictions, self.workspace.positive, self.count.value, self.spacing.value)
        stages = self.compute("Measuring calibration", key, lambda _: before_and_after(*key))
        if stages is None:
            return
        now, name = list(stages.values())[-1], self.run.data.schema.classes[self.workspace.positive]
        self._draw(now, stages.get("Before"), name)
        lines = [
            [Cell(title, tip=tip), *(Cell(fixed(value(stage), 4), value(stage)) for stage in stages.values())]
            for title, tip, value in _FIGURES
        ]
        self.figures.set_rows(["Measure", *stages], lines)
        self._list_bins(now.bins)
        self._describe(now, stages.get("Before"), name)

    def _draw(self, now: Reliability, before: Reliability | None, name: str) -> None:
        plot, colours, colour = self.plot, theme.colours, self.colour
        start_unit_square(plot)
        plot.set_labels(f"Mean score for {quoted(name)}", f"Share that truly are {quoted(name)}")
        plot.set_range(UNIT, (-0.12, 1))
        plot.name_ticks("left", ["0", "0.2", "0.4", "0.6", "0.8", "1.0"], [k / 5 for k in range(6)])
        heights = (0.09 * now.bins.rows / now.bins.rows.max()).clip(min=0.005)
        plot.bars(faded(colours.faint, 0.8), x=now.bins.predicted, width=0.012, y0=-0.13, height=heights)
        plot.line(*now.split.isotonic, colours.ink, 1.3, DOTTED)
        keys = [Key("After" if before else "Bins, with 95% intervals", colour, "o")]
        if before:
            self._draw_bins(before.bins, colours.muted, hollow=True)
            keys.insert(0, Key("Before", colours.muted, "s", hollow=True))
        self._draw_bins(now.bins, colour, hollow=False)
        keys += [
            Key("Isotonic fit", colours.ink, dash=DOTTED),
            Key("Perfect", colours.faint, dash=DASHED),
        ]
        plot.set_legend([*keys, Key("Rows in bin", colours.faint)])

    def _draw_bins(self, bins: Bins, colour: str, hollow: bool) -> None:
        self.plot.error_bars(bins.predicted, bins.low, bins.high, colour)
        self.plot.line(bins.predicted, bins.observed, colour, 1 if hollow else 2)
        self.plot.points(bins.predicted, bins.observed, colour, "s" if hollow else "o", 8, hollow)

    def _list_bins(self, bins: Bins) -> None:
        lines = [
            [
                Cell(fixed(score), score),
                Cell(fixed(share), share),
                Cell(interval_text(ends), ends[0]),
                Cell(f"{n:,}", n),
            ]
            for score, share, n, *ends in zip(
                bins.predicted, bins.observed, bins.rows, bins.low, bins.high, strict=True
            )
        ]
        self.bins.set_rows(["Mean score", "Observed", "95% interval", "Rows"], lines)

    def _describe(self, now: Reliability, before: Reliability | None, name: str) -> None:
        predictions, notes = self.predictions, row_notes(self.predictions)
        rest = " against the rest" * (predictions.scores.shape[1] > 2)
        pooled = predictions.partition in (Partition.OUT_OF_FOLD, Partition.OUT_OF_BAG)
        if pooled and before and (before.auc or 0) - (now.auc or 0) > _NOTICEABLE_AUC:
            notes.append(
                "The AUC fell partly because each fold has its own calibrator, which reorders close scores."
            )
        rows = predictions.partition.describe(len(predictions.rows))
        fewer = " There are fewer bins than asked for, as tied scores share one and empty ones go."
        self.say(
            f"On {rows}, the mean score for {quoted(name)}{rest} is {fixed(now.mean_score)} "
            f"and its true share {fixed(now.share_positive)}. The diagonal lies outside the interval in "
            f"{now.bins.off_the_diagonal} of {counted(len(now.bins.rows), 'bin')}."
            + fewer
            * (len(now.bins.rows) < self.count.value),
            " ".join(notes),
        )
