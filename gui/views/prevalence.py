"""The same classifier where the positive class is commoner or rarer."""

import numpy as np

from engine.evaluation.metrics import METRICS, Counts
from engine.evaluation.sketch import CurvePicture
from engine.models.parameters import Number
from engine.wording import number, percent
from gui.judging.curve_plots import UNIT, RocPlot
from gui.judging.cut_view import CutView
from gui.judging.matrix_card import MatrixCard
from gui.judging.metric_list import MetricList
from gui.judging.score_plots import draw_metric_lines
from gui.theme import theme
from gui.widgets.card import Card
from gui.widgets.controls import NOTCHES, button, column, row, slider
from gui.widgets.glossary import TermLabel
from gui.widgets.legend import Key
from gui.widgets.number_field import NumberField
from gui.widgets.plot import DOTTED, SOLID, Plot
from gui.workspace import Workspace

_ROWS, _FEW_ROWS = 100_000, 1_000
_MOVING = ("ppv", "npv", "accuracy")
_PERCENT = Number(name="prevalence", label="Prevalence", help="", default=50, low=0.01, high=99.99)
# Closer together near 0 and 1, where PPV and NPV change fastest.
_SHARES = (1 - np.cos(np.linspace(0.01, np.pi - 0.01, 80))) / 2


class PrevalenceView(CutView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._chosen: float | None = None  # None is the share in the data
        self.field = NumberField(_PERCENT)
        self.field.edited.connect(lambda value: self._choose(value / 100))
        self.field.rejected.connect(workspace.failed)
        self.slider = slider("Prevalence")
        self.slider.actionTriggered.connect(lambda: self._choose(self.slider.sliderPosition() / NOTCHES))
        self.reset = button("As in the data", lambda: self._choose(None))
        self.roc = RocPlot()
        self.roc.set_labels("1 − specificity", "Sensitivity")
        self.steer_with(self.roc)
        self.plot = Plot("Prevalence, %", draggable=True)
        self.plot.set_axis("bottom", scale=100)
        self.plot.dragged.connect(lambda x, _: self._choose(round(x, 3)))
        self.plot.stepped.connect(lambda steps: self._choose(round(self.prevalence + steps / 100, 3)))
        self.matrix_card = MatrixCard(f"Of {_ROWS:,} rows")
        self.metrics = MetricList(("ppv", "npv", "accuracy", "f1", "sensitivity", "specificity"))
        self.metrics.pointed.connect(self.matrix_card.light_cells)

        title = TermLabel("Prevalence, %", "prevalence", "heading")
        chooser = row(title, self.field, self.slider, self.reset, stretch=self.slider, margins=(4, 0, 0, 0))
        self._title = title
        left = column(Card("The ROC curve stays put", self.roc, term="roc"), self.matrix_card, stretch=(3, 2))
        lines = Card("These move with the prevalence", self.plot, term="prevalence")
        cards = row(left, lines, self.metrics.in_card(), stretch=(34, 38, 28))
        self.setLayout(column(self.bar, chooser, cards, stretch=cards))
        workspace.replaced.connect(self._forget_choice)

    def _forget_choice(self) -> None:
        self._chosen = None

    @property
    def prevalence(self) -> float:
        return self._chosen or (self.picture.curve.prevalence if self.picture else 0.5)

    def _choose(self, share: float | None) -> None:
        self._chosen = None if share is None else min(max(share, _PERCENT.low / 100), _PERCENT.high / 100)
        self.threshold_settled()

    def draw(self, picture: CurvePicture) -> None:
        self.bar.title.setMinimumWidth(self._title.sizeHint().width())  # the two sliders line up
        self.reset.setMinimumWidth(self.bar.goal.sizeHint().width())
        self.roc.draw(picture, self.colour)
        self.roc.set_legend(self.roc.legend.keys[:1])  # the plot is too low for a second line
        plot, colours = self.plot, theme.colours
        plot.clear()
        plot.set_range(UNIT, UNIT)
        counts = picture.curve.counts(self.workspace.threshold).at_prevalence(_SHARES)
        keys = draw_metric_lines(plot, _SHARES, counts, _MOVING)
        self._lines = dict(zip(_MOVING, plot.drawn, strict=True))
        plot.line([0, 0.5, 1], [1, 0.5, 1], colours.faint, 1.5, DOTTED)
        plot.set_legend([*keys, Key("Baseline accuracy", colours.faint, dash=DOTTED)])
        self._marker = plot.guide(0, colours.ink, upright=True, width=1.5, dash=SOLID)
        self._knob = plot.grip(0, 0.04)

    def follow(self, counts: Counts) -> str:
        share, everywhere = self.prevalence, counts.at_prevalence(_SHARES)
        for key, line in self._lines.items():
            line.setData(_SHARES, METRICS[key].along(everywhere), connect="finite")
        self._marker.setValue(share)
        self._knob.setX(share)
        self.field.set_value(float(f"{100 * share:.4g}"))
        if not self.slider.isSliderDown():
            self.slider.setValue(round(share * NOTCHES))
        self.reset.setEnabled(self._chosen is not None)
        positives = share * _ROWS
        # In whole rows the cells add up to their totals, but a few rows would change the share.
        whole = round(positives) / _ROWS if min(positives, _ROWS - positives) > _FEW_ROWS else share
        expected = counts.at_prevalence(whole, _ROWS)
        self.matrix_card.set_counts(expected, self.sides)
        self.metrics.set_counts(expected, self.sides.names)
        if not counts.flagged:
            return "flags no row, at any prevalence."
        right = percent(METRICS["ppv"].of(expected))
        return f"is right for {right} of the rows flagged (PPV) at a prevalence of {number(100 * share)}%."
