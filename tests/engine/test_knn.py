from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from engine.errors import UserError
from engine.models import knn
from tests.learning import R
from tests.support import dataset, fit, from_frame


@pytest.mark.parametrize("name", R["knn"])
def test_equals_class_knn(name):
    data = dataset(name)
    assert_allclose(fit("knn", data, k=7).predict(data.x).max(axis=1), R["knn"][name])


def test_regression_equals_scikit_learn():
    from sklearn.neighbors import KNeighborsRegressor

    x = np.random.default_rng(1).normal(size=(400, 4)) * [1, 10, 100, 0.1]
    data = from_frame(pd.DataFrame(x[:, :3], columns=list("abc")).assign(y=x[:, 3]), "y")
    z = data.x / data.x.std(axis=0)
    assert_allclose(fit("knn", data).predict(data.x), KNeighborsRegressor().fit(z, data.y).predict(z))


@pytest.mark.parametrize(
    ("rows", "columns", "values", "k"),
    [(60, 2, 4, 3), (300, 5, 3, 9), (3000, 2, 60, 4), (3000, 1, 5, 1), (40, 12, 2, 5)],
)
def test_all_rows_tied_at_the_kth_distance_vote_in_any_order(rows, columns, values, k):
    """Every column holds the same values, so whole-number distances give the exact answer."""
    rng = np.random.default_rng(rows)
    whole = rng.permuted(np.tile(rng.integers(values, size=rows), (columns, 1)), axis=1).T * 2
    frame = pd.DataFrame(whole * 0.1 + 1000).add_prefix("x").assign(y=rng.choice(list("abc"), rows))
    data = replace(from_frame(frame, "y"), weights=rng.integers(1, 4, rows).astype(float))
    cases = rng.integers(2 * values, size=(150, columns))
    squares = np.square(cases[:, None] - whole).sum(axis=2)
    voting = squares <= np.sort(squares, axis=1)[:, [k - 1]]
    votes = (voting * data.weights) @ np.eye(3)[data.y]
    assert voting.sum(axis=1).max() > k
    for order in (rng.permutation(rows), np.arange(rows)):
        model = fit("knn", data.take(order), k=k)
        assert_allclose(model.predict(cases * 0.1 + 1000), votes / votes.sum(axis=1, keepdims=True))
    assert sorted(model.neighbours(cases[0] * 0.1 + 1000)[0]) == list(np.flatnonzero(voting[0]))


def test_one_huge_value_does_not_blur_the_other_distances():
    data = from_frame(pd.DataFrame({"x": [*range(20), 1e9], "y": ["a", "b"] * 10 + ["a"]}), "y")
    assert_allclose(fit("knn", data, k=1).predict(data.x), np.eye(2)[data.y])


def test_k_above_the_row_count_lets_all_vote():
    data = dataset("kyphosis")
    model = fit("knn", data, k=500)
    assert_allclose(model.predict(data.x[:1]), [[64 / 81, 17 / 81]])
    assert "all of them vote" in model.notes[-1]


def test_the_row_limit_spares_a_table_with_few_terms(monkeypatch):
    monkeypatch.setattr(knn, "MOST_ROWS", 100)
    assert fit("knn", dataset("iris")).k == 5
    with pytest.raises(UserError, match="100 training rows, not 344"):
        fit("knn", dataset("penguins"))
