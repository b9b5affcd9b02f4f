"""What every learner in the registry must do."""

from dataclasses import fields, is_dataclass, replace
from enum import StrEnum
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.data.schema import Task
from engine.errors import Cancelled, UserError
from engine.folds import Validation
from engine.models.abilities import Summarised
from engine.models.parameters import Number, NumberColumn
from engine.models.registry import learner, learners
from engine.progress import Progress
from engine.run import Spec
from engine.running import cross_validate
from engine.stored import Stored
from tests.scored import noise
from tests.support import dataset, fit, from_frame

# A learner that takes a column of ready-made scores learns nothing.
LEARNERS = [m for m in learners() if not any(isinstance(p, NumberColumn) for p in m.parameters)]
KEYS = [method.key for method in LEARNERS]
TASKS = [(method.key, task) for method in LEARNERS for task in method.tasks]
NO_PREDICTORS_BY_DEFAULT = {"baseline", "manual"}
QUICK = {"trees": 15, "steps": 30}


def quick_fit(key, data, **more):
    names = {parameter.name for parameter in learner(key).parameters}
    return fit(key, data, **{name: value for name, value in QUICK.items() if name in names}, **more)


@cache
def mixed(task=Task.CLASSIFICATION):
    """Numbers, categories and gaps."""
    data = dataset("penguins")
    if task == Task.CLASSIFICATION:
        return data
    data = data.take(~np.isnan(data.x[:, 4]))
    rest = data.only([0, 1, 2, 3, 5])
    return replace(rest, schema=replace(rest.schema, target=data.schema.predictors[4]), y=data.x[:, 4].copy())


@cache
def fitted(key, task):
    return quick_fit(key, mixed(task))


def checked(model, data, x):
    scores, classes = model.predict(x), len(data.schema.classes)
    assert scores.shape == ((len(x), classes) if classes else (len(x),))
    assert scores.dtype == np.float64 and np.isfinite(scores).all()
    if classes:
        assert (scores >= 0).all()
        assert_allclose(scores.sum(axis=1), 1)
    return scores


def assert_storable(value, where):
    if isinstance(value, Stored):
        assert is_dataclass(value) and value.__dataclass_params__.frozen, where
        for field in fields(value):
            assert_storable(getattr(value, field.name), f"{where}.{field.name}")
    elif isinstance(value, dict):
        assert all(isinstance(name, str) for name in value), where
        assert_storable(tuple(value.values()), where)
    elif isinstance(value, tuple):
        for item in value:
            assert_storable(item, where)
    elif isinstance(value, np.ndarray):
        assert value.dtype.kind in "biuf", where
    else:
        assert value is None or isinstance(value, bool | int | float | str | StrEnum), (where, type(value))


@pytest.mark.parametrize("method", learners(), ids=lambda method: method.key)
def test_parameters_are_declared_in_full(method):
    for parameter in method.parameters:
        assert parameter.label and parameter.help
        if isinstance(parameter, Number):
            low, high = parameter.tuning or (parameter.low, parameter.high)
            assert parameter.read(low) < parameter.read(high)
            assert low > 0 or not parameter.log, parameter.name


@pytest.mark.parametrize(("key", "task"), TASKS)
class TestAFittedModel:
    def test_learns(self, key, task):
        data = mixed(task)
        scores = checked(fitted(key, task), data, data.x)
        if key in NO_PREDICTORS_BY_DEFAULT:
            assert_allclose(
                scores[0], np.bincount(data.y) / len(data) if data.schema.classes else data.y.mean()
            )
        elif data.schema.classes:
            assert (scores.argmax(axis=1) == data.y).mean() > 0.9
        else:
            assert np.square(scores - data.y).mean() < data.y.var() / 2

    def test_comes_again_from_its_seed_and_leaves_the_data_alone(self, key, task):
        data = mixed(task)
        copy = replace(data, x=data.x.copy(), y=data.y.copy())
        assert_array_equal(quick_fit(key, copy).predict(copy.x), fitted(key, task).predict(data.x))
        assert_array_equal(copy.x, data.x)
        assert_array_equal(copy.y, data.y)

    def test_answers_each_row_on_its_own(self, key, task):
        """To the last bit, or equal rows would not be tied on a ROC curve."""
        data, model = mixed(task), fitted(key, task)
        scores = model.predict(data.x)
        for count in (0, 1, 7, 1001):
            rows = np.random.default_rng(count).integers(len(data), size=count)
            assert_array_equal(checked(model, data, data.x[rows]), scores[rows])

    def test_answers_for_gaps_and_wild_values(self, key, task):
        data = mixed(task)
        x = data.x[:40].copy()
        x[np.random.default_rng(0).random(x.shape) < 0.4] = np.nan
        x[0], x[1, 1:4], x[2, 1:4] = np.nan, [1e308, -1e308, 1e-308], [np.inf, -np.inf, 0]
        checked(fitted(key, task), data, x)

    def test_is_plain_data(self, key, task):
        model = fitted(key, task)
        assert isinstance(model, Stored)
        assert_storable(model, key)
        assert all(note.endswith(".") for note in model.notes)

    def test_is_never_made_once_cancelled(self, key, task):
        progress = Progress()
        progress.cancel()
        with pytest.raises(Cancelled):
            quick_fit(key, mixed(task), progress=progress)


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("absent", [0, 1, 2])
def test_a_class_and_a_level_absent_from_the_training_rows(key, absent):
    data = mixed()
    training = data.take((data.y != absent) & (data.x[:, 0] != 2))
    scores = checked(quick_fit(key, training), data, data.x)
    assert scores[:, absent].max() < 1e-3
    if key not in NO_PREDICTORS_BY_DEFAULT:
        assert (scores.argmax(axis=1) == data.y)[data.y != absent].mean() > 0.85


