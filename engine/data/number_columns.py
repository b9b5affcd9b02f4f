"""Deciding whether a column holds numbers, and by which convention they are written."""

import re
from collections import Counter

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.labels import number_label, tidy
from engine.data.layout import Layout
from engine.data.missing import missing_in_numbers, missing_in_text
from engine.data.numbers import decimal_votes, is_number, parse_number, sign_of
from engine.data.options import DECIMALS, ReadOptions
from engine.data.pieces import JUDGED_TEXTS, Cells, Findings, ReadColumn, each
from engine.data.schema import Column
from engine.data.table import ColumnFacts
from engine.selecting import evenly
from engine.wording import counted, listed, quoted, quoted_list

_FEW = 10  # so many distinct numbers could as well be the levels of a category
_WITH_UNIT = re.compile(r".*\d( ?(?:[^\W\d_]|°)[^\s]{0,9})")


def number_column(
    cells: Cells, layout: Layout, options: ReadOptions, findings: Findings
) -> ReadColumn | None:
    """None if it holds labels, or if blocks were parsed by a convention that is not the column's."""
    if cells.parsed is not None and not cells.texts:
        return _finite(cells.name, cells.parsed, ColumnFacts(decimal=layout.decimal), findings)
    missing = missing_in_numbers(options)
    sample = [text for text in map(tidy, evenly(cells.texts, JUDGED_TEXTS)) if text not in missing]
    unit = _shared_unit(sample) if cells.parsed is None else ""
    sample = [text.removesuffix(unit) for text in sample]
    if cells.parsed is None and len(sample) > 20 and sum(map(is_number, sample)) < 0.4 * len(sample):
        return None
    decimal, doubtful = _decimal(sample, layout, options)
    if cells.parsed is not None and decimal != layout.decimal:
        return None

    texts = cells.tidied()
    numbers = np.array(
        each(lambda text: parse_number(text.removesuffix(unit), decimal), texts, cells.progress)
    )
    absent = np.array(each(missing.__contains__, texts, cells.progress))
    absent |= np.isin(numbers, [parse_number(text, decimal) for text in options.missing])
    numbers[absent] = np.nan
    stray = np.isnan(numbers) & ~absent
    values = numbers[cells.codes]
    if cells.parsed is not None:
        values[cells.codes < 0] = cells.parsed
    words = [code for code in np.flatnonzero(stray) if not is_number(texts[code])]
    if np.isnan(values).all():
        if not missing_in_text(options).issuperset(texts):
            return None
    elif not _mostly_numbers(values[~np.isnan(values)], cells.counts[words], sample):
        if cells.parsed is None and 0 < cells.counts[words].sum() < len(values) / 2:
            beside = quoted_list([texts[code] for code in words], 3)
            findings.add(
                "The numbers in ", cells.name, f" are taken as labels, as they stand beside {beside}."
            )
        return None

    rows = np.flatnonzero(stray[cells.codes] & (cells.codes >= 0))
    strays = tuple(texts[code] for code in cells.codes[rows])
    facts = ColumnFacts(decimal=decimal, unit=unit, stray_rows=rows, stray_texts=strays)
    _note_convention(cells.name, facts, layout, doubtful, sample, findings)
    _note_strays(cells.name, facts, findings)
    return _finite(cells.name, values, facts, findings)


def _shared_unit(sample: list[str]) -> str:
    """The word after nearly every number, as in 3.2 kg."""
    if len(sample) <= _FEW:
        return ""
    endings = Counter(found[1] for text in sample if len(text) < 40 and (found := _WITH_UNIT.fullmatch(text)))
    return next((unit for unit, count in endings.items() if count >= 0.8 * len(sample)), "")


def _decimal(sample: list[str], layout: Layout, options: ReadOptions) -> tuple[str, str | None]:
    """The column's decimal mark, and a cell that could be read otherwise if no other cell settles it."""
    if options.decimal:
        return options.decimal, None
    votes, either = decimal_votes(sample)
    if votes["."] != votes[","]:
        return max(votes, key=votes.__getitem__), None
    if layout.decimal_known:
        return layout.decimal, either
    return ("," if layout.separator == ";" and either and "," in either else "."), either


def _mostly_numbers(present: Floats, word_counts: Ints, sample: list[str]) -> bool:
    """Whether any words are slips. One that recurs among few numbers is a level, like 3+."""
    words = int(word_counts.sum())
    share = words / (words + len(present))
    different = len(np.unique(present[:100_000]))
    if different > _FEW or different > max(4, 0.7 * len(present)):
        return share <= 0.2 or (share <= 0.6 and len(word_counts) <= 3)
    if any(re.fullmatch(r"\d-|\(\d\)", text) for text in sample):  # grades or item numbers, not debits
        return False
    return share <= 0.01 or (word_counts.max() == 1 and (share <= 0.2 or (words == 1 and len(present) >= 2)))


def _note_convention(
    name: str, facts: ColumnFacts, layout: Layout, doubtful: str | None, sample: list[str], findings: Findings
) -> None:
    if doubtful:
        taken = number_label(parse_number(doubtful, facts.decimal))
        advice = "If that is wrong, choose the decimal mark on import."
        findings.add("In ", name, f", {quoted(doubtful)} is ambiguous and is taken as {taken}. {advice}")
    elif facts.decimal != layout.decimal and any(facts.decimal in text for text in sample):
        findings.add("Read ", name, f" with a decimal {DECIMALS[facts.decimal]}.")
    signs = {facts.unit.strip() or sign_of(text) for text in sample if is_number(text)}
    if dropped := sorted(signs - {""}):
        mixed = (
            " Not every cell has the same sign: check that they are on one scale." if len(signs) > 1 else ""
        )
        findings.add("Read ", name, f" as numbers, without the {quoted_list(dropped)}.{mixed}")


def _note_strays(name: str, facts: ColumnFacts, findings: Findings) -> None:
    if facts.stray_texts:
        first = zip(facts.stray_rows[:6], facts.stray_texts, strict=False)
        cells = [*(f"{quoted(text)} in row {row + 1:,}" for row, text in first), *facts.stray_texts[6:]]
        verbs = "is no number and counts" if len(cells) == 1 else "are no numbers and count"
        findings.add("In ", name, f", {listed(cells, 6)} {verbs} as missing.")


def _finite(name: str, values: Floats, facts: ColumnFacts, findings: Findings) -> ReadColumn:
    if (infinite := np.isinf(values)).any():
        values[infinite] = np.nan
        count = int(infinite.sum())
        findings.add(
            "In ", name, f", {counted(count, 'infinite value counts', 'infinite values count')} as missing."
        )
    return ReadColumn(Column(name), values, facts)
