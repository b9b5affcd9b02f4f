"""Values and calls in Python's spelling."""

import math
from collections.abc import Iterable
from typing import Any

from engine.scripts.outline import arguments, readable, wrapped

INDENT = " " * 4

literal = readable


def number(value: float) -> str:
    return repr(value) if math.isfinite(value) else "np.inf" if value > 0 else "-np.inf"


def vector(values: Iterable[Any]) -> str:
    return wrapped("[", (literal(v) if isinstance(v, str) else number(v) for v in values), "]", INDENT)


def call(function: str, *first: str, **named: Any) -> str:
    """Text is code. An argument that is None is left out."""
    given = (
        f"{name}={value if isinstance(value, str) else number(value)}" for name, value in arguments(**named)
    )
    return wrapped(f"{function}(", (*first, *given), ")", INDENT)
