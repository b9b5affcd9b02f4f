"""The ways in which a missing value is spelled."""

from string import ascii_lowercase, ascii_uppercase

from engine.data.options import ReadOptions

_MARKS = frozenset(
    {"", "?", ".", "<NA>", "\\N", "#N/A", "#NA", "#N/A N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!"}
    | {"#NAME?", "#NV", "#N/D", "#N/B", "#WERT!", "#VALEUR!"}
)
# These could be real labels: NA is also North America.
WORDS = frozenset({"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "NaT"})
_AMONG_NUMBERS = frozenset(
    {"na", "Na", "N/a", "n.a.", "N.A.", "NAN", "Nan", "-nan", "Null", "missing", "Missing", "MISSING"}
    | {"-", "--", "---", "–", "—", "..", "...", "??", "*", "._"}
    | {f".{letter}" for letter in ascii_lowercase + ascii_uppercase}  # SAS and Stata
)


def missing_in_text(options: ReadOptions) -> frozenset[str]:
    return _MARKS.union(WORDS if options.na_is_missing else (), options.missing)


def missing_in_numbers(options: ReadOptions) -> frozenset[str]:
    return _MARKS.union(WORDS, _AMONG_NUMBERS, options.missing)
