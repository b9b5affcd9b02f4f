"""Priors and a loss matrix, as the multipliers that growing uses."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.models.parameters import Params


@dataclass(frozen=True, eq=False)
class Costs:
    """All arrays are empty for regression."""

    loss: Floats | None  # as the user gave it
    for_risk: Floats  # a class's prior over its share of the weight
    for_splits: Floats  # the same with the altered priors, which take in the loss

    @property
    def matrix(self) -> Floats:
        """What a unit of weight of each true class (row) costs when predicted as each class (column)."""
        loss = 1 - np.eye(len(self.for_risk)) if self.loss is None else self.loss
        return loss * self.for_risk[:, None]


def costs_of(data: Dataset, weights: Floats, params: Params) -> Costs:
    """From any `priors` and `loss` in `params`, and the weight that each row has in the fit."""
    classes = data.schema.classes
    ones = np.ones(len(classes))
    if not classes or (params.get("priors") is None and params.get("loss") is None):
        return Costs(None, ones, ones)
    shares = np.bincount(data.y, weights, len(classes)) / weights.sum()
    priors = shares if params.get("priors") is None else _checked_priors(params["priors"], classes)
    loss = None if params.get("loss") is None else _checked_loss(params["loss"], classes)
    altered = priors if loss is None else priors * loss.sum(axis=1) / (priors @ loss.sum(axis=1))
    divisor = np.where(shares > 0, shares, np.inf)
    return Costs(loss, priors / divisor, altered / divisor)


def _checked_priors(given: tuple[float, ...], classes: tuple[str, ...]) -> Floats:
    priors = np.array(given, float)
    if len(priors) != len(classes):
        raise UserError(f"priors needs {len(classes)} numbers, one for each of {', '.join(classes)}.")
    if not priors.all():
        raise UserError("priors must all be above 0.")
    # Thirds typed as 0.33 are meant to add up.
    if abs(priors.sum() - 1) > 0.005 * len(priors):
        raise UserError(f"priors must add up to 1, not {priors.sum():g}.")
    return priors / priors.sum()


def _checked_loss(given: tuple[tuple[float, ...], ...], classes: tuple[str, ...]) -> Floats:
    loss = np.array(given, float)
    if len(loss) != len(classes):
        raise UserError(f"loss needs {len(classes)} rows and columns, one for each of {', '.join(classes)}.")
    if loss.diagonal().any():
        raise UserError("loss must have 0 on its diagonal: a right prediction costs nothing.")
    if len(loss) > 1 and not loss.any(axis=1).all():
        raise UserError(f"loss must give some cost to missing “{classes[np.argmin(loss.any(axis=1))]}”.")
    return loss
