"""`timberline predict`: the rows of a file, with the answers of a project's selected model."""

from argparse import Namespace

from engine.analysis import run_model
from engine.commands.output import Output
from engine.errors import UserError
from engine.project.exporting import export_predictions
from engine.project.files import refuse_to_overwrite
from engine.project.opening import open_project
from engine.project.predicting import Predictor
from engine.wording import counted


def command(arguments: Namespace) -> Output:
    refuse_to_overwrite(arguments.output, arguments.project, arguments.file)
    if arguments.output.suffix.lower() in (".timberline", ".xlsx", ".xls", ".ods"):
        raise UserError("Predictions are written as CSV, so give --output a name that ends in .csv.")
    project = open_project(arguments.project)
    analysis, notes = project.analysis, []
    if (entry := analysis.model(project.selected)) is None:
        raise UserError(f"{arguments.project.name} holds no model to predict with.")
    if (run := project.runs[analysis.models.index(entry)]) is None:
        run = run_model(project.prepared, entry.spec, analysis.validation)
        notes.append(f"{entry.name} was saved before its fit had finished, so it was fitted now.")
    predictor = Predictor.of(project, run)
    answers = export_predictions(predictor, arguments.file, arguments.output)
    classes, rows = run.data.schema.classes, len(answers.scores)
    values = {
        "model": entry.name,
        "rows": rows,
        "flagged": sum(map(bool, answers.flags)),
        "positive": classes[predictor.positive] if classes else None,
        "threshold": predictor.threshold if len(classes) == 2 else None,
        "output": str(arguments.output),
    }
    text = f"Wrote {counted(rows, 'row')} to {arguments.output}, predicted by {entry.name}. {predictor.rule}"
    return Output(values, lambda: text, [*notes, *answers.notes])
