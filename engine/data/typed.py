"""Numbers and dates as they are typed into the window."""

import math

from engine.data.dates import parse_date
from engine.data.numbers import parse_number
from engine.data.schema import Kind
from engine.data.table import ColumnFacts
from engine.errors import UserError


def parse_typed(text: str, whole: bool = False) -> float:
    """As typed into the window, which itself writes a decimal point. NaN if it is no number."""
    by_point, by_comma = (parse_number(text.strip(), decimal) for decimal in ".,")
    if math.isnan(by_point) or math.isnan(by_comma):
        return by_comma if math.isnan(by_point) else by_point
    if whole:
        return max(by_point, by_comma, key=abs)
    if "," in text and by_point != by_comma:
        raise UserError(f"“{text.strip()}” could be {by_point:.15g} or {by_comma:.15g}. Type one of those.")
    return by_point


def typed_number(text: str, kind: Kind, facts: ColumnFacts) -> float:
    """A number or a date that the user typed for a column, with either decimal mark."""
    text = text.strip()
    is_date = kind == Kind.DATE
    value = parse_date(text, facts.day_first) if is_date else parse_typed(text.removesuffix(facts.unit))
    if math.isfinite(value):
        return value
    raise UserError("Type a date, such as 2024-01-31." if is_date else "Type a number, such as 2.5.")
