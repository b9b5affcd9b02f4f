"""Which settings can be tuned, and the values to try."""

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.errors import UserError
from engine.models.parameters import Integer, Number
from engine.models.registry import learner

MOST_VALUES = 15

# Round values within a power of ten, from the finest set to the coarsest.
_LADDERS = ((1, 1.5, 2, 3, 4, 5, 6, 8), (1, 1.5, 2, 3, 5, 7), (1, 2, 3, 5), (1, 2, 5), (1, 3), (1,))
_COUNT_ROWS = ("k", "minsplit", "minbucket", "leaf")


def tunable(key: str, schema: Schema) -> list[Number]:
    """The learner's numeric settings, the everyday ones first."""
    numbers = [p for p in learner(key).parameters if isinstance(p, Number) and p.tunable]
    return sorted((p for p in numbers if p.only_for in (None, schema.task)), key=lambda p: p.advanced)


def usual_range(parameter: Number, data: Dataset) -> tuple[float, float]:
    """The part that is worth trying, less any that asks for more predictors or rows than there are."""
    low, high = parameter.tuning or (parameter.low, parameter.high)
    if parameter.name == "m":
        high = len(data.schema.predictors)
    elif parameter.name in _COUNT_ROWS:
        high = min(high, len(data) * 2 // 3)
    return (0 if parameter.low == 0 == parameter.default else low), max(low, high)


def values_between(parameter: Number, low: float, high: float) -> tuple[float, ...]:
    """Both ends and round values between them, evenly spread on the setting's own scale."""
    if low > high:
        raise UserError(f"The range runs backwards, from {low:g} to {high:g}.")
    whole = isinstance(parameter, Integer)
    if whole and high - low < MOST_VALUES:
        rungs = np.arange(low, high)
    elif parameter.log and high > 0:
        start = low or min((parameter.tuning or (high,))[0], high / 100)
        powers = 10.0 ** np.arange(np.floor(np.log10(start)), np.log10(high) + 1)
        options = [np.outer(powers, ladder).ravel() for ladder in _LADDERS]
        options = [
            each[(each > start * 0.999) & (each < high) & (each % 1 == 0 if whole else True)]
            for each in options
        ]
        rungs = next((each for each in options if len(each) < MOST_VALUES), options[-1])
    else:
        unit = 10.0 ** np.floor(np.log10((high - low) / MOST_VALUES or 1))
        step = next(unit * size for size in (1, 2, 5, 10) if (high - low) / (unit * size) < MOST_VALUES)
        rungs = np.arange(np.ceil(low / step), high / step) * step
    between = {float(f"{rung:.6g}") for rung in rungs}
    return tuple(map(parameter.read, sorted({low, high, *(v for v in between if low < v < high)})))


def places(parameter: Number, values: tuple[float, ...], shown: Floats | None = None) -> Floats:
    """Where `values`, or others `shown` among them, lie. On a log scale 0 is a step to the left."""
    shown = np.array(values, float) if shown is None else shown
    positive = np.log10([value for value in values if value > 0])
    if not parameter.log or not len(positive):
        return shown
    zero = positive[0] - (1.5 * np.ptp(positive) / len(positive) or 1)
    return np.log10(shown, out=np.full(len(shown), zero), where=shown > 0)
