"""From scores to predicted classes."""

from collections.abc import Mapping

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.run import GivenScore, Predictions, Run


def default_threshold(run: Run, positive: int) -> float:
    """0.5, or where the model's costs break even, or the median of a score that is no probability."""
    if isinstance(run.model, GivenScore) and not run.gives_probabilities:
        return run.model.middle_score(positive)
    if run.loss is not None and len(run.loss) == 2:
        false_alarm, miss = run.loss[1 - positive, positive], run.loss[positive, 1 - positive]
        return float(false_alarm / (false_alarm + miss))
    return 0.5


def threshold_for(run: Run, positive: int, chosen: Mapping[str, float]) -> float:
    """The one that was chosen for the run's scale, or else its default."""
    return chosen[run.scale] if run.scale in chosen else default_threshold(run, positive)


def predicted_classes(scores: Floats, positive: int, threshold: float, loss: Floats | None = None) -> Ints:
    """Of two classes, `positive` where its score is strictly above the threshold.

    Of more, the likeliest class or, given a loss matrix, the cheapest; the first on a tie.
    """
    if scores.shape[1] == 2:
        return np.where(scores[:, positive] > threshold, positive, 1 - positive).astype(np.int64)
    return scores.argmax(axis=1) if loss is None else (scores @ loss).argmin(axis=1)


def in_cell(predictions: Predictions, positive: int, threshold: float, cell: str) -> Bools:
    """Which of the scored rows count as "tp", "fp", "fn" or "tn"."""
    flagged = predictions.scores[:, positive] > threshold
    is_positive = predictions.truth == positive
    return (flagged == (cell in ("tp", "fp"))) & (is_positive == (cell in ("tp", "fn")))
