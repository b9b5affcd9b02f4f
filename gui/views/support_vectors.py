"""The rows that hold up a support vector machine's boundary, and its margin."""

from typing import cast

from engine.classifiers.abilities import HasSupportVectors
from engine.maps.scatter import Scatter
from engine.pictures.margin import Margin, margin
from engine.wording import counted, percent, quoted
from gui.marks import Marks
from gui.text import sentences
from gui.theme import faded, theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.chance_plot import ChancePlot
from gui.widgets.controls import button, row
from gui.widgets.legend import Key
from gui.widgets.pair_plot import PairPlot
from gui.widgets.plot import SOLID
from gui.workspace import Workspace

_FAINT = 0.22


class SupportVectorsView(View):
    ability = HasSupportVectors
    without_ability = "This view needs a support vector machine."
    suggests = "svm"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.rows, self.scores = PairPlot(self.redraw), ChancePlot()
        mark = button("Mark support vectors", self._mark, tip="The other views then show these rows too.")
        self.setLayout(
            row(
                Card("Rows", self.rows, *self.rows.pickers),
                Card("The margin", self.scores, mark, term="svm"),
                stretch=(1, 1),
            )
        )

    @property
    def _model(self) -> HasSupportVectors:
        return cast(HasSupportVectors, self.run.model)

    def refresh(self) -> None:
        model, training = self._model, self.run.training
        positive = model.classes.or_last(self.workspace.positive)
        scatter = self.rows.placed(self.background, training)
        if scatter is None:
            return
        found = self.compute(
            "Scoring the rows", (model, scatter, positive), lambda p: margin(model, scatter, positive, p)
        )
        if found is None:
            return
        self._show_rows(scatter, found)
        self._show_margin(scatter, found, positive)
        count, rows = len(model.support), counted(len(training), "training row")
        boundary = (
            "the boundary"
            if found.curve
            else "the boundaries: one for each pair of classes, though one alone is drawn"
        )
        share = f"{count:,} of the {rows} ({percent(count / len(training), 0)})"
        where = f"They lie on a margin, within it or on its wrong side, and they alone fix {boundary}."
        self.say(sentences(f"{share} are support vectors, drawn solid.", where, scatter.note))

    def marks_changed(self) -> None:
        self.redraw()

    def _mark(self) -> None:
        training = self.run.training
        real = self._model.support[self._model.support < training.real_rows]
        self.workspace.mark(Marks(training.row_ids[sorted(real)], "support vectors"))

    def _show_rows(self, scatter: Scatter, found: Margin) -> None:
        plot, colours, marked = self.rows, theme.colours, scatter.among(self.workspace.marks.row_ids)
        plot.show_rows(scatter, marked=marked if marked.any() else found.supporting)
        plot.show_rings(found.supporting)
        keys = [*plot.row_keys(), Key("Support vector", colours.ink, "o", hollow=True)]
        plot.boundary.clear()
        plot.behind.clear()
        if found.lines:
            plot.boundary.draw(found.lines[0], theme.pen(colours.ink, 1.8))
            plot.behind.draw(found.lines[1], theme.pen(colours.faint, 1.4))
        plot.set_legend(keys)

    def _show_margin(self, scatter: Scatter, found: Margin, positive: int) -> None:
        plot, colours = self.scores, theme.colours
        label = scatter.data.schema.classes[positive]
        plot.clear()
        plot.bars(faded(colours.faint, 0.15), x0=[-1], x1=[1], y0=[-1], y1=[2])
        plot.guide(0, colours.ink, upright=True, width=1.8, dash=SOLID)
        keys = [Key("Boundary", colours.ink, dash=SOLID), Key("Margin", faded(colours.faint, 0.4))]
        if found.curve:
            plot.set_labels(f"Score for {quoted(label)}", f"Probability of {quoted(label)}")
            plot.line(*found.curve, self.colour, 2.5)
            keys.append(Key("Probability", self.colour, dash=SOLID))
            plot.show_scale()
        else:
            plot.set_labels(f"Score for {quoted(label)} against its closest rival", "")
            plot.name_ticks("left", ["The rest", label], [-0.075, 1.075])
            plot.set_range(y=(-0.55, 1.55))
        for chosen, opacity in ((~found.supporting, _FAINT), (found.supporting, 0.9)):
            rows = scatter.rows[chosen]
            plot.show_rows(
                rows,
                found.scores[chosen],
                scatter.data.y[rows],
                positive,
                opacity,
                0.045 if found.curve else 0.4,
            )
        plot.set_legend(keys)
