"""Some of many, to keep a picture or an explanation quick."""

from typing import TypeVar

import numpy as np

from engine.arrays import Floats, Ints

Items = TypeVar("Items", list[str], np.ndarray)


def at_most(rows: Ints, count: int, seed: int) -> Ints:
    """All the rows, or so many at random, in order."""
    if len(rows) <= count:
        return rows
    return np.sort(np.random.default_rng(seed).choice(rows, count, replace=False))


def evenly(items: Items, most: int) -> Items:
    """All of a few items, or a sample from end to end of many."""
    return items[:: len(items) // most + 1]


def largest(values: Floats | Ints, count: int | None = None) -> Ints:
    """The positions of the largest values, falling. Of equal ones, the earlier comes first."""
    falling, places = -values, np.arange(len(values))
    if count and count < len(values):  # only those that can be among them are sorted
        places = places[~(falling > np.partition(falling, count - 1)[count - 1])]
    return places[np.argsort(falling[places], kind="stable")[:count]]
