"""How an ensemble makes up its mind about one case, tree by tree."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.boosting.abilities import Boosted
from engine.progress import Progress
from engine.run import Partition, Run
from engine.selecting import largest
from engine.trees.abilities import Bagged
from engine.trees.routing import route_grove

_CLOSE_CALLS = 20


@dataclass(frozen=True, eq=False)
class Votes:
    position: int  # in Run.data
    running: Floats  # stages by classes, or by one column: the prediction so far, before any calibration
    trained_on: bool
    ballots: Ints | Floats | None = None  # each tree's class or number, where trees vote
    says: Floats | None = None  # each ballot's weight, where they differ
    unseen: Bools | None = None  # of a bagged model: the trees whose sample lacks the case
    running_unseen: Floats | None = None  # as `running`, from those trees only; NaN before the first


def _running_mean(said: Floats, counted: Bools) -> Floats:
    voices = np.cumsum(counted)[:, None]
    return np.cumsum(said * counted[:, None], axis=0) / np.where(voices > 0, voices, np.nan)


def votes_on(run: Run, position: int, progress: Progress) -> Votes:
    model, training, row = run.model, run.training, run.data.x[position]
    place = np.flatnonzero(training.row_ids[: training.real_rows] == run.data.row_ids[position])
    if isinstance(model, Boosted):
        ballots, says = model.ballots(row) or (None, None)
        return Votes(position, model.predict_running(row), bool(len(place)), ballots, says)
    assert isinstance(model, Bagged)
    ends, classes = route_grove(model.grove, row[None])[:, 0], len(run.data.schema.classes)
    votes = (model.grove.nodes.label if classes else model.grove.nodes.value)[ends]
    said = (votes[:, None] == np.arange(classes) if classes else votes[:, None]).astype(np.float64)
    everyone, unseen = np.ones((2, len(ends)), bool)
    for member in range(len(ends) if len(place) else 0):
        progress.check()
        unseen[member] = model.bag(member, training)[place[0]] == 0
    running = _running_mean(said, everyone)
    return Votes(position, running, bool(len(place)), votes, None, unseen, _running_mean(said, unseen))


def close_calls(run: Run) -> list[int]:
    """The ids of the rows whose two likeliest classes are nearest, as the final model sees them."""
    judged = next(p for p in run.predictions if p.partition != Partition.OUT_OF_FOLD)
    if judged.scores.ndim == 1 or judged.scores.shape[1] < 2:
        return []
    second, first = np.partition(judged.scores, -2, axis=1)[:, -2:].T
    return run.data.row_ids[judged.rows[largest(second - first, _CLOSE_CALLS)]].tolist()
