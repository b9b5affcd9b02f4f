"""Short cuts for the tests of learners."""

import json

import numpy as np

from tests.support import TESTS

R = json.loads((TESTS / "reference" / "classifiers.json").read_text(encoding="utf-8"))


def some(scores):
    """The twenty rows whose answers the R script keeps."""
    return scores[np.arange(20) * len(scores) // 20]
