"""The lessons that ship with the app. The start page lists them, so this imports little."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from engine import RESOURCES
from engine.lessons import SUFFIX


@dataclass(frozen=True)
class Listing:
    number: int
    title: str
    about: str
    path: Path


@cache
def catalogue() -> tuple[Listing, ...]:
    found = []
    for number, path in enumerate(sorted((RESOURCES / "lessons").glob(f"*{SUFFIX}")), 1):
        heading = tomllib.loads(path.read_text(encoding="utf-8").partition("[[step]]")[0])
        found.append(Listing(number, heading["title"], heading["about"], path))
    return tuple(found)
