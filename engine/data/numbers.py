"""Numbers as people write them: 1,234.5, 1.234,5, 12%, $40, (7.50)."""

import math
import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from engine.arrays import Floats

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿₱₦]|EUR|USD|GBP|CHF|kr\.?|zł|Kč)"
_DRESSED = re.compile(
    rf"(?P<bracket>\()?(?P<sign>[-+])?\s*(?P<before>{_CURRENCY})?\s*(?P<inner>[-+(])?"
    rf"(?P<digits>[\d.,](?:[\d.,'’\s]*[\d.,])?)(?P<power>[eE][-+]?\d+)?"
    rf"\s*(?P<after>%|{_CURRENCY})?(?P<end>[-)])?"
)
_PLAIN_SIGNS = str.maketrans("−–‐‑－＋．，％", "----" + "-+.,%")
_INFINITE = re.compile(r"[-+]?(inf|infinity|∞|1\.#inf)", re.IGNORECASE)
_PLAIN = {mark: re.compile(rf"[-+]?\d+(\{mark}\d*)?") for mark in ".,"}
# A mark that cannot be one between thousands. Such cells are so common that a short cut pays.
_SURE_DECIMAL = re.compile(r"[-+]?(?:\d+(?=[.,](?!\d{3}$))|0)([.,])\d+")


@cache
def _digits_pattern(decimal: str) -> re.Pattern[str]:
    mark = "," if decimal == "." else r"\."
    grouped = rf"[1-9]\d{{0,2}}(?:[{mark}'’\s]\d{{3}})+|[1-9]\d?(?:{mark}\d\d)+{mark}\d{{3}}"
    return re.compile(rf"(?P<whole>{grouped}|\d*)(?:\{decimal}(?P<fraction>\d*))?")


def _undressed(text: str) -> re.Match[str] | None:
    # Spreadsheets guard digits as ="007" or '007.
    return _DRESSED.fullmatch(text.translate(_PLAIN_SIGNS).removeprefix("=").strip("\"' "))


def parse_number(text: str, decimal: str = ".") -> float:
    """NaN if the text is no number with this decimal mark. A percentage keeps its size: 12% is 12."""
    if _PLAIN[decimal].fullmatch(text):
        return float(text.replace(",", "."))
    if not (found := _undressed(text)):
        signed = text.translate(_PLAIN_SIGNS)
        return (-math.inf if signed[0] == "-" else math.inf) if _INFINITE.fullmatch(signed) else math.nan
    digits = _digits_pattern(decimal).fullmatch(found["digits"])
    signs = "".join(found[part] or "" for part in ("bracket", "sign", "inner", "end"))
    if not digits or not (digits["whole"] or digits["fraction"]) or signs not in ("", "+", "-", "()"):
        return math.nan
    whole = re.sub(r"\D", "", digits["whole"])
    size = float(f"0{whole}.{digits['fraction'] or 0}{found['power'] or ''}")
    return size if signs in ("", "+") else -size


def parse_numbers(texts: Sequence[str], decimal: str = ".") -> Floats:
    return np.fromiter((parse_number(text, decimal) for text in texts), np.float64, len(texts))


def is_number(text: str) -> bool:
    if _PLAIN["."].fullmatch(text):
        return True
    return not (math.isnan(parse_number(text, ".")) and math.isnan(parse_number(text, ",")))


def sign_of(text: str) -> str:
    """The percent or currency sign that a number carries, if any."""
    found = _undressed(text)
    return (found["before"] or found["after"] or "") if found else ""


def decimal_votes(texts: Sequence[str]) -> tuple[dict[str, int], str | None]:
    """For each decimal mark, how many texts are numbers with it alone; and a text that fits both ways."""
    votes, either = {".": 0, ",": 0}, None
    for text in texts:
        if sure := _SURE_DECIMAL.fullmatch(text):
            votes[sure[1]] += 1
        elif "." in text or "," in text:
            fits = [mark for mark in votes if not math.isnan(parse_number(text, mark))]
            if len(fits) == 1:
                votes[fits[0]] += 1
            elif fits:
                either = either or text
    return votes, either
