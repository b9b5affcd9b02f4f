"""Coding a column of labels, and deciding whether it is a category, dates or text."""

from itertools import compress

import numpy as np

from engine.arrays import Bools
from engine.data.dates import date_order
from engine.data.labels import collation_key
from engine.data.layout import Layout
from engine.data.limits import MOST_LEVELS, MOST_SORTED_LEVELS
from engine.data.missing import WORDS, missing_in_text
from engine.data.options import ReadOptions
from engine.data.pieces import JUDGED_TEXTS, Cells, Findings, ReadColumn, distinct, each
from engine.data.schema import Column, Kind
from engine.data.spellings import merged
from engine.data.table import ColumnFacts
from engine.selecting import evenly
from engine.wording import quoted_list


def label_column(cells: Cells, layout: Layout, options: ReadOptions, findings: Findings) -> ReadColumn:
    missing = missing_in_text(options)
    texts = cells.tidied()
    absent = np.array(each(missing.__contains__, texts, cells.progress), bool)
    _note_oddities(cells, texts, absent, findings)
    if len(texts) <= MOST_SORTED_LEVELS:
        texts = merged(cells, texts, missing, options.merge_case, findings)
        levels = sorted(set(texts) - missing, key=collation_key)
        position = {level: code for code, level in enumerate(levels)}
        codes = np.array([position.get(text, np.nan) for text in texts], np.float64)
    else:  # too many for a category however they merge, so not worth merging or sorting
        levels, codes = (
            list(compress(texts, (~absent).tolist())),
            np.where(absent, np.nan, np.cumsum(~absent) - 1),
        )
        if texts != cells.texts:
            codes[~absent], levels = distinct(levels, cells.progress)
    values = codes[cells.codes]
    day_first = date_order(evenly(levels, JUDGED_TEXTS)[::10] if len(levels) > 300 else levels)
    kind = Kind.DATE if day_first is not None else _kind(levels, int((~np.isnan(values)).sum()))
    facts = ColumnFacts(decimal=layout.decimal, day_first=bool(day_first))
    return ReadColumn(Column(cells.name, kind, tuple(levels)), values, facts)


def _note_oddities(cells: Cells, texts: list[str], absent: Bools, findings: Findings) -> None:
    if words := sorted(WORDS.intersection(texts[code] for code in np.flatnonzero(absent))):
        advice = "An import setting can keep it as a label."
        findings.add("In ", cells.name, f", {quoted_list(words)} is taken to mean missing. {advice}")
    broken = next((code for code, text in enumerate(texts) if "\n" in text), None)
    if broken is not None:
        row = int(np.argmax(cells.codes == broken)) + 1
        findings.add("In ", cells.name, f", quoted cells run over several lines, as in row {row:,}.")


def _kind(levels: list[str], filled: int) -> Kind:
    if len(levels) > MOST_LEVELS or (len(levels) >= 10 and len(levels) > 0.9 * filled):
        return Kind.TEXT
    wordy = sum(len(level.split()) >= 5 for level in levels) > len(levels) / 2
    crowded = len(levels) > filled / 2 and (len(levels) > 30 or (wordy and len(levels) > 3))
    return Kind.TEXT if crowded or (wordy and len(levels) > max(filled / 5, 10)) else Kind.CATEGORY
