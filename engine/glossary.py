"""The terms that the app uses, explained."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from engine import RESOURCES


@dataclass(frozen=True)
class Term:
    key: str
    title: str
    meaning: str
    formula: str = ""
    synonyms: Sequence[str] = ()
    settings: Sequence[str] = ()
    r: str = ""
    sklearn: str = ""

    @property
    def names(self) -> list[str]:
        return [name.casefold() for name in (self.title, *self.synonyms)]


@cache
def terms() -> dict[str, Term]:
    """By key, in the order of their titles."""
    entries = tomllib.loads((RESOURCES / "glossary.toml").read_text(encoding="utf-8"))
    ordered = sorted(entries.items(), key=lambda entry: entry[1]["title"].casefold())
    return {key: Term(key, **fields) for key, fields in ordered}


def term_for(name: str) -> Term | None:
    """By a parameter's name, a key, a title or a synonym."""
    wanted, known = name.strip().casefold(), terms().values()
    by_setting = next((term for term in known if wanted in term.settings), None)
    return by_setting or terms().get(wanted) or next((term for term in known if wanted in term.names), None)


def search(text: str) -> list[Term]:
    """Terms named like this come before those that only mention it."""
    wanted = text.strip().casefold()

    def distance(term: Term) -> int:
        names = [*term.names, *term.settings]
        rest = f"{term.meaning} {term.r} {term.sklearn}".casefold()
        return [wanted in names, wanted in " ".join(names), wanted in rest, True].index(True)

    return sorted((term for term in terms().values() if distance(term) < 3), key=distance)
