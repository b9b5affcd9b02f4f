"""Setting ensembles beside one another, and beside a single tree."""

import numpy as np

from engine.data.schema import Schema
from engine.ensembles.diversity import usual_values
from engine.models.registry import learner
from engine.run import Predictions, Spec


def standard_ensembles(schema: Schema) -> list[tuple[str, Spec]]:
    """A tree and each ensemble that can do the task, by name, with the forest first."""
    keys = ("forest", "tree", "bagging", "adaboost", "boosting")
    return [("", Spec(key)) for key in keys if schema.task in learner(key).tasks]


def forests_by_m(schema: Schema) -> list[tuple[str, Spec]]:
    values = usual_values(len(schema.predictors))
    return [
        (f"Forest, m = {name}", Spec("forest", {"m": tried, "trees": 300})) for name, tried in values.items()
    ]


def plain_error(predictions: Predictions) -> float:
    """As on an ensemble's curve: the share wrong by the likeliest class, or the mean squared error."""
    scores, truth = predictions.scores, predictions.truth
    return float(np.mean((scores - truth) ** 2 if scores.ndim == 1 else scores.argmax(axis=1) != truth))


def planned_stages(spec: Spec) -> int:
    """The trees or rounds that a spec asks for; 0 if it is no ensemble."""
    parameters = (each for each in learner(spec.learner).parameters if each.name == "trees")
    return next((int(spec.params.get("trees", each.default)) for each in parameters), 0)
