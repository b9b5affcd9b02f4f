"""From a table and the user's choices to the rows that learners see."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.choices import Choices, chosen_column, chosen_kind, predictor_names
from engine.data.dataset import Dataset
from engine.data.groups import find_groups
from engine.data.kinds import as_kind, labels_as_numbers
from engine.data.labels import keep_levels, level_counts
from engine.data.leaks import giveaways
from engine.data.limits import MOST_LEVELS
from engine.data.schema import Column, Kind, Schema
from engine.data.table import Table
from engine.data.target import checked_target, target_column
from engine.errors import UserError
from engine.progress import Progress
from engine.stored import Stored
from engine.wording import counted, quoted, quoted_list

_BLOCK_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class Account(Stored):
    """What became of the table's rows."""

    read: int
    left_out: tuple[tuple[str, Ints], ...]  # a reason, to follow "because", and the table's rows that it took

    @property
    def used(self) -> int:
        return self.read - sum(len(rows) for _, rows in self.left_out)

    @property
    def sentences(self) -> tuple[str, ...]:
        return tuple(f"Left out {counted(len(rows), 'row')} because {why}." for why, rows in self.left_out)

    def __str__(self) -> str:
        return " ".join([f"Read {counted(self.read, 'row')}.", *self.sentences, f"Used {self.used:,}."])


@dataclass(frozen=True, eq=False)
class Prepared(Stored):
    table: Table
    choices: Choices
    data: Dataset
    account: Account
    notes: tuple[str, ...]  # the table's own notes are not among them
    giveaways: tuple[str, ...]  # predictors that alone tell the target

    @property
    def number_columns(self) -> tuple[str, ...]:
        names = (name for name in self.table.names if name != self.choices.target)
        return tuple(name for name in names if chosen_kind(self.table, self.choices, name) == Kind.NUMBER)

    def only(self, name: str) -> Dataset:
        """The same rows with this column of numbers, a predictor or not, as the sole predictor."""
        if name == self.choices.target:
            raise UserError(f"{quoted(name)} is the column to predict, so it cannot also be the score.")
        column, values = chosen_column(self.table, self.choices, name)
        if column.is_category:
            raise UserError(
                f"{quoted(name)} holds labels such as {quoted_list(column.levels[:2])}, not numbers."
            )
        x = values[self.data.row_ids].reshape(-1, 1)
        return replace(self.data, schema=Schema((column,), self.data.schema.target), x=x)


def prepare(table: Table, choices: Choices, progress: Progress = Progress()) -> Prepared:
    progress(0, "Preparing the rows")
    for use, name in (("folds", choices.fold_column), ("weights", choices.weight_column)):
        if name == choices.target:
            raise UserError(f"{quoted(choices.target)} cannot be both the column to predict and the {use}.")
    lost = [note for name in choices.kinds for note in _lost_labels(table, name, choices.kinds[name])]
    target, outcomes = target_column(table, choices)
    predictors = [chosen_column(table, choices, name) for name in predictor_names(table, choices)]
    progress.check()
    account, rows = _choose_rows(table, choices, outcomes, predictors)
    target, y = checked_target(target, outcomes[rows])
    if not predictors:
        raise UserError(f"No column is left to predict {quoted(target.name)} from. Choose a predictor.")
    predictors = [_with_levels_in_use(column, values, rows) for column, values in predictors]
    schema = Schema(tuple(column for column, _ in predictors), target)
    x = _matrix([values for _, values in predictors], rows, progress.part(0.1, 0.9))
    groups, grouping = find_groups(table, choices, rows)
    weights, folds = _weights(table, choices, rows), _folds(table, choices, rows)
    data = Dataset(schema, x, y, rows, weights, folds, groups=groups)
    leaks = giveaways(data, progress)
    return Prepared(
        table,
        choices,
        data,
        account,
        (*account.sentences, *lost, *grouping, *_notes(table, choices, data, leaks)),
        leaks,
    )


def _lost_labels(table: Table, name: str, kind: Kind) -> list[str]:
    """A note on the labels that become missing when their column is made numbers."""
    column = table.column(name)
    if kind != Kind.NUMBER:
        return []
    numbers = labels_as_numbers(column.levels, column.kind, table.facts_of(name))
    lost = [column.levels[code] for code in np.flatnonzero(np.isnan(numbers))]
    if lost and len(lost) == len(numbers):
        raise UserError(f"{quoted(name)} cannot be numbers: it holds labels such as {quoted_list(lost[:2])}.")
    return [f"In {quoted(name)}, what is no number counts as missing: {quoted_list(lost)}."] if lost else []


