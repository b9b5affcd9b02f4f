"""What the user has decided about a table: the target, the predictors, the kinds and the rows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.filters import Filter
from engine.data.kinds import as_kind, in_order
from engine.data.labels import find_label, folded, number_label
from engine.data.limits import MOST_CLASSES
from engine.data.numbers import parse_number
from engine.data.schema import Column, Kind, Schema
from engine.data.table import Role, Table
from engine.errors import UserError
from engine.stored import Stored
from engine.wording import quoted, suggestion

_OUTCOME_NAMES = (
    "target", "class", "label", "outcome", "response", "truth", "survived", "diagnosis", "churn", "species",
    "default", "attrition", "exited", "result",
)  # fmt: skip
_POSITIVE_LABELS = (
    "yes", "true", "1", "y", "t", "positive", "pos", "present", "+", "success", "oui", "ja", "sí", "si",
    "sim", "wahr", "vrai", "verdadero",
)  # fmt: skip
_FOLD_NAMES = ("fold", "folds", "kfold", "cv_fold")
_MOST_NUMBERED_CLASSES = 10


@dataclass(frozen=True)
class TwoClass(Stored):
    """Makes two classes of the target: one label against the rest, or the numbers above a cut."""

    label: str | None = None
    cut: float | None = None


@dataclass(frozen=True)
class Choices(Stored):
    target: str
    ignored: tuple[str, ...] = ()  # no predictors, in table order; the target, folds and weights never are
    ids: tuple[str, ...] = ()  # those of the ignored that identify a row
    kinds: dict[str, Kind] = field(default_factory=dict)  # where they differ from the table's
    orders: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the levels of ordered categories
    as_classes: bool | None = None  # for a target of numbers; None leaves it to the values
    two_class: TwoClass | None = None
    filters: tuple[Filter, ...] = ()
    fold_column: str | None = None
    weight_column: str | None = None


def default_choices(
    table: Table, target: str | None = None, ignore: Sequence[str] = (), fold_column: str | None = None
) -> Choices:
    for name in (target, *ignore, fold_column):
        if name is not None:
            table.index(name)
    roles = {name: facts.role for name, facts in zip(table.names, table.facts, strict=True)}
    unused = {name for name, role in roles.items() if role != Role.PREDICTOR} | set(ignore)
    return Choices(
        target=_guess_target(table, unused | {fold_column}) if target is None else target,
        ignored=_in_table_order(table, unused),
        ids=tuple(name for name, role in roles.items() if role == Role.ID),
        fold_column=fold_column,
    )


def with_target(table: Table, choices: Choices, name: str) -> Choices:
    table.index(name)
    if name == choices.target:
        return choices
    return replace(
        choices,
        target=name,
        as_classes=None,
        two_class=None,
        fold_column=None if choices.fold_column == name else choices.fold_column,
        weight_column=None if choices.weight_column == name else choices.weight_column,
    )


def with_role(table: Table, choices: Choices, names: Iterable[str], role: Role) -> Choices:
    changed = {table.column(name).name for name in names}
    ignored, ids = set(choices.ignored) - changed, set(choices.ids) - changed
    return replace(
        choices,
        ignored=_in_table_order(table, ignored if role == Role.PREDICTOR else ignored | changed),
        ids=_in_table_order(table, ids | changed if role == Role.ID else ids),
    )


def with_predictors(table: Table, choices: Choices, names: Iterable[str]) -> Choices:
    """Just these columns as predictors."""
    none = with_role(table, choices, predictor_names(table, choices), Role.IGNORED)
    return with_role(table, none, names, Role.PREDICTOR)


def with_kind(table: Table, choices: Choices, name: str, kind: Kind) -> Choices:
    kinds = _without(choices.kinds, name) | ({} if kind == table.column(name).kind else {name: kind})
    filters = tuple(rule for rule in choices.filters if rule.column != name)
    changed = replace(choices, kinds=kinds, orders=_without(choices.orders, name), filters=filters)
    return replace(changed, as_classes=None, two_class=None) if name == choices.target else changed


def with_order(choices: Choices, name: str, levels: Sequence[str] | None) -> Choices:
    return replace(choices, orders=_without(choices.orders, name) | ({name: tuple(levels)} if levels else {}))


def predictor_names(table: Table, choices: Choices) -> tuple[str, ...]:
    others = {*choices.ignored, choices.target, choices.fold_column, choices.weight_column}
    return tuple(name for name in table.names if name not in others)


def chosen_kind(table: Table, choices: Choices, name: str) -> Kind:
    return choices.kinds.get(name, table.column(name).kind)


def chosen_column(table: Table, choices: Choices, name: str) -> tuple[Column, Floats]:
    """A column over all the table's rows as a learner would get it: a date counts days, text is labels."""
    kind = chosen_kind(table, choices, name)
    column, values = as_kind(table, name, Kind.NUMBER if kind in (Kind.NUMBER, Kind.DATE) else Kind.CATEGORY)
    ordered = column.is_category and name in choices.orders
    return in_order(column, values, choices.orders[name]) if ordered else (column, values)


