"""Where the rows lie against a support vector machine's margin."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats
from engine.classifiers.abilities import HasSupportVectors
from engine.maps.scatter import Scatter
from engine.maps.surface import MEDIUM, flat_slice
from engine.odds import logistic
from engine.progress import Progress


@dataclass(frozen=True, eq=False)
class Margin:
    scores: Floats  # of the rows drawn, for the positive class
    supporting: Bools
    curve: tuple[Floats, Floats] | None  # scores and their probabilities; more classes have no one curve
    lines: (
        tuple[Floats, Floats] | None
    )  # the boundary and the margin's edges, if the plane has all predictors


def margin(model: HasSupportVectors, scatter: Scatter, positive: int, progress: Progress) -> Margin:
    def score(x: Floats) -> Floats:
        return model.decision_scores(x, progress)[:, positive]

    data, plane, lines = scatter.data, scatter.plane, None
    scores = score(data.x[scatter.rows])
    along = np.linspace(scores.min(initial=-1.5), scores.max(initial=1.5), 200)
    curve = (along, logistic(model.slope * along)) if len(model.classes) == 2 else None
    if not plane.others(data.schema):
        surface = flat_slice(plane, data.schema).surface(score, MEDIUM, progress)
        lines = surface.level_line(0), np.concatenate([surface.level_line(-1), surface.level_line(1)])
    return Margin(scores, np.isin(scatter.rows, model.support), curve, lines)
