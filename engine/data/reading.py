"""From a file, or pasted text, to a Table."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.data import limits
from engine.data.blocks import BlockParser
from engine.data.body import body_blocks, read_body
from engine.data.label_columns import label_column
from engine.data.layout import Layout, find_layout
from engine.data.number_columns import number_column
from engine.data.options import ENCODINGS, ReadOptions, Source
from engine.data.pieces import Findings, Labels, ReadColumn, joined
from engine.data.roles import default_role
from engine.data.samples import samples
from engine.data.source import opened
from engine.data.table import Role, Table
from engine.data.text import BLOCK_BYTES, Text, count_byte
from engine.progress import Progress
from engine.wording import quoted, quoted_list

_BYTES_A_COLUMN = 1000  # in a block, so that pandas' fixed cost for a column stays small in wide tables


def read_table(path: Path, options: ReadOptions = ReadOptions(), progress: Progress = Progress()) -> Table:
    return read_source(Path(path), options, progress)


def read_pasted(text: str, options: ReadOptions = ReadOptions(), progress: Progress = Progress()) -> Table:
    return read_source(text, options, progress)


def read_source(source: Source, options: ReadOptions, progress: Progress, whole: bool = True) -> Table:
    """Unless `whole`, only the first megabytes are read, as for a preview."""
    with opened(source, options, progress.part(0, 0.8)) as text:
        progress = progress.part(0.8 if text.sheets else 0, 1)
        progress(0, f"Reading {text.name}")
        layout = _layout(text, options, progress.quiet(), whole)
        columns, notes = _columns(text, layout, options, progress, whole)
    columns = _with_roles(columns, layout, notes, progress)
    settled = replace(
        options,
        encoding=None if text.sheets else text.encoding or "utf_8",
        separator=None if text.sheets else layout.separator,
        decimal=layout.decimal,
        skip_lines=layout.skipped,
        header=layout.header is not None,
        sheet=text.sheet,
    )
    described, values, facts = zip(*columns, strict=True)
    all_notes = (*_source_notes(text, options), *layout.notes, *notes, *_role_notes(columns))
    table = Table(text.name, described, values, facts, all_notes, settled, options, text.sheets)
    if isinstance(source, str):
        return replace(table, pasted=source)
    credit = next((sample.credit for sample in samples().values() if sample.path == source.resolve()), "")
    return replace(table, credit=credit, source=str(source.absolute()))


def written_rows(source: Source, table: Table, progress: Progress = Progress()) -> Iterator[tuple[str, ...]]:
    """The rows and columns of the table that was read from `source`, with each cell as it stands there."""
    with opened(source, table.asked, progress.quiet()) as text:
        layout = _layout(text, table.asked, progress.quiet(), whole=False)
        kept = [j for j, name in enumerate(layout.names) if name in table.positions]
        parser = BlockParser(text.name, layout, table.asked, frozenset(range(layout.width)), progress)
        for pieces in body_blocks(text, parser, []):
            labels = [piece for j in kept if isinstance(piece := pieces[j], Labels)]
            yield from zip(*(np.array(texts, object)[codes] for codes, texts in labels), strict=True)


def _layout(text: Text, options: ReadOptions, progress: Progress, whole: bool) -> Layout:
    limits.check_bytes(text.name, text.size, text.size, limits.MOST_BYTES)
    head = text.head()
    layout = find_layout(
        text.name, head, replace(options, separator="\t") if text.sheets else options, progress
    )
    likely_rows = text.size * (count_byte(head, "\n") + 1) / len(head)
    if whole and (text.packed or likely_rows > min(limits.MOST_ROWS, limits.MOST_CELLS / layout.width) / 2):
        text.check_size(layout.width, progress)
    text.block_bytes = max(BLOCK_BYTES, _BYTES_A_COLUMN * layout.width)
    return layout


def _columns(
    text: Text, layout: Layout, options: ReadOptions, progress: Progress, whole: bool
) -> tuple[list[ReadColumn], list[str]]:
    parser = BlockParser(text.name, layout, options, layout.labels, progress.part(0, 0.9))
    findings = Findings()
    read: dict[int, ReadColumn] = {}
    waiting = list(range(layout.width))
    while waiting:
        pieces, notes = read_body(text, parser, whole)
        for j in waiting:
            if j % (layout.width // 100 + 1) == 0:
                progress(0.9 + 0.1 * len(read) / layout.width, f"Reading {text.name}: checking the columns")
            cells, pieces[j] = joined(layout.names[j], pieces[j], progress), []
            column = None if j in layout.never_numbers else number_column(cells, layout, options, findings)
            if column or cells.parsed is None:
                read[j] = column or label_column(cells, layout, options, findings)
        # Where text turned up late among what had looked like numbers, the column is read again as written.
        waiting = [j for j in waiting if j not in read]
        parser = replace(parser, labels=frozenset(waiting))
    return [read[j] for j in range(layout.width)], [*notes, *findings.notes]


def _with_roles(
    columns: list[ReadColumn], layout: Layout, notes: list[str], progress: Progress
) -> list[ReadColumn]:
    """Without the columns that have neither a name nor a value, which spare separators make."""
    header = [""] * layout.row_names + list(layout.header or [""] * layout.width)
    kept = [j for j, read in enumerate(columns) if header[j].strip() or not np.isnan(read.values).all()]
    kept = kept or [0]
    unnamed = [j for j in kept if layout.header and not header[j].strip()]
    if unnamed:
        names = quoted_list([layout.names[j] for j in unnamed])
        notes.append(f"Where the header has no name, the column is called {names}.")
    result = []
    for j in kept:
        progress.check()
        column, values, facts = columns[j]
        role, reason = default_role(column, values, j == kept[0] and j in unnamed, len(kept))
        result.append(
            ReadColumn(column, values, replace(facts, role=role, reason=reason) if reason else facts)
        )
    return result


def _source_notes(text: Text, options: ReadOptions) -> list[str]:
    if others := [name for name in text.sheets if name != text.sheet]:
        return [f"Read the sheet {quoted(text.sheet or '')}. The workbook also has {quoted_list(others)}."]
    if text.encoding not in (None, "utf_8", options.encoding):
        return [f"Read as {ENCODINGS.get(text.encoding or '', 'Unicode')} text."]
    return []


def _role_notes(columns: list[ReadColumn]) -> list[str]:
    by_reason = defaultdict(list)
    for column, _, facts in columns:
        if facts.role != Role.PREDICTOR:
            by_reason[facts.reason].append(column.name)
    return [
        f"{quoted_list(names)} {'is not a predictor' if len(names) == 1 else 'are not predictors'} "
        f"by default, because {reason}."
        for reason, names in by_reason.items()
    ]
