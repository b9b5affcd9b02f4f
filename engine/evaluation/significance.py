"""Tests of whether two models differ, each with a sentence on what it found."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.evaluation.comparison import Entrant
from engine.evaluation.curve import curve_of
from engine.evaluation.delong import paired_z
from engine.evaluation.losses import regression_metrics
from engine.evaluation.paired import on_shared_rows
from engine.evaluation.venkatraman import venkatraman
from engine.normal import two_sided_p
from engine.progress import Progress
from engine.run import Partition, Predictions
from engine.wording import number

LEVEL = 0.05
FEW_DISAGREEMENTS = 25

_CHANCE = "Chance alone could well give this difference."
_SHARED_TRAINING = "p is approximate: it takes the rows as independent, but {} share training rows."
_CAVEATS = {
    Partition.OUT_OF_FOLD: _SHARED_TRAINING.format("the models of pooled folds"),
    Partition.OUT_OF_BAG: _SHARED_TRAINING.format("the trees behind out-of-bag scores"),
    Partition.TRAINING: "On training rows the tests favour whichever model overfits more.",
}


@dataclass(frozen=True)
class Finding:
    title: str
    statistic: str
    p: float | None
    sentence: str


@dataclass(frozen=True)
class Contest:
    findings: tuple[Finding, ...]
    caveats: tuple[str, ...]


def p_text(p: float | None) -> str:
    if p is None:
        return "p undefined"
    return "p < 0.0001" if p < 0.0001 else f"p = {p:.4f}"


def mcnemar(only_first: int, only_second: int) -> tuple[float, float, float]:
    """From the rows that just one model gets right: χ² with continuity correction, its p, and the exact p."""
    from scipy.special import bdtr

    if only_first == only_second:
        return 0.0, 1.0, 1.0
    chi_square = (abs(only_first - only_second) - 1) ** 2 / (only_first + only_second)
    exact = 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5))
    return chi_square, two_sided_p(math.sqrt(chi_square)), min(exact, 1.0)


def paired_t(gaps: Floats) -> tuple[float, float] | None:
    from scipy.special import stdtr

    if not gaps.any():
        return 0.0, 1.0
    if gaps.min() == gaps.max():
        return None
    gaps = gaps / np.abs(gaps).max()
    t = float(gaps.mean() / gaps.std(ddof=1)) * math.sqrt(len(gaps))
    return t, 2 * float(stdtr(len(gaps) - 1, -abs(t)))


def contest(first: Entrant, second: Entrant, positive: int, progress: Progress) -> Contest:
    """Every test that applies, on the rows that both models scored."""
    a, b = on_shared_rows(first.predictions, second.predictions)
    if not len(a.rows):
        return Contest((), ("The two models scored no rows in common, so they cannot be tested.",))
    caveats = [_CAVEATS[kind] for kind in _CAVEATS if kind in (a.partition, b.partition)]
    if len(a.rows) < max(len(first.predictions.rows), len(second.predictions.rows)):
        caveats.append(f"Only the {len(a.rows):,} rows that both models scored are used.")
    names = first.name, second.name
    if a.scores.ndim == 1:
        return Contest((_squared_errors(a, b, names),), tuple(caveats))
    if many := a.scores.shape[1] > 2:
        caveats.append("The first two tests are for the positive class against the rest.")
    right_a, right_b = first.classify(a, positive) == a.truth, second.classify(b, positive) == b.truth
    findings = (
        _areas(a, b, positive, names),
        _curves(a, b, positive, first.run.validation.seed, progress),
        _mistakes(int((right_a & ~right_b).sum()), int((right_b & ~right_a).sum()), names, many),
    )
    return Contest(findings, tuple(caveats))


def _verdict(p: float, first_wins: bool, names: tuple[str, str], claim: str) -> str:
    return f"{names[0 if first_wins else 1]} {claim}, by more than chance explains." if p < LEVEL else _CHANCE


def _areas(a: Predictions, b: Predictions, positive: int, names: tuple[str, str]) -> Finding:
    title = "Does one rank the rows better? DeLong’s test of the AUCs"
    z = paired_z(a.scores[:, positive], b.scores[:, positive], a.truth == positive)
    if z is None:
        return Finding(title, "", None, "The test needs at least two positive and two negative rows.")
    p = two_sided_p(z)
    areas = f"AUC {curve_of(a, positive).auc:.3f} against {curve_of(b, positive).auc:.3f}."
    verdict = _verdict(p, z > 0, names, "ranks the rows better") if z else "The areas are the same."
    if math.isinf(z):
        verdict = "The difference has no variance in these rows, so this p is not to be relied on."
    return Finding(title, f"Z = {z:.3f}".replace("inf", "∞"), p, f"{areas} {verdict}")


def _curves(a: Predictions, b: Predictions, positive: int, seed: int, progress: Progress) -> Finding:
    title = "Do the ROC curves differ anywhere? Venkatraman’s test"
    if not curve_of(a, positive).has_both_classes:
        return Finding(title, "", None, "The test needs a positive and a negative row.")
    gap = venkatraman(a.scores[:, positive], b.scores[:, positive], a.truth == positive, seed, progress)
    verdict = "The curves differ somewhere, whatever their areas." if gap.p < LEVEL else _CHANCE
    verdict = verdict if gap.statistic else "The curves are the same."
    sentence = f"{verdict} Estimated from {gap.permutations:,} random swaps of the two rankings."
    return Finding(title, f"E = {gap.statistic:,}", gap.p, sentence)


def _mistakes(only_first: int, only_second: int, names: tuple[str, str], many_classes: bool) -> Finding:
    where = "over all classes" if many_classes else "at the threshold"
    title = f"Does one make fewer mistakes {where}? McNemar’s test"
    chi_square, p, exact = mcnemar(only_first, only_second)
    statistic = f"χ² = {chi_square:.3f}"
    if only_first + only_second == 0:
        return Finding(title, statistic, p, "The two get exactly the same rows right.")
    sentence = f"Only {names[0]} is right on {only_first:,} rows, and only {names[1]} on {only_second:,}. "
    if only_first + only_second < FEW_DISAGREEMENTS:
        sentence += f"With so few, χ² is rough; the exact test gives {p_text(exact)}. "
    else:
        exact = p
    verdict = _verdict(exact, only_first > only_second, names, "makes fewer mistakes")
    verdict = "They make equally many mistakes." if only_first == only_second else verdict
    return Finding(title, statistic, p, sentence + verdict)


def _squared_errors(a: Predictions, b: Predictions, names: tuple[str, str]) -> Finding:
    title = "Does one have smaller squared errors? Paired t test"
    errors = np.stack([a.scores - a.truth, b.scores - b.truth])
    squared = (errors / (np.abs(errors).max() or 1)) ** 2
    result = paired_t(squared[0] - squared[1])
    if result is None:
        return Finding(title, "", None, "The test needs rows on which the gap between the models varies.")
    t, p = result
    first, second = (number(regression_metrics(each.scores, each.truth)["rmse"]) for each in (a, b))
    verdict = _verdict(p, t < 0, names, "is closer to the truth")
    return Finding(title, f"t = {t:.3f}", p, f"RMSE {first} against {second}. {verdict}")
