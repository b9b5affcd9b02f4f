import numpy as np
import pytest

from engine.errors import UserError
from engine.models.cart import TREE
from engine.models.manual import MANUAL, OPTIMISTIC, with_split
from engine.progress import Progress
from engine.trees.tree import Split
from tests.support import dataset


def fitted(learner, data, **params):
    return learner.fit(data, learner.complete(params), 1, Progress())


def splits_of(tree, schema):
    text = ""
    for node in np.flatnonzero(tree.left):
        text = with_split(text, tree.numbers[node], tree.split(node), schema)
    return text


@pytest.mark.parametrize("name", ["titanic", "penguins", "concrete"])
def test_carts_splits_made_by_hand_give_carts_predictions(name):
    data = dataset(name)
    cart = fitted(TREE, data, cp_folds=0)
    hand = fitted(MANUAL, data, splits=splits_of(cart.tree, data.schema))
    assert hand.predict(data.x) == pytest.approx(cart.predict(data.x))
    assert hand.importance == pytest.approx(cart.importance)
    assert hand.notes == (OPTIMISTIC,)


def test_splits_go_by_name_and_those_of_a_lost_column_are_reported():
    data = dataset("iris")
    splits = splits_of(fitted(TREE, data).tree, data.schema)
    reordered = fitted(MANUAL, data.only([3, 2]), splits=splits)
    assert reordered.tree.size[reordered.tree.is_leaf].tolist() == [50, 54, 46]
    reduced = fitted(MANUAL, data.only([0, 2]), splits=splits)
    assert reduced.tree.size.tolist() == [150, 50, 100]
    assert reduced.notes[1].startswith("1 split could not be made")


def test_splitting_a_node_anew_drops_only_the_splits_below_it():
    data, text = dataset("iris"), ""
    for number, cut in ((1, 6.0), (2, 5.0), (3, 7.0), (5, 5.5), (6, 6.5)):
        text = with_split(text, number, Split(0, cut), data.schema)
    tree = fitted(MANUAL, data, splits=with_split(text, 2, None, data.schema)).tree
    assert [tree.numbers[node] for node in np.flatnonzero(tree.left)] == [1, 3, 6]


@pytest.mark.parametrize(
    "text",
    [
        "age < 9",
        "[1]",
        '{"one": {}}',
        '{"1": 5}',
        '{"1": {"column": "age"}}',
        '{"1": {"column": "age", "cut": "9"}}',
        '{"1": {"column": "age", "cut": NaN}}',
        '{"0": {"column": "age", "cut": 9}}',
        '{"1": {"column": "sex", "left": ["male"], "right": ["male"]}}',
    ],
)
def test_malformed_splits_are_refused(text):
    with pytest.raises(UserError, match="splits must give"):
        fitted(MANUAL, dataset("titanic"), splits=text)
