"""Which predictors a model leans on: by its splits, and by shuffling each in turn."""

from engine.ensembles.importance import split_shares
from engine.ensembles.permutation import (
    Measure,
    Permuted,
    measures_for,
    permutation_importance,
    usual_measure,
)
from engine.models.abilities import HasImportance
from engine.run import Partition
from engine.selecting import largest
from engine.wording import counted, number, percent, quoted
from gui.text import capitalised
from gui.theme import faded, theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import Picker, row
from gui.widgets.legend import Key
from gui.widgets.plot import SOLID
from gui.widgets.ranked_bars import RankedBars, Series
from gui.workspace import Workspace

_MOST_BARS = 18


class ImportanceView(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.impurity = RankedBars("Share of all improvement, %")
        self.impurity.set_axis("bottom", highest=100)
        self.permutation = RankedBars()
        self.measure = Picker("Measure", on_pick=self._pick)
        self._picked: Measure | None = None
        self._splits = Card("By splits (impurity)", self.impurity, term="importance")
        self.setLayout(
            row(
                self._splits,
                Card("By shuffling (permutation)", self.permutation, self.measure, term="importance"),
                stretch=(1, 1),
            )
        )

    def refresh(self) -> None:
        run = self.run
        names, colour = run.data.schema.names, self.colour
        self._splits.setVisible(isinstance(run.model, HasImportance))
        if isinstance(run.model, HasImportance):
            shares = split_shares(run.model)
            top = largest(shares, _MOST_BARS)
            bars = Series(100 * shares[top], faded(colour, 0.55), [percent(share) for share in shares[top]])
            self.impurity.show_bars([names[j] for j in top], bars)
            self.impurity.set_legend([Key("On the training rows", faded(colour, 0.55))])
        measures = measures_for(run)
        titles = {each: capitalised(each) for each in measures}
        self.measure.set_options(titles, self._picked if self._picked in measures else usual_measure(run))
        self.measure.setVisible(len(measures) > 1)
        measure = self.measure.value
        found = self.compute(
            "Measuring importance", (run.model, measure), lambda p: permutation_importance(run, measure, p)
        )
        if found is None:
            self.permutation.show_bars([])
            self.say("Shuffling each predictor in turn…")
            return
        top, as_points = largest(found.rise, _MOST_BARS), measure == Measure.ERROR
        rise, margins = (
            values[top] * (100 if as_points else 1) for values in (found.rise, 2 * found.standard_error)
        )
        texts = [f"{value:z.1f}" if as_points else number(value, 3) for value in rise]
        self.permutation.show_bars([names[j] for j in top], Series(rise, colour, texts, margins))
        self.permutation.set_labels(f"Rise in {measure}" + ", % points" * as_points, "")
        whisker = Key("± 2 standard errors", theme.colours.ink, dash=SOLID)
        rows = "all rows" if found.partition == Partition.ALL else f"{found.partition} rows"
        self.permutation.set_legend([Key(f"On {rows}", colour), whisker])
        self._describe(found, int(top[0]))

    def _pick(self, measure: Measure) -> None:
        self._picked = measure
        self.redraw()

    def _describe(self, found: Permuted, first: int) -> None:
        names = self.run.data.schema.names
        shown = percent if found.measure == Measure.ERROR else number
        bagged = found.partition == Partition.OUT_OF_BAG
        whose = "a single tree’s" if bagged else "the"
        rows = (
            f"on its out-of-bag rows, over {counted(found.count, 'tree')}"
            if bagged
            else f"on {found.partition.describe(found.count)}"
        )
        rows += "" if found.complete else " so far"
        if found.rise[first] > 0:
            after = shown(found.baseline + found.rise[first])
            change = f"rises from {shown(found.baseline)} to {after}"
            text = f"Shuffling {quoted(names[first])} hurts most: {whose} {found.measure} {change} {rows}."
        else:
            text = f"No shuffle raises {whose} {found.measure} of {shown(found.baseline)} {rows}."
        if len(names) > _MOST_BARS:
            text += f" The top {_MOST_BARS} of {len(names):,} predictors are shown."
        self.say(f"{text} Predictors that stand in for one another can each look unimportant.")
