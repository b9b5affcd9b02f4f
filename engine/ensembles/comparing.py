"""Setting ensembles beside one another, and beside a single tree."""

from dataclasses import dataclass

import numpy as np

from engine.analysis import ModelEntry
from engine.arrays import Floats
from engine.data.schema import Schema
from engine.ensembles.diversity import usual_values
from engine.models.registry import learner
from engine.run import Partition, Run, Spec


@dataclass(frozen=True, eq=False)
class Curves:
    """One model's errors, on the most trustworthy rows first. A single tree has one error on each."""

    entry: ModelEntry
    errors: dict[Partition, Floats]
    is_ensemble: bool = True
    growing: bool = False

    @property
    def best(self) -> Partition:
        return next(iter(self.errors))

    @property
    def stages(self) -> int:
        return len(list(self.errors.values())[-1])

    def at(self, partition: Partition, stage: int) -> float:
        errors = self.errors[partition]
        return float(errors[min(stage, len(errors)) - 1])

    def lowest(self) -> int:
        return int(np.argmin(np.nan_to_num(self.errors[self.best], nan=np.inf))) + 1


def standard_ensembles(schema: Schema) -> list[tuple[str, Spec]]:
    """A tree and each ensemble that can do the task, by name, with the forest first."""
    keys = ("forest", "tree", "bagging", "adaboost", "boosting")
    return [("", Spec(key)) for key in keys if schema.task in learner(key).tasks]


def forests_by_m(schema: Schema) -> list[tuple[str, Spec]]:
    values = usual_values(len(schema.predictors))
    return [
        (f"Forest, m = {name}", Spec("forest", {"m": tried, "trees": 300})) for name, tried in values.items()
    ]


def plain_errors(run: Run) -> dict[Partition, Floats]:
    """A curve of one stage for each set of rows: the share wrong by the likeliest class, or squared error."""
    return {
        p.partition: np.mean(
            (p.scores - p.truth) ** 2 if p.scores.ndim == 1 else p.scores.argmax(axis=1) != p.truth,
            keepdims=True,
        )
        for p in run.predictions
    }


def planned_stages(spec: Spec) -> int:
    """The trees or rounds that a spec asks for; 0 if it is no ensemble."""
    parameters = (each for each in learner(spec.learner).parameters if each.name == "trees")
    return next((int(spec.params.get("trees", each.default)) for each in parameters), 0)
