"""Merging the spellings of one label, such as Yes and yes, unless case is what tells the labels apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection

from engine.data.labels import collation_key, folded
from engine.data.pieces import Cells, Findings
from engine.wording import listed, quoted, quoted_list

_INNER_CAPITAL = re.compile("[a-z][A-Z]")
_MOST_LETTERS_AS_CODES = 9  # answers and grades use few letters, and an alphabet many
_SLIP = 0.2  # a spelling that is rarer than this, against the commonest, is taken for one


def merged(
    cells: Cells, texts: list[str], missing: frozenset[str], any_case: bool, findings: Findings
) -> list[str]:
    """Each text in the commonest spelling of its label."""
    counts: Counter[str] = Counter()
    for text, count in zip(texts, cells.counts.tolist(), strict=True):
        if text not in missing:
            counts[text] += count
    labels = _grouped(counts, folded if any_case else str)
    if apart := _told_apart_by_case(labels, counts):
        findings.add("In ", cells.name, f", case seems to matter, so {quoted_list(apart, 3)} stay apart.")
        labels = _grouped(counts, str)
    usual = {text: spellings[0] for spellings in labels for text in spellings}
    forms = defaultdict(list)
    for written, text in zip(cells.texts, texts, strict=True):
        if text in usual:
            forms[usual[text]].append(written)
    merges = [
        f"{quoted_list([form for form in seen if form != label], 3)} as {quoted(label)}"
        for label, seen in forms.items()
        if len(seen) > 1
    ]
    if merges:
        findings.add(
            "In ",
            cells.name,
            f", labels that differ only in case, spaces or a final full stop merge: {listed(merges, 3)}.",
        )
    return [usual.get(text, text) for text in texts]


def _grouped(counts: Counter[str], key: Callable[[str], str]) -> list[list[str]]:
    """Each label's spellings, the commonest first."""
    groups = defaultdict(list)
    for text in counts:
        groups[key(text)].append(text)
    return [
        sorted(group, key=lambda text: (-counts[text], collation_key(text))) if len(group) > 1 else group
        for group in groups.values()
    ]


def _told_apart_by_case(labels: Collection[list[str]], counts: Counter[str]) -> list[str]:
    """An example, if the column holds genotypes (AA, Aa), phonetic codes (hid, hId) or an alphabet."""
    varied = [spellings for spellings in labels if len(spellings) > 1]
    common = ([text for text in each if counts[text] >= _SLIP * counts[each[0]]] for each in varied)
    rivals = [each for each in common if len({text.removesuffix(".") for text in each}) > 1]
    genotypes = [each for each in varied if any(len(t) == 2 and t[0] == t[1].upper() != t[1] for t in each)]
    codes = [each for each in rivals if any(map(_INNER_CAPITAL.search, each))]
    letters = [each for each in rivals if len(each[0]) == 1]
    # One such label alone, like PhD beside phd, shows no system.
    found = genotypes or codes * (len(codes) > 1) or letters * (len(letters) > _MOST_LETTERS_AS_CODES)
    return found[0] if found else []
