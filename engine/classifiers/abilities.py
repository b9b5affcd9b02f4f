"""What the classifiers that are not trees can show of themselves. `training` is always `Run.training`."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.classes import SeenClasses
from engine.classifiers.coding import Coding
from engine.classifiers.coefficients import CoefficientTable
from engine.classifiers.gaussians import Gaussians
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.progress import Progress


@runtime_checkable
class Stoppable(Protocol):
    def predict_or_stop(self, x: Floats, progress: Progress) -> Floats:
        """`predict(x)`, which for neighbours and kernels can take longer than the fit."""


@runtime_checkable
class Coded(Protocol):
    """Works on imputed, standardised and dummy-coded columns."""

    @property
    def coding(self) -> Coding: ...


class _CodedClassifier(Coded, Protocol):
    @property
    def classes(self) -> SeenClasses: ...


@runtime_checkable
class HasCoefficients(_CodedClassifier, Protocol):
    @property
    def separation(self) -> str:
        """The note on what separates the classes perfectly, or nothing."""

    def coefficients(self, schema: Schema) -> CoefficientTable: ...

    def log_scores(self, x: Floats) -> Floats:
        """The log-odds of each seen class against the first."""


@runtime_checkable
class HasDensities(Protocol):
    """Generative: it describes each class, and turns that round with Bayes' rule."""

    @property
    def assumption(self) -> str:
        """What it takes the classes to look like, in a sentence."""

    def gaussians(self, training: Dataset, predictors: Sequence[int]) -> Gaussians:
        """The fitted bell of each class over one or two numeric predictors."""

    def level_shares(self, training: Dataset, predictor: int) -> Floats:
        """Classes by levels: how each class is spread over a category."""


@runtime_checkable
class HasAxes(Protocol):
    @property
    def axis_shares(self) -> Floats:
        """Each discriminant axis's share of the spread between the classes."""

    def project(self, x: Floats) -> Floats:
        """Rows by discriminant axes. Within a class the spread along each is 1."""

    def axis_gaussians(self) -> Gaussians:
        """The fitted bells over the first two axes, or the only one."""


@runtime_checkable
class HasNeighbours(Coded, Protocol):
    @property
    def k(self) -> int: ...

    def neighbours(self, case: Floats, among: Bools | None = None) -> tuple[Ints, Floats]:
        """Positions in `training` of the rows that vote on one row, nearest first, and their distances."""


@runtime_checkable
class HasSupportVectors(_CodedClassifier, Protocol):
    @property
    def slope(self) -> float:
        """With two classes, the log-odds for each unit of the score."""

    @property
    def support(self) -> Ints:
        """Positions in `training` of the rows on or inside the margin."""

    def decision_scores(self, x: Floats, progress: Progress = ...) -> Floats:
        """Rows by classes. A class's score is 0 on its boundary and 1 at the edge of the margin."""


@runtime_checkable
class HasLossCurve(_CodedClassifier, Protocol):
    @property
    def loss_curve(self) -> Floats:
        """The penalised log loss on the training rows after each pass over them."""

    @property
    def layers(self) -> tuple[Floats, ...]:
        """Each layer's weights, inputs by outputs."""


@runtime_checkable
class HasConstantAnswer(Protocol):
    @property
    def answer(self) -> Floats:
        """The class shares, or for regression the mean alone."""
