"""Making the data that a step declares."""

from dataclasses import asdict, replace

import numpy as np

from engine.analysis import Analysis
from engine.balancing import balanced
from engine.data.choices import Choices, default_choices, with_predictors
from engine.data.filters import Condition, Filter
from engine.data.prepare import Prepared, prepare
from engine.data.reading import read_table
from engine.data.table import Table
from engine.errors import UserError
from engine.lessons.fields import one_of
from engine.lessons.lesson import Data
from engine.maps.generated import Recipe, generate
from engine.maps.starting import choices_for
from engine.progress import Progress
from engine.wording import quoted

_SEED = 1


def prepare_data(data: Data, progress: Progress) -> tuple[Analysis, Prepared]:
    table, choices = _source(data, progress)
    if data.predictors:
        choices = with_predictors(table, choices, data.predictors)
    choices = replace(choices, filters=tuple(_keeping(table, *rule) for rule in data.keep))
    if data.shuffle_target:
        table = _shuffled(table, choices.target)
    if data.copy_rare_rows:
        table = _with_copies(table, prepare(table, choices, progress), progress)
    prepared = prepare(table, choices, progress)
    if data.positive is not None and (classes := prepared.data.schema.classes):
        one_of("class name", data.positive, classes)
    return Analysis(table, choices, positive=data.positive), prepared


def _source(data: Data, progress: Progress) -> tuple[Table, Choices]:
    if isinstance(data.source, Recipe):
        generated = generate(**asdict(data.source))
        return generated, default_choices(generated, data.target) if data.target else choices_for(generated)
    if not data.source.is_file():
        raise UserError(f"There is no file {quoted(data.source.name)} in {data.source.parent}.")
    table = read_table(data.source, progress=progress)
    return table, default_choices(table, data.target)


def _keeping(table: Table, name: str, labels: tuple[str, ...]) -> Filter:
    if not (levels := table.column(name).levels):
        raise UserError(f"“keep” needs a column of categories, and {quoted(name)} holds numbers.")
    return Filter(name, Condition.ONE_OF, labels=tuple(one_of("label", each, levels) for each in labels))


def _shuffled(table: Table, target: str) -> Table:
    """No predictor can then say anything about the target."""
    values = list(table.values)
    values[table.index(target)] = np.random.default_rng(_SEED).permutation(table.values_of(target))
    return Table(f"{table.name}, {target} shuffled", table.columns, tuple(values), table.facts)


def _with_copies(table: Table, prepared: Prepared, progress: Progress) -> Table:
    """Wrong on purpose: as rows of the table, the copies fall on both sides of a split."""
    if not prepared.data.schema.classes:
        raise UserError("“copy_rare_rows” needs a target with classes.")
    parents = balanced(prepared.data, "over", _SEED, progress)[0].parents
    if parents is None:
        return table
    rows = np.append(np.arange(len(table)), prepared.data.row_ids[parents[:, 0]])
    values = tuple(column[rows] for column in table.values)
    return Table(f"{table.name}, rare rows copied", table.columns, values, table.facts)
