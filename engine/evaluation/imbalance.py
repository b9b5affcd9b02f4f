"""Four ways of balancing the classes, against leaving them alone and moving the threshold."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.evaluation.comparison import Entrant, Standing, standing
from engine.evaluation.decision import default_threshold
from engine.folds import Method
from engine.progress import Progress
from engine.run import BALANCE, GivenScore, Run
from engine.running import run_spec

AS_IT_IS, MOVED, COSTED = "No remedy", "Move the threshold", "Costs by rarity"


def compare_remedies(run: Run, positive: int, progress: Progress) -> list[Standing]:
    """No remedy, the moved threshold, then each balancing: all uncalibrated and tested on unseen rows."""
    if isinstance(run.model, GivenScore):
        raise UserError("A column used as a score learns nothing, so balancing cannot change it.")
    validation = run.validation
    if validation.method == Method.NONE:
        validation = replace(validation, method=Method.CV)
    found, share = [], 1 / len(BALANCE.options)
    for done, (key, title) in enumerate(BALANCE.options.items()):
        spec = replace(run.spec, balance=key, calibrate="none")
        name = AS_IT_IS if key == "none" else title
        step = _named(progress.part(done * share, (done + 1) * share), name)
        is_done = (spec, validation) == (run.spec, run.validation) and run.complete
        tried = run if is_done else run_spec(run.data, spec, validation, step)
        entrant = Entrant(name, tried, tried.on(), default_threshold(tried, positive), tried.loss)
        found.append(standing(entrant, positive))
        if key == "none":
            found.append(_with_moved_threshold(entrant, positive))
    return found


def class_shares(data: Dataset) -> Floats:
    return np.bincount(data.y, minlength=len(data.schema.classes)) / len(data)


def _named(progress: Progress, name: str) -> Progress:
    return replace(progress.quiet(), on_step=lambda done, message: progress(done, f"{name}: {message}"))


def _with_moved_threshold(plain: Entrant, positive: int) -> Standing:
    """Decide as if the classes were equally common. The shares are the training rows': nothing is tuned."""
    run = plain.run
    shares = class_shares(run.training)
    if len(shares) == 2:
        miss, alarm = (1 - plain.threshold) * shares[1 - positive], plain.threshold * shares[positive]
        return standing(replace(plain, name=MOVED, threshold=float(alarm / (alarm + miss))), positive)
    # With more classes there is no one threshold: a mistake costs more, the rarer the true class.
    costs = (1 - np.eye(len(shares)) if run.loss is None else run.loss) / np.where(shares, shares, 1)[:, None]
    return standing(replace(plain, name=COSTED, loss=costs), positive)


def lesson(remedies: list[Standing]) -> str:
    """What the comparison shows, in a sentence or two."""
    plain, moved, *others = (remedy.metrics for remedy in remedies)
    if plain["balanced_accuracy"] is None:
        return "The tested rows are all of one class, so the remedies cannot be told apart."
    best = max(remedies[2:], key=lambda remedy: remedy.metrics["balanced_accuracy"])
    worse = sum(other["brier"] > plain["brier"] for other in others)
    deciding = "moving the threshold" if remedies[1].name == MOVED else "costing mistakes by rarity"
    return (
        f"Balanced accuracy is {plain['balanced_accuracy']:.3f} with no remedy, "
        f"{moved['balanced_accuracy']:.3f} by {deciding}, and "
        f"{best.metrics['balanced_accuracy']:.3f} with the best balancing ({best.name}). "
        f"{deciding.capitalize()} leaves the probabilities alone; "
        f"their Brier score is worse after {worse} of the {len(others)} balancings."
    )
