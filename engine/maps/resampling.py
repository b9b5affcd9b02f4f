"""The same recipes fitted to one sample after another, and how much their answers move."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.evaluation.losses import squared
from engine.fitting import Predict, fit_spec, predictor
from engine.maps.generated import Recipe
from engine.maps.pictures import lone_tree
from engine.maps.plane import Plane
from engine.maps.scatter import Scatter, scatter_of
from engine.maps.surface import Rule, Surface, flat_slice
from engine.progress import Progress
from engine.run import Spec
from engine.running import applicable
from engine.selecting import at_most
from engine.trees.tree import Tree

MOST_ROWS = 5_000
_PROBES = 1_000
_CELLS = 128

CONTRASTS = {
    "Deep tree": Spec("tree", {"cp": 0.0, "minsplit": 2, "minbucket": 1, "cp_folds": 0}),
    "Forest": Spec("forest", {"trees": 200}),
    "Stump": Spec("tree", {"cp": 0.0, "depth": 1, "cp_folds": 0}),
}


@dataclass(frozen=True, eq=False)
class Population:
    """Where samples come from: a recipe, or else the rows themselves, drawn with replacement."""

    probes: Dataset  # the rows at which fits are compared
    recipe: Recipe | None
    seed: int

    @property
    def sample_size(self) -> int:
        return self.recipe.rows if self.recipe else len(self.probes)

    def draw(self, number: int) -> tuple[Dataset, Ints]:
        """Sample `number`, from 1, and how often it holds each of the probes."""
        size = len(self.probes)
        if self.recipe:
            return self.recipe.draw(number), np.zeros(size, np.int64)
        drawn = np.sort(np.random.default_rng([self.seed, number]).integers(size, size=size))
        return self.probes.take(drawn), np.bincount(drawn, minlength=size)


def population_of(data: Dataset, recipe: Recipe | None, seed: int) -> Population:
    if recipe is None:
        return Population(data.take(at_most(np.arange(len(data)), MOST_ROWS, seed)), None, seed)
    probes = replace(recipe, rows=_PROBES, seed=recipe.seed + 1).draw()
    return Population(probes, replace(recipe, rows=min(recipe.rows, MOST_ROWS)), seed)


def fit_sample(sample: Dataset, spec: Spec, seed: int, progress: Progress) -> tuple[Predict, Tree | None]:
    """How the fit predicts, and its tree if it is just one."""
    fitted = fit_spec(sample, applicable(sample, spec), seed, progress.quiet(), lean=True)
    return predictor(fitted, progress), lone_tree(fitted.model, fitted.training)


@dataclass(frozen=True, eq=False)
class Refit:
    """One recipe fitted to one sample."""

    key: tuple[Population, Plane, Spec, int]  # the last is the sample's number
    scatter: Scatter
    sizes: Floats  # a point's area follows how often its row was drawn
    surface: Surface
    outline: Floats
    answers: Floats  # at the probes; NaN at those that the sample held


@dataclass(frozen=True, eq=False)
class Series:
    """Steadiness is judged on pairs of fits, at rows that neither saw. It is NaN if there is no such row."""

    refits: list[Refit]
    variance: float
    flips: float  # the share of rows that the two put in different classes


def series_of(
    population: Population,
    plane: Plane,
    spec: Spec,
    numbers: range,
    known: Sequence[Refit],
    progress: Progress,
) -> Series:
    """Those that are `known` are not fitted again."""
    refits = []
    for done, number in enumerate(numbers):
        progress(done / len(numbers), f"Fitting sample {number:,}")
        key = (population, plane, spec, number)
        refits.append(
            next((each for each in known if each.key == key), None) or _refit(*key, progress.quiet())
        )
    return Series(
        refits, *steadiness([each.answers for each in refits], len(population.probes.schema.classes))
    )


def _refit(population: Population, plane: Plane, spec: Spec, number: int, progress: Progress) -> Refit:
    sample, copies = population.draw(number)
    predict, tree = fit_sample(sample, spec, population.seed + number, progress)
    surface = flat_slice(plane, sample.schema).surface(predict, _CELLS, progress, tree)
    answers = predict(population.probes.x)
    answers[copies > 0] = np.nan
    scatter = scatter_of(sample if population.recipe else population.probes.take(copies > 0), plane)
    # One colour scale for all samples.
    scatter = replace(scatter, scale=scatter_of(population.probes, plane).scale)
    outline = surface.outline(Rule())
    sizes = np.ones(len(scatter.rows)) if population.recipe else np.sqrt(copies[copies > 0][scatter.rows])
    return Refit((population, plane, spec, number), scatter, sizes, surface, outline, answers)


def steadiness(answers: Sequence[Floats], classes: int) -> tuple[float, float]:
    """The variance is half the mean squared gap between two fits."""
    labels = [each.argmax(axis=1) if classes else np.zeros(len(each)) for each in answers]
    pairs = list(combinations(range(len(answers)), 2))
    gaps = np.array([squared(answers[a] - answers[b], classes) for a, b in pairs])
    if not (unseen := ~np.isnan(gaps)).any():
        return np.nan, np.nan
    flips = np.array([labels[a] != labels[b] for a, b in pairs])
    return float(gaps[unseen].mean() / 2), float(flips[unseen].mean())
