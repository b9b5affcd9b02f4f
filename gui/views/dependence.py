"""Partial dependence: how the prediction moves with one predictor."""

import numpy as np

from engine.arrays import Floats
from engine.data.schema import Column
from engine.ensembles.dependence import Dependence, partial_dependence
from engine.models.abilities import HasImportance
from engine.wording import counted, fixed, number, quoted
from gui.theme import faded, theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import Label, Picker, check_box, column
from gui.widgets.legend import Key, class_keys
from gui.widgets.plot import SOLID, Plot
from gui.workspace import Workspace

_ALL_CLASSES = -1
_MOST_CLASSES_TOGETHER = 8
_MOST_FIGURES = 12


class DependenceView(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._name = ""  # the user's pick, which outlasts a change of model
        self._classes: tuple[str, ...] = ()
        self.predictor = Picker("Predictor", on_pick=self._pick)
        self.outcome = Picker("Class", on_pick=lambda _: self.redraw())
        self._outcome_label = Label("Class", role="muted")
        tip = "Individual conditional expectation (ICE). Lines that are not parallel show an interaction."
        self.singles = check_box("Show single rows", self.redraw, tip=tip)
        self.plot = Plot()
        controls = self.predictor, self._outcome_label, self.outcome, self.singles
        self._card = Card("", self.plot, *controls, term="partial_dependence")
        self.setLayout(column(self._card))

    def _pick(self, name: str) -> None:
        self._name = name
        self.redraw()

    def refresh(self) -> None:
        run = self.run
        schema, classes = run.data.schema, run.data.schema.classes
        names = schema.names
        usual = (
            names[int(np.argmax(run.model.importance))] if isinstance(run.model, HasImportance) else names[0]
        )
        self.predictor.set_options(
            {name: name for name in names}, self._name if self._name in names else usual
        )
        together = {_ALL_CLASSES: "All classes"} if len(classes) <= _MOST_CLASSES_TOGETHER else {}
        fresh = None if self._classes == classes else _ALL_CLASSES if together else self.workspace.positive
        self.outcome.set_options(together | dict(enumerate(classes)), fresh)
        self._classes = classes
        for widget in (self.outcome, self._outcome_label):
            widget.setVisible(len(classes) > 2)
        variable = names.index(self.predictor.value)
        found = self.compute(
            "Varying the predictor", (run.model, variable), lambda p: partial_dependence(run, variable, p)
        )
        if found is None:
            return
        shown = [self.workspace.positive] if len(classes) <= 2 else [self.outcome.value]
        shown = list(range(len(classes))) if shown == [_ALL_CLASSES] else shown
        self.singles.setEnabled(len(shown) == 1)
        self._card.set_title(f"Partial dependence on {quoted(names[variable])}")
        self._draw(found, schema.predictors[variable], shown)
        self._describe(
            found, schema.predictors[variable], max(shown, key=lambda k: float(np.ptp(found.mean[:, k])))
        )

    def _quantity(self, k: int | None) -> str:
        schema = self.run.data.schema
        if not schema.classes:
            return f"predicted {schema.target.name}"
        kind = "probability" if self.run.gives_probabilities else "score"
        return kind if k is None else f"{kind} of {quoted(schema.classes[k])}"

    def _draw(self, found: Dependence, predictor: Column, shown: list[int]) -> None:
        plot, classes = self.plot, self.run.data.schema.classes
        plot.clear()
        places = np.arange(len(found.grid), dtype=float) if predictor.is_category else found.grid
        with_singles = self.singles.isChecked() and len(shown) == 1
        keys = [class_keys(classes)[k] for k in shown] if len(shown) > 1 else []
        for rank, k in enumerate(shown):
            colour = theme.class_colour(k) if classes else self.colour
            for curve in found.curves[:, :, k] if with_singles else ():
                plot.line(places, curve, faded(colour, 0.3), 1)
            if predictor.is_category:
                offset = (rank - (len(shown) - 1) / 2) * min(0.6 / len(shown), 0.1)
                plot.points(places + offset, found.mean[:, k], colour, theme.class_symbol(k), 14)
                if len(shown) == 1 and not with_singles:
                    self._draw_bars(places, found.mean[:, k], colour)
            else:
                plot.line(places, found.mean[:, k], colour, 2.5)
                plot.points(places, found.mean[:, k], colour, theme.class_symbol(k), 7)
            if len(shown) == 1:
                keys = [
                    Key(f"Mean over {counted(found.rows, 'training row')}", colour, theme.class_symbol(k))
                ]
                keys += [Key("Single rows (ICE)", faded(colour, 0.5), dash=SOLID)] * with_singles
        plot.set_labels(predictor.name, f"Mean {self._quantity(shown[0] if len(shown) == 1 else None)}")
        plot.set_legend(
            keys + [Key("Ticks: deciles of the training values", "transparent")] * (not predictor.is_category)
        )
        self._frame(found, predictor, places, self._y_range(found, shown, with_singles))

    def _draw_bars(self, places: Floats, heights: Floats, colour: str) -> None:
        """Only probabilities have an axis that starts at 0, as bars need."""
        has_classes = bool(self.run.data.schema.classes)
        if has_classes and self.run.gives_probabilities:
            self.plot.bars(faded(colour, 0.35), x=places, width=min(0.7, len(places) / 8), height=heights)
        for place, height in zip(places, heights, strict=True) if len(places) <= _MOST_FIGURES else ():
            self.plot.text(place, height, fixed(height) if has_classes else number(height), anchor=(0.5, 1.3))

    def _y_range(self, found: Dependence, shown: list[int], with_singles: bool) -> tuple[float, float]:
        heights = found.curves[:, :, shown] if with_singles else found.mean[:, shown]
        low, high = (
            min(heights.min(), found.mean[:, shown].min()),
            max(heights.max(), found.mean[:, shown].max()),
        )
        if self.run.data.schema.classes and self.run.gives_probabilities:
            return 0, min(max(high * 1.15, 0.05), 1)
        return (low - 0.06 * (high - low), high) if low < high else (low - 0.5, high + 0.5)

    def _frame(
        self, found: Dependence, predictor: Column, places: Floats, y_range: tuple[float, float]
    ) -> None:
        plot, (low, high) = self.plot, y_range
        if predictor.is_category:
            plot.name_ticks("bottom", [predictor.levels[int(level)] for level in found.grid])
            plot.set_range((-0.5, len(places) - 0.5), (low, high))
        else:
            plot.error_bars(found.deciles, [low] * 9, [low + 0.03 * (high - low)] * 9, theme.colours.ink)
            plot.name_ticks("bottom", None)
            plot.set_range((places[0], places[-1]) if len(places) > 1 else None, (low, high))

    def _describe(self, found: Dependence, predictor: Column, k: int) -> None:
        mean = found.mean[:, k]
        shown = fixed if self.run.data.schema.classes else number

        def reading(place: int) -> str:
            value = found.grid[place]
            at = quoted(predictor.levels[int(value)]) if predictor.is_category else number(value)
            return f"{shown(mean[place])} at {at}"

        course = f"stay at {shown(mean[0])}"
        if np.ptp(mean) > 0:
            course = "go from " + " to ".join(map(reading, sorted([int(mean.argmin()), int(mean.argmax())])))
        text = (
            f"If every row had the same {quoted(predictor.name)}, "
            f"the mean {self._quantity(k)} would {course}."
        )
        if found.trimmed:
            text += (
                " The rarest levels are left out."
                if predictor.is_category
                else " The outer 1% at each end is left out."
            )
        self.say(f"{text} This describes the model, not a cause.")
