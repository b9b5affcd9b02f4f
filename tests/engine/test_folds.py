from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.analysis import run_model
from engine.balancing import balanced
from engine.data.choices import default_choices, with_role
from engine.data.prepare import prepare
from engine.data.reading import read_pasted
from engine.data.table import Role
from engine.ensembles.diversity import sweep
from engine.ensembles.permutation import Measure, permutation_importance
from engine.errors import Cancelled
from engine.evaluation.summary import headline
from engine.folds import Method, Validation, assign_folds, hold_out
from engine.parallel import parallel_map
from engine.progress import Progress
from engine.run import Partition, Spec
from tests.support import dataset


def test_folds_share_out_every_class_evenly():
    data = dataset("churn")
    folds = assign_folds(data, 10, seed=3)
    for label in (0, 1):
        assert np.ptp(np.bincount(folds[data.y == label])) <= 1
    assert np.ptp(np.bincount(folds)) == 0
    assert (folds == assign_folds(data, 10, seed=3)).all()
    assert (folds != assign_folds(data, 10, seed=4)).any()


def test_given_folds_are_used_as_they_are():
    data = replace(dataset("iris"), folds=np.arange(150) % 3 * 2)
    assert (assign_folds(data, 10, seed=1) == np.arange(150) % 3).all()


def test_holdout_is_stratified_and_keeps_a_row_of_each_class():
    data = dataset("iris")
    assert np.bincount(data.y[hold_out(data, 0.3, seed=1)]).tolist() == [15, 15, 15]
    lonely = data.take(np.array([0, 50, 51, 52]))
    assert set(lonely.y[~hold_out(lonely, 0.9, seed=1)]) == {0, 1}


def visits(patients=120, each=4):
    """A patient's rows are alike and share an outcome, which has nothing to do with them."""
    chance = np.random.default_rng(0)
    who = np.repeat(np.arange(patients), each)
    near = {name: chance.normal(size=patients)[who] + chance.normal(0, 0.01, len(who)) for name in "ab"}
    ill = (who % 4 == 0) * 1.0
    frame = pd.DataFrame({"patient_id": who * 7 + 1000, **near, "ill": ill}).sample(frac=1, random_state=0)
    return read_pasted(frame.to_csv(index=False))


@pytest.mark.parametrize("method", [Method.CV, Method.HOLDOUT])
def test_no_model_is_tested_on_a_patient_that_it_has_met(method):
    table = visits()
    choices = default_choices(table, "ill")

    def auc(choices):
        run = run_model(prepare(table, choices), Spec("knn", {"k": 1}), Validation(method))
        return headline(run.on(), 1)[1]

    assert auc(choices) == pytest.approx(0.5, abs=0.15)
    assert auc(with_role(table, choices, ["patient_id"], Role.IGNORED)) > 0.9


def test_a_forest_takes_no_importance_or_calibration_from_patients_that_it_has_met():
    table = visits()
    prepared = prepare(table, default_choices(table, "ill"))
    run = run_model(prepared, Spec("forest", {"trees": 30}, calibrate="platt"), Validation(Method.HOLDOUT))
    assert run.on().scores[:, 1] == pytest.approx(0.25, abs=0.2)
    found = permutation_importance(run, Measure.ERROR, Progress())
    assert found.partition == Partition.HELD_OUT and found.rise == pytest.approx(0, abs=0.05)


def test_a_forest_is_not_judged_out_of_bag_on_patients_that_it_has_met():
    table = visits()
    prepared, untested = prepare(table, default_choices(table, "ill")), Validation(Method.NONE)
    run = run_model(prepared, Spec("forest", {"trees": 30}), untested)
    assert [each.partition for each in run.predictions] == [Partition.TRAINING]
    found = sweep(prepared.data, untested, Progress())
    # Nothing can beat always answering "well", which is wrong for a quarter.
    assert found.rows == 120 and min(each.forest_error for each in found.forests.values()) > 0.2


def test_groups_stay_whole_and_are_shared_out_by_class():
    table = visits()
    prepared = prepare(table, default_choices(table, "ill"))
    data, who = prepared.data, table.values_of("patient_id")
    assert "480 rows form 120 groups" in prepared.notes[0]
    folds, held = assign_folds(data, 10, seed=1), hold_out(data, 0.3, seed=1)
    assert len(set(zip(who, folds, held, strict=True))) == 120
    assert np.bincount(folds, data.y).tolist() == [12] * 10 and np.bincount(data.y[held]).tolist() == [
        108,
        36,
    ]
    inner = balanced(data.take(~held), "over", 1, Progress())[0]
    assert len(set(zip(who[~held], assign_folds(inner, 5, seed=1), strict=True))) == 84


def test_an_identifier_that_does_not_repeat_makes_no_groups():
    table = visits(each=1)
    assert prepare(table, default_choices(table, "ill")).data.groups is None


def test_parallel_map_keeps_order_when_nested():
    table = parallel_map(lambda i: parallel_map(lambda j: i * j, range(5)), range(7))
    assert table == np.outer(range(7), range(5)).tolist()


def test_cancelling_reaches_every_part_of_a_job():
    progress = Progress()
    inner = progress.part(0.2, 0.4).quiet()
    progress.cancel()
    with pytest.raises(Cancelled):
        parallel_map(lambda _: inner.check(), range(8))
