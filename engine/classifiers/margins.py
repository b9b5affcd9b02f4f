"""Training a support vector machine with scikit-learn, and predicting from its plain arrays."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from engine.arrays import Floats, Ints
from engine.classifiers.algebra import steady_product
from engine.classifiers.detached import quieten_library
from engine.progress import Progress
from engine.stored import Stored

_MOST_STEPS = 2_000_000


@dataclass(frozen=True, eq=False)
class Machine(Stored):
    """A duel for each pair of classes. `[k, l]` is positive when class k beats class l."""

    support: Ints  # positions of the support vectors, class by class
    offsets: Floats  # classes by classes
    weights: Floats  # linear: terms by classes by classes; RBF: support vectors by opposing class
    vectors: Floats | None  # None when linear
    counts: Ints  # support vectors in each class
    gamma: float
    converged: bool

    @property
    def width(self) -> int:
        return len(self.weights) + self.offsets.size

    def scores(self, z: Floats) -> Floats:
        """Each class's worst duel. It is positive only for a class that beats all the others."""
        duels = self.duels(z)
        each = np.arange(len(self.offsets))
        duels[:, each, each] = np.inf
        return duels.min(axis=2)

    def duels(self, z: Floats) -> Floats:
        if self.vectors is None:
            flat = steady_product(z, self.weights.reshape(len(self.weights), -1))
            return flat.reshape(len(z), *self.offsets.shape) + self.offsets
        kernel = steady_product(2 * self.gamma * z, self.vectors.T)
        kernel -= self.gamma * np.einsum("ij,ij->i", z, z)[:, None]
        kernel -= self.gamma * np.einsum("ij,ij->i", self.vectors, self.vectors)
        np.exp(np.clip(kernel, -200, 0, out=kernel), out=kernel)
        pulls = np.stack([steady_product(kernel[:, own], self.weights[own]) for own in _runs(self.counts)], 1)
        return pulls - pulls.transpose(0, 2, 1) + self.offsets


def _runs(counts: Ints) -> list[slice]:
    return [slice(end - count, end) for count, end in zip(counts, np.cumsum(counts), strict=True)]


def train(
    z: Floats, y: Ints, weights: Floats, cost: float, gamma: float | None, long: bool, progress: Progress
) -> Machine:
    """Linear when there is no `gamma`. The classes are numbered from 0, with none absent."""
    from sklearn.svm import SVC

    quieten_library()
    progress.check()
    if long:
        return _train_long(z, y, weights, cost, progress)
    kernel = "linear" if gamma is None else "rbf"
    peer = SVC(C=cost, kernel=kernel, gamma=gamma or 1.0, max_iter=_MOST_STEPS, random_state=0)
    peer.fit(z, y, sample_weight=weights)

    # libsvm lists the pairs k < l in order and signs each for k. scikit-learn turns round the lone pair.
    classes, counts = len(peer.classes_), peer.n_support_.astype(np.int64)
    offsets = np.zeros((classes, classes))
    offsets[np.triu_indices(classes, 1)] = -peer.intercept_ if classes == 2 else peer.intercept_
    pulls = np.zeros((len(peer.support_), classes))
    for k, own in enumerate(_runs(counts)):
        pulls[own, np.arange(classes) != k] = np.abs(peer.dual_coef_[:, own].T)
    support, done = peer.support_.astype(np.int64), not peer.fit_status_
    if gamma is not None:
        return Machine(support, offsets - offsets.T, pulls, z[support], counts, gamma, done)
    sums = np.stack([z[support[own]].T @ pulls[own] for own in _runs(counts)], axis=1)
    return Machine(support, offsets - offsets.T, sums - sums.transpose(0, 2, 1), None, counts, 0.0, done)


def _train_long(z: Floats, y: Ints, weights: Floats, cost: float, progress: Progress) -> Machine:
    """liblinear's time grows only in step with the rows. Its loss is the squared hinge."""
    from sklearn.svm import LinearSVC

    classes = int(y.max()) + 1
    slopes, offsets = np.zeros((z.shape[1], classes, classes)), np.zeros((classes, classes))
    inside, done = np.zeros(len(z), bool), True
    for first, second in combinations(range(classes), 2):
        progress.check()
        rows = np.flatnonzero((y == first) | (y == second))
        pair, wins = z[rows], y[rows] == first
        peer = LinearSVC(C=cost, dual=False, random_state=0).fit(pair, wins, sample_weight=weights[rows])
        slopes[:, first, second], offsets[first, second] = peer.coef_[0], peer.intercept_[0]
        inside[rows] |= np.where(wins, 1, -1) * peer.decision_function(pair) <= 1
        done &= peer.n_iter_ < peer.max_iter
    support = np.flatnonzero(inside)[np.argsort(y[inside], kind="stable")]
    counts = np.bincount(y[inside], minlength=classes)
    return Machine(
        support, offsets - offsets.T, slopes - slopes.transpose(0, 2, 1), None, counts, 0.0, bool(done)
    )
