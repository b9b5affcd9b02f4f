"""What LDA, QDA and naive Bayes take each class to look like."""

from typing import cast

import numpy as np

from engine.classifiers.abilities import HasAxes, HasDensities
from engine.classifiers.gaussians import Gaussians
from engine.data.dataset import Dataset
from engine.maps.scatter import Scatter
from engine.pictures.densities import Bells, Shares, on_axes, one_predictor
from engine.wording import counted, quoted
from gui.text import sentences
from gui.theme import faded, theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import Picker, check_box, row
from gui.widgets.legend import Key, class_keys
from gui.widgets.map_plot import MOST_BY_COLOUR
from gui.widgets.pair_plot import PairPlot
from gui.widgets.plot import SOLID, Plot
from gui.workspace import Workspace

_MOST_HISTOGRAMS = 6


class DensitiesView(View):
    ability = HasDensities
    without_ability = "This view needs a model that describes each class: LDA, QDA or naive Bayes."
    suggests = "lda"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        tip = "Draw along the directions that separate the classes best (LD1 and LD2)."
        self.turned = check_box("LDA’s axes", self.redraw, tip=tip)
        self.predictor = Picker("Predictor", on_pick=lambda _: self.redraw())
        self.single, self.pair = Plot(), PairPlot(self.redraw)
        self._single_card = Card("Densities", self.single, self.predictor, self.turned, term="density")
        self._pair_card = Card("Ellipses", self.pair, *self.pair.pickers, term="density")
        self.setLayout(row(self._single_card, self._pair_card, stretch=(1, 1)))
        self._offered: tuple[str, ...] = ()

    def refresh(self) -> None:
        model, training = cast(HasDensities, self.run.model), self.run.training
        self.turned.setVisible(isinstance(model, HasAxes))
        if not (isinstance(model, HasAxes) and self.turned.isChecked()):
            self._show_predictors(model, training)
        elif found := self.compute("Turning to the axes", model, lambda p: on_axes(model, training, p)):
            for picker in (self.predictor, *self.pair.pickers):
                picker.hide()
            self._show(*found, model.axis_gaussians())

    def marks_changed(self) -> None:
        self.redraw()

    def _show_predictors(self, model: HasDensities, data: Dataset) -> None:
        names = data.schema.names
        numbers = [j for j, each in enumerate(data.schema.predictors) if not each.is_category]
        scatter = self.pair.placed(self.background, data, numbers) if len(numbers) > 1 else None
        if scatter is None and len(numbers) > 1:
            return
        pair = [names.index(name) for name in scatter.plane.predictors] if scatter else []
        self.predictor.set_options(
            dict(enumerate(names)), None if names == self._offered else [*pair, *numbers, 0][0]
        )
        self.predictor.setVisible(len(names) > 1)
        self._offered, predictor = names, self.predictor.value
        found = self.compute(
            "Drawing the classes",
            (model, predictor, pair),
            lambda _: (one_predictor(model, data, predictor), model.gaussians(data, pair) if pair else None),
        )
        if found:
            self._show(found[0], scatter, found[1])

    def _show(self, single: Bells | Shares, scatter: Scatter | None, pair: Gaussians | None) -> None:
        training = self.run.training
        self.single.clear()
        self.single.set_legend(class_keys(training.schema.classes, symbols=False))
        if isinstance(single, Bells):
            self._show_bells(single)
        else:
            self._show_shares(single)
        self._pair_card.setVisible(scatter is not None)
        if scatter and pair:
            self._show_ellipses(scatter, pair)
        assumption, note = cast(HasDensities, self.run.model).assumption, scatter.note if scatter else ""
        barred = isinstance(single, Bells) and len(single.gaussians.classes) <= _MOST_HISTOGRAMS
        bars = "; the bars show those with a value" * barred
        fitted = f"Fitted to {counted(len(training), 'training row')}{bars}."
        classes = training.schema.classes
        thick = f"The thick line is {quoted(classes[self.workspace.positive])}, the positive class."
        stands_out = len(classes) > MOST_BY_COLOUR and (isinstance(single, Bells) or scatter is not None)
        self.say(sentences(assumption, fitted, thick * stands_out, note))

    def _line_width(self, label: int) -> float:
        """Among many classes the positive one stands out."""
        if len(self.run.training.schema.classes) <= MOST_BY_COLOUR:
            return 2
        return 3.5 if label == self.workspace.positive else 1

    def _show_ellipses(self, scatter: Scatter, pair: Gaussians) -> None:
        plot = self.pair
        plot.show_rows(scatter, marked=scatter.among(self.workspace.marks.row_ids))
        ellipses = pair.ellipses()
        plot.take_in(ellipses.reshape(-1, 2))
        outlines = zip(pair.classes.tolist(), ellipses, strict=True)
        plot.overlay(
            *(
                plot.line(outline[:, 0], outline[:, 1], theme.class_colour(k), self._line_width(k))
                for k, outline in outlines
            ),
            plot.points(pair.means[:, 0], pair.means[:, 1], theme.colours.ink, "+", 12),
        )
        keys = Key("Mean", theme.colours.ink, "+"), Key("95% of a class", theme.colours.muted, dash=SOLID)
        plot.set_legend([*plot.row_keys(), *keys])

    def _show_bells(self, bells: Bells) -> None:
        plot, classes = self.single, bells.gaussians.classes.tolist()
        self._single_card.set_title("Densities")
        plot.set_labels(bells.column.name, "Density × prior")
        plot.name_ticks("bottom", None)
        plot.name_ticks("left", None)
        along, heights = bells.gaussians.curves()
        for i, k in enumerate(classes):
            colour = theme.class_colour(k)
            if len(classes) <= _MOST_HISTOGRAMS:
                plot.bars(
                    faded(colour, 0.25),
                    x0=bells.edges[:-1],
                    x1=bells.edges[1:],
                    y0=0,
                    height=bells.heights[k],
                )
            plot.line(along[i], heights[i], colour, self._line_width(k)).setZValue(1)
        plot.set_range(x=(along.min(), along.max()))

    def _show_shares(self, found: Shares) -> None:
        plot, count, source = self.single, len(found.shares), found.column
        some = len(found.levels) < len(source.levels)
        self._single_card.set_title(
            f"Shares of the {len(found.levels)} commonest levels" if some else "Shares"
        )
        plot.set_labels("Share of the class", "")
        plot.name_ticks("bottom", None)
        middles = -np.arange(len(found.levels), dtype=float)
        plot.name_ticks("left", [source.levels[level] for level in found.levels], middles.tolist())
        for k, shares in enumerate(found.shares):
            tops = middles + 0.35 - 0.7 * k / count
            plot.bars(theme.class_colour(k), x0=0, width=shares, y0=tops - 0.64 / count, y1=tops)
        plot.set_range(y=(middles[-1] - 0.5, 0.5))
