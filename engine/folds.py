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


def _places(data: Dataset, seed: int) -> Ints:
    """Each real row's place in a queue that is shuffled, then sorted by class. A group shares one place."""
    y = data.y[: data.real_rows] if data.schema.classes else np.zeros(data.real_rows, np.int64)
    members: Ints | slice = slice(None)
    if data.groups is not None:
        members = np.unique(data.groups[: data.real_rows], return_inverse=True)[1]
        rarest_first = np.argsort(np.bincount(y)[y], kind="stable")  # a group counts as its rarest class
        y = y[rarest_first[np.unique(members[rarest_first], return_index=True)[1]]]
    order = np.random.default_rng(seed).permutation(len(y))
    places = np.empty(len(y), np.int64)
    places[order[np.argsort(y[order], kind="stable")]] = np.arange(len(y))
    return places[members]


def assign_folds(data: Dataset, count: int, seed: int) -> Ints:
    """A fold number from 0 for each real row: the user's folds if there are any, else stratified by class."""
    if data.folds is not None:
        given, folds = np.unique(data.folds[: data.real_rows], return_inverse=True)
        if len(given) > 1:
            return folds
    return _places(data, seed) % count


def hold_out(data: Dataset, share: float, seed: int) -> Bools:
    """A stratified mask over the real rows. It leaves a row of every class for training."""
    places = _places(data, seed)
    held = np.floor((places + 1) * share + 0.5) > np.floor(places * share + 0.5)
    y = data.y[: data.real_rows] if data.schema.classes else np.zeros(data.real_rows, np.int64)
    for label in np.setdiff1d(y, y[~held]):
        held[places == places[np.argmax(y == label)]] = False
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
