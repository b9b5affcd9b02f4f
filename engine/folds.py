"""Deciding which rows are held out."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.arrays import Bools, Ints
from engine.data.dataset import Dataset
from engine.models.parameters import Integer
from engine.stored import Stored

SEED = Integer(
    name="seed",
    label="Seed",
    help="Fixes the folds and all else that is random. The same seed gives the same results.",
    default=1,
    low=0,
    high=2**31 - 1,
)


class Method(StrEnum):
    CV = "cv"
    HOLDOUT = "holdout"
    NONE = "none"


@dataclass(frozen=True)
class Validation(Stored):
    """Shared by all models, so that they are judged on the same rows."""

    method: Method = Method.CV
    folds: int = 10
    holdout_share: float = 0.3
    seed: int = SEED.default

    @property
    def title(self) -> str:
        if self.method == Method.CV:
            return f"{self.folds} folds"
        return (
            f"Holding out {self.holdout_share:.0%}" if self.method == Method.HOLDOUT else "Nothing (no test)"
        )


def _shuffled_by_class(data: Dataset, seed: int) -> Ints:
    order = np.random.default_rng(seed).permutation(data.real_rows)
    return order[np.argsort(data.y[order], kind="stable")] if data.schema.classes else order


def assign_folds(data: Dataset, count: int, seed: int) -> Ints:
    """A fold number from 0 for each real row: the user's folds if there are any, else stratified by class."""
    if data.folds is not None:
        given, folds = np.unique(data.folds[: data.real_rows], return_inverse=True)
        if len(given) > 1:
            return folds
    folds = np.empty(data.real_rows, np.int64)
    folds[_shuffled_by_class(data, seed)] = np.arange(data.real_rows) % count
    return folds


def hold_out(data: Dataset, share: float, seed: int) -> Bools:
    """A stratified mask over the real rows. It leaves a row of every class for training."""
    order = _shuffled_by_class(data, seed)
    held = np.zeros(data.real_rows, bool)
    held[order] = np.diff(np.floor(np.arange(len(order) + 1) * share + 0.5)) > 0
    groups = data.y[: data.real_rows] if data.schema.classes else np.zeros(data.real_rows, np.int64)
    for group in np.setdiff1d(groups, groups[~held]):
        held[np.argmax(groups == group)] = False
    return held


def held_out(data: Dataset, validation: Validation) -> Bools:
    """The rows that nothing may learn from or be chosen on: none, unless the test is a hold-out."""
    if validation.method != Method.HOLDOUT:
        return np.zeros(len(data), bool)
    return hold_out(data, validation.holdout_share, validation.seed)


def rows_on_offer(data: Dataset, validation: Validation) -> Dataset:
    """All but the held-out rows."""
    held = held_out(data, validation)
    return data.take(~held) if held.any() else data
