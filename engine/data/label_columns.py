"""Coding a column of labels, and deciding whether it is a category, dates or text."""

from collections import Counter, defaultdict

import numpy as np

from engine.data.dates import date_order
from engine.data.labels import collation_key, folded, tidy
from engine.data.layout import Layout
from engine.data.limits import MOST_LEVELS, MOST_SORTED_LEVELS
from engine.data.missing import WORDS, missing_in_text
from engine.data.options import ReadOptions
from engine.data.pieces import Cells, Findings, ReadColumn, each, spread
from engine.data.schema import Column, Kind
from engine.data.table import ColumnFacts
from engine.wording import listed, quoted, quoted_list


def label_column(cells: Cells, layout: Layout, options: ReadOptions, findings: Findings) -> ReadColumn:
    missing = missing_in_text(options)
    texts = each(tidy, cells.texts, cells.progress)
    _note_oddities(cells, texts, missing, findings)
    position: dict[str, int] = {}
    # With too many labels for a category however they merge, they are not worth merging or sorting.
    if len(texts) <= MOST_SORTED_LEVELS:
        texts = _merged(cells, texts, missing, options.merge_case, findings)
        position = {level: code for code, level in enumerate(sorted(set(texts) - missing, key=collation_key))}
    codes = each(
        lambda text: np.nan if text in missing else position.setdefault(text, len(position)),
        texts,
        cells.progress,
    )
    values, levels = np.array(codes, np.float64)[cells.codes], list(position)
    day_first = date_order(spread(levels)[::10] if len(levels) > 300 else levels)
    kind = Kind.DATE if day_first is not None else _kind(levels, int((~np.isnan(values)).sum()))
    facts = ColumnFacts(decimal=layout.decimal, day_first=bool(day_first))
    return ReadColumn(Column(cells.name, kind, tuple(levels)), values, facts)


def _note_oddities(cells: Cells, texts: list[str], missing: frozenset[str], findings: Findings) -> None:
    if words := sorted((WORDS & missing) & {text for text in texts if len(text) < 5}):
        advice = "An import setting keeps it as a label."
        findings.add("In ", cells.name, f", {quoted_list(words)} is taken to mean missing. {advice}")
    broken = next((code for code, text in enumerate(texts) if "\n" in text), None)
    if broken is not None:
        row = int(np.argmax(cells.codes == broken)) + 1
        findings.add("In ", cells.name, f", quoted cells run over several lines, as in row {row:,}.")


def _merged(
    cells: Cells, texts: list[str], missing: frozenset[str], any_case: bool, findings: Findings
) -> list[str]:
    """Each text in the commonest spelling of its label."""
    key = folded if any_case else str
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    forms: dict[str, list[str]] = defaultdict(list)
    for written, text, count in zip(cells.texts, texts, cells.counts.tolist(), strict=True):
        if text not in missing:
            spellings[key(text)][text] += count
            forms[key(text)].append(written)
    usual = {
        label: max(sorted(seen, key=collation_key), key=seen.__getitem__) for label, seen in spellings.items()
    }
    merges = [
        f"{quoted_list([form for form in seen if form != usual[label]], 3)} as {quoted(usual[label])}"
        for label, seen in forms.items()
        if len(seen) > 1
    ]
    if merges:
        findings.add(
            "In ", cells.name, f", labels that differ only in case or spaces merge: {listed(merges, 3)}."
        )
    return [text if text in missing else usual[key(text)] for text in texts]


def _kind(levels: list[str], filled: int) -> Kind:
    if len(levels) > MOST_LEVELS or (len(levels) >= 10 and len(levels) > 0.9 * filled):
        return Kind.TEXT
    wordy = sum(len(level.split()) >= 5 for level in levels) > len(levels) / 2
    crowded = len(levels) > filled / 2 and (len(levels) > 30 or (wordy and len(levels) > 3))
    return Kind.TEXT if crowded or (wordy and len(levels) > max(filled / 5, 10)) else Kind.CATEGORY
