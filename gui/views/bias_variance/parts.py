"""Bias² and variance against a model's complexity."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from engine.maps.resampling import Population
from engine.run import Spec
from engine.tuning.decomposition import SAMPLES, Decomposition, decompose
from engine.tuning.values import tunable, usual_range, values_between
from gui.theme import theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import Picker
from gui.widgets.empty_state import EmptyState
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, DOTTED, SOLID
from gui.widgets.setting_plot import SettingPlot, value_text


class Parts(QStackedWidget):
    """`setting` is for the view to place."""

    def __init__(self, view: View, generate: Callable[[], None]) -> None:
        super().__init__()
        self._view, self._generate = view, generate
        self.found: Decomposition | None = None
        self.setting = Picker("Complexity", on_pick=lambda _: view.redraw())
        self.plot = SettingPlot()
        self.card = Card("Bias² and variance", self.plot)
        self.instead = EmptyState()
        self.addWidget(self.instead)
        self.addWidget(self.card)

    @property
    def sentence(self) -> str:
        if self.found is None or self.found.best is None:
            return ""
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
        self.setCurrentWidget(self.card if possible else self.instead)
        self.setting.setVisible(possible)
        if population.recipe is None:
            reason = "Bias can be measured only where the truth is known: on generated data, unpainted."
            self.instead.explain(reason, "Generate data", self._generate)
        elif not settings:
            self.instead.explain("Neither model has a setting that makes it more or less complex.")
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
                self.card.set_title(f"{name}: bias² and variance")
                self._draw(
                    self.found, "Brier score" if population.probes.schema.classes else "Mean squared error"
                )

    def _draw(self, found: Decomposition, measure: str) -> None:
        plot, colours = self.plot, theme.colours
        plot.begin(found.parameter, found.values, measure, (0, float(np.nan_to_num(found.total).max()) or 1))
        curves = (
            ("total", found.total, colours.ink, SOLID),
            ("bias²", found.bias_squared, theme.model_colour(0), DASHED),
            ("variance", found.variance, theme.model_colour(4), SOLID),
        )
        for (_, heights, colour, dash), symbol in zip(curves, "ost", strict=True):
            plot.trace(heights, colour, symbol, dash)
        plot.guide(found.noise, colours.muted, width=1.5, dash=DOTTED)
        keys = [Key(label, colour, dash=dash) for label, _, colour, dash in curves]
        plot.set_legend([*keys, Key("noise", colours.muted, dash=DOTTED)])
