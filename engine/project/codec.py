"""Stored objects to plain JSON values and arrays, and back. Only Stored classes are ever built."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import fields
from enum import StrEnum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from engine.progress import Progress
from engine.stored import PRIVATE, Stored

Record = dict[str, Any]


class Unknown(Exception):
    """A class or a field that this version does not have."""


class Packer:
    """Lists each object after those that it refers to. What is shared, or an equal array, is listed once."""

    def __init__(self, progress: Progress) -> None:
        self.objects: list[Record] = []
        self.arrays: list[np.ndarray] = []
        self._progress = progress
        self._by_identity: dict[int, Record] = {}
        self._by_content: dict[tuple[Any, ...], Record] = {}

    def pack(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": repr(value)}
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, tuple | list):
            return [item if type(item) is str else self.pack(item) for item in value]
        if isinstance(value, Mapping):
            return {"dict": {key: self.pack(item) for key, item in value.items()}}
        if id(value) not in self._by_identity:
            self._progress.check()
            pack = self._array if isinstance(value, np.ndarray) else self._object
            self._by_identity[id(value)] = pack(value)
        return self._by_identity[id(value)]

    def _object(self, value: Any) -> Record:
        if not isinstance(value, Stored):
            raise TypeError(f"A project file cannot hold a {type(value).__name__}.")
        kind: Any = type(value)
        packed = {name: self.pack(getattr(value, name)) for name in _field_types(kind)}
        self.objects.append({"class": kind.__name__, "fields": packed})
        return {"object": len(self.objects) - 1}

    def _array(self, array: np.ndarray) -> Record:
        if array.dtype.kind not in "biuf":
            raise TypeError(f"A project file cannot hold an array of {array.dtype}.")
        array = np.asarray(array, array.dtype.newbyteorder("<"), None if array.flags.forc else "C")
        content = (
            array.dtype.str,
            array.shape,
            np.isfortran(array),
            hashlib.sha256(bytes_of(array)).digest(),
        )
        if content not in self._by_content:
            self._by_content[content] = {"array": len(self.arrays)}
            self.arrays.append(array)
        return self._by_content[content]


def bytes_of(array: np.ndarray) -> memoryview:
    """The memory of a contiguous array, with no copy."""
    return array.ravel("K").view(np.uint8).data


def unpack(records: Sequence[Record], arrays: Sequence[np.ndarray], progress: Progress) -> Stored:
    """The last object. A field that a record lacks takes its default."""
    objects: list[Stored] = []

    def value_of(packed: Any) -> Any:
        match packed:
            case list():
                return tuple([item if type(item) is str else value_of(item) for item in packed])
            case {"object": int(index)}:
                return objects[index]
            case {"array": int(index)}:
                return arrays[index]
            case {"float": str(text)}:
                return float(text)
            case {"dict": dict(items)}:
                return {key: value_of(item) for key, item in items.items()}
            case dict():
                raise ValueError("not a value")
        return packed

    for record in records:
        progress.check()
        if record["class"] not in Stored.types:
            raise Unknown(record["class"])
        kind: Any = Stored.types[record["class"]]
        types = _field_types(kind)
        if strange := record["fields"].keys() - types.keys():
            raise Unknown(f"{kind.__name__}.{min(strange)}")
        objects.append(kind(**{k: _as(types[k], value_of(value)) for k, value in record["fields"].items()}))
    return objects[-1]


@cache
def _field_types(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind) if field.metadata != PRIVATE}


def _as(hint: Any, value: Any) -> Any:
    """The value as its field declares it: text becomes a member of an enum, and a misfit is a TypeError."""
    if type(value) is hint or hint is Any:
        return value
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return _as_one_of(parts, value)
    if kind is tuple and isinstance(value, tuple):
        hints = [parts[0]] * len(value) if parts[-1] is Ellipsis else parts
        return tuple([_as(each, item) for each, item in zip(hints, value, strict=True)])
    if kind in (dict, Mapping) and isinstance(value, dict):
        return {key: _as(parts[1], item) for key, item in value.items()}
    if issubclass(kind, StrEnum):
        return kind(value)
    if kind in (bool, int, float) and isinstance(value, int | float) and kind(value) == value:
        return kind(value)
    if isinstance(value, Stored if getattr(kind, "_is_protocol", False) else kind):
        return value
    raise TypeError(f"{type(value).__name__} in place of {hint}")


def _as_one_of(hints: Sequence[Any], value: Any) -> Any:
    if value is None and NoneType in hints:
        return None
    for hint in hints[:-1]:
        try:
            return _as(hint, value)
        except (TypeError, ValueError):
            continue
    return _as(hints[-1], value)
