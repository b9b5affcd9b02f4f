"""One job's table: us and its peers on each problem."""

from statistics import geometric_mean

import numpy as np

from tests.benchmarks.jobs import JOBS, US
from tests.benchmarks.page import duration, table, times
from tests.benchmarks.problems import REGRESSIONS, title
from tests.benchmarks.timing import measure


def race(key, names):
    job, rows, ratios = JOBS[key], [], []
    for name in names:
        if name in REGRESSIONS and not job.regression:
            continue
        results = [measure(who, job.model or key, name) for who in (US, *job.peers)]
        seconds = [np.median(np.sum([each.seconds[step] for step in job.timed], axis=0)) for each in results]
        ratios.append(min(seconds[1:]) / seconds[0])
        cells = [
            f"{duration(own)}, {_quality_text(result.qualities, key, name)}"
            for own, result in zip(seconds, results, strict=True)
        ]
        sameness = [_sameness(results[0].tree, results[1].tree)] if key == "tree" else []
        rows.append([title(name), *cells, f"**{times(ratios[-1])}**", *sameness])
    if not rows:
        return "This job applies to none of the chosen data."
    header = ["Data", US, *job.peers, "Ratio"] + ["Same tree"] * (key == "tree")
    return f"{table(header, rows)}\n\n{_verdict(job, ratios)}"


def _quality_text(qualities, key, name):
    """The lowest and highest over the seeds."""
    if key == "roc":
        return f"AUC {qualities[0]:.4f}"
    scale, form = (1, "RMSE {}") if name in REGRESSIONS else (100, "{}%")
    ends = (f"{scale * end:#.3g}" for end in (min(qualities), max(qualities)))
    return form.format("–".join(dict.fromkeys(ends)))


def _sameness(ours, theirs):
    """Each is a cp table's cp, splits, error and cross-validated error, then the held-out predictions."""
    splits = f"{ours[1][-1]:,} splits"
    equal = [
        np.isclose(one, other, rtol=1e-8, atol=1e-12) if len(one) == len(other) else np.array([False])
        for one, other in zip(ours, theirs, strict=True)
    ]
    if not all(equal[part].all() for part in (0, 1, 2, 4)):
        return f"no: {splits} against {theirs[1][-1]:,.0f}, {equal[4].mean():.2%} of the scores equal"
    if not equal[3].all():
        return f"yes, {splits}, but xerror differs by up to {np.abs(ours[3] / theirs[3] - 1).max():.2%}"
    return f"yes, {splits}"


def _verdict(job, ratios):
    mean, least = geometric_mean(ratios), min(ratios)
    aims = [f"a mean of {job.mean_target:g}×"] * (job.mean_target > 1)
    aims += [f"none under {job.least_target:g}×"] * (job.least_target > 0)
    met = "met" if mean >= job.mean_target and least >= job.least_target else "missed"
    return f"Geometric mean **{times(mean)}**. The aim, {' and '.join(aims)}, is {met}."
