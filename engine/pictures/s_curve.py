"""A logistic regression's curve, and the data that it runs through."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.abilities import HasCoefficients
from engine.classifiers.algebra import blocks
from engine.data.dataset import Dataset
from engine.data.limits import check_magnitude
from engine.odds import logistic
from engine.pictures.rug import jitter
from engine.progress import Progress
from engine.selecting import at_most

_MOST_ROWS = 2_000
_GROUPS = 12
_POINTS = 200


@dataclass(frozen=True, eq=False)
class SCurve:
    """All of it concerns one class against the rest."""

    along: Floats  # for a category, its levels
    log_odds: Floats
    rows: Ints
    row_places: Floats
    group_places: Floats  # rows that lie together are pooled
    group_shares: Floats
    group_log_odds: Floats  # NaN for a group of one class, whose log-odds are infinite

    @property
    def probabilities(self) -> Floats:
        return logistic(self.log_odds)


def s_curve(
    model: HasCoefficients, data: Dataset, positive: int, predictor: int | None, progress: Progress
) -> SCurve:
    """Along one predictor with the others held typical, or with none along the model's own score."""

    def log_odds(x: Floats) -> Floats:
        progress.check()
        scores, own = model.log_scores(x), model.classes.positions == positive
        return scores[:, own][:, 0] - np.logaddexp.reduce(scores[:, ~own], axis=1)

    rows = at_most(np.arange(len(data)), _MOST_ROWS, 0)
    if predictor is None:
        values = np.concatenate([log_odds(data.x[part]) for part in blocks(len(data), len(model.coding))])
    else:
        values = data.x[:, predictor]
        check_magnitude(data.schema.names[predictor], values)
    known = np.isfinite(values)
    is_category = predictor is not None and data.schema.predictors[predictor].is_category
    seen = values[known]
    along = np.unique(seen) if is_category else np.linspace(seen.min(), seen.max(), _POINTS)
    if predictor is None:
        fitted = along = np.union1d(along, np.clip(np.linspace(-6, 6, 61), along[0], along[-1]))
    else:
        typical = np.tile(model.coding.fill, (len(along), 1))
        typical[:, predictor] = along
        fitted = log_odds(typical)
    groups = _groups(seen, data.y[known] == positive, data.row_weights[known], is_category)
    return SCurve(along, fitted, rows, values[rows] + 0.3 * is_category * jitter(rows, 0.4142135624), *groups)


def _groups(values: Floats, hits: Bools, weights: Floats, is_category: bool) -> tuple[Floats, Floats, Floats]:
    count = int(np.clip(len(values) // 12, 2, _GROUPS))
    edges = np.unique(values)
    if not is_category and len(edges) > _GROUPS:
        edges = np.quantile(values, np.arange(1, count) / count, method="lower")
    _, group = np.unique(np.searchsorted(edges, values), return_inverse=True)
    totals, yes = np.bincount(group, weights), np.bincount(group, weights * hits)
    used = totals > 0
    centres = np.bincount(group, weights / np.where(used, totals, 1)[group] * values)
    shares = yes[used] / totals[used]
    mixed = np.where((shares > 0) & (shares < 1), shares, np.nan)
    return centres[used].astype(np.float64), shares, np.log(mixed / (1 - mixed))
