"""A project in words and tables, for the report."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from engine.analysis import Project
from engine.classifiers.abilities import HasCoefficients
from engine.data.choices import chosen_kind
from engine.data.inspection import mean_of
from engine.data.labels import level_counts
from engine.data.prepare import Prepared
from engine.data.schema import Column, Kind, Schema
from engine.data.uses import uses
from engine.evaluation.summary import summarise, with_folds
from engine.evaluation.text import TITLES, interval_text, metric_text
from engine.folds import Method, assign_folds
from engine.glossary import term_for, terms
from engine.models.abilities import Summarised
from engine.models.parameters import Choice, Hidden, Number, Parameter, Params
from engine.models.registry import learner
from engine.project.predicting import Predictor
from engine.run import BALANCE, CALIBRATE, Run
from engine.selecting import largest
from engine.trees.chart import TreeChart, share_text
from engine.trees.rules import node_conditions
from engine.wording import counted, listed, number, percent, quoted

Rows = list[list[str]]  # the first is the header

MOST_LISTED = 1000  # rows of a table, or lines of a printout: some twenty pages


@dataclass(frozen=True)
class ModelAccount:
    about: str
    settings: list[str]
    judged: str
    metrics: Rows
    terms: set[str]  # the glossary's keys for its metrics and main settings
    notes: list[str]
    printout: str
    footnotes: str  # to the coefficients, whose table takes the place of a printout


def cut_note(count: int, noun: str, most: int = MOST_LISTED) -> str:
    """For below a listing, if it stops short."""
    return f"Only the first {most:,} of {counted(count, noun)} are listed." if count > most else ""


def data_sentences(prepared: Prepared) -> list[str]:
    table, data = prepared.table, prepared.data
    target = quoted(data.schema.target.name)
    aim = f"{target} is predicted from {counted(len(data.schema.predictors), 'column')}."
    if data.schema.classes:
        sizes = np.bincount(data.y, minlength=len(data.schema.classes)).tolist()
        shares = [
            f"{quoted(c)} {n:,} ({percent(n / len(data))})"
            for c, n in zip(data.schema.classes, sizes, strict=True)
        ]
        aim += f" Rows by class: {listed(shares, len(shares))}."
    credits = [f"Data: {table.credit}"] if table.credit else []
    return [f"{table.name} has {counted(len(table.columns), 'column')}. {prepared.account} {aim}", *credits]


def data_notes(prepared: Prepared) -> list[str]:
    return [
        note for note in (*prepared.table.notes, *prepared.notes) if note not in prepared.account.sentences
    ]


def column_rows(prepared: Prepared) -> Rows:
    """The columns in use are described over the rows in use."""
    table, choices, data = prepared.table, prepared.choices, prepared.data
    in_use = {column.name: (column, data.x[:, j]) for j, column in enumerate(data.schema.predictors)}
    in_use[choices.target] = data.schema.target, data.y.astype(float)
    roles = uses(table, choices)
    names = sorted(table.names, key=lambda name: (name != choices.target, name not in in_use))
    rows = [["Column", "Role", "Kind", "Missing", "Values"]]
    for name in names[:MOST_LISTED]:
        described = _described(*in_use[name]) if name in in_use else ["", ""]
        has_classes = name == choices.target and data.schema.classes
        kind = Kind.CATEGORY if has_classes else chosen_kind(table, choices, name)
        rows.append([name, roles[name], kind.capitalize(), *described])
    return rows


def _described(column: Column, values: np.ndarray) -> list[str]:
    known = values[~np.isnan(values)]
    if not len(known):
        summary = ""
    elif column.is_category:
        counts = level_counts(known, len(column.levels))
        summary = listed([f"{column.levels[k]} ({counts[k]:,})" for k in largest(counts)], 4)
    else:
        summary = f"{number(known.min())} to {number(known.max())}, mean {number(mean_of(known))}"
    return [f"{len(values) - len(known):,}", summary]


def method_sentences(project: Project) -> list[str]:
    validation, data = project.analysis.validation, project.prepared.data
    stratified = ", in which each class keeps its share" * bool(data.schema.classes)
    if data.groups is not None:
        stratified = ", with each group of rows kept whole"
    if validation.method == Method.CV:
        count = int(assign_folds(data, validation.folds, validation.seed).max()) + 1
        column = project.analysis.choices.fold_column
        drawn = f"given by {quoted(column)}" if column else f"drawn at random{stratified}"
        testing = (
            f"Models are tested by cross-validation, with {count} folds {drawn}. Each row is scored by "
            "a model that did not learn from it. The final model learns from all the rows."
        )
    elif validation.method == Method.HOLDOUT:
        share = percent(validation.holdout_share, 0)
        testing = f"Models are tested on a random {share} of the rows{stratified}, and learn from the rest."
    else:
        testing = "No rows were kept back for testing, so figures on the training rows are optimistic."
    sentences = [f"{testing} The seed is {validation.seed}."]
    if data.schema.classes:
        positive = data.schema.classes[project.analysis.positive_class(data)]
        sentences.append(f"The positive class is {quoted(positive)}.")
        sentences.append(
            "Intervals for sensitivity and specificity are the sides of a joint 95% region"
            + (", and those for the AUC are DeLong’s." if len(data.schema.classes) == 2 else ".")
        )
    return sentences


def model_account(project: Project, run: Run) -> ModelAccount:
    method, schema, predictor = learner(run.spec.learner), run.data.schema, Predictor.of(project, run)
    scored = run.on(project.partition)
    summary = summarise(scored, schema, predictor.positive, predictor.threshold, run.loss)
    summary = with_folds(summary, scored, predictor.positive)
    values = {**run.spec.settings, **method.complete(run.spec.params)}
    parameters = [
        parameter
        for parameter in (*method.parameters, *((BALANCE, CALIBRATE) if schema.classes else ()))
        if parameter.only_for in (None, schema.task) and not isinstance(parameter, Hidden)
    ]
    explained = [term_for(parameter.name) for parameter in parameters if not parameter.advanced]
    footnotes = (
        " ".join(run.model.coefficients(schema).footnotes()) if isinstance(run.model, HasCoefficients) else ""
    )
    return ModelAccount(
        method.summary.removesuffix(".") + ".",
        [f"{parameter.label}: {_setting_text(parameter, values, schema)}" for parameter in parameters],
        f"Judged on {scored.partition.describe(len(scored.rows))}. {predictor.rule}",
        _metric_rows(summary["metrics"]),
        {*summary["metrics"].keys() & TITLES.keys(), *(term.key for term in explained if term)},
        list(dict.fromkeys([*run.notes, *summary["notes"]])),
        _cut(run.model.summary_text(schema)) if isinstance(run.model, Summarised) and not footnotes else "",
        footnotes,
    )


def _cut(printout: str) -> str:
    """Each part by itself, so that a long tree keeps its cp table."""
    parts = (part.splitlines() for part in printout.split("\n\n"))
    return "\n\n".join(
        "\n".join([*lines[:MOST_LISTED], cut_note(len(lines), "line")]).rstrip() for lines in parts
    )


def rule_rows(chart: TreeChart) -> Rows:
    """One a leaf, from left to right."""
    tree, rows = (
        chart.tree,
        [["Node", "If all of these hold", "Then", "Rows", *["Share"] * bool(chart.classes)]],
    )
    for node in tree.preorder[tree.is_leaf[tree.preorder]][:MOST_LISTED].tolist():
        rule = "; ".join(node_conditions(chart, node))
        share = [share_text(chart.share(node))] if chart.classes else []
        rows.append([str(tree.numbers[node]), rule, chart.outcome(node), f"{chart.size[node]:,}", *share])
    return rows


def term_rows(keys: set[str]) -> Rows:
    """For a reader who has no glossary to hand. A metric goes by its name in the tables."""
    rows = []
    for term in (terms()[key] for key in {"judged_rows", *keys}):
        name = TITLES.get(term.key, term.title)
        rows.append([name, f"{term.title}. " * (name.split()[0] not in term.title) + term.meaning])
    return [["Term", "Meaning"], *sorted(rows, key=lambda row: row[0].casefold())]


def _setting_text(parameter: Parameter, values: Params, schema: Schema) -> str:
    if (value := values[parameter.name]) is None:
        if isinstance(parameter, Number) and parameter.usual:
            return f"{number(parameter.usual(schema, values))} (automatic)"
        return parameter.automatic
    if isinstance(parameter, Choice) and isinstance(value, str):
        return parameter.options[value]
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _metric_rows(metrics: dict[str, Any]) -> Rows:
    """In two halves side by side. The metrics with an interval come first."""
    keys = sorted(
        filter(metrics.__contains__, TITLES), key=lambda key: (key != "auc", f"{key}_ci" not in metrics)
    )
    lines = [
        [TITLES[key], metric_text(key, metrics[key]), interval_text(metrics.get(f"{key}_ci"))] for key in keys
    ]
    if not any(line[2] for line in lines):
        return [["Metric", "Value"], *(line[:2] for line in lines)]
    half = (len(lines) + 1) // 2
    pairs = zip_longest(lines[:half], lines[half:], fillvalue=["", ""])
    return [["Metric", "Value", "95% interval", "Metric", "Value"], *([*a, *b[:2]] for a, b in pairs)]
