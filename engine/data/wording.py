"""Phrases that notes and messages about data share."""

from collections.abc import Sequence
from difflib import get_close_matches

_LONGEST_QUOTE = 60


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    """On one line and short, whatever the cell held."""
    line = " ".join(text.splitlines())
    return f"“{line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE] + '…'}”"


def joined(phrases: Sequence[str], most: int = 5, total: int | None = None) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    shown = list(phrases[:most])
    if (hidden := (total or len(phrases)) - len(shown)) > 0:
        shown.append(f"{hidden:,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else "".join(shown)


def listed(texts: Sequence[str], most: int = 5) -> str:
    return joined([quoted(text) for text in texts[:most]], most, len(texts))


def suggestion(wanted: str, known: Sequence[str], plural: str) -> str:
    by_folded = {name.casefold(): name for name in known}
    near = get_close_matches(wanted.casefold(), by_folded, n=3, cutoff=0.7)
    if near:
        return f"Did you mean {' or '.join(quoted(by_folded[name]) for name in near)}?"
    return f"The {plural} are {listed(known, 12)}."
