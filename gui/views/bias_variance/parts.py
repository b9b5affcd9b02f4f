"""Bias² and variance against a model's complexity."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from engine.maps.resampling import Population
from engine.run import Spec
from engine.tuning.decomposition import SAMPLES, Decomposition, decompose
from engine.tuning.values import tunable, usual_range, values_between
from gui.theme import theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import Picker
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, DOTTED, SOLID
from gui.widgets.setting_plot import SettingPlot, value_text


class Parts(Card):
    """Hidden where the truth is unknown. `setting` is for the view to place."""

    def __init__(self, view: View) -> None:
        self.plot = SettingPlot()
        super().__init__("Bias² and variance", self.plot, term="bias_variance")
        self._view, self._why_not = view, ""
        self.found: Decomposition | None = None
        self.setting = Picker("Complexity", on_pick=lambda _: view.redraw())

    @property
    def sentence(self) -> str:
        if self.found is None or self.found.best is None:
            return self._why_not
        setting = f"{self.found.parameter.label.lower()} is {value_text(self.found.best)}"
        return f"Over {SAMPLES} samples, bias² + variance + noise is least when {setting}."

    def follow(self, population: Population, models: Sequence[tuple[str, Spec]]) -> None:
        """Call it in `refresh`."""
        settings = {
            (side, parameter.name): (name, spec, parameter)
            for side, (name, spec) in enumerate(models)
            for parameter in sorted(
                tunable(spec.learner, population.probes.schema), key=lambda p: p.name != "depth"
            )
        }
        possible, self.found = bool(population.recipe and settings), None
        self._why_not = ""
        self.setVisible(possible)
        self.setting.setVisible(possible)
        if population.recipe is None:
            self._why_not = "To measure bias too, use Generate data and paint no points."
        elif not settings:
            self._why_not = "Neither model has a setting that makes it more or less complex."
        else:
            self.setting.set_options(
                {key: f"{name}: {p.label.lower()}" for key, (name, _, p) in settings.items()}
            )
            name, spec, parameter = settings[self.setting.value]
            values = values_between(parameter, *usual_range(parameter, self._view.data))
            work = partial(decompose, population, spec, parameter, values)
            self.found = self._view.compute(
                "Measuring bias and variance", (population, spec, parameter.name), work
            )
            if self.found:
                self.set_title(f"{name}: bias² and variance")
                self._draw(
                    self.found, "Brier score" if population.probes.schema.classes else "Mean squared error"
                )

    def _draw(self, found: Decomposition, measure: str) -> None:
        plot, colours = self.plot, theme.colours
        plot.begin(found.parameter, found.values, measure, (0, float(np.nan_to_num(found.total).max()) or 1))
        curves = (
            ("Total", found.total, colours.ink, SOLID),
            ("Bias²", found.bias_squared, theme.spare_colour(1), DASHED),
            ("Variance", found.variance, theme.spare_colour(0), SOLID),
        )
        for (_, heights, colour, dash), symbol in zip(curves, "ost", strict=True):
            plot.trace(heights, colour, symbol, dash)
        plot.guide(found.noise, colours.muted, width=1.5, dash=DOTTED)
        keys = [Key(label, colour, dash=dash) for label, _, colour, dash in curves]
        plot.set_legend([*keys, Key("Noise", colours.muted, dash=DOTTED)])
