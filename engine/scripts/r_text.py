"""Values and calls in R's spelling."""

import math
from typing import Any

from engine.scripts.outline import arguments, wrapped
from engine.scripts.plan import WEIGHT, Step


def literal(text: str) -> str:
    """In ASCII, so that it reads the same in every locale."""
    letters = (
        "\\" + letter if letter in '"\\' else letter if " " <= letter <= "~" else f"\\U{{{ord(letter):x}}}"
        for letter in text.replace("\0", "")
    )
    return f'"{"".join(letters)}"'


def number(value: float) -> str:
    return repr(value).removesuffix(".0") if math.isfinite(value) else "Inf" if value > 0 else "-Inf"


def vector(values: Any) -> str:
    return wrapped("c(", (literal(v) if isinstance(v, str) else number(v) for v in values), ")", "  ")


def call(function: str, *first: str, **named: Any) -> str:
    """Text is code. An argument that is None is left out."""
    given = (
        f"{name} = {value if isinstance(value, str) else number(value)}" for name, value in arguments(**named)
    )
    return wrapped(f"{function}(", (*first, *given), ")", "  ")


def weights_of(step: Step) -> str | None:
    return f"train${WEIGHT}" if step.is_weighted else None


def priors_of(step: Step) -> str | None:
    priors = step.params["priors"]
    return priors and f"shares_present({vector(priors)}, train)"
