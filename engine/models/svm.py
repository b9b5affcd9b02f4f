"""The support vector machine. Its class and its probability come from one score."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.algebra import BlockPredictor, blocks
from engine.classifiers.classes import SeenClasses, counted_rows, seen_classes
from engine.classifiers.coding import Coding, coding_notes, learn_coding
from engine.classifiers.detached import detached
from engine.classifiers.margins import Machine, train
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.folds import assign_folds
from engine.models.baseline import nothing_to_learn
from engine.models.learner import Learner, Model
from engine.models.parameters import Choice, Number, Params
from engine.odds import best_scale
from engine.parallel import parallel_map
from engine.progress import Progress
from engine.stored import Stored

MOST_KERNEL_ROWS = 20_000
MOST_CLASSES = 50
_FOLDS = 3


@dataclass(frozen=True, eq=False)
class SupportVectorMachine(BlockPredictor, Stored):
    coding: Coding
    classes: SeenClasses
    machine: Machine
    support: Ints
    slope: float  # with two classes, the log-odds for each unit of the score
    notes: tuple[str, ...]

    @property
    def _width(self) -> int:
        return self.machine.width

    def _predict_block(self, x: Floats) -> Floats:
        return self.classes.probabilities(self.machine.scores(self.coding.apply_block(x)) * (self.slope / 2))

    def decision_scores(self, x: Floats, progress: Progress = Progress()) -> Floats:
        scores = np.full((len(x), self.classes.total), -np.inf)
        scores[:, self.classes.positions] = _scores(self.machine, self.coding.apply(x, progress), progress)
        return scores


def _scores(machine: Machine, z: Floats, progress: Progress) -> Floats:
    def score(rows: slice) -> Floats:
        progress.check()
        return machine.scores(z[rows])

    return np.concatenate(parallel_map(score, blocks(len(z), machine.width)))


def _fit(data: Dataset, params: Params, seed: int, progress: Progress) -> Model:
    progress(0, "Finding the widest margin")
    positions, data = np.flatnonzero(data.row_weights), counted_rows(data)
    classes, linear = seen_classes(data), params["kernel"] == "linear"
    _check_size(len(data), len(classes), linear)
    coding = learn_coding(data, progress, reference_levels=False)
    if constant := nothing_to_learn(data, len(coding)):
        return constant
    z, y, weights = coding.apply(data.x, progress), classes.number(data.y), data.row_weights
    gamma = None if linear else params["gamma"] or 1 / len(np.unique(coding.source))

    def train_on(rows: Bools) -> Machine:
        own = z[rows]
        task = own, y[rows], weights[rows], params["cost"], gamma, len(z) > MOST_KERNEL_ROWS
        # libsvm has no way to stop, but it reads this copy in place and finds no step to take among NaNs.
        return detached(lambda: train(*task, progress), progress, on_cancel=lambda: own.fill(np.nan))

    splits = _splits(data, y, seed)
    machine, *others = parallel_map(train_on, [np.ones(len(y), bool), *(learned for learned, _ in splits)])
    progress(0.9, "Turning scores into probabilities")
    tested = [rows for _, rows in splits] or [np.arange(len(y))]
    scores = [_scores(m, z[rows], progress) for m, rows in zip(others or [machine], tested, strict=True)]
    rows = np.concatenate(tested)
    slope = _slope(np.concatenate(scores), y[rows], weights[rows], progress)

    notes = coding_notes(coding, data, standardised=True) + classes.notes(data.schema)
    if len(z) > MOST_KERNEL_ROWS:
        notes.append(f"Above {MOST_KERNEL_ROWS:,} rows the linear SVM uses the squared hinge loss.")
    if not machine.converged:
        notes.append("The search for the margin reached its limit on steps. A lower cost settles sooner.")
    return SupportVectorMachine(coding, classes, machine, positions[machine.support], slope, tuple(notes))


def _check_size(rows: int, classes: int, linear: bool) -> None:
    if rows > MOST_KERNEL_ROWS and not linear:
        raise UserError(
            f"The RBF kernel takes at most {MOST_KERNEL_ROWS:,} training rows, not {rows:,}. "
            "Choose the linear kernel, or another model."
        )
    if classes > MOST_CLASSES:
        raise UserError(f"An SVM takes at most {MOST_CLASSES} classes, not {classes:,}.")


def _splits(data: Dataset, y: Ints, seed: int) -> list[tuple[Bools, Ints]]:
    """Rows to learn from and rows to score, for each inner fold that leaves all the classes."""
    folds = assign_folds(replace(data, folds=None), _FOLDS, seed)
    splits = [
        (data.with_derived(folds != f), np.flatnonzero(data.with_derived(folds == f)))
        for f in np.unique(folds)
    ]
    return [(learned, rows) for learned, rows in splits if len(np.unique(y[learned])) == y.max() + 1]


def _slope(scores: Floats, y: Ints, weights: Floats, progress: Progress) -> float:
    """Platt's scaling with no intercept, so that the likeliest class is the one with the best score."""
    doubt = 1 / (np.bincount(y)[y] + 2)
    own = scores[np.arange(len(y)), y]
    wanted = (1 - doubt) * own + doubt * (scores.sum(axis=1) - own) / (scores.shape[1] - 1)
    return best_scale(scores / 2, wanted / 2, weights, (0.05, 100.0), 1.001, progress)[0]


SVM = Learner(
    key="svm",
    title="Support vector machine",
    summary="The boundary with the widest margin between the classes.",
    fit=_fit,
    parameters=(
        Choice(
            name="kernel",
            label="Kernel",
            help=f"RBF draws curved boundaries, on up to {MOST_KERNEL_ROWS:,} rows; linear, straight ones.",
            default="rbf",
            options={"rbf": "Curved (RBF)", "linear": "Linear"},
        ),
        Number(
            name="cost",
            label="Cost (C)",
            help="The price of a row inside the margin. Higher narrows the margin and fits more closely.",
            default=1.0,
            low=1e-4,
            high=1e4,
            log=True,
            tuning=(0.01, 100),
        ),
        Number(
            name="gamma",
            label="Gamma",
            help="For the RBF kernel: higher shortens each row’s reach, so the boundary bends more.",
            automatic="1 / predictors",
            low=1e-6,
            high=1e3,
            log=True,
            tuning=(0.001, 10),
        ),
    ),
)
