"""The table that a logistic regression is read from."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.normal import two_sided_p, two_sided_z
from engine.wording import aligned, listed

_Z95 = two_sided_z(0.95)


@dataclass(frozen=True)
class Coefficient:
    """The change in the log-odds of `outcome` for one unit of a term. What is withheld is NaN."""

    outcome: str
    term: str
    predictor: int | None  # None for the intercept
    estimate: float
    std_error: float
    unbounded: bool

    @property
    def z(self) -> float:
        return self.estimate / self.std_error if self.std_error else math.nan

    @property
    def p(self) -> float:
        return two_sided_p(self.z)

    @property
    def odds_ratio(self) -> float:
        return math.nan if self.unbounded else _exp(self.estimate)

    @property
    def interval(self) -> tuple[float, float]:
        """Wald's 95% interval for the odds ratio."""
        return _exp(self.estimate - _Z95 * self.std_error), _exp(self.estimate + _Z95 * self.std_error)


@dataclass(frozen=True)
class CoefficientTable:
    rows: tuple[Coefficient, ...]  # by outcome; the intercept first, then in column order
    reference_class: str
    reference_levels: dict[str, str]
    dropped: tuple[str, ...]
    deviance: float
    null_deviance: float
    residual_df: int
    aic: float  # NaN under a ridge penalty

    @property
    def outcomes(self) -> list[str]:
        return list(dict.fromkeys(row.outcome for row in self.rows))

    def plain(self) -> dict[str, Any]:
        coefficients = [
            {"class": row.outcome, "term": row.term, "estimate": row.estimate, "std_error": row.std_error}
            | {"z": row.z, "p": row.p, "odds_ratio": _finite(row.odds_ratio)}
            | {"odds_ratio_ci": [_finite(end) for end in row.interval]}
            for row in self.rows
        ]
        rest = {name: value for name, value in vars(self).items() if name != "rows"}
        return {"coefficients": coefficients, **rest, "dropped": list(self.dropped)}

    def text(self) -> str:
        heads: tuple[str, ...] = ("", "Estimate", "Std. error", "z", "p", "Odds ratio", "2.5%", "97.5%")
        lines = []
        for outcome in self.outcomes:
            table = [heads]
            for row in (row for row in self.rows if row.outcome == outcome):
                values = (row.estimate, row.std_error, row.z, row.p, row.odds_ratio, *row.interval)
                cells = ("-" if math.isnan(value) else f"{value:.5g}" for value in values)
                table.append((row.term, *cells))
            lines += [f"Log-odds of “{outcome}” against “{self.reference_class}”", aligned(table), ""]
        return "\n".join(lines + self.footnotes())

    def footnotes(self) -> list[str]:
        fit = f"Deviance {self.deviance:,.2f}"
        if not math.isnan(self.aic):
            fit += f" on {self.residual_df:,} degrees of freedom, AIC {self.aic:,.2f}"
        levels = listed([f"{name} = {level}" for name, level in self.reference_levels.items()], 8)
        fit += f". With no predictors (null deviance) {self.null_deviance:,.2f}."
        return [fit, f"Reference levels: {levels}."] if levels else [fit]


def _exp(value: float) -> float:
    with np.errstate(over="ignore"):
        return float(np.exp(value))


def _finite(value: float) -> float:
    return value if math.isfinite(value) else math.nan
