"""The curvature of the likelihood (the information matrix) for three or more classes, on a block of rows."""

import numpy as np

from engine.arrays import Floats, Ints


def information(design: Floats, fitted: Floats, weights: Floats) -> Floats:
    """`fitted` holds the probabilities of the classes but the first, classes by rows."""
    others, width = len(fitted), design.shape[1]
    scaled = np.multiply(design.T, np.sqrt(weights), order="C")
    if others > max(width // 2, 8):
        return _by_pairs(scaled, fitted)
    spread = (fitted[:, None, :] * scaled).reshape(others * width, -1)
    total, each = -np.dot(spread, spread.T), np.arange(others)
    total.reshape(others, width, others, width)[each, :, each, :] += np.dot(spread, scaled.T).reshape(
        others, width, width
    )
    return total


def _by_pairs(scaled: Floats, fitted: Floats) -> Floats:
    """The matrix is symmetric in the classes and again in the terms, which halves the work."""
    (classes, class_pair), (terms, term_pair) = _pairs(fitted), _pairs(scaled)
    classes[class_pair.diagonal()] -= fitted
    sums = -(classes @ terms.T)[class_pair][:, :, term_pair]
    return sums.transpose(0, 2, 1, 3).reshape(len(fitted) * len(scaled), -1)


def _pairs(rows: Floats) -> tuple[Floats, Ints]:
    """The product of each pair of rows, once, and where to find each."""
    products = np.empty((len(rows) * (len(rows) + 1) // 2, rows.shape[1]))
    places = np.empty((len(rows), len(rows)), np.int64)
    for i, row in enumerate(rows):
        start = i * (i + 1) // 2
        np.multiply(rows[: i + 1], row, out=products[start : start + i + 1])
        places[i, : i + 1] = places[: i + 1, i] = np.arange(start, start + i + 1)
    return products, places
