"""What every learner and every fitted model offers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.schema import Task
from engine.errors import UserError
from engine.models.parameters import Parameter, Params
from engine.progress import Progress

BOTH_TASKS = (Task.CLASSIFICATION, Task.REGRESSION)


class Model(Protocol):
    """A frozen, Stored dataclass. What else it can do, it shows through runtime-checkable protocols."""

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on anything that fitting assumed, changed or left out."""

    def predict(self, x: Floats) -> Floats:
        """A row of class probabilities for each row of `x`, or one number a row for regression.

        `x` is coded like the training data and may have gaps. The answer has a column for every class of
        the schema, also for one that the training rows lacked.
        """


Fit = Callable[[Dataset, Params, int, Progress], Model]


@dataclass(frozen=True)
class Learner:
    key: str
    title: str
    summary: str  # one line, for the Add menu
    fit: Fit  # (data, complete params, seed, progress); honours data.weights
    parameters: tuple[Parameter, ...] = ()
    tasks: tuple[Task, ...] = (Task.CLASSIFICATION,)
    lean_fit: Fit | None = None  # the same predictions without the explanations, for validation folds
    threaded: bool = False  # one fit keeps all cores busy, so folds take turns

    def complete(self, given: Params) -> Params:
        """Every parameter's checked value, with defaults for those not given."""
        names = [parameter.name for parameter in self.parameters]
        for name in given:
            if name not in names:
                known = f"Its settings are {', '.join(names)}." if names else "It has no settings."
                raise UserError(f"The model {self.key} has no setting “{name}”. {known}")
        return {p.name: p.read(given.get(p.name, p.default)) for p in self.parameters}
