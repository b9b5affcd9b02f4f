from dataclasses import replace

import numpy as np
import pytest

from engine.errors import Cancelled
from engine.folds import assign_folds, hold_out
from engine.parallel import parallel_map
from engine.progress import Progress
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


def test_parallel_map_keeps_order_when_nested():
    table = parallel_map(lambda i: parallel_map(lambda j: i * j, range(5)), range(7))
    assert table == np.outer(range(7), range(5)).tolist()


def test_cancelling_reaches_every_part_of_a_job():
    progress = Progress()
    inner = progress.part(0.2, 0.4).quiet()
    progress.cancel()
    with pytest.raises(Cancelled):
        parallel_map(lambda _: inner.check(), range(8))
