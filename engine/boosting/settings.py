"""Settings that both boosters have."""

from engine.boosting.binning import MOST_BINS
from engine.models.parameters import Integer, Number


def rounds_setting(explanation: str) -> Integer:
    return Integer(
        name="trees",
        label="Rounds",
        help=explanation,
        default=200,
        low=1,
        high=10_000,
        log=True,
        tuning=(5, 500),
    )


def depth_setting(default: int) -> Integer:
    return Integer(
        name="depth",
        label="Depth",
        help="The most splits from root to leaf. At 1 the trees are stumps, and predictors cannot interact.",
        default=default,
        low=1,
        high=12,
        tuning=(1, 6),
    )


def rate_setting(default: float, explanation: str) -> Number:
    return Number(
        name="learning_rate",
        label="Learning rate",
        help=explanation,
        default=default,
        low=0.0001,
        high=1,
        log=True,
        tuning=(0.01, 1),
    )


def bins_setting(default: int) -> Integer:
    return Integer(
        name="bins",
        label="Bins",
        help="A column with more distinct values than this is cut into so many ranges. Fewer are faster.",
        default=default,
        low=2,
        high=MOST_BINS,
        log=True,
        tuning=(2, default),
        advanced=True,
    )
