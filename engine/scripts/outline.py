"""The outline that both scripts follow, and the layout of their lines."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

WIDTH = 100


@dataclass(frozen=True)
class Recipe:
    """One learner in one language."""

    fit: str  # lines that make a model from `train`
    score: str = ""  # lines that give the scores of the rows in `new`
    show: str = ""  # lines that print `model`
    remark: str = ""  # how far the answer will match Timberline's


@dataclass(frozen=True)
class Library:
    """The functions that a script in one language defines for its models to call."""

    test: str  # with {folds} and {training} to fill in
    tested: dict[str, str]  # those two, where rows are kept back
    untested: dict[str, str]  # and where none are
    judges: tuple[str, str, str]  # of a number, of two classes, and of more
    helpers: dict[str, str]  # each may call only those after it

    def before(self, sections: list[str], classes: int, tests: bool) -> list[str]:
        """The sections, after all the functions that they need and no others."""
        test = self.test
        for name, code in (self.tested if tests else self.untested).items():
            test = test.replace(f"{{{name}}}", code)
        parts = [test, self.judges[(classes > 0) + (classes > 2)], *sections]
        for name, helper in self.helpers.items():
            if calls(name, "\n".join(parts)):
                parts.insert(0, helper)
        return parts


def calls(name: str, code: str) -> bool:
    """Whether the code calls this function, or passes it on."""
    return re.search(rf"\b{name}[(),]", code) is not None


def readable(text: str) -> str:
    """Quoted as in Python: letters stay, and whatever could end a comment is escaped."""
    spelled = repr(text)
    return spelled if '"' in text else f'"{spelled[1:-1]}"'


def comment(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent="# ", subsequent_indent="# ", break_long_words=False)


def wrapped(start: str, items: Iterable[str], end: str, indent: str) -> str:
    """`start`, the items between commas on as many lines as they need, and `end`."""
    lines, separator = [start], ""
    for item in items:
        if separator and len(lines[-1]) + len(item) + 2 > WIDTH:
            lines[-1] += ","
            lines.append(indent + item)
        else:
            lines[-1] += separator + item
        separator = ", "
    return "\n".join(lines) + end


def arguments(**given: Any) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in given.items() if value is not None]
