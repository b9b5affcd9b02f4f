"""Accuracy over many splits of the small tables, where the luck of one split outweighs that of the seed."""

import numpy as np

from tests.benchmarks.jobs import JOBS, US
from tests.benchmarks.page import table
from tests.benchmarks.problems import REGRESSIONS, title
from tests.benchmarks.timing import measure

SPLITS = 10
SMALL = ("spam", "churn", "concrete")


def _row(model, name):
    scale, form = (1, "RMSE {:.2f}") if name in REGRESSIONS else (100, "{:.2f}%")
    ours, *peers = (
        scale * np.array([measure(who, model, name, split, most=1).qualities[0] for split in range(SPLITS)])
        for who in (US, *JOBS[model].peers)
    )

    def cell(own):
        lead = own - ours
        return f"{form.format(own.mean())} ({lead.mean():+.2f} ± {lead.std(ddof=1) / SPLITS**0.5:.2f})"

    return [title(name), form.format(ours.mean()), *map(cell, peers), f"{ours.std(ddof=1):.2f}"]


def over_splits():
    """Beside a peer's mean stands how far it is from ours on the same splits, with the standard error."""
    return "\n\n".join(
        table(
            [model.capitalize(), US, *JOBS[model].peers, "SD over splits"],
            [_row(model, name) for name in SMALL],
        )
        for model in ("forest", "boosting")
    )
