"""The labels of categories: their tidy form, their order and their codes."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Bools, Floats

# The order of the Unicode collation algorithm, which R follows in an English locale.
_SIGNS = " _-–—,;:!?.'’\"()[]{}@*/\\&#%`^°+±<=>|~−≤≥$£¥€"
_SIGNS_FIRST = str.maketrans(
    {sign: "\1" + chr(rank + 1) for rank, sign in enumerate(_SIGNS)}
    | {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d"}
)


def tidy(label: str) -> str:
    """Without what cannot be seen: surrounding spaces, and other encodings of the same letters."""
    if label.isascii():
        return label.strip()
    return unicodedata.normalize("NFC", label).replace("\xa0", " ").strip("\ufeff\u200b \t").strip()


def folded(label: str) -> str:
    """The same for labels that differ only in case, surrounding spaces or a final full stop."""
    plain = (tidy(label) if label.isascii() else unicodedata.normalize("NFKC", tidy(label))).lower()
    return plain.removesuffix(".") or plain


def collation_key(label: str) -> tuple[str, str, str]:
    """Sorts as R does: by letters, then by accents, then lower case first."""
    accented = letters = label.casefold()
    if not label.isascii():
        accented = unicodedata.normalize("NFD", accented)
        letters = "".join(letter for letter in accented if not unicodedata.combining(letter))
    return letters.translate(_SIGNS_FIRST), accented, label.swapcase()


def number_label(number: float) -> str:
    """The shortest text that gives the number back: 1, not 1.0."""
    return repr(float(number) + 0.0).removesuffix(".0")


def recode(codes: Floats, replacements: ArrayLike) -> Floats:
    """Each code's replacement. Missing stays missing."""
    lookup = np.append(np.asarray(replacements, np.float64), np.nan)
    return lookup[np.where(np.isnan(codes), -1, codes).astype(np.int64)]


def level_counts(codes: Floats, levels: int) -> np.ndarray:
    return np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=levels)


def keep_levels(levels: Sequence[str], codes: Floats, kept: Bools) -> tuple[tuple[str, ...], Floats]:
    if kept.all():
        return tuple(levels), codes
    remaining = tuple(levels[code] for code in np.flatnonzero(kept).tolist())
    return remaining, recode(codes, np.where(kept, np.cumsum(kept) - 1, np.nan))


def find_label(labels: Sequence[str], wanted: str) -> int | None:
    """The label's position, whatever its case if that is the only way to find it."""
    if wanted in labels:
        return labels.index(wanted)
    return next((code for code, label in enumerate(labels) if folded(label) == folded(wanted)), None)
