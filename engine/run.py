"""A model's recipe, and all that came of running it."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints
from engine.calibrating import Calibrator
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.folds import Validation
from engine.models.abilities import HasLoss
from engine.models.learner import Model
from engine.models.parameters import Choice, Params
from engine.stored import Stored

PROBABILITIES = ""  # a scale of scores; no column has this name

BALANCE = Choice(
    name="balance",
    label="Balance classes",
    help="Even out the classes in the training rows. Rows used for testing are never touched.",
    default="none",
    options={
        "none": "No",
        "weights": "Weights",
        "over": "Oversample",
        "under": "Undersample",
        "smote": "SMOTE",
    },
)
CALIBRATE = Choice(
    name="calibrate",
    label="Calibrate",
    help="Adjust the scores so that they can be read as probabilities. Learned inside the training rows.",
    default="none",
    options={"none": "No", "platt": "Platt scaling", "isotonic": "Isotonic"},
)


@dataclass(frozen=True)
class Spec(Stored):
    learner: str
    params: Params = field(default_factory=dict)  # those that differ from the defaults are enough
    balance: str = "none"
    calibrate: str = "none"

    @property
    def settings(self) -> Params:
        """As a form shows them: the learner's own, and the two that every learner has."""
        return {**self.params, BALANCE.name: self.balance, CALIBRATE.name: self.calibrate}

    def with_settings(self, changed: Params) -> "Spec":
        params = {**self.settings, **changed}
        balance, calibrate = params.pop(BALANCE.name), params.pop(CALIBRATE.name)
        return Spec(self.learner, params, balance, calibrate)


class Partition(StrEnum):
    """Which rows were scored, from the most to the least trustworthy."""

    OUT_OF_FOLD = "out-of-fold"
    HELD_OUT = "held-out"
    OUT_OF_BAG = "out-of-bag"
    ALL = "all"  # for a score that was not learned from these rows
    TRAINING = "training"

    def describe(self, rows: int) -> str:
        """As in “scored on 150 out-of-fold rows”."""
        noun = "row" if rows == 1 else "rows"
        if self == Partition.ALL:
            return f"all {rows:,} {noun}"
        return f"{rows:,} {self.value} {noun}" + (" (optimistic)" if self == Partition.TRAINING else "")


@runtime_checkable
class GivenScore(Protocol):
    """A model that learns nothing, so that every row is a fair test of it."""

    @property
    def is_probability(self) -> bool: ...

    def middle_score(self, positive: int) -> float: ...

    def score_name(self, schema: Schema, positive: int) -> str: ...


@dataclass(frozen=True, eq=False)
class Predictions(Stored):
    partition: Partition
    rows: Ints  # ascending positions in Run.data
    truth: NDArray[Any]
    scores: Floats  # as from Model.predict, with no NaN
    left_out: int = 0  # rows that got no score, such as those never out of bag
    folds: Ints | None = None  # each row's fold, when out of fold
    uncalibrated: Floats | None = None  # the scores before calibration, when there was any
    staged_errors: Floats | None = None  # the error after each stage of an ensemble

    @cached_property
    def are_probabilities(self) -> bool:
        return bool(self.scores.min(initial=0) >= 0 and self.scores.max(initial=0) <= 1 + 1e-9)

    def take(self, mask: Bools) -> "Predictions":
        return Predictions(
            self.partition,
            self.rows[mask],
            self.truth[mask],
            self.scores[mask],
            folds=None if self.folds is None else self.folds[mask],
            uncalibrated=None if self.uncalibrated is None else self.uncalibrated[mask],
        )

    @cached_property
    def before_calibration(self) -> "Predictions | None":
        if self.uncalibrated is None:
            return None
        return replace(self, scores=self.uncalibrated, uncalibrated=None)


@dataclass(frozen=True, eq=False)
class Run(Stored):
    spec: Spec
    validation: Validation
    data: Dataset
    training: Dataset  # what `model` learned from: `data` less any held-out rows, after any balancing
    model: Model
    fit_seconds: float
    predictions: tuple[Predictions, ...]  # the most trustworthy first
    notes: tuple[str, ...] = ()
    complete: bool = True  # false in the preview that is offered while validation goes on
    calibrator: Calibrator | None = None

    def on(self, partition: Partition | None = None) -> Predictions:
        """The predictions for these rows if the run has them, or else its most trustworthy ones."""
        return next((p for p in self.predictions if p.partition == partition), self.predictions[0])

    def predict(self, x: Floats) -> Floats:
        """The model's predictions, calibrated if the spec asks for that."""
        scores = self.model.predict(x)
        return scores if self.calibrator is None else self.calibrator.apply(scores)

    @cached_property
    def gives_probabilities(self) -> bool:
        return not isinstance(self.model, GivenScore) or self.model.is_probability or bool(self.calibrator)

    @property
    def scale(self) -> str:
        """Runs on one scale share a threshold. A column such as a lab value is a scale of its own."""
        return PROBABILITIES if self.gives_probabilities else self.data.schema.names[0]

    @property
    def loss(self) -> Floats | None:
        return self.model.loss if isinstance(self.model, HasLoss) else None
