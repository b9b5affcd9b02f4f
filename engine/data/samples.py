"""The data sets that ship with the app."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from engine import RESOURCES

_FOLDER = RESOURCES / "samples"


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    about: str
    rows: int
    target: str
    credit: str
    score: str = ""  # a column that is already a score, which then stands in for the first tree

    @property
    def path(self) -> Path:
        return _FOLDER / f"{self.key}.csv"


@cache
def samples() -> dict[str, Sample]:
    listed = tomllib.loads((_FOLDER / "samples.toml").read_text(encoding="utf-8"))["sample"]
    return {entry["key"]: Sample(**entry) for entry in listed}
