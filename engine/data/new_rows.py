"""Coding new rows, by column name, as the training rows were coded."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.kinds import as_kind, labels_as_numbers
from engine.data.labels import folded, recode
from engine.data.missing import missing_in_numbers
from engine.data.numbers import decimal_votes, parse_number
from engine.data.options import ReadOptions
from engine.data.schema import Column, Kind, Schema
from engine.data.table import ColumnFacts, Table
from engine.errors import UserError
from engine.progress import Progress
from engine.wording import counted, quoted, quoted_list, suggestion

Faults = list[tuple[str, Ints]]  # a cell's text that could not be coded, and the rows that hold it


@dataclass(frozen=True, eq=False)
class Encoded:
    x: Floats
    flags: tuple[str, ...]  # for each row, which of its values could not be used; "" if all could
    notes: tuple[str, ...]


def options_like(training: Table, schema: Schema | None = None) -> ReadOptions:
    """How to read new rows so that they follow the training file, however few they are."""
    settled = training.options
    labelled = [column.name for column in training.columns if column.kind != Kind.NUMBER]
    labelled += [column.name for column in schema.predictors if column.is_category] if schema else []
    return ReadOptions(
        header=settled.header or None,
        na_is_missing=settled.na_is_missing,
        merge_case=False,  # coding matches each spelling to the training file's own
        missing=settled.missing,
        label_columns=tuple(dict.fromkeys(labelled)),
        habit=(settled.separator or "\t", settled.decimal or "."),
    )


def encode_table(
    table: Table, schema: Schema, training: Table | None = None, progress: Progress = Progress()
) -> Encoded:
    names = _matching_names(table, schema)
    x = np.empty((len(table), len(names)))
    flags, notes = [""] * len(table), []
    for j, (name, wanted) in enumerate(zip(names, schema.predictors, strict=True)):
        progress(j / len(names), "Matching the columns")
        x[:, j], faults = encode_column(table, name, wanted, training)
        trouble = "was not seen in training" if wanted.is_category else "is no number"
        for text, rows in faults:
            flag = f"{wanted.name}: {quoted(text)} {trouble}"
            for row in rows.tolist():
                flags[row] = f"{flags[row]}; {flag}" if flags[row] else flag
        if faults:
            affected = counted(sum(len(rows) for _, rows in faults), "row")
            notes.append(
                f"In {quoted(wanted.name)}, a value that {trouble} counts as missing in "
                f"{affected}: {quoted_list([text for text, _ in faults])}."
            )
    return Encoded(x, tuple(flags), tuple(notes))


def encode_column(
    table: Table, name: str, wanted: Column, training: Table | None = None
) -> tuple[Floats, Faults]:
    """The table's column `name` in the coding of `wanted`, and the cells that became missing by it."""
    facts = table.facts_of(name)
    if table.column(name).kind == Kind.NUMBER and not wanted.is_category:
        texts, codes = np.unique(np.array(facts.stray_texts, object), return_inverse=True)
        return table.values_of(name), _grouped(texts.tolist(), codes, facts.stray_rows)
    column, values = as_kind(table, name, Kind.CATEGORY)
    options = training.options if training else ReadOptions()
    if wanted.is_category:
        coded = _level_codes(column.levels, wanted.levels, options.merge_case, facts.decimal)
    else:
        coded = _numbers(column.levels, facts, *_known(training, wanted.name))
    missing = missing_in_numbers(options)
    absent = np.array([label in missing for label in column.levels], bool)
    if not wanted.is_category:
        absent |= np.isin(coded, [parse_number(text, facts.decimal) for text in options.missing])
        coded[absent] = np.nan
    rows = np.flatnonzero(recode(values, np.isnan(coded) & ~absent) == 1)
    return recode(values, coded), _grouped(column.levels, values[rows].astype(np.int64), rows)


def _matching_names(table: Table, schema: Schema) -> list[str]:
    """The table's name for each predictor: the same, or else the same but for case."""
    spare = defaultdict(list)
    for name in set(table.names) - set(schema.names):
        spare[folded(name)].append(name)
    unique = {key: names[0] for key, names in spare.items() if len(names) == 1}
    found = {name: name if name in table.positions else unique.pop(folded(name), "") for name in schema.names}
    if absent := [name for name, match in found.items() if not match]:
        others = [name for name in table.names if name not in found]
        hint = f" {suggestion(absent[0], others, 'other columns')}" if others else ""
        what = f"{'column' if len(absent) == 1 else 'columns'} {quoted_list(absent, 10)}"
        raise UserError(f"{table.name} lacks the {what}, which the model needs.{hint}")
    return list(found.values())


def _known(training: Table | None, name: str) -> tuple[Kind, ColumnFacts]:
    if training is None or name not in training.positions:
        return Kind.NUMBER, ColumnFacts()
    return training.column(name).kind, training.facts_of(name)


def _numbers(labels: Sequence[str], facts: ColumnFacts, kind: Kind, trained: ColumnFacts) -> Floats:
    if kind == Kind.DATE:
        return labels_as_numbers(labels, kind, trained)
    facts = replace(facts, unit=trained.unit)
    numbers = labels_as_numbers(labels, kind, facts)
    votes, _ = decimal_votes(labels[:1000])
    if not votes[facts.decimal]:  # 1,5 is one and a half whatever the training file's mark
        other = replace(facts, decimal="," if facts.decimal == "." else ".")
        numbers = np.where(np.isnan(numbers), labels_as_numbers(labels, kind, other), numbers)
    return numbers


def _level_codes(labels: Sequence[str], levels: Sequence[str], any_case: bool, decimal: str) -> Floats:
    """By spelling, else whatever the case, else by value, since a spreadsheet turns 07 into 7."""
    exact = {level: code for code, level in enumerate(levels)}
    loose: dict[str, float] = {}
    by_value: dict[float, float] = {}
    for level, code in exact.items():
        if any_case:
            loose[folded(level)] = math.nan if folded(level) in loose else code
        if not math.isnan(value := parse_number(level)):
            by_value[value] = math.nan if value in by_value else code

    def code_of(label: str) -> float:
        code = exact.get(label, loose.get(folded(label)))
        return by_value.get(parse_number(label, decimal), math.nan) if code is None else code

    return np.array([code_of(label) for label in labels], np.float64)


def _grouped(texts: Sequence[str], codes: Ints, rows: Ints) -> Faults:
    order = np.argsort(codes, kind="stable")
    distinct, starts = np.unique(codes[order], return_index=True)
    return [
        (texts[code], held) for code, held in zip(distinct, np.split(rows[order], starts[1:]), strict=False)
    ]
