"""Predictions and scores as CSV files that are safe to open in a spreadsheet."""

import codecs
import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from engine.arrays import Floats, Ints
from engine.data.labels import number_label
from engine.data.prepare import Prepared
from engine.data.reading import written_rows
from engine.data.schema import Column, Kind
from engine.data.table import Table
from engine.progress import Progress
from engine.project.files import refuse_to_overwrite, replacing
from engine.project.predicting import Answers, Predictor
from engine.run import Predictions
from engine.wording import spreadsheet_text

FLAG = "flag"
_BATCH = 500


def answer_headers(predictor: Predictor) -> list[str]:
    prefix = "p" if predictor.run.gives_probabilities else "score"
    return ["predicted", *(f"{prefix}_{label}" for label in predictor.run.data.schema.classes)]


def export_predictions(
    predictor: Predictor, source: Path, output: Path, progress: Progress = Progress()
) -> Answers:
    """The rows of `source` as they are written there, each with its answer."""
    refuse_to_overwrite(output, source)
    table, answers = predictor.read(source, progress.part(0, 0.5))
    added = answer_headers(predictor) + [FLAG] * any(answers.flags)
    rows = zip(
        _as_written(source, table), _answer_cells(predictor, answers.scores), answers.flags, strict=True
    )
    lines = ([*_safe(cells), *answer, *_safe([flag] * (FLAG in added))] for cells, answer, flag in rows)
    write_csv(output, [*_apart(table.names, added), *added], lines, len(table), progress.part(0.5, 1))
    return answers


def export_scores(
    predictor: Predictor,
    prepared: Prepared,
    scored: Predictions,
    output: Path,
    progress: Progress = Progress(),
) -> None:
    """The scores that the model was judged on, with each row's number in the table and any id columns."""
    table, target = prepared.table, predictor.run.data.schema.target
    row_ids = predictor.run.data.row_ids[scored.rows]
    ids = [name for name in prepared.choices.ids if name != target.name]
    added = {"row": (Column(""), row_ids + 1)}
    if scored.folds is not None:
        added["fold"] = (Column(""), scored.folds + 1)
    own = [*((table.column(name), table.values_of(name)[row_ids]) for name in ids), (target, scored.truth)]
    columns = [cell_texts(column, values) for column, values in (*added.values(), *own)]
    answers = answer_headers(predictor)
    headers = [*added, *_apart([*ids, target.name], [*added, *answers]), *answers]
    rows = zip(*columns, _answer_cells(predictor, scored.scores), strict=True)
    write_csv(output, headers, ([*_safe(cells), *answer] for *cells, answer in rows), len(row_ids), progress)


def write_csv(
    path: Path, headers: Sequence[str], rows: Iterable[Sequence[str]], count: int, progress: Progress
) -> None:
    """UTF-8. Excel reads that wrongly without a byte order mark, so a file gets one where it matters."""
    pieces = [_csv([_safe(headers)])]
    lines = iter(rows)
    while batch := list(islice(lines, _BATCH)):
        progress(len(pieces) * _BATCH / (count + _BATCH), f"Writing {path.name}")
        pieces.append(_csv(batch))
    with replacing(path) as file:
        file.write(b"" if all(piece.isascii() for piece in pieces) else codecs.BOM_UTF8)
        file.writelines(pieces)


def cell_texts(column: Column, values: Floats | Ints) -> Iterator[str]:
    for start in range(0, len(values), _BATCH):
        for value in values[start : start + _BATCH].tolist():
            if math.isnan(value):
                yield ""
            else:
                yield column.levels[int(value)] if column.levels else number_label(value)


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _safe(cells: Iterable[str]) -> list[str]:
    return list(map(spreadsheet_text, cells))


def _apart(names: Sequence[str], added: Sequence[str]) -> list[str]:
    """The input's names, changed where a column that we add has the same."""
    taken, result = {*names, *added}, []
    for name in names:
        if name in added:
            while name in taken:
                name += "_input"
        result.append(name)
    return result


def _as_written(source: Path, table: Table) -> Iterator[Sequence[str]]:
    """But with decimal points, as in the columns that we add."""
    numbers = [j for j, column in enumerate(table.columns) if column.kind == Kind.NUMBER]
    with_commas = [j for j in numbers if table.facts[j].decimal == ","]
    for row, written in enumerate(written_rows(source, table)):
        cells = list(written)
        for j in with_commas:
            if not math.isnan(value := table.values[j][row]):
                cells[j] = number_label(value)
        yield cells


def _answer_cells(predictor: Predictor, scores: Floats) -> Iterator[Sequence[str]]:
    numbers = (cell_texts(Column(""), values) for values in scores.reshape(len(scores), -1).T)
    if scores.ndim == 1:
        return zip(*numbers, strict=True)
    labels = [*_safe(predictor.run.data.schema.classes), ""]  # NO_ANSWER picks the last
    return zip((labels[k] for k in predictor.classes(scores)), *numbers, strict=True)