def numbers_are_classes(values: Floats) -> bool:
    """Two values are classes, and so are a few whole numbers that each come up again and again."""
    present = values[~np.isnan(values)]
    if len(np.unique(present[:1000])) > _MOST_NUMBERED_CLASSES:
        return False
    distinct = np.unique(present)
    few = len(distinct) <= min(_MOST_NUMBERED_CLASSES, len(present) / 3)
    return len(distinct) <= 2 or (few and bool((distinct == distinct.round()).all()))


def default_positive(data: Dataset) -> int:
    """The class spelled yes, true, 1 or the like, else the rarer one, and the later of two as rare."""
    labels = [folded(label) for label in data.schema.classes]
    if not labels:
        return 0
    for spelling in _POSITIVE_LABELS if len(labels) == 2 else _POSITIVE_LABELS[:2]:
        if spelling in labels:
            return labels.index(spelling)
    for code, label in enumerate(labels):
        if len(labels) == 2 and labels[1 - code] in (f"not {label}", label.replace(">", "≤", 1)):
            return code
    counts = np.bincount(data.y[: data.real_rows], minlength=len(labels))
    return len(labels) - 1 - int(np.argmin(counts[::-1]))


def find_class(schema: Schema, label: str) -> int:
    name = quoted(schema.target.name)
    if not schema.classes:
        raise UserError(f"{name} is predicted as a number, so it has no class {quoted(label)}.")
    for spelling in (label, number_label(parse_number(label))):
        if (code := find_label(schema.classes, spelling)) is not None:
            return code
    raise UserError(f"{name} has no class {quoted(label)}. {suggestion(label, schema.classes, 'classes')}")


def _guess_target(table: Table, unused: set[str | None]) -> str:
    usable = [name for name in table.names if name not in unused and folded(name) not in _FOLD_NAMES]
    names = usable or list(table.names)
    by_last_word = {re.split(r"[\W_]+", folded(name))[-1]: name for name in names}
    by_name = {folded(name): name for name in names}
    for outcome in _OUTCOME_NAMES:
        if outcome in by_name and (outcome != "class" or "survived" not in by_name):
            return by_name[outcome]
    for name in (names[-1], by_name.get("y"), *map(by_last_word.get, _OUTCOME_NAMES), names[0]):
        if name is not None and _could_be_classes(table, name):
            return name
    return names[-1]


def _could_be_classes(table: Table, name: str) -> bool:
    column, values = table.column(name), table.values_of(name)
    if column.kind == Kind.NUMBER:
        return numbers_are_classes(values) and len(np.unique(values[~np.isnan(values)])) > 1
    return column.is_category and 2 <= len(column.levels) <= MOST_CLASSES


def _in_table_order(table: Table, names: set[str]) -> tuple[str, ...]:
    return tuple(name for name in table.names if name in names)


def _without(mapping: dict, name: str) -> dict:
    return {key: value for key, value in mapping.items() if key != name}
