from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from engine.errors import UserError
from tests.learning import R, some
from tests.support import data_path, dataset, fit, from_frame

KYPHOSIS = pd.read_csv(data_path("kyphosis"))


def table_of(data, **params):
    return fit("logistic", data, **params).coefficients(data.schema)


def case(name):
    if name == "weighted":
        return replace(dataset("kyphosis"), weights=np.arange(1, 82) % 3 + 1.0)
    if name == "collinear":
        frame = KYPHOSIS.copy()
        frame.insert(3, "Sum", frame.Age + 2 * frame.Number)
        return from_frame(frame, "Kyphosis")
    return dataset(name)


@pytest.mark.parametrize("name", ["titanic", "kyphosis", "churn", "spam", "weighted", "collinear"])
def test_equals_glm(name):
    data, expected = case(name), R["glm"][name]
    model = fit("logistic", data)
    table = model.coefficients(data.schema)
    assert [row.term for row in table.rows] == expected["terms"]
    found = [(row.estimate, row.std_error, row.z, row.p) for row in table.rows]
    assert_allclose(found, expected["table"], rtol=1e-5)
    assert_allclose([row.interval for row in table.rows], expected["interval"], rtol=1e-4)
    assert_allclose(
        [table.deviance, table.null_deviance, table.aic], [expected[k] for k in ("deviance", "null", "aic")]
    )
    assert table.residual_df == expected["df"]
    assert_allclose(some(model.predict(data.x))[:, 1], expected["fitted"], atol=1e-7)
    assert not any("separation" in note for note in model.notes)


def test_equals_multinom():
    table = table_of(from_frame(pd.read_csv(data_path("titanic")), "passengerClass"))
    assert_allclose([row.estimate for row in table.rows], R["multinom"]["estimates"], rtol=1e-5)
    assert_allclose([row.std_error for row in table.rows], R["multinom"]["errors"], rtol=1e-4)
    assert_allclose([table.deviance, table.aic], [R["multinom"]["deviance"], R["multinom"]["aic"]])
    assert (table.reference_class, table.outcomes) == ("1st", ["2nd", "3rd"])


def test_summary_names_terms_and_reference_levels():
    data = dataset("titanic")
    model = fit("logistic", data)
    summary = model.summary(data.schema)
    assert summary["coefficients"][1].keys() >= {"term", "estimate", "std_error", "z", "p"}
    assert summary["reference_levels"] == {"sex": "female", "passengerClass": "1st"}
    assert "Log-odds of “yes” against “no”" in model.summary_text(data.schema)
    assert "Gaps in “age” are filled with the mean of the training rows." in model.notes


def test_a_collinear_column_is_named():
    data = case("collinear")
    assert table_of(data).dropped == ("Sum",)
    assert any("collinear" in note and "“Sum”" in note for note in fit("logistic", data).notes)


@pytest.mark.parametrize("two_classes", [False, True])
def test_setosa_is_separated_by_its_petals(two_classes):
    frame = pd.read_csv(data_path("iris"))
    data = from_frame(frame[:100] if two_classes else frame, "Species")
    model = fit("logistic", data)
    assert "“Petal.Length” and “Petal.Width” each separate" in model.notes[0]
    assert all(np.isnan(row.p) for row in model.coefficients(data.schema).rows)
    assert (model.predict(data.x).argmax(axis=1) != data.y).sum() == (0 if two_classes else 2)


def test_classes_that_meet_at_one_value_are_not_said_to_lie_apart():
    data = from_frame(pd.DataFrame({"x": [0.5, 0.5, 0.5, 1.5, 2.5], "y": [*"aabbb"]}), "y")
    assert "“x” alone separates “b” from the rest, but for rows that tie" in fit("logistic", data).notes[0]


def test_a_pure_level_loses_only_its_own_p_value():
    data = from_frame(KYPHOSIS.assign(Low=np.where(KYPHOSIS.Start > 14, "yes", "no")), "Kyphosis")
    *finite, pure = table_of(data).rows
    assert pure.unbounded and np.isnan(pure.p)
    assert_allclose(
        [(r.estimate, r.std_error, r.z, r.p) for r in finite], R["glm"]["quasi"]["table"][:-1], 1e-4
    )
    assert "“present” never occurs where “Low” is “yes”" in fit("logistic", data).notes[0]


