"""Which columns are no predictors unless the user says so."""

import math
import re

import numpy as np

from engine.arrays import Floats
from engine.data.schema import Column, Kind
from engine.data.table import Role

_ID_WORDS = {"id", "ids", "identifier", "uid", "uuid", "guid", "rowid", "rownames", "rowname", "pid", "mrn"}
# These also name measurements ("body mass index", "number"), so the values have to bear them out.
_SERIAL_WORDS = {"no", "nr", "num", "number", "code", "key", "serial", "ref"}
_ROW_WORDS = {"row", "index", "idx", "obs", "case", "record", "unnamed", "subject", "patient", "participant"}
_ROW_WORDS |= {"respondent", "sample", "student", "customer", "name", "#"}
_MEASURES = {"age", "year", "month", "week", "day", "hour", "time", "dose", "score", "rank", "size"}
_MEASURES |= {"years", "months", "weeks", "days", "hours", "of", "count", "total"}
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]+|#")
_JOINED_ID = re.compile(
    r"(user|customer|patient|passenger|student|subject|record|case|order|client|emp\w*)id"
)


def default_role(column: Column, values: Floats, unnamed_first: bool, width: int) -> tuple[Role, str]:
    """The role, and the reason for it in words that follow "because"."""
    if math.isnan(values[0]) and np.isnan(values).all():
        return Role.IGNORED, "there are no values"
    words = _words(column.name)
    if column.kind == Kind.DATE or (column.kind == Kind.NUMBER and _numbers_are_dates(words, values)):
        return Role.IGNORED, "dates and times seldom carry over to new cases"
    if column.kind == Kind.NUMBER:
        reason = _numbers_identify(words, values, unnamed_first, width)
        return (Role.ID, reason) if reason else (Role.PREDICTOR, "")
    distinct, cells = len(column.levels), np.count_nonzero(~np.isnan(values))
    if _named_id(words) and (distinct == cells or distinct > 20):
        return Role.ID, "the name and the values are those of an identifier"
    if distinct == cells > 2 and (unnamed_first or words[-1] in _ROW_WORDS | _SERIAL_WORDS):
        return Role.ID, "every row has its own label"
    if column.kind == Kind.CATEGORY:
        return Role.PREDICTOR, ""
    sample = column.levels[:200]
    if sum(len(level.split()) for level in sample) >= 5 * len(sample):
        return Role.IGNORED, "the cells are free text"
    if distinct > 0.9 * cells:
        return Role.ID, "hardly any label occurs twice"
    return Role.IGNORED, "there are too many different labels to learn from"


def _words(name: str) -> list[str]:
    spaced = _BETWEEN_WORDS.sub(" ", name).lower()
    return _WORD.findall(spaced) or [""]


def _named_id(words: list[str]) -> bool:
    return words[-1] in _ID_WORDS or words[0] == "id" or bool(_JOINED_ID.fullmatch(words[-1]))


def _numbers_are_dates(words: list[str], values: Floats) -> bool:
    """A spreadsheet's day numbers, 20240131 or seconds since 1970, under a name that says so."""
    if not {"date", "datum", "fecha", "dob", "datetime", "timestamp"}.intersection(words):
        return False
    low, high = np.nanmin(values), np.nanmax(values)
    return any(first <= low and high <= last for first, last in ((5e3, 6e4), (19e6, 21e6), (1e8, 3e12)))


def _numbers_identify(words: list[str], values: Floats, unnamed_first: bool, width: int) -> str:
    if any(value % 1 > 0 for value in values[:50].tolist()):
        return ""
    about_rows = unnamed_first or set(words) <= _ROW_WORDS | _SERIAL_WORDS
    serial = about_rows or (words[-1] in _SERIAL_WORDS and not _MEASURES.intersection(words))
    if _counts_rows(values):
        from_start = values[0] in (0, 1) or (values[0] % 100 == 1 and len(values) >= 20)
        # Beside the target alone, a run such as x = 1, 2, 3 can only be meant as the predictor.
        unclaimed = len(values) >= 10 and width > 2 and not _MEASURES.intersection(words)
        if serial or _named_id(words) or (from_start and unclaimed):
            return "the values only number the rows"
    if not (serial or _named_id(words)):
        return ""
    present = values[~np.isnan(values)]
    distinct = len(np.unique(present))
    if _named_id(words):
        identifies = distinct == len(present) or distinct > max(20, len(present) / 20)
    else:
        identifies = distinct >= 0.9 * len(present) and (unnamed_first or len(present) >= 20)
    return "the name and the values are those of an identifier" if identifies else ""


def _counts_rows(values: Floats) -> bool:
    """Rising by one, but for a few rows that may have been deleted."""
    if len(values) < 2 or not (values[1:50] > values[: min(49, len(values) - 1)]).all():
        return False
    with np.errstate(over="ignore"):
        steps = np.diff(values)
    return bool((steps >= 1).all() and (steps == 1).mean() >= 0.8)
