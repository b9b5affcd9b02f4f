"""The error, or each tree's say, over all the rounds."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.analysis import ModelEntry
from engine.arrays import Floats
from engine.maps.rounds import Film
from engine.run import Partition, Predictions
from gui.theme import theme
from gui.widgets.card import Card
from gui.widgets.controls import Segments
from gui.widgets.error_axis import set_error_axis
from gui.widgets.legend import Key, model_key
from gui.widgets.plot import DASHED, SOLID
from gui.widgets.stage_plot import StagePlot


class RoundChart(Card):
    def __init__(self, on_switch: Callable[[], None]) -> None:
        self.plot = StagePlot()
        self.kind = Segments("By round", {"error": "Error", "say": "Say"}, lambda _: on_switch())
        super().__init__("By round", self.plot, self.kind, term="say")
        self._drawn: object = None

    def draw(self, films: Sequence[Film], entries: Sequence[ModelEntry], stage: int) -> None:
        says = films[0].says if len(films) == 1 else None
        self.kind.setVisible(says is not None)
        key = (films, entries, self.kind.value, theme.look)
        if key != self._drawn:
            self._drawn = key
            if says is not None and self.kind.value == "say":
                self._draw_says(says, theme.model_colour(entries[0].id))
            else:
                self._draw_errors(films, entries)
        self.plot.show_stage(stage)

    def _draw_says(self, says: Floats, colour: str) -> None:
        self.set_title("By round")
        self.plot.set_axis("left", title="Say (α)", scale=1)
        self.plot.begin(len(says), (0, float(says.max())), log=True)
        self.plot.error_bars([self.plot.place(k + 1) for k in range(len(says))], 0 * says, says, colour)
        self.plot.set_legend([])

    def _draw_errors(self, films: Sequence[Film], entries: Sequence[ModelEntry]) -> None:
        run = films[0].run
        name = "Error" if run.data.schema.classes else "MSE"
        curves: dict[Predictions, Key]
        if len(films) > 1:
            curves = {f.run.on(): model_key(e.name, e.id) for f, e in zip(films, entries, strict=True)}
            self.set_title(f"{name} by round, on {run.on().partition} rows")
        else:
            curves = {
                run.on(): Key(run.on().partition.capitalize(), theme.model_colour(entries[0].id), dash=SOLID)
            }
            curves[run.on(Partition.TRAINING)] = Key("Training", theme.colours.faint, dash=DASHED)
            self.set_title("By round")
        drawn = [
            (found.staged_errors, key) for found, key in curves.items() if found.staged_errors is not None
        ]
        heights = np.concatenate([errors[~np.isnan(errors)] for errors, _ in drawn] or [np.zeros(1)])
        set_error_axis(self.plot, run.data.schema, brief=True)
        self.plot.begin(max(film.stages for film in films), (heights.min(), heights.max()), log=True)
        for errors, key in drawn:
            self.plot.curve(errors, key.colour, 1.6, key.dash or SOLID)
        self.plot.set_legend([key for _, key in drawn])