@pytest.mark.parametrize("seed", range(60))
def test_separation_agrees_with_a_linear_programme(seed):
    from scipy.optimize import linprog

    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rng.integers(12, 40), 3)).round(seed % 3)
    y = x @ [2, -2, 1] + rng.logistic(size=len(x)) > 0
    data = from_frame(pd.DataFrame(x, columns=list("abc")).assign(y=np.where(y, "yes", "no")), "y")
    margins = np.column_stack([np.ones(len(x)), x]) * np.where(y, 1, -1)[:, None]
    separable = -linprog(-margins.sum(axis=0), -margins, np.zeros(len(x)), bounds=(-1, 1)).fun > 1e-7
    assert any(row.unbounded for row in table_of(data).rows) == separable


@pytest.mark.parametrize(("name", "step"), [("kyphosis", 1), ("iris", 1), ("spam", 120)])
def test_ridge_equals_scikit_learn(name, step):
    from sklearn.linear_model import LogisticRegression

    data = dataset(name).take(np.arange(0, len(dataset(name)), step))
    model = fit("logistic", data, ridge=2)
    x = data.x[:, data.x.std(axis=0) > 0]
    z = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    peer = LogisticRegression(C=0.5, tol=1e-10, max_iter=5000).fit(z, data.y)
    assert_allclose(model.predict(data.x), peer.predict_proba(z), atol=1e-5)
    assert all(np.isnan(row.p) for row in model.coefficients(data.schema).rows)


@pytest.mark.parametrize("ridge", [1e-4, 1, 1e4])
def test_a_wide_ridge_fit_with_repeated_rows_reaches_the_optimum(ridge):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(np.tile(rng.normal(size=(15, 80)), (2, 1))).add_prefix("x")
    data = from_frame(frame.assign(y=rng.choice(["a", "b"], 30)), "y")
    model = fit("logistic", data, ridge=ridge)
    slope = (data.y - model.predict(data.x)[:, 1]) @ model.coding.apply(data.x)
    assert_allclose(slope, ridge * model.weights[0, 1:], atol=1e-6)


def test_a_gap_or_an_unseen_level_counts_as_the_commonest_level():
    frame = KYPHOSIS.assign(Ward=list("abccdecc" * 11)[:81])
    data = from_frame(frame, "Kyphosis")
    model = fit("logistic", data.take(frame.Ward.isin(["b", "c", "d"]).to_numpy()))
    cases = np.tile(data.x[0], (6, 1))
    cases[:, -1] = [2, np.nan, 0, 4, 1, 3]
    assert model.coding.apply(cases)[:, -2:].tolist() == [[1, 0]] * 4 + [[0, 0], [0, 1]]


@pytest.mark.parametrize("classes", [2, 3])
def test_a_category_of_many_levels_fits_like_its_dummies_given_as_numbers(classes):
    rng = np.random.default_rng(classes)
    level = rng.integers(40, size=4000)
    frame = pd.DataFrame(
        {"a": rng.normal(size=4000), "twin": level == 7, "place": [f"p{i:02}" for i in level]}
    )
    frame = frame.assign(b=rng.normal(size=4000), y=rng.choice(list("xyz")[:classes], 4000))
    spelt_out = pd.get_dummies(frame, columns=["place"], prefix_sep="", drop_first=True)
    weights = rng.integers(1, 4, 4000).astype(float)
    found, expected = (
        {
            (row.outcome, row.term): (row.estimate, row.std_error)
            for row in table_of(replace(from_frame(table, "y"), weights=weights)).rows
        }
        for table in (frame, spelt_out)
    )
    assert len(found) == len(expected) == 42 * (classes - 1)
    assert_allclose([found[key] for key in expected], list(expected.values()), rtol=1e-6)


def test_a_level_for_every_row_is_refused_by_name():
    data = from_frame(KYPHOSIS.assign(Child=[f"c{i}" for i in range(81)]), "Kyphosis")
    with pytest.raises(UserError, match=r"“Child”.*ridge"):
        fit("logistic", data)
