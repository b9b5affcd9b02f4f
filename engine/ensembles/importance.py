"""Importance by splits (impurity)."""

from engine.arrays import Floats
from engine.models.abilities import HasImportance


def split_shares(model: HasImportance) -> Floats:
    """Each predictor's share of all improvement. With no split, all are 0."""
    importance = model.importance
    return importance / (importance.sum() or 1)
