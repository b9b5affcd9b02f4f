"""Deciding what a column is, and turning its cells into values."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.blocks import Labels, Piece
from engine.data.dates import date_order
from engine.data.labels import collation_key, folded, number_label, tidy
from engine.data.layout import Layout
from engine.data.missing import WORDS, missing_in_numbers, missing_in_text
from engine.data.numbers import decimal_votes, is_number, parse_number, unit_of
from engine.data.options import DECIMALS, ReadOptions
from engine.data.schema import Column, Kind
from engine.data.table import ColumnFacts
from engine.progress import Progress
from engine.wording import counted, listed, quoted, quoted_list

Result = TypeVar("Result")

MOST_LEVELS = 1000
_SAMPLE = 300


class ReadColumn(NamedTuple):
    column: Column
    values: Floats
    facts: ColumnFacts


@dataclass
class ColumnReader:
    layout: Layout
    options: ReadOptions
    progress: Progress
    # The words before and after the names of the columns that a note holds for, so that like notes are one.
    findings: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))

    def read(self, name: str, pieces: list[Piece], as_labels: bool) -> ReadColumn | None:
        """None if some blocks were parsed as numbers although the column has to be judged as written."""
        parsed = [piece for piece in pieces if not isinstance(piece, Labels)]
        if len(parsed) == len(pieces):
            return self._finite(name, np.concatenate(parsed), ColumnFacts(decimal=self.layout.decimal))
        codes, texts = self._joined(pieces)
        counts = np.bincount(codes[codes >= 0], minlength=len(texts))
        numbers = None if as_labels else self._numbers(name, codes, texts, counts, parsed)
        return numbers or (None if parsed else self._labels(name, codes, texts, counts))

    def note(self, name: str, before: str, after: str) -> None:
        self.findings[before, after].append(name)

    @property
    def notes(self) -> list[str]:
        return [f"{before}{quoted_list(names)}{after}" for (before, after), names in self.findings.items()]

    def _each(self, work: Callable[[str], Result], texts: Sequence[str]) -> list[Result]:
        results: list[Result] = []
        for start in range(0, len(texts), 5000):
            self.progress.check()
            results += [work(text) for text in texts[start : start + 5000]]
        return results

    def _joined(self, pieces: list[Piece]) -> tuple[Ints, list[str]]:
        """Each row's position among the distinct texts, or -1 where a number was parsed."""
        positions: dict[str, int] = {}
        codes = []
        for piece in pieces:
            if isinstance(piece, Labels):
                lookup = self._each(lambda text: positions.setdefault(text, len(positions)), piece.texts)
                codes.append(np.array(lookup, np.int64)[piece.codes])
            else:
                codes.append(np.full(len(piece), -1, np.int64))
        return np.concatenate(codes), list(positions)

    def _numbers(
        self, name: str, codes: Ints, written: list[str], counts: Ints, parsed: list[Floats]
    ) -> ReadColumn | None:
        missing = missing_in_numbers(self.options)
        sample = [text for text in map(tidy, _spread(written)) if text not in missing]
        if not parsed and len(sample) > 20 and sum(map(is_number, sample)) < 0.4 * len(sample):
            return None
        texts = self._each(tidy, written)
        decimal, doubtful = self._decimal(sample)
        numbers = np.array(self._each(lambda text: parse_number(text, decimal), texts))
        absent = np.array(self._each(missing.__contains__, texts)) | np.isin(numbers, self._missing_numbers())
        numbers[absent] = np.nan
        stray = np.isnan(numbers) & ~absent
        values = numbers[codes]
        if parsed:
            values[codes < 0] = np.concatenate(parsed)
        words = [code for code in np.flatnonzero(stray) if not is_number(texts[code])]
        if not _mostly_numbers(
            values, counts[words], [texts[code] for code in np.flatnonzero(absent)], self.options
        ):
            return None
        if parsed and decimal != self.layout.decimal:
            return None
        rows = np.flatnonzero(stray[codes] & (codes >= 0))
        facts = ColumnFacts(
            decimal=decimal, stray_rows=rows, stray_texts=tuple(texts[c] for c in codes[rows])
        )
        self._note_numbers(name, facts, doubtful, [text for text in sample if is_number(text)])
        return self._finite(name, values, facts)

    def _missing_numbers(self) -> list[float]:
        return [parse_number(text, self.layout.decimal) for text in self.options.missing]

    def _decimal(self, sample: list[str]) -> tuple[str, str | None]:
        """The column's decimal mark, and a cell that could be read otherwise if none settles it."""
        votes, either = decimal_votes(sample)
        if self.options.decimal is None and votes["."] != votes[","]:
            return max(votes, key=votes.__getitem__), None
        if self.options.decimal or self.layout.decimal_known:
            return self.layout.decimal, None if self.options.decimal else either
        return ("," if self.layout.separator == ";" and either and "," in either else "."), either

    def _note_numbers(self, name: str, facts: ColumnFacts, doubtful: str | None, sample: list[str]) -> None:
        if doubtful:
            self.note(name, "In ", doubt_note(doubtful, facts.decimal))
        elif facts.decimal != self.layout.decimal and any(facts.decimal in text for text in sample):
            self.note(name, "Read ", f" with a decimal {DECIMALS[facts.decimal]}.")
        units = sorted({unit_of(text) for text in sample})
        if signs := [unit for unit in units if unit]:
            mixed = (
                " Not every cell has the same sign: check that they are on one scale."
                if len(units) > 1
                else ""
            )
            self.note(name, "Read ", f" as numbers, without the {quoted_list(signs)}.{mixed}")
        if count := len(facts.stray_rows):
            cells = zip(facts.stray_rows.tolist(), facts.stray_texts, strict=True)
            named = listed([f"{quoted(text)} in row {row + 1:,}" for row, text in cells], 6)
            verbs = "is no number and counts" if count == 1 else "are no numbers and count"
            self.note(name, "In ", f", {named} {verbs} as missing.")

    def _finite(self, name: str, values: Floats, facts: ColumnFacts) -> ReadColumn:
        if (infinite := np.isinf(values)).any():
            values[infinite] = np.nan
            self.note(name, "In ", f", {counted(int(infinite.sum()), 'infinite value')} counted as missing.")
        return ReadColumn(Column(name), values, facts)

    def _labels(self, name: str, codes: Ints, written: list[str], counts: Ints) -> ReadColumn:
        texts = self._each(tidy, written)
        missing = missing_in_text(self.options)
        if words := sorted(WORDS.intersection(missing).intersection(texts)):
            self.note(
                name,
                "In ",
                f", {quoted_list(words)} is taken to mean missing. Import can keep it as a label.",
            )
        broken = next((code for code, text in enumerate(texts) if "\n" in text), None)
        if broken is not None:
            self.note(
                name,
                "In ",
                f", cells run over several lines, first in row {np.argmax(codes == broken) + 1:,}.",
            )
        present = [code for code, text in enumerate(texts) if text not in missing]
        day_first = date_order([texts[code] for code in _spread(present)])
        if (
            len(present) > 10 * MOST_LEVELS
        ):  # too many for a category however they merge, so not worth sorting
            levels, spelled = list(dict.fromkeys(texts[code] for code in present)), texts
        else:
            spelled = self._merged(name, written, texts, counts, present)
            levels = sorted({spelled[code] for code in present}, key=collation_key)
        position = {level: code for code, level in enumerate(levels)}
        values = np.array(self._each(lambda text: position.get(text, np.nan), spelled), np.float64)[codes]
        kind = Kind.DATE if day_first is not None else _label_kind(levels, int(counts[present].sum()))
        facts = ColumnFacts(decimal=self.layout.decimal, day_first=bool(day_first))
        return ReadColumn(Column(name, kind, tuple(levels)), values, facts)

    def _merged(
        self, name: str, written: list[str], texts: list[str], counts: Ints, present: list[int]
    ) -> list[str]:
        """Each text in the commonest spelling of its label."""
        key = folded if self.options.merge_case else str
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        forms: dict[str, list[str]] = defaultdict(list)
        for code in present:
            spellings[key(texts[code])][texts[code]] += int(counts[code])
            forms[key(texts[code])].append(written[code])
        usual = {
            label: max(sorted(seen, key=collation_key), key=seen.__getitem__)
            for label, seen in spellings.items()
        }
        merges = [
            f"{quoted_list([form for form in seen if form != usual[label]], 3)} as {quoted(usual[label])}"
            for label, seen in forms.items()
            if len(seen) > 1
        ]
        if merges:
            self.note(
                name, "In ", f", labels that differ only in case or spaces are merged: {listed(merges, 3)}."
            )
        spelled = list(texts)
        for code in present:
            spelled[code] = usual[key(texts[code])]
        return spelled


