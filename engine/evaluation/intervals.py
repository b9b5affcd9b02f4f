"""Exact confidence intervals for shares."""

from engine.evaluation.metrics import Counts

Interval = tuple[float, float]


def clopper_pearson(hits: int, trials: int, level: float = 0.95) -> Interval | None:
    from scipy.special import betaincinv

    if not trials:
        return None
    tail = (1 - level) / 2
    low = betaincinv(hits, trials - hits + 1, tail) if hits else 0.0
    high = betaincinv(hits + 1, trials - hits, 1 - tail) if hits < trials else 1.0
    return float(low), float(high)


def joint_rectangle(counts: Counts, level: float = 0.95) -> tuple[Interval | None, Interval | None]:
    """Intervals for sensitivity and specificity that hold together. They rest on separate rows."""
    each = level**0.5
    return (
        clopper_pearson(counts.tp, counts.positives, each),
        clopper_pearson(counts.tn, counts.negatives, each),
    )
