"""What every model that is just one tree can do."""

from typing import TYPE_CHECKING, Any

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.trees import printing
from engine.trees.routing import route
from engine.trees.tree import Tree


class LoneTree:
    predictors: int
    if TYPE_CHECKING:  # a field or a property

        @property
        def tree(self) -> Tree:
            """The tree that predicts."""

    @property
    def tree_count(self) -> int:
        return 1

    def member(self, index: int, training: Dataset) -> Tree:
        return self.tree

    def predict(self, x: Floats) -> Floats:
        return (self.tree.value if self.tree.shares is None else self.tree.shares)[route(self.tree, x)]

    @property
    def importance(self) -> Floats:
        return self.tree.importance(self.predictors)

    def summary(self, schema: Schema) -> dict[str, Any]:
        return {
            "nodes": printing.node_records(self.tree, schema),
            "importance": printing.importance_record(self.importance, schema),
        }
