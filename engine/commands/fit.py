"""`timberline fit`: fit one model and test it."""

from argparse import Namespace
from dataclasses import replace

from engine.analysis import Analysis, Project, run_model, with_classes_named
from engine.commands.output import Output
from engine.data.choices import default_choices, find_class
from engine.data.prepare import prepare
from engine.data.reading import read_table
from engine.data.schema import Task
from engine.errors import UserError
from engine.evaluation.decision import threshold_for
from engine.evaluation.summary import summarise, with_folds
from engine.evaluation.text import summary_text
from engine.folds import SEED, Method, Validation
from engine.models.abilities import Summarised
from engine.models.registry import learner
from engine.run import Run, Spec
from engine.wording import counted, quoted


def command(arguments: Namespace) -> Output:
    spec = _spec(arguments)
    validation = Validation(Method(arguments.validation), seed=SEED.read(arguments.seed))
    table = read_table(arguments.file)
    choices = default_choices(table, arguments.target, arguments.ignore, arguments.fold_column)
    if arguments.task:
        choices = replace(choices, as_classes=arguments.task == Task.CLASSIFICATION)
    prepared = prepare(table, choices)
    schema = prepared.data.schema
    if arguments.task not in (None, schema.task):
        raise UserError(f"{quoted(schema.target.name)} holds labels, and regression needs numbers.")
    label = None if arguments.positive is None else schema.classes[find_class(schema, arguments.positive)]
    analysis = Analysis(table, choices, validation, positive=label)
    positive = analysis.positive_class(prepared.data)
    spec = with_classes_named(spec, schema, positive)

    run = run_model(prepared, spec, validation)
    chosen = {} if arguments.threshold is None else {run.scale: arguments.threshold}
    threshold = threshold_for(run, positive, chosen)
    summary = with_folds(summarise(run.on(), schema, positive, threshold, run.loss), run.on(), positive)
    model = run.model if isinstance(run.model, Summarised) else None
    values = {
        "task": schema.task.value,
        "classes": list(schema.classes),
        "positive": schema.classes[positive] if schema.classes else None,
        "rows_used": len(run.data),
        "fit_seconds": run.fit_seconds,
        **(model.summary(run.data.schema) if model else {}),
        **summary,
    }
    if arguments.save:
        _save(Project(analysis.with_model(spec), prepared, (run,), 0, chosen), arguments)

    def text() -> str:
        about = [model.summary_text(run.data.schema)] if model else []
        return "\n\n".join([_heading(run), *about, summary_text(summary, schema.classes, positive)])

    notes = [*table.notes, *prepared.notes, *run.notes, *summary["notes"]]
    if arguments.threshold is not None and len(schema.classes) != 2:
        notes.append("The threshold is not used: it decides between two classes.")
    return Output(values, text, notes)


def _spec(arguments: Namespace) -> Spec:
    """Checked before the file is read, so that a slip costs no wait."""
    given = dict(arguments.set)
    checked = learner(arguments.model).complete(given)
    return Spec(
        arguments.model, {name: checked[name] for name in given}, arguments.balance, arguments.calibrate
    )


def _save(project: Project, arguments: Namespace) -> None:
    from engine.project.saving import save_project

    if arguments.save.resolve() == arguments.file.resolve():
        raise UserError("--save names the data file itself. Give the project another name.")
    save_project(project, arguments.save)


def _heading(run: Run) -> str:
    schema = run.data.schema
    return (
        f"{learner(run.spec.learner).title} for “{schema.target.name}”, from {counted(len(run.data), 'row')} "
        f"and {counted(len(schema.predictors), 'predictor')}, with seed {run.validation.seed}."
    )