def _choose_rows(
    table: Table, choices: Choices, outcomes: Floats, predictors: list[tuple[Column, Floats]]
) -> tuple[Account, Ints]:
    tests: list[tuple[str, Bools]] = [
        (f"of the filter “{rule}”", rule.keeps(*chosen_column(table, choices, rule.column)))
        for rule in choices.filters
    ]
    tests.append((f"{quoted(choices.target)} is missing", ~np.isnan(outcomes)))
    if predictors:
        tests.append(("every predictor is missing", any_present([values for _, values in predictors])))
    kept, left_out = np.ones(len(table), bool), []
    for reason, passes in tests:
        if (lost := kept & ~passes).any():
            left_out.append((reason, np.flatnonzero(lost)))
            kept &= passes
    account = Account(len(table), tuple(left_out))
    if not kept.any():
        raise UserError(f"No row is left to learn from. {' '.join(account.sentences)}")
    return account, np.flatnonzero(kept).astype(np.int64)


def any_present(columns: list[Floats]) -> Bools:
    """The rows that have a value in some column."""
    present = np.zeros(len(columns[0]), bool)
    for values in columns:
        present |= ~np.isnan(values)
        if present.all():
            break
    return present


def _with_levels_in_use(column: Column, values: Floats, rows: Ints) -> tuple[Column, Floats]:
    if not column.is_category:
        return column, values
    levels, codes = keep_levels(column.levels, values, level_counts(values[rows], len(column.levels)) > 0)
    if len(levels) > MOST_LEVELS:
        raise UserError(
            f"{quoted(column.name)} has {len(levels):,} labels, and a predictor may have {MOST_LEVELS:,}."
        )
    return replace(column, levels=levels), codes


def _matrix(columns: list[Floats], rows: Ints, progress: Progress) -> Floats:
    """Filled in blocks of rows, which stay in the processor's cache."""
    x = np.empty((len(rows), len(columns)))
    step = max(_BLOCK_CELLS // len(columns), 500)
    for start in range(0, len(rows), step):
        progress(start / len(rows), "Preparing the rows")
        block = rows[start : start + step]
        x[start : start + step] = np.array([values[block] for values in columns]).T
    return x


def _weights(table: Table, choices: Choices, rows: Ints) -> Floats | None:
    if choices.weight_column is None:
        return None
    name = quoted(choices.weight_column)
    weights = as_kind(table, choices.weight_column, Kind.NUMBER)[1][rows]
    if not (usable := weights > 0).all():
        raise UserError(
            f"The weight in row {rows[np.argmin(usable)] + 1:,} of {name} is not a number above 0. "
            f"Correct it, or filter the rows by {name} > 0."
        )
    return weights


def _folds(table: Table, choices: Choices, rows: Ints) -> Ints | None:
    if choices.fold_column is None:
        return None
    name = quoted(choices.fold_column)
    given = table.values_of(choices.fold_column)[rows]
    if (gaps := np.isnan(given)).any():
        raise UserError(f"Row {rows[np.argmax(gaps)] + 1:,} has no fold number in {name}.")
    distinct, folds = np.unique(given, return_inverse=True)
    if len(distinct) < 2:
        raise UserError(f"{name} puts every row in the same fold. Cross-validation needs two or more.")
    if (distinct != distinct.round()).any():
        raise UserError(f"{name} cannot give the folds: it holds fractions, not fold numbers.")
    return folds.astype(np.int64)


def _notes(table: Table, choices: Choices, data: Dataset, leaks: tuple[str, ...]) -> list[str]:
    target, classes = quoted(choices.target), data.schema.classes
    notes = []
    guessed = choices.as_classes is None and choices.two_class is None
    if guessed and len(classes) > 2 and chosen_kind(table, choices, choices.target) == Kind.NUMBER:
        notes.append(
            f"{target} has only {len(classes)} different whole numbers, so they are taken as classes."
        )
    if leaks:
        notes.append(
            f"{quoted_list(leaks)} {'gives' if len(leaks) == 1 else 'each give'} {target} away, telling it "
            "almost without fault. Leave out whatever is only known once the outcome is."
        )
    if classes and (lone := [classes[code] for code in np.flatnonzero(np.bincount(data.y) == 1)]):
        notes.append(
            f"In {target}, only one row has {'each of ' if len(lone) > 1 else ''}{quoted_list(lone)}."
        )
    for name in data.schema.names:
        if table.column(name).kind == Kind.DATE and choices.kinds.get(name) != Kind.CATEGORY:
            first = "day" if table.facts_of(name).day_first else "month"
            notes.append(
                f"{quoted(name)} counts days since 1970. In a date such as 01/02 the {first} is first."
            )
    return notes