def doubt_note(text: str, decimal: str) -> str:
    return (
        f", {quoted(text)} is ambiguous and is taken as {number_label(parse_number(text, decimal))}. "
        "If that is wrong, choose the decimal mark on import."
    )


def _spread(items: list[Result]) -> list[Result]:
    return items[:: len(items) // (10 * _SAMPLE) + 1]


def _mostly_numbers(values: Floats, word_counts: Ints, absent: list[str], options: ReadOptions) -> bool:
    """Whether words among the numbers are slips. One that recurs among few numbers is a level, like 3+."""
    present = values[~np.isnan(values)]
    words = int(word_counts.sum())
    if not len(present):
        return not words and missing_in_text(options).issuperset(absent)
    share = words / (words + len(present))
    if share <= 0.01:
        return True
    if len(np.unique(present[:100_000])) > 10:
        return share <= 0.2 or (share <= 0.6 and len(word_counts) <= 3)
    return word_counts.max() == 1 and (share <= 0.2 or (words == 1 and len(present) >= 2))


def _label_kind(levels: list[str], cells: int) -> Kind:
    if len(levels) > MOST_LEVELS or (len(levels) >= 10 and len(levels) > 0.9 * cells):
        return Kind.TEXT
    wordy = sum(len(level.split()) >= 5 for level in levels) > len(levels) / 2
    crowded = len(levels) > cells / 2 and (len(levels) > 30 or (wordy and len(levels) > 3))
    return Kind.TEXT if crowded else Kind.CATEGORY
