"""A small neural network, trained by scikit-learn and kept as plain arrays."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.classifiers.algebra import BlockPredictor, steady_product
from engine.classifiers.classes import SeenClasses, counted_rows, seen_classes
from engine.classifiers.coding import Coding, coding_notes, learn_coding
from engine.classifiers.detached import detached, quieten_library
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.models.baseline import nothing_to_learn
from engine.models.learner import Learner, Model
from engine.models.parameters import Integer, Number, Params
from engine.progress import Progress
from engine.stored import Stored

MOST_WEIGHTS = 500_000


@dataclass(frozen=True, eq=False)
class Network(BlockPredictor, Stored):
    coding: Coding
    classes: SeenClasses
    layers: tuple[Floats, ...]  # with two classes the last has one output, the log-odds of the second
    biases: tuple[Floats, ...]
    loss_curve: Floats
    notes: tuple[str, ...]

    @property
    def _width(self) -> int:
        return max(max(layer.shape) for layer in self.layers)

    def _predict_block(self, x: Floats) -> Floats:
        signal = self.coding.apply_block(x)
        for layer, bias in zip(self.layers[:-1], self.biases, strict=False):
            signal = np.tanh(steady_product(signal, layer) + bias)
        scores = steady_product(signal, self.layers[-1]) + self.biases[-1]
        return self.classes.probabilities(np.pad(scores, ((0, 0), (len(self.classes) - scores.shape[1], 0))))


def _fit(data: Dataset, params: Params, seed: int, progress: Progress) -> Model:
    progress.check()
    data = counted_rows(data)
    coding, classes = learn_coding(data, progress, reference_levels=False), seen_classes(data)
    if constant := nothing_to_learn(data, len(coding)):
        return constant
    sizes = [len(coding), *[params["units"]] * params["layers"], len(classes)]
    if (count := sum(a * b for a, b in pairwise(sizes))) > MOST_WEIGHTS:
        raise UserError(
            f"This network would have {count:,} weights and the limit is {MOST_WEIGHTS:,}. "
            "Use fewer hidden units, or leave some columns out."
        )
    task = coding.apply(data.x, progress), classes.number(data.y), data.weights, params, seed
    peer, losses = detached(lambda: _train(*task, progress), progress)
    notes = coding_notes(coding, data, standardised=True) + classes.notes(data.schema)
    if peer.n_iter_ >= params["steps"] and losses[-1] < 0.99 * losses[len(losses) * 9 // 10]:
        notes.append(f"The loss was still falling when training stopped, after {params['steps']:,} steps.")
    layers, biases = (tuple(np.array(a) for a in arrays) for arrays in (peer.coefs_, peer.intercepts_))
    return Network(coding, classes, layers, biases, losses, tuple(notes))


def _train(
    z: Floats, y: Ints, weights: Floats | None, params: Params, seed: int, progress: Progress
) -> tuple[Any, Floats]:
    from sklearn.neural_network import MLPClassifier

    losses: list[float] = []

    class Watched(MLPClassifier):
        """scikit-learn has no public hook into L-BFGS, but it calls this once for each pass."""

        def _backprop(self, *arguments: Any) -> Any:
            result = super()._backprop(*arguments)
            losses.append(result[0])
            progress(min(len(losses) / params["steps"], 1), "Training the network")
            return result

    quieten_library()
    peer = Watched(
        (params["units"],) * params["layers"],
        activation="tanh",
        solver="lbfgs",
        alpha=params["decay"],
        max_iter=params["steps"],
        random_state=int(np.random.default_rng(seed).integers(2**31)),
    )
    # A trial step that overshoots is taken back, so the loss in force is the lowest so far.
    return peer.fit(z, y, sample_weight=weights), np.minimum.accumulate(losses)


NEURAL = Learner(
    key="neural",
    title="Neural network",
    summary="A few hidden units that bend the boundary, trained step by step.",
    fit=_fit,
    parameters=(
        Integer(
            name="units",
            label="Hidden units",
            help="Units in each hidden layer. More can draw a more winding boundary.",
            default=8,
            low=1,
            high=256,
            log=True,
            tuning=(1, 32),
        ),
        Number(
            name="decay",
            higher_is_simpler=True,
            label="Weight decay",
            help="A penalty on large weights, which smooths the boundary.",
            default=0.3,
            low=0,
            high=1e4,
            log=True,
            tuning=(0.001, 100),
        ),
        Integer(
            name="layers",
            label="Hidden layers",
            help="How many layers of hidden units.",
            default=1,
            low=1,
            high=4,
        ),
        Integer(
            name="steps",
            label="Training steps",
            help="The most steps down the loss (by L-BFGS). Training stops sooner once the loss settles.",
            default=200,
            low=1,
            high=10_000,
            log=True,
            tuning=(2, 500),
            advanced=True,
        ),
    ),
)
