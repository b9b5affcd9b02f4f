"""Optional abilities that running a model relies on. Callers ask for an ability, never for a model's name."""

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from numpy.typing import NDArray

from engine.arrays import Floats
from engine.data.schema import Schema
from engine.progress import Progress


@runtime_checkable
class HasLoss(Protocol):
    """Predicts the cheapest class, not the likeliest, when `loss` is set."""

    @property
    def loss(self) -> Floats | None:
        """The cost of each true class (row) being predicted as each class (column)."""


@runtime_checkable
class OutOfBag(Protocol):
    @property
    def oob_scores(self) -> Floats:
        """Each real training row's prediction by the trees that never saw it; NaN if there is none."""

    @property
    def oob_errors(self) -> Floats:
        """The out-of-bag error after each tree."""


@runtime_checkable
class Staged(Protocol):
    """An ensemble that can be cut short with no refit. A stage is one tree, or one boosting round."""

    @property
    def stages(self) -> int: ...

    def predict_first(self, x: Floats, stages: int) -> Floats: ...

    def predict_staged(self, x: Floats, y: NDArray[Any], progress: Progress) -> tuple[Floats, Floats]:
        """In one pass, `predict(x)` and the error after each stage: share wrong, or mean squared error."""


@runtime_checkable
class HasImportance(Protocol):
    @property
    def importance(self) -> Floats:
        """One value a predictor: the improvement in impurity credited to it."""


@runtime_checkable
class Summarised(Protocol):
    """Has more to tell the command line and the report than its scores."""

    def summary(self, schema: Schema) -> dict[str, Any]:
        """Plain values for the JSON output, such as `nodes` or `coefficients`. NaN becomes null."""

    def summary_text(self, schema: Schema) -> str:
        """The same for a reader, laid out for a fixed-width font."""


@dataclass(frozen=True, eq=False)
class GrowingErrors:
    """The preview that an ensemble offers while it grows: its error after each stage so far."""

    errors: Floats
    out_of_bag: bool  # otherwise on the training rows
