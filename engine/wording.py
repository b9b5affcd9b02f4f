"""Numbers and lists as they appear in sentences, labels and tables."""

import itertools
import math
from collections.abc import Callable, Sequence
from difflib import get_close_matches

UNDEFINED = "undefined"
_LONGEST_QUOTE = 60


def fixed(value: float | None, places: int = 3) -> str:
    """For shares and scores, which line up in columns."""
    return UNDEFINED if value is None or math.isnan(value) else f"{value:z.{places}f}"


def number(value: float | None, digits: int = 4) -> str:
    """For a value of any size: `digits` significant digits, but never fewer than its whole part."""
    if value is None or math.isnan(value):
        return UNDEFINED
    grouping = "," if abs(value) >= 10_000 else ""  # a smaller one may be a year
    return f"{value:{grouping}.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:z.{digits}g}"


def measurement(value: float | None) -> str:
    """As `number`, but with its closing zeros, so that a column of them is not ragged."""
    return f"{value:z#.4g}" if value and 1e-4 <= abs(value) < 999 else number(value)


def percent(share: float | None, places: int = 1) -> str:
    return UNDEFINED if share is None or math.isnan(share) else f"{share:z.{places}%}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int = 5) -> str:
    """As in "a, b and c", or "a, b and 7 more"."""
    shown = [*items[: most - 1], f"{len(items) - most + 1:,} more"] if len(items) > most else list(items)
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else "".join(shown)


def quoted(text: str) -> str:
    """On one line and short, whatever the cell held."""
    line = " ".join(text.splitlines())
    return f"“{line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE] + '…'}”"


def quoted_list(texts: Sequence[str], most: int = 5) -> str:
    return listed([*map(quoted, texts[:most]), *texts[most:]], most)


def suggestion(wanted: str, known: Sequence[str], plural: str) -> str:
    """A sentence that offers the names nearest to one that was not found."""
    by_folded = {name.casefold(): name for name in known}
    if near := get_close_matches(wanted.casefold(), by_folded, n=3, cutoff=0.7):
        return f"Did you mean {' or '.join(quoted(by_folded[name]) for name in near)}?"
    return f"The {plural} are {quoted_list(known, 12)}."


def free_name(stem: str, is_taken: Callable[[str], bool], joiner: str = " ") -> str:
    """The stem, or else the first of "stem 2", "stem 3"… that is not taken."""
    names = itertools.chain([stem], (f"{stem}{joiner}{n}" for n in itertools.count(2)))
    return next(name for name in names if not is_taken(name))


def spreadsheet_text(text: str) -> str:
    """A cell that a spreadsheet shows as it is and never runs as a formula."""
    if not text.lstrip().startswith(("=", "+", "-", "@")):
        return text
    try:
        float(text.replace(",", "").removesuffix("%"))
    except ValueError:
        return "'" + text
    return text


def aligned(rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> str:
    """A table for a fixed-width font. The columns in `left` line up on the left, the rest on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(cell.ljust(widths[j]) if j in left else cell.rjust(widths[j]) for j, cell in enumerate(row))
        for row in rows
    )
    return "\n".join(line.rstrip() for line in lines)
