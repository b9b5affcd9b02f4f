"""The format's version, and the steps that bring an older file up to it."""

from collections.abc import Callable

import numpy as np

from engine.project.codec import Record

# MIGRATIONS[n - 1] changes the objects and arrays of a file in format n, in place, to format n + 1.
# A new class, or a new field with a default, needs none. A change of name or of meaning does.
MIGRATIONS: list[Callable[[list[Record], list[np.ndarray]], None]] = []


def current_format() -> int:
    return len(MIGRATIONS) + 1


def migrate(saved_format: int, objects: list[Record], arrays: list[np.ndarray]) -> None:
    for step in MIGRATIONS[saved_format - 1 :]:
        step(objects, arrays)
