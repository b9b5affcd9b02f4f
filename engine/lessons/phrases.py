"""The small language of a lesson's text: mentions of quantities, and comparisons between them."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.errors import UserError
from engine.lessons.quantities import QUANTITIES
from engine.run import Partition
from engine.wording import UNDEFINED, percent, quoted, suggestion

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_BRACES = re.compile(r"\{([^{}]*)\}")
_SIGN = re.compile(r"(<=|>=|!=|<|>|=)(?![^{]*\})")
_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_FORM = "{quantity for … of MODEL on ROWS at THRESHOLD before as percent}"


@dataclass(frozen=True)
class Mention:
    """As in {sensitivity of Tree on training at 0.4 as percent}."""

    text: str
    quantity: str
    detail: str = ""
    model: str = ""
    partition: Partition | None = None
    threshold: float | None = None
    before: bool = False
    as_percent: bool = False

    @property
    def title(self) -> str:
        name = QUANTITIES[self.quantity].title or self.detail
        return f"{name} ({self.partition})" if self.partition else name

    def worded(self, value: float | None) -> str:
        if value is None:
            return UNDEFINED
        if not self.as_percent:
            return QUANTITIES[self.quantity].worded(value)
        # 99.95% must not be rounded to a perfect score.
        return percent(value, 2 if 0 < min(abs(value), abs(1 - value)) < 0.001 - 1e-9 else 1)


Reader = Callable[[Mention], float | None]


@dataclass(frozen=True)
class Template:
    parts: tuple[str | Mention, ...]

    def filled(self, read: Reader) -> str:
        return "".join(part if isinstance(part, str) else part.worded(read(part)) for part in self.parts)


@dataclass(frozen=True)
class Comparison:
    """As in 0.4 < {auc} < 0.6. It never holds of an undefined value."""

    text: str
    sides: tuple[Mention | float, ...]
    signs: tuple[str, ...]

    @property
    def mentions(self) -> list[Mention]:
        return [side for side in self.sides if isinstance(side, Mention)]

    def holds(self, read: Reader) -> bool:
        values = [value_of(side, read) for side in self.sides]
        return all(
            a is not None and b is not None and _SIGNS[sign](round(a, 12), round(b, 12))
            for sign, (a, b) in zip(self.signs, pairwise(values), strict=True)
        )


def value_of(side: Mention | float, read: Reader) -> float | None:
    """In the units in which it is written."""
    if not isinstance(side, Mention):
        return side
    value = read(side)
    return value * 100 if value is not None and side.as_percent else value


def read_template(text: str, models: Sequence[str]) -> Template:
    """A line break is a space, and an empty line starts a paragraph."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text.strip()))
    pieces = _BRACES.split("\n\n".join(paragraphs))
    for plain in pieces[::2]:
        if stray := re.search(r"\S*[{}]\S*", plain):
            raise UserError(f"The brace in {quoted(stray[0])} has no partner.")
    return Template(tuple(_mention(piece, models) if i % 2 else piece for i, piece in enumerate(pieces)))


def read_comparison(text: str, models: Sequence[str]) -> Comparison:
    pieces = _SIGN.split(text)
    if len(pieces) < 3 or not _BRACES.search(text):
        raise UserError(f"{quoted(text)} is no comparison. Write one like “{{sensitivity}} > 0.9”.")
    return Comparison(text, tuple(read_side(piece, models) for piece in pieces[::2]), tuple(pieces[1::2]))


def read_side(text: str, models: Sequence[str]) -> Mention | float:
    text = text.strip()
    if inside := _BRACES.fullmatch(text):
        return _mention(inside[1], models)
    if re.fullmatch(_NUMBER, text):
        return float(text)
    raise UserError(f"{quoted(text)} is neither a number nor a quantity in braces.")


def _mention(inside: str, models: Sequence[str]) -> Mention:
    inside = " ".join(inside.split())
    text, name = f"{{{inside}}}", inside.partition(" ")[0]
    if name not in QUANTITIES:
        raise UserError(
            f"There is no quantity {quoted(name)}. {suggestion(name, [*QUANTITIES], 'quantities')}"
        )
    ending = rf"(?: on (?P<rows>{'|'.join(Partition)}))?(?: at (?P<at>{_NUMBER}))?"
    ending += r"(?P<before> before)?(?P<percent> as percent)?"
    named = "|".join(map(re.escape, models))
    found = re.fullmatch(rf"\w+(?: for (?P<detail>.+?))?(?: of (?P<model>{named}))?{ending}", inside)
    if found is None:
        if unknown := re.fullmatch(rf"\w+ of (.+?){ending}", inside):
            hint = suggestion(unknown[1], models, "models")
            raise UserError(f"{text} names {quoted(unknown[1])}, which is no model of this step. {hint}")
        raise UserError(f"{text} cannot be read. The parts, all but the first optional, are {_FORM}.")
    needs = QUANTITIES[name].detail
    if bool(needs) != bool(found["detail"]):
        raise UserError(f"{text} needs “for” and {needs}." if needs else f"{text} takes no “for”.")
    return Mention(
        text,
        name,
        found["detail"] or "",
        found["model"] or "",
        Partition(found["rows"]) if found["rows"] else None,
        float(found["at"]) if found["at"] else None,
        bool(found["before"]),
        bool(found["percent"]),
    )
