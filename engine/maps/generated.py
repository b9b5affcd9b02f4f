"""Made-up data whose truth is known: clouds of two or three classes in a plane, or a noisy curve."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.schema import Column, Kind, Schema
from engine.data.table import ColumnFacts, Table
from engine.folds import SEED
from engine.models.parameters import Choice, Integer, Number
from engine.odds import softmax
from engine.stored import Stored

FRAME = 3.5  # a map of generated data shows at least this far from the origin
DECIMALS = 4
RARE_CLASS = "B"  # the one whose share can be set
_CURVE_REACH = 3.3


@dataclass(frozen=True, eq=False)
class _Clouds:
    """A row is one of its class's centres plus round Gaussian noise, so Bayes' rule gives the truth."""

    centres: tuple[Floats, ...]
    spread: float  # the standard deviation at a noise of 1


def _arc(x: float, y: float, radius: float, start: float, turns: float) -> Floats:
    angles = 2 * np.pi * (start + turns * (np.arange(120) + 0.5) / 120)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def _diagonal(offset: float) -> Floats:
    along = np.linspace(-2.1, 2.1, 80)
    return np.column_stack([along + offset, along - offset])


def _points(*coordinates: float) -> Floats:
    return np.reshape(coordinates, (-1, 2))


_MOON = _arc(-0.85, -0.3, 1.7, 0, 0.5) * (1, 1.45)
_CLOUDS = {
    "blobs": _Clouds((_points(-0.9, -0.7), _points(0.9, 0.7)), 2.7),
    "three_blobs": _Clouds((_points(-1.3, -0.8), _points(1.3, -0.8), _points(0, 1.3)), 2.3),
    "moons": _Clouds((_MOON, -_MOON), 1.4),
    "circles": _Clouds((_arc(0, 0, 2.2, 0, 1), _arc(0, 0, 0.9, 0, 1)), 1.3),
    "xor": _Clouds((_points(-1.3, -1.3, 1.3, 1.3), _points(-1.3, 1.3, 1.3, -1.3)), 2.2),
    "diagonal": _Clouds((_diagonal(-0.5), _diagonal(0.5)), 1.6),
}

SHAPE = Choice(
    name="shape",
    label="Shape",
    help="The pattern that the rows are drawn from.",
    default="moons",
    options={
        "blobs": "Two blobs",
        "three_blobs": "Three blobs",
        "moons": "Moons",
        "circles": "Circles",
        "xor": "XOR",
        "diagonal": "Diagonal",
        "curve": "Curve (regression)",
    },
)
ROWS = Integer(name="rows", label="Rows", help="How many rows.", default=200, low=10, high=100_000, log=True)
NOISE = Number(
    name="noise",
    label="Noise",
    help="How far rows stray from the pattern. More makes the classes overlap.",
    default=0.3,
    low=0.05,
    high=2,
)
SHARE = Number(
    name="share",
    label="Share of B",
    help="The share of the rows that are class B, such as 0.1. A small share makes it a rare outcome.",
    automatic="even",
    low=0.0001,
    high=0.99,
    log=True,
    tuning=(0.2, 0.5),
)
DRAW = replace(SEED, help="Each seed draws other rows.")
SETTINGS = (SHAPE, ROWS, NOISE, SHARE, DRAW)


@dataclass(frozen=True)
class Recipe(Stored):
    shape: str = SHAPE.default
    rows: int = ROWS.default
    noise: float = NOISE.default
    share: float | None = None
    seed: int = DRAW.default

    @property
    def schema(self) -> Schema:
        if self.shape not in _CLOUDS:
            return Schema((Column("x"),), Column("y"))
        labels = ("A", RARE_CLASS, "C")[: len(_CLOUDS[self.shape].centres)]
        return Schema((Column("x1"), Column("x2")), Column("class", Kind.CATEGORY, labels))

    @property
    def class_sizes(self) -> Ints:
        """Exact, not random, so that a rare class is never missing."""
        others = len(self.schema.classes) - 1
        rare = round(self.rows * (1 / (others + 1) if self.share is None else self.share))
        rare = min(max(rare, 1), self.rows - others)
        return np.insert(np.bincount(np.arange(self.rows - rare) % others), 1, rare)

    def draw(self, sample: int = 0) -> Dataset:
        """Sample 0 is the table's own. Each other number is an independent sample of the same size."""
        random = np.random.default_rng([self.seed, sample])
        if clouds := _CLOUDS.get(self.shape):
            y = random.permutation(np.repeat(np.arange(len(clouds.centres)), self.class_sizes))
            x = random.normal(0, self.noise * clouds.spread, (self.rows, 2))
            for label, centres in enumerate(clouds.centres):
                x[y == label] += random.choice(centres, np.sum(y == label))
            return Dataset(self.schema, x.round(DECIMALS), y.astype(np.int64), np.arange(self.rows))
        x = random.uniform(-_CURVE_REACH, _CURVE_REACH, (self.rows, 1)).round(DECIMALS)
        noisy = random.normal(self.truth(x), self.curve_deviation).round(DECIMALS)
        return Dataset(self.schema, x, noisy, np.arange(self.rows))

    @property
    def curve_deviation(self) -> float:
        return 2 * self.noise

    def truth(self, x: Floats) -> Floats:
        """What a perfect model would predict: the true class probabilities, or the curve without noise."""
        if not (clouds := _CLOUDS.get(self.shape)):
            return 1.5 * np.sin(1.6 * x[:, 0]) + 0.2 * x[:, 0]
        log_density = partial(_log_density, x, deviation=self.noise * clouds.spread)
        logs = np.column_stack([log_density(centres) for centres in clouds.centres])
        return softmax(logs + np.log(self.class_sizes))


def _log_density(x: Floats, centres: Floats, deviation: float) -> Floats:
    """Less the terms that all classes share."""
    logs = (x @ centres.T - (centres**2).sum(axis=1) / 2) / deviation**2
    top = logs.max(axis=1)
    return top + np.log(np.exp(logs - top[:, None]).mean(axis=1))


@dataclass(frozen=True, eq=False)
class GeneratedTable(Table):
    """The only kind of table that may be painted on. The target is its last column."""

    recipe: Recipe = Recipe()
    painted: bool = False  # after which the recipe's truth no longer describes it

    def truth_for(self, data: Dataset) -> Recipe | None:
        """The recipe, if these rows are still a plain sample from it."""
        plain = not self.painted and len(data) == len(self) and data.schema == self.recipe.schema
        return self.recipe if plain else None


def generate(shape: str = SHAPE.default, **settings: float | None) -> GeneratedTable:
    """`settings` are rows, noise, share and seed. A value out of range raises a UserError."""
    given = {"shape": shape, **settings}
    recipe = Recipe(**given | {p.name: p.read(given[p.name]) for p in SETTINGS if p.name in given})  # type: ignore[arg-type]
    data = recipe.draw()
    columns = (*data.schema.predictors, data.schema.target)
    values = tuple(np.array(column, np.float64) for column in (*data.x.T, data.y))
    name = f"{SHAPE.options[recipe.shape]}, generated"
    return GeneratedTable(name, columns, values, (ColumnFacts(),) * len(columns), recipe=recipe)
