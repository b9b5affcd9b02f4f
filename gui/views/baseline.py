"""All that the baseline knows: the class shares, or the mean."""

from typing import cast

import numpy as np

from engine.arrays import Floats
from engine.classifiers.abilities import HasConstantAnswer
from engine.pictures.rug import histogram
from engine.selecting import largest
from engine.wording import counted, number, percent, quoted
from gui.theme import faded, theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import column
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, Plot
from gui.widgets.ranked_bars import RankedBars, Series
from gui.workspace import Workspace

_MOST_BARS = 26


class BaselineView(View):
    ability = HasConstantAnswer
    without_ability = "This view needs the baseline."
    suggests = "baseline"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shares, self.spread = RankedBars("Share of the training rows, %"), Plot()
        self.shares.set_axis("bottom", highest=100)
        self._shares_card, self._spread_card = Card("", self.shares), Card("", self.spread)
        self.setLayout(column(self._shares_card, self._spread_card))

    def refresh(self) -> None:
        answer = cast(HasConstantAnswer, self.run.model).answer
        has_classes = bool(self.run.training.schema.classes)
        self._shares_card.setVisible(has_classes)
        self._spread_card.setVisible(not has_classes)
        if has_classes:
            self._show_shares(answer)
        else:
            self._show_mean(float(answer[0]))

    def _show_shares(self, shares: Floats) -> None:
        training = self.run.training
        classes, order = training.schema.classes, largest(shares, _MOST_BARS).tolist()
        self._shares_card.set_title(
            "Class shares" if len(order) == len(classes) else f"The {len(order)} commonest classes"
        )
        colours, texts = [theme.class_colour(k) for k in order], [percent(shares[k]) for k in order]
        self.shares.show_bars([classes[k] for k in order], Series(100 * shares[order], colours, texts))
        rows = counted(len(training), "training row") + " as weighted" * (training.weights is not None)
        self.say(
            f"Always answering {quoted(classes[order[0]])} is right for {percent(shares.max())} "
            f"of the {rows}. That is the accuracy for a model to beat."
        )

    def _show_mean(self, mean: float) -> None:
        plot, training, colours = self.spread, self.run.training, theme.colours
        found = self.compute(
            "Counting the rows",
            training,
            lambda _: histogram(training.y, np.zeros(len(training), np.int64), training.row_weights, 1),
        )
        if found is None:
            return
        (edges, heights), name = found, training.schema.target.name
        self._spread_card.set_title(f"The spread of {name}")
        plot.clear()
        plot.set_labels(name, "Density")
        plot.bars(
            faded(self.colour, 0.55),
            x0=edges[:-1],
            width=np.diff(edges) * 0.94,
            y0=0,
            height=heights[0],
        )
        plot.guide(mean, colours.ink, upright=True, width=2)
        plot.set_legend([Key(f"Mean, {number(mean)}", colours.ink, dash=DASHED)])
        plot.set_range()
        rows = counted(len(training), "training row")
        self.say(
            f"The baseline always answers {number(mean)}, the mean of the {rows}. "
            "A model has learned something only if its error is smaller."
        )
