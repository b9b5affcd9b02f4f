"""Bagging beside the forest: what limiting the predictors does to the trees."""

import math
from functools import partial

import numpy as np

from engine.ensembles.comparing import forests_by_m
from engine.ensembles.diversity import (
    TREES,
    Diversity,
    Sweep,
    commonest_roots,
    sweep,
    usual_values,
    values_to_try,
)
from engine.evaluation.text import error_text
from engine.models.forest import usual_tried
from engine.run import Spec
from engine.wording import fixed, listed
from gui.theme import theme
from gui.view import Missing, View
from gui.widgets.card import Card
from gui.widgets.controls import Segments, button, column, row
from gui.widgets.error_axis import set_error_axis
from gui.widgets.glossary import TermLabel
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, SOLID, Plot
from gui.widgets.ranked_bars import RankedBars, Series
from gui.workspace import Workspace

_MOST_ROOTS = 9
_M = "m, the predictors that a split may try"


def _forest_colour() -> str:
    """These forests are not among the user's models."""
    return theme.spare_colour(2)


class DecorrelationView(View):
    needs_run = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._schema: object = None
        self.tried = Segments("Predictors a split (m)", on_pick=lambda _: self.redraw())
        self.roots = RankedBars(f"Trees, of {TREES}")
        self.roots.set_axis("bottom", highest=TREES)
        self.correlation = Plot(_M, "Correlation ρ", draggable=True)
        self.errors = Plot(_M, draggable=True)
        for plot in (self.correlation, self.errors):
            plot.dragged.connect(self._drag)
            plot.stepped.connect(self._step)
        self.compare = button("", self._compare, tip="Add a forest for each, and watch them grow.")
        controls = row(
            TermLabel("Predictors a split (m)", "m", "muted"),
            self.tried,
            None,
            button("Add this forest", self._add, tip="Add a random forest with this m to the models."),
            self.compare,
            margins=(4, 0, 0, 0),
        )
        side = column(
            Card("How alike the trees are", self.correlation, term="tree_correlation"),
            Card("Out-of-bag error", self.errors, term="out_of_bag"),
            stretch=(1, 1),
        )
        figures = row(
            Card("Which predictor takes the first split (the root)", self.roots, term="forest"),
            side,
            stretch=(1, 1),
        )
        self.setLayout(column(controls, figures, stretch=figures))

    def missing(self) -> Missing | None:
        if len(self.data.schema.predictors) > 1:
            return None
        return Missing(
            "With one predictor, a random forest is the same as bagging. This view needs two or more."
        )

    def refresh(self) -> None:
        assert self.workspace.analysis
        data, validation = self.data, self.workspace.analysis.validation
        width = len(data.schema.predictors)
        names = {tried: name for name, tried in usual_values(width).items()}
        self.compare.setText(f"Compare m = {listed(list(names.values()))}")
        options = {m: f"{m:,} ({names[m]})" if m in names else f"{m:,}" for m in values_to_try(width)}
        self.tried.set_options(options, None if self._schema == data.schema else usual_tried(data.schema))
        self._schema = data.schema
        found = self.compute(
            "Trying each m", (data, validation), lambda progress: sweep(data, validation, progress)
        )
        if found is None:
            return
        forest, bagging = found.forests.get(self.tried.value), found.forests.get(width)
        self._draw_curves(found, options)
        self._draw_roots(forest, bagging)
        if forest and bagging:
            self._describe(forest, bagging, found.rows)
        else:
            self.say("Growing a small forest for each m…")

    def _draw_roots(self, forest: Diversity | None, bagging: Diversity | None) -> None:
        shown = [(bagging, "Bagging", theme.colours.faint), (forest, "Forest", _forest_colour())]
        grown = [(each, name, colour) for each, name, colour in shown if each]
        if not grown:
            self.roots.show_bars([])
            return
        names, counts = commonest_roots([each for each, _, _ in grown], self.data.schema, _MOST_ROOTS)
        series = [
            Series(own.astype(float), colour, [str(count) for count in own])
            for own, (_, _, colour) in zip(counts, grown, strict=True)
        ]
        self.roots.show_bars(names, *series, limit=TREES)
        self.roots.set_legend([Key(f"{name}, m = {each.tried:,}", colour) for each, name, colour in grown])

    def _draw_curves(self, found: Sweep, options: dict[int, str]) -> None:
        forests, colours = list(found.forests.values()), theme.colours
        places = np.log([each.tried for each in forests])
        lines = (
            (self.correlation, [each.correlation for each in forests], _forest_colour(), SOLID),
            (self.errors, [each.tree_error for each in forests], colours.muted, DASHED),
            (self.errors, [each.forest_error for each in forests], _forest_colour(), SOLID),
        )
        for plot in (self.correlation, self.errors):
            plot.clear()
            plot.guide(math.log(self.tried.value), colours.ink, upright=True, dash=SOLID)
            plot.name_ticks("bottom", [f"{m:,}" for m in options], np.log(list(options)).tolist())
            top = max(
                (h for each, heights, _, _ in lines if each is plot for h in heights if h > 0), default=1
            )
            plot.set_range((0, math.log(max(options))), (0, top * 1.1))
        for plot, heights, colour, dash in lines:
            known = np.isfinite(heights)
            plot.line(places, heights, colour, dash=dash)
            plot.points(places[known], np.array(heights)[known], colour)
            if (
                (chosen := found.forests.get(self.tried.value))
                and dash == SOLID
                and known[forests.index(chosen)]
            ):
                plot.handle(math.log(chosen.tried), heights[forests.index(chosen)])
        set_error_axis(self.errors, self.data.schema)
        self.errors.set_legend(
            [
                Key("One tree", colours.muted, dash=DASHED),
                Key(f"All {TREES} trees", _forest_colour(), dash=SOLID),
            ]
        )

    def _describe(self, forest: Diversity, bagging: Diversity, rows: int) -> None:
        shown = partial(error_text, self.data.schema)
        if math.isnan(forest.correlation):
            self.say("The correlation is undefined: there are too few rows, or the trees never differ.")
            return
        alone = (
            f"one tree’s error is {shown(forest.tree_error)} and the forest’s {shown(forest.forest_error)}"
        )
        against = (
            "which is bagging"
            if forest is bagging
            else f"against {fixed(bagging.correlation, 2)} for bagging"
        )
        self.say(
            f"With m = {forest.tried:,} of the p = {bagging.tried:,} predictors, the correlation between "
            f"trees is {fixed(forest.correlation, 2)}, {against}. "
            "That share of a tree’s variance survives any amount of averaging. "
            f"In a forest of {TREES} grown here on {rows:,} rows, out of bag, {alone}."
        )

    def _choose(self, tried: int) -> None:
        if tried != self.tried.value:
            self.tried.set_value(tried)
            self.redraw()

    def _drag(self, x: float, _y: float) -> None:
        self._choose(min(self.tried.buttons, key=lambda tried: abs(math.log(tried) - x)))

    def _step(self, steps: int) -> None:
        values = list(self.tried.buttons)
        self._choose(values[min(max(values.index(self.tried.value) + steps, 0), len(values) - 1)])

    def _add(self) -> None:
        named = (f"Forest, m = {self.tried.value:,}", Spec("forest", {"m": self.tried.value}))
        self.workspace.add_models("Add a forest", [named], reuse=True)

    def _compare(self) -> None:
        self.workspace.add_models("Compare values of m", forests_by_m(self.data.schema), reuse=True)
        self.workspace.show_view("growth")
