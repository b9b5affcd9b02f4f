"""A tree grown by hand, which no library would grow, as steps that either language can spell."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from engine.scripts.plan import Plan, Step
from engine.trees.abilities import HasTrees
from engine.trees.codes import LEFT, RIGHT
from engine.trees.tree import Split, Tree
from engine.trees.wording import side_levels

REMARK = (
    "Your own splits, with the node values of the final model. Cross-validated figures will be optimistic."
)


@dataclass(frozen=True)
class Move:
    """Rows at `node` go to `child` if their `column` meets the condition. With no column, all of them go."""

    node: int
    child: int
    column: str = ""
    comparison: str = ""  # with `cut`; otherwise the value is among `labels`
    cut: float = 0.0
    labels: tuple[str, ...] = ()


def tree_of(step: Step) -> Tree:
    assert isinstance(step.run.model, HasTrees)
    return step.run.model.member(0, step.run.training)


def node_values(tree: Tree, vector: Callable[[list[float]], str]) -> list[str]:
    values = tree.value[:, None] if tree.shares is None else tree.shares
    return [vector(row) for row in values.tolist()]


def moves(plan: Plan, tree: Tree) -> Iterator[Move]:
    """In the order of routing: the split, its surrogates, then the default side."""
    for node in range(len(tree)):
        if left := int(tree.left[node]):
            for split in (tree.split(node), *tree.surrogates_at(node)):
                yield from (_move(plan, split, node, left + side, side) for side in (LEFT, RIGHT))
            if tree.missing[node] in (LEFT, RIGHT):
                yield Move(node, left + int(tree.missing[node]))


def _move(plan: Plan, split: Split, node: int, child: int, side: int) -> Move:
    name, column = plan.predictors[split.variable], plan.schema.predictors[split.variable]
    if column.is_category:
        return Move(node, child, name, labels=tuple(side_levels(split, side, column)))
    return Move(node, child, name, "<" if split.below_left == (side == LEFT) else ">=", split.cut)
