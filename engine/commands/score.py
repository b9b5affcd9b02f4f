"""`timberline score`: judge columns of ready-made scores."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from engine.analysis import run_model
from engine.commands.output import Output
from engine.data.choices import default_choices, default_positive, find_class, with_predictors
from engine.data.prepare import prepare
from engine.data.reading import read_table
from engine.evaluation.summary import delong_p, summarise
from engine.evaluation.text import summary_text
from engine.folds import Method, Validation
from engine.run import Spec
from engine.wording import number


def command(arguments: Namespace) -> Output:
    table = read_table(arguments.file)
    names = [table.column(name).name for name in arguments.score]
    choices = replace(with_predictors(table, default_choices(table, arguments.truth), names), as_classes=True)
    prepared = prepare(table, choices)
    schema = prepared.data.schema
    positive = (
        default_positive(prepared.data)
        if arguments.positive is None
        else find_class(schema, arguments.positive)
    )
    label = schema.classes[positive]
    threshold = 0.5 if arguments.threshold is None else arguments.threshold

    specs = [Spec("column", {"column": name, "points_to": label}) for name in names]
    runs = [run_model(prepared, spec, Validation(Method.NONE)) for spec in specs]
    scored = [run.on() for run in runs]
    summaries = [summarise(each, schema, positive, threshold) for each in scored]
    values: dict[str, Any] = {
        "positive": label,
        "scores": [{"name": name, **summary} for name, summary in zip(names, summaries, strict=True)],
    }
    notes = [*table.notes, *prepared.account.sentences]
    for name, run, summary in zip(names, runs, summaries, strict=True):
        notes += [*run.notes, *(f"{name}: {note}" for note in summary["notes"])]
        if arguments.threshold is None and not run.gives_probabilities:
            notes.append(f"{name}: 0.5 may be no useful threshold on this scale. Give one with --threshold.")
    blocks = [
        f"{name}\n{summary_text(summary, schema.classes, positive)}"
        for name, summary in zip(names, summaries, strict=True)
    ]
    if len(scored) == 2:
        values["delong_p"] = p_value = delong_p(scored[0], scored[1], positive)
        blocks.append(f"DeLong’s test that the two AUCs are equal: p = {number(p_value)}")
    return Output(values, lambda: "\n\n".join(blocks), notes)
