"""LDA, QDA and naive Bayes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from engine.errors import UserError
from tests.learning import R, some
from tests.support import data_path, dataset, fit, from_frame

KEYS = ["lda", "qda", "bayes"]
IRIS = pd.read_csv(data_path("iris"))


@pytest.mark.parametrize("name", R["lda"])
def test_lda_equals_mass(name):
    data, expected = dataset(name), R["lda"][name]
    model = fit("lda", data)
    assert_allclose(some(model.predict(data.x)), expected["scores"], atol=1e-8)
    assert_allclose(np.abs(some(model.project(data.x))), np.abs(expected["axes"]), atol=1e-6)
    assert_allclose(model.axis_shares, expected["share"])


def test_lda_equals_mass_with_more_columns_than_rows():
    data = dataset("spam")
    model = fit("lda", data.take(np.arange(0, len(data), 120)))
    assert_allclose(some(model.predict(data.x)), R["lda_wide"], atol=1e-7)


def test_priors():
    data = dataset("iris")
    assert_allclose(some(fit("lda", data, priors="2,1,7").predict(data.x)), R["lda_priors"], atol=1e-9)
    with pytest.raises(UserError, match="each of the 3 classes"):
        fit("lda", data, priors="1,1")


@pytest.mark.parametrize(("key", "name"), [(key, name) for key in ("qda", "bayes") for name in R[key]])
def test_qda_equals_mass_and_bayes_equals_e1071(key, name):
    data = dataset(name)
    assert_allclose(some(fit(key, data).predict(data.x)), R[key][name], atol=1e-8)


def test_laplace_equals_e1071():
    data = dataset("churn")
    assert_allclose(some(fit("bayes", data, laplace=2).predict(data.x)), R["bayes_laplace"], atol=1e-8)


def test_qda_shrunk_all_the_way_is_lda():
    data = dataset("penguins")
    assert_allclose(fit("qda", data, shrink=1).predict(data.x), fit("lda", data).predict(data.x), atol=1e-9)


@pytest.mark.parametrize("key", KEYS)
def test_a_flat_column_neither_stops_them_nor_makes_units_matter(key):
    setosa = IRIS.Species == "setosa"
    frame = IRIS.assign(part=IRIS["Petal.Width"].where(~setosa, 0.1) ** 2, whole=setosa * 0.3, none=7.7)
    data = from_frame(frame, "Species")
    scores = fit(key, data).predict(data.x)
    assert (scores.argmax(axis=1) == data.y).mean() > 0.95
    rescaled = replace(data, x=data.x * [1e-200, 1e200, -3, 1, 1e-9, 1e9, 0.1])
    assert_allclose(fit(key, rescaled).predict(rescaled.x), scores, atol=1e-7)


@pytest.mark.parametrize("key", KEYS)
def test_the_drawn_bells_are_the_model(key):
    from scipy.stats import multivariate_normal

    data = dataset("kyphosis").only([0, 2])
    model = fit(key, data)
    bells = model.gaussians(data, [0, 1])
    joint = []
    for k, outline in enumerate(bells.ellipses(0.95)):
        r = bells.correlations[k]
        covariance = np.outer(bells.spreads[k], bells.spreads[k]) * [[1, r], [r, 1]]
        joint.append(bells.priors[k] * multivariate_normal(bells.means[k], covariance).pdf(data.x))
        away = outline - bells.means[k]
        assert_allclose((away @ np.linalg.inv(covariance) * away).sum(axis=1), 5.991465, rtol=1e-6)
    assert_allclose(np.transpose(joint / np.sum(joint, axis=0)), model.predict(data.x))
    along, heights = bells.curves(1)
    assert_allclose(np.trapezoid(heights, along), [64 / 81, 17 / 81], rtol=1e-3)


@pytest.mark.parametrize("key", KEYS)
def test_level_shares(key):
    data = dataset("titanic")
    assert_allclose(fit(key, data).level_shares(data, 0), [[127 / 809, 682 / 809], [339 / 500, 161 / 500]])


@pytest.mark.parametrize("key", KEYS)
def test_a_constant_column_is_drawn_alike_for_every_class(key):
    data = from_frame(IRIS.assign(none=7.7), "Species")
    along, heights = fit(key, data).gaussians(data, [4]).curves()
    assert_allclose(along[np.arange(3), heights.argmax(axis=1)], 7.7)
    assert_allclose(heights[0], heights[2])