@pytest.mark.parametrize("key", KEYS)
def test_weights_decide_between_rows_that_are_alike(key):
    frame = pd.DataFrame({"x": np.repeat(np.arange(4.0), 30), "y": ["a", "b"] * 60})
    data = from_frame(frame, "y")
    for heavy in (0, 1):
        weighted = replace(data, weights=np.where(data.y == heavy, 1.8, 0.2))
        assert (quick_fit(key, weighted).predict(data.x).argmax(axis=1) == heavy).all()


@pytest.mark.parametrize("key", [key for key in KEYS if key not in NO_PREDICTORS_BY_DEFAULT])
def test_nothing_is_learned_from_the_rows_of_a_tested_fold(key):
    """Neither from their truth, nor from their values by way of filling, scaling, SMOTE or calibration."""
    data = replace(noise(90, 0.3, 0, signal=3), folds=np.arange(90) % 3)
    data.x[::7, 1] = np.nan
    watched, others = np.split(np.flatnonzero(data.folds == 0), 2)
    changed = replace(data, x=data.x.copy(), y=np.where(data.folds == 0, 1 - data.y, data.y))
    changed.x[others, :4] = 50 * changed.x[others, :4] + 9
    wanted = QUICK | {"prune": "1se", "early_stopping": True}
    params = {p.name: wanted[p.name] for p in learner(key).parameters if p.name in wanted}
    spec = Spec(key, params, "smote", "platt")
    first, second = (cross_validate(each, spec, Validation(), Progress()).scores for each in (data, changed))
    assert_array_equal(first[watched], second[watched])
    assert not np.array_equal(first[data.folds > 0], second[data.folds > 0])


def degenerate_tables():
    """Each with the least accuracy on its own rows that counts as a right answer."""
    rng = np.random.default_rng(0)
    y = np.repeat(["a", "b"], 20)
    x = (y == "b") * 8 + rng.normal(size=40)
    plain = pd.DataFrame({"x": x, "y": y})
    wide = pd.DataFrame(rng.normal(size=(40, 300)) + x[:, None]).add_prefix("x")
    return {
        "one row": (plain[:1].assign(y=pd.Categorical(["a"], ["a", "b"])), 1),
        "two rows": (plain.iloc[[0, -1]], 0.5),
        "only a constant": (plain.assign(x=0.1), 0.5),
        "only gaps": (plain.assign(x=np.nan), 0.5),
        "constant and empty columns": (plain.assign(c=0.1, e=np.nan, level="one"), 1),
        "a column empty in one class": (plain.assign(half=np.where(y == "a", np.nan, x)), 1),
        "twin columns": (plain.assign(twin=x, double=2 * x), 1),
        "the target as a column": (plain.assign(x=y), 1),
        "duplicate rows": (plain.iloc[[0, -1] * 20], 1),
        "a class of one": (plain.assign(y=["c", *y[1:]]), 0.9),
        "a class for every row": (plain.assign(y=[f"c{i}" for i in range(40)]), 0),
        "a level for every row": (plain.assign(name=[f"n{i}" for i in range(40)]), 0.9),
        "more columns than rows": (wide.assign(y=y), 1),
        "huge values": (plain.assign(x=(x - 4) * 2e307), 1),
        "tiny values": (plain.assign(x=x * 1e-300), 1),
        "a huge offset": (plain.assign(x=x + 1e12), 1),
    }


DEGENERATE = degenerate_tables()
MAY_REFUSE = {
    "one row",
    "two rows",
    "a class for every row",
    "a level for every row",
    "more columns than rows",
}


@pytest.mark.parametrize(("key", "task"), TASKS)
@pytest.mark.parametrize("name", DEGENERATE)
def test_a_degenerate_table_gives_a_right_answer_or_a_clear_message(key, task, name):
    frame, least = DEGENERATE[name]
    if task == Task.REGRESSION:
        frame = frame.assign(y=(frame.y == "b") * 1.0)
    data = from_frame(frame, "y")
    try:
        model = quick_fit(key, data)
    except UserError as error:
        assert name in MAY_REFUSE and "\n" not in str(error)
        return
    scores = checked(model, data, data.x)
    assert_storable(model, key)
    if isinstance(model, Summarised):
        assert model.summary(data.schema) and model.summary_text(data.schema)
    if key not in NO_PREDICTORS_BY_DEFAULT:
        predicted = scores.argmax(axis=1) if data.schema.classes else scores > 0.5
        assert (predicted == data.y).mean() >= least
