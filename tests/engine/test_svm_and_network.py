import threading
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine.classifiers.detached import library_is_running
from engine.errors import Cancelled, UserError
from engine.models import svm
from engine.progress import Progress
from tests.learning import R
from tests.support import dataset, fit


def scaled(data):
    return (data.x - data.x.mean(axis=0)) / data.x.std(axis=0, ddof=1)


@pytest.mark.parametrize(("kernel", "in_r"), [("rbf", "radial"), ("linear", "linear")])
def test_classes_and_support_vectors_equal_e1071(kernel, in_r):
    data = dataset("iris")
    model = fit("svm", data, kernel=kernel)
    assert model.predict(data.x).argmax(axis=1).tolist() == R["svm"][in_r]["predicted"]
    assert sorted(model.support) == sorted(R["svm"][in_r]["support"])


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_the_probability_follows_the_librarys_score(kernel):
    from sklearn.svm import SVC

    data = dataset("kyphosis")
    model = fit("svm", data, kernel=kernel, cost=5)
    score = SVC(C=5, kernel=kernel, gamma=1 / 3).fit(scaled(data), data.y).decision_function(scaled(data))
    assert_allclose(model.decision_scores(data.x)[:, 1], score, atol=0.01)
    chance = model.predict(data.x)[:, 1]
    assert_allclose(np.log(chance / (1 - chance)), model.slope * model.decision_scores(data.x)[:, 1])
    assert model.slope > 0


def test_a_machine_that_memorises_noise_is_not_confident():
    data = dataset("kyphosis")
    noise = replace(data, x=np.random.default_rng(0).normal(size=data.x.shape), y=np.arange(81) % 2)
    model = fit("svm", noise, cost=1000, gamma=5)
    assert (model.predict(noise.x).argmax(axis=1) == noise.y).all()
    assert model.predict(noise.x).max() < 0.8


def test_above_the_row_limit_only_the_linear_kernel_runs(monkeypatch):
    monkeypatch.setattr(svm, "MOST_KERNEL_ROWS", 100)
    data = dataset("iris")
    with pytest.raises(UserError, match="at most 100 training rows, not 150"):
        fit("svm", data)
    model = fit("svm", data, kernel="linear")
    assert (model.predict(data.x).argmax(axis=1) == data.y).mean() > 0.95
    own = model.decision_scores(data.x)[np.arange(150), data.y]
    assert sorted(model.support) == list(np.flatnonzero(own <= 1))


@pytest.mark.parametrize(
    ("key", "library"), [("svm", "sklearn.svm.SVC"), ("neural", "sklearn.neural_network.MLPClassifier")]
)
def test_cancel_does_not_wait_for_the_library(key, library, monkeypatch):
    progress, release, stuck = Progress(), threading.Event(), []

    def never_ends(*_, **__):
        stuck.append(threading.current_thread())
        progress.cancel()
        release.wait(20)

    monkeypatch.setattr(f"{library}.fit", never_ends)
    with pytest.raises(Cancelled):
        fit(key, dataset("iris"), progress=progress)
    assert stuck[0].is_alive() and stuck[0].daemon
    assert library_is_running()
    release.set()
    for thread in stuck:
        thread.join()


@pytest.mark.parametrize(("name", "layers"), [("kyphosis", 1), ("iris", 2)])
def test_the_network_predicts_as_the_library_does(name, layers):
    from sklearn.neural_network import MLPClassifier

    data = dataset(name)
    model = fit("neural", data, layers=layers, steps=15)
    state = int(np.random.default_rng(1).integers(2**31))
    peer = MLPClassifier((8,) * layers, "tanh", solver="lbfgs", alpha=0.3, max_iter=15, random_state=state)
    assert_allclose(
        model.predict(data.x), peer.fit(scaled(data), data.y).predict_proba(scaled(data)), atol=1e-7
    )
    assert model.loss_curve[-1] == pytest.approx(peer.loss_)
    assert len(model.loss_curve) > 15


def test_a_cancelled_search_does_not_run_on(monkeypatch):
    from sklearn.svm import _libsvm

    progress, search, searches, statuses = Progress(), _libsvm.fit, [], []

    def cancelled_midway(*arguments, **settings):
        searches.append(threading.current_thread())
        threading.Timer(0.1, progress.cancel).start()
        result = search(*arguments, **settings)
        statuses.append(result[7])  # 1 if it went on to its limit on steps, as this cost would
        return result

    monkeypatch.setattr(_libsvm, "fit", cancelled_midway)
    with pytest.raises(Cancelled):
        fit("svm", dataset("spam"), progress=progress, kernel="linear", cost=1e4)
    for thread in searches:
        thread.join()
    assert statuses and not any(statuses)
