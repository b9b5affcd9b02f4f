"""Short cuts for the tests of learners."""

import json

import numpy as np

from engine.models.registry import learner
from engine.progress import Progress
from tests.support import TESTS

R = json.loads((TESTS / "reference" / "classifiers.json").read_text(encoding="utf-8"))


def fit(key, data, seed=1, progress=None, **params):
    method = learner(key)
    return method.fit(data, method.complete(params), seed, progress or Progress())


def some(scores):
    """The twenty rows whose answers the R script keeps."""
    return scores[np.arange(20) * len(scores) // 20]
