"""Taking checked values from one table of a lesson file."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine.errors import UserError
from engine.wording import quoted, suggestion

NUMBER = (int, float)
_KINDS: dict[Any, str] = {
    str: "text in quotation marks",
    int: "a whole number",
    NUMBER: "a number",
    bool: "true or false",
    list: "a list in square brackets",
    dict: "a table in braces",
}


class Fields:
    def __init__(self, table: Mapping[str, Any], known: Sequence[str]) -> None:
        for key in table:
            if key not in known:
                raise UserError(f"There is no key {quoted(key)} here. {suggestion(key, known, 'keys')}")
        self._table = table

    def __contains__(self, key: str) -> bool:
        return key in self._table

    def get(self, key: str, kind: Any, default: Any = None) -> Any:
        return checked(key, self._table[key], kind) if key in self else default

    def need(self, key: str, kind: Any) -> Any:
        if key not in self:
            raise UserError(f"{quoted(key)} is missing.")
        return self.get(key, kind)

    def texts(self, key: str) -> tuple[str, ...]:
        return texts(key, self.get(key, list, []))


def checked(name: str, value: Any, kind: Any) -> Any:
    if not isinstance(value, kind) or (isinstance(value, bool) and kind in (int, NUMBER)):
        raise UserError(f"{quoted(name)} must be {_KINDS[kind]}, not {quoted(str(value))}.")
    return value


def texts(name: str, values: Any) -> tuple[str, ...]:
    """Numbers may stand for themselves, as labels and choices often do."""
    listed = checked(name, values, list)
    return tuple(str(each) if type(each) in NUMBER else checked(name, each, str) for each in listed)


def one_of(noun: str, value: str, known: Sequence[str]) -> str:
    if value not in known:
        raise UserError(f"There is no {noun} {quoted(value)}. {suggestion(value, known, f'{noun}s')}")
    return value
