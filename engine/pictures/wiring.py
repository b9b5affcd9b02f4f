"""A network's units and weights, cut down to as many as can be drawn."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.classifiers.abilities import HasLossCurve
from engine.data.dataset import Dataset
from engine.models.baseline import constant_model
from engine.selecting import largest

MOST_UNITS = 12


@dataclass(frozen=True, eq=False)
class Wiring:
    inputs: list[str]
    outputs: Ints  # class positions
    strengths: list[Floats]  # each layer's weights between the units shown, from -1 to 1
    sizes: list[int]  # how many units each layer really has, inputs first
    baseline_loss: float


def wiring(model: HasLossCurve, training: Dataset, positive: int) -> Wiring:
    """A layer with too many units keeps those with the heaviest weights."""
    layers, coding, schema = model.layers, model.coding, training.schema
    heft = [np.square(layer).sum(axis=1) for layer in layers] + [np.square(layers[-1]).sum(axis=0)]
    shown = [np.sort(largest(each, MOST_UNITS)) for each in heft]
    cut = [layer[np.ix_(shown[i], shown[i + 1])] for i, layer in enumerate(layers)]
    outputs = model.classes.positions[shown[-1]]
    if len(model.classes) == 2:  # one unit scores the second class, and with its signs reversed the first
        outputs = np.array([model.classes.or_last(positive)])
        cut[-1] = cut[-1] * (1 if outputs[0] == model.classes.positions[1] else -1)
    names = coding.names(schema, joiner=" = ")
    shares = constant_model(training).answer[model.classes.positions]
    return Wiring(
        [names[j] for j in shown[0]],
        outputs,
        [layer / (np.abs(layer).max() or 1) for layer in cut],
        [len(each) for each in heft],
        float(-shares @ np.log(shares)),
    )
