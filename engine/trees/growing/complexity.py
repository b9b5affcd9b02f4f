"""rpart's bookkeeping of what each split is worth, done as the tree grows.

A node's `cap` bounds its complexity from above, and lets growth stop early where pruning is certain.
"""

from engine.jit import bare_subroutine
from engine.trees.growing.records import Record, Records

_NOISE = 1e-12


@bare_subroutine
def bound(node: Record) -> float:
    return node.risk if node.risk < node.cap else node.cap


@bare_subroutine
def cap_of_right(parent: Record, left: Record, alpha: float) -> float:
    """Once the left subtree is known."""
    by_subtree = (parent.risk - left.risk_below) / (left.splits_below + 1)
    gain = by_subtree if by_subtree > parent.risk - left.risk else parent.risk - left.risk
    return (gain if gain < parent.cap else parent.cap) - alpha


@bare_subroutine
def _gain_a_split(node: Record, left: Record, right: Record) -> float:
    gain = node.risk - (left.risk_below + right.risk_below)
    return gain / (left.splits_below + right.splits_below + 1) if gain > _NOISE * node.risk else 0.0


@bare_subroutine
def settle(node: Record, left: Record, right: Record, alpha: float) -> None:
    """Once both subtrees are known. A child that would be pruned before this node counts as a leaf."""
    weaker, stronger = (left, right) if left.complexity < right.complexity else (right, left)
    if _gain_a_split(node, left, right) > weaker.complexity:
        weaker.risk_below, weaker.splits_below = weaker.risk, 0
        if _gain_a_split(node, left, right) > stronger.complexity:
            stronger.risk_below, stronger.splits_below = stronger.risk, 0
    node.complexity = _gain_a_split(node, left, right)
    if node.complexity > alpha:
        node.risk_below = left.risk_below + right.risk_below
        node.splits_below = left.splits_below + right.splits_below + 1


@bare_subroutine
def lower_to_parents(nodes: Records, count: int) -> None:
    for i in range(1, count):
        if nodes[i].complexity > nodes[nodes[i].parent].complexity:
            nodes[i].complexity = nodes[nodes[i].parent].complexity
