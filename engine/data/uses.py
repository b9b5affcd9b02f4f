"""What each column is used for, and changing it."""

from dataclasses import replace
from enum import StrEnum

from engine.data.choices import Choices, default_choices, with_role, with_target
from engine.data.table import Role, Table


class Use(StrEnum):
    PREDICTOR = "Predictor"
    IGNORED = "Left out"
    ID = "Identifier"
    TARGET = "Target"
    WEIGHTS = "Row weights"
    FOLDS = "Fold numbers"


_ROLES = {Use.PREDICTOR: Role.PREDICTOR, Use.IGNORED: Role.IGNORED, Use.ID: Role.ID}


def uses(table: Table, choices: Choices) -> dict[str, Use]:
    found = dict.fromkeys(table.names, Use.PREDICTOR)
    found |= dict.fromkeys(choices.ignored, Use.IGNORED) | dict.fromkeys(choices.ids, Use.ID)
    special = {choices.weight_column: Use.WEIGHTS, choices.fold_column: Use.FOLDS, choices.target: Use.TARGET}
    return found | {name: use for name, use in special.items() if name is not None}


def with_use(table: Table, choices: Choices, names: list[str], use: Use) -> Choices:
    """The target stays as it is until another column takes its place."""
    names = [name for name in names if name != choices.target]
    freed = replace(
        choices,
        weight_column=None if choices.weight_column in names else choices.weight_column,
        fold_column=None if choices.fold_column in names else choices.fold_column,
    )
    if use in _ROLES or not names:
        return with_role(table, freed, names, _ROLES.get(use, Role.PREDICTOR))
    if use == Use.TARGET:
        return with_target(table, freed, names[0])
    # Weights and folds say nothing about a new case, so they do not turn into predictors when released.
    freed = with_role(table, freed, names[:1], Role.IGNORED)
    return (
        replace(freed, weight_column=names[0]) if use == Use.WEIGHTS else replace(freed, fold_column=names[0])
    )


def carried_over(old: Table, choices: Choices, new: Table) -> Choices:
    """The user's choices for the same file read in another way, as far as its columns are the same."""
    shared = set(old.names) & set(new.names)
    alike = {name for name in shared if old.column(name).kind == new.column(name).kind}
    carried = default_choices(new, choices.target if choices.target in shared else None)
    before, now = uses(old, default_choices(old, choices.target)), uses(old, choices)
    for use in Use:
        changed = [name for name in new.names if name in shared and before[name] != now[name] == use]
        carried = with_use(new, carried, changed, use)
    same_target = choices.target in alike
    return replace(
        carried,
        kinds={name: kind for name, kind in choices.kinds.items() if name in alike},
        orders={name: order for name, order in choices.orders.items() if name in alike},
        filters=tuple(rule for rule in choices.filters if rule.column in alike),
        as_classes=choices.as_classes if same_target else None,
        two_class=choices.two_class if same_target else None,
    )
