"""Phrases that notes and messages about data share."""

from collections.abc import Sequence
from difflib import get_close_matches

from engine.wording import counted
from engine.wording import listed as joined

__all__ = ["counted", "joined", "listed", "quoted", "suggestion"]

_LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    """On one line and short, whatever the cell held."""
    line = " ".join(text.splitlines())
    return f"“{line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE] + '…'}”"


def listed(texts: Sequence[str], most: int = 5) -> str:
    return joined([quoted(text) for text in texts], most)


def suggestion(wanted: str, known: Sequence[str], plural: str) -> str:
    by_folded = {name.casefold(): name for name in known}
    near = get_close_matches(wanted.casefold(), by_folded, n=3, cutoff=0.7)
    if near:
        return f"Did you mean {' or '.join(quoted(by_folded[name]) for name in near)}?"
    return f"The {plural} are {listed(known, 12)}."
