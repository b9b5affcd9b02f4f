"""Squared error parted into bias², variance and noise, which takes data whose truth is known."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Floats
from engine.evaluation.losses import squared
from engine.maps.resampling import Population, fit_sample
from engine.models.parameters import Number
from engine.progress import Progress
from engine.run import Spec

SAMPLES = 30


@dataclass(frozen=True, eq=False)
class Decomposition:
    """One number a value, NaN until it is known. They add up to the expected error on new rows."""

    parameter: Number
    values: tuple[float, ...]
    bias_squared: Floats
    variance: Floats
    noise: float

    @property
    def total(self) -> Floats:
        return self.bias_squared + self.variance + self.noise

    @property
    def best(self) -> float | None:
        return None if np.isnan(self.total).any() else self.values[int(self.total.argmin())]


def bias_and_variance(answers: Floats, truth: Floats, classes: int) -> tuple[float, float]:
    """From samples by rows. The mean of a few fits is itself unsteady, and that part is not bias."""
    mean, count = answers.mean(axis=0), len(answers)
    variance = float(squared(answers - mean, classes).mean()) * count / (count - 1)
    return max(float(squared(mean - truth, classes).mean()) - variance / count, 0.0), variance


def decompose(
    population: Population, spec: Spec, parameter: Number, values: tuple[float, ...], progress: Progress
) -> Decomposition:
    """Every value meets the same samples. The values so far are on offer as a preview."""
    recipe, x = population.recipe, population.probes.x
    assert recipe
    truth, classes = recipe.truth(x), len(recipe.schema.classes)
    noise = (
        float(squared(np.sqrt(truth * (1 - truth)), classes).mean()) if classes else recipe.curve_deviation**2
    )
    samples = [recipe.draw(number) for number in range(1, SAMPLES + 1)]
    parts = np.full((2, len(values)), np.nan)
    for index, value in enumerate(values):
        progress(index / len(values), f"Trying {parameter.label} = {value:g} on {SAMPLES} samples")
        fit = partial(fit_sample, spec=spec.with_settings({parameter.name: value}), progress=progress)
        answers = [fit(sample, seed=population.seed + k)[0](x) for k, sample in enumerate(samples, 1)]
        parts[:, index] = bias_and_variance(np.array(answers), truth, classes)
        found = Decomposition(parameter, values, parts[0].copy(), parts[1].copy(), noise)
        progress.preview(found)
    return found
