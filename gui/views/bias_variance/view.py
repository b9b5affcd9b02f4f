"""Two models refitted to sample after sample, and their error parted into bias² and variance."""

from functools import partial

import numpy as np

from engine.maps.pictures import truth_surface
from engine.maps.plane import Plane
from engine.maps.resampling import CONTRASTS, Population, Series, population_of, series_of
from engine.maps.starting import suits_any_table
from engine.maps.surface import Surface
from engine.run import Spec
from engine.wording import counted, listed, number, percent, quoted
from gui.text import sentences
from gui.theme import faded, theme
from gui.view import View
from gui.views.bias_variance.parts import Parts
from gui.widgets.controls import Label, Picker, button, check_box, column, row
from gui.widgets.generator_bar import generated_table
from gui.widgets.legend import Key
from gui.widgets.map_grid import MapCard
from gui.widgets.plane_bar import Others, PlaneBar
from gui.widgets.plot import SOLID
from gui.workspace import Workspace

KEPT = 8  # samples whose boundaries stay on show
_FIRST_SAMPLES = 4
_NOTICEABLE = 0.15
_BY_SCORES = " Variance ranks them the other way: it is of the scores, which votes can push towards 0 or 1."


class BiasVarianceView(View):
    needs_run = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.sample = _FIRST_SAMPLES
        self.series: list[Series] = []
        self.bar = PlaneBar(self, (Others.REFIT,))
        self.models = [
            Picker(name, on_pick=lambda _: self.redraw()) for name in ("Left model", "Right model")
        ]
        self.cards = [MapCard(), MapCard()]
        self.new_sample = button("New sample", self._draw_again, "primary", "Fit both models to other rows.")
        self.earlier = check_box("Earlier fits", self.redraw, True, "Keep the last few fits on show.")
        self.parts = Parts(self)
        figures = row(*self.cards, self.parts, stretch=(1, 1, 1))
        versus = (self.models[0], Label("against", "muted"), self.models[1])
        below = row(self.new_sample, *versus, self.earlier, None, self.parts.setting)
        self.setLayout(column(self.bar, figures, below, stretch=figures))

    def refresh(self) -> None:
        models = self._chosen_models()
        if (scatter := self.bar.scatter()) is None or (population := self._population(scatter.plane)) is None:
            return
        plane, specs = scatter.plane, [spec for _, spec in models]
        known = [each for series in self.series for each in series.refits]
        numbers = range(max(self.sample - KEPT, 0) + 1, self.sample + 1)
        series = self.compute(
            "Refitting",
            (population, specs, numbers),
            lambda progress: [series_of(population, plane, spec, numbers, known, progress) for spec in specs],
        )
        truth = None
        if recipe := population.recipe:
            truth = self.compute("Drawing the truth", (population,), partial(truth_surface, recipe, plane))
        if series:
            self.series = series
            for card, (name, _), each in zip(self.cards, models, series, strict=True):
                self._draw_map(card, name, each, truth)
            self.parts.follow(population, models)
            said = self._sampling(population, plane), self._contrast(*(name for name, _ in models))
            self.say(sentences(*said, self.parts.sentence))

    def _population(self, plane: Plane) -> Population | None:
        assert self.workspace.analysis
        data, table, seed = (
            self.data,
            generated_table(self.workspace),
            self.workspace.analysis.validation.seed,
        )
        recipe = table.truth_for(data) if table else None
        key = (data, plane, seed)
        return self.compute(
            "Gathering the rows", key, lambda _: population_of(plane.narrowed(data), recipe, seed)
        )

    def _chosen_models(self) -> list[tuple[str, Spec]]:
        """The standing contrasts, and the user's own models."""
        offered: dict[object, tuple[str, Spec]] = {name: (name, spec) for name, spec in CONTRASTS.items()}
        for entry in self.workspace.models:
            if suits_any_table(entry.spec, self.data.schema):
                offered[entry.id] = entry.name, entry.spec
        for picker, first in zip(self.models, CONTRASTS, strict=False):
            labels = {
                key: name if key in CONTRASTS else f"Yours: {name}" for key, (name, _) in offered.items()
            }
            picker.set_options(labels, picker.value if picker.value in offered else first)
        return [offered[picker.value] for picker in self.models]

    def _draw_map(self, card: MapCard, name: str, series: Series, truth: Surface | None) -> None:
        plot, latest, ghost = card.plot, series.refits[-1], faded(theme.colours.ink, 0.28)
        card.set_title(f"{name}, sample {self.sample:,}")
        plot.show_rows(latest.scatter, latest.sizes * 0.8)
        plot.show_surface(latest.surface)
        plot.cuts.clear()
        plot.boundary.draw(latest.outline, theme.pen(theme.colours.ink, 1.8))
        plot.show_truth(truth)
        has_line = latest.surface.has_classes or latest.surface.plane.shows_curve
        self.earlier.setVisible(has_line)
        earlier = [each.outline for each in series.refits[:-1] if self.earlier.isChecked() and has_line]
        plot.behind.draw(np.concatenate([np.empty((0, 2, 2)), *earlier]), theme.pen(ghost))
        fits = [Key("This fit", theme.colours.ink, dash=SOLID), Key("Earlier", ghost, dash=SOLID)]
        card.set_keys(*[plot.truth_key()] * bool(truth), *fits * bool(earlier))
        flips = f"; {percent(series.flips)} change class" if latest.surface.has_classes else ""
        card.note.setText(f"Variance {number(series.variance, 2)}{flips}")

    def _sampling(self, population: Population, plane: Plane) -> str:
        how = (
            "afresh"
            if population.recipe
            else "with replacement (a bootstrap; larger points came up more often)"
        )
        axes = listed([quoted(name) for name in plane.predictors])
        alone = f", on {axes} alone" if plane.others(self.data.schema) else ""
        rows = counted(population.sample_size, "row")
        return f"Each sample is {rows} drawn {how}. Both models are refitted to it{alone}."

    def _contrast(self, left_name: str, right_name: str) -> str:
        left, right = self.series
        if not (left.variance > 0 and right.variance > 0):
            return ""
        if self.data.schema.classes:
            gap = left.variance / right.variance - 1
            disagree = (left.flips - right.flips) * gap < 0 and abs(gap) > _NOTICEABLE
            return (
                f"From one sample to the next, {quoted(left_name)} changes the class of "
                f"{percent(left.flips)} of the rows, and {quoted(right_name)} of {percent(right.flips)}."
            ) + _BY_SCORES * disagree
        return (
            f"Over the last {len(left.refits)}, {quoted(left_name)} has "
            f"{number(left.variance / right.variance, 2)} times the variance of {quoted(right_name)}."
        )

    def _draw_again(self) -> None:
        self.sample += 1
        self.background.drop_unfinished()  # a slow chart must not hold up the maps
        self.redraw()
