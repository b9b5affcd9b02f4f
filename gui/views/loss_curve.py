"""How a neural network's loss fell, and the weights that it ended with."""

from typing import cast

import numpy as np

from engine.arrays import Floats
from engine.classifiers.abilities import HasLossCurve
from engine.pictures.wiring import Wiring, wiring
from engine.wording import counted, number
from gui.text import wrapped
from gui.theme import faded, theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import row
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, SOLID, Plot
from gui.workspace import Workspace

_GRADES = 5


class LossCurveView(View):
    ability = HasLossCurve
    without_ability = "This view needs a neural network."
    suggests = "neural"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.curve, self.network = (
            Plot("Passes over the training rows", "Log loss, with weight decay"),
            Plot(),
        )
        self.setLayout(
            row(
                Card("Training loss", self.curve, term="log_loss"),
                Card("The network", self.network, term="neural"),
                stretch=(1, 1),
            )
        )

    def refresh(self) -> None:
        model, training = cast(HasLossCurve, self.run.model), self.run.training
        positive = self.workspace.positive
        found = self.compute(
            "Laying out the network", (model, positive), lambda _: wiring(model, training, positive)
        )
        if found is None:
            return
        losses = model.loss_curve
        self._show_curve(losses, found.baseline_loss)
        self._show_network(found)
        self.say(
            f"The loss on the {counted(len(training), 'training row')} fell from {number(losses[0], 3)} to "
            f"{number(losses[-1], 3)} in {counted(len(losses), 'pass', 'passes')}. "
            "A low training loss is no promise about new rows: Tuning tests the network."
        )

    def _show_curve(self, losses: Floats, baseline: float) -> None:
        plot, colours = self.curve, theme.colours
        plot.clear()
        plot.guide(baseline, colours.muted)
        plot.line(np.arange(1, len(losses) + 1), losses, self.colour)
        plot.set_range(
            x=(0, len(losses)), y=(0, min(max(losses[0], baseline), 3 * max(baseline, losses[-1])))
        )
        plot.set_legend(
            [Key("Network", self.colour, dash=SOLID), Key("Baseline", colours.muted, dash=DASHED)]
        )

    def _show_network(self, found: Wiring) -> None:
        plot, colours = self.network, theme.colours
        plot.clear()
        counts = [len(found.inputs), *(layer.shape[1] for layer in found.strengths)]
        heights = [1 - (np.arange(count) + 0.5) / count for count in counts]
        signs = (
            (1, "Positive weight", colours.accent, SOLID),
            (-1, "Negative weight", colours.warning, DASHED),
        )
        for i, layer in enumerate(found.strengths):
            for sign, _, colour, dash in signs:
                grades = np.ceil(sign * layer * _GRADES)
                for grade in range(1, _GRADES + 1):
                    start, end = np.nonzero(grades == grade)
                    y = np.column_stack([heights[i][start], heights[i + 1][end], np.full(len(end), np.nan)])
                    strength = grade / _GRADES
                    plot.line(
                        np.tile([i, i + 1, np.nan], len(end)),
                        y.ravel(),
                        faded(colour, 0.9 * strength**1.3),
                        0.6 + 1.8 * strength,
                        dash,
                    )
        for i, own in enumerate(heights[:-1]):
            plot.points(np.full(len(own), i), own, colours.muted, size=13)
        labels = self.run.training.schema.classes
        for k, height in zip(found.outputs.tolist(), heights[-1], strict=True):
            plot.points([len(counts) - 1], [height], theme.class_colour(k), theme.class_symbol(k), 17)
            name = wrapped(labels[k], theme.font(12), theme.px(84), 4 if len(found.outputs) < 5 else 1)
            plot.text(len(counts) - 0.9, height, name, colours.ink)
        names = ["Inputs", *["Hidden"] * (len(counts) - 2), "Output"]
        shown = zip(names, counts, found.sizes, strict=True)
        plot.name_ticks(
            "bottom",
            [name if count == size else f"{name}: {count} of {size:,}" for name, count, size in shown],
        )
        plot.name_ticks("left", found.inputs, heights[0].tolist())
        for side in ("left", "bottom"):
            plot.set_axis(side, grid=False)
        plot.set_range(x=(-0.12, (len(counts) - 1) * 1.5), y=(0, 1))
        plot.set_legend([Key(label, colour, dash=dash) for _, label, colour, dash in signs])
