"""A tree as if-then rules, and as text in rpart's layout."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.errors import UserError
from engine.progress import Progress
from engine.trees.chart import TreeChart, share_text
from engine.trees.codes import LEFT
from engine.trees.printing import tree_text
from engine.trees.wording import side_levels
from engine.wording import counted

MOST_LEAVES_LISTED = 20_000


@dataclass(frozen=True)
class _Limits:
    """All that the splits on the way to a node say about one variable."""

    low: str = ""  # such as "≥ 8.5"
    high: str = ""
    levels: tuple[str, ...] | None = None
    gap: str = ""  # "is known" or "is missing"

    def text(self, name: str, most_levels: int) -> str:
        if self.gap == "is missing" or self.levels == ():
            return f"{name} is missing"
        if self.levels is not None:
            rest = len(self.levels) - most_levels
            cut_short = most_levels and rest > 1
            labels = [*self.levels[:most_levels], f"{rest} more"] if cut_short else self.levels
            return f"{name} = " + " or ".join(filter(None, [", ".join(labels[:-1]), labels[-1]]))
        if self.low and self.high:
            sign, cut = self.low.split()
            return f"{cut} {'≤' if sign == '≥' else '<'} {name} {self.high}"
        return f"{name} {self.low or self.high or self.gap}"


Rule = dict[str, _Limits]


def _narrowed(chart: TreeChart, rule: Rule, node: int) -> Rule:
    """The parent's rule with the test that leads into this node."""
    above, side = chart.tree.parent[node], chart.tree.side(node)
    split, name = chart.tree.split(above), chart.variable(above)
    column, old = chart.schema.predictors[split.variable], rule.get(name, _Limits())
    if split.cut == np.inf:
        new = replace(old, gap=chart.condition(above, side))
    elif column.is_category:
        labels, allowed = (
            side_levels(split, side, column),
            set(column.levels if old.levels is None else old.levels),
        )
        new = replace(old, levels=tuple(label for label in labels if label in allowed))
    else:
        # A later cut lies among the rows that the earlier ones let through, so it is the tighter.
        cut = chart.condition(above, side)
        new = replace(old, high=cut) if split.below_left == (side == LEFT) else replace(old, low=cut)
    return {**rule, name: new}


def _conditions(rule: Rule, most_levels: int = 0) -> list[str]:
    return [limits.text(name, most_levels) for name, limits in rule.items()]


def node_conditions(chart: TreeChart, node: int, most_levels: int = 0) -> list[str]:
    """What a node's rows have in common, with one condition a variable."""
    rule: Rule = {}
    for step in chart.tree.lineage(node)[1:]:
        rule = _narrowed(chart, rule, step)
    return _conditions(rule, most_levels)


def _leaf_rules(chart: TreeChart, progress: Progress) -> Iterator[tuple[int, Rule]]:
    tree, way = chart.tree, list[Rule]()
    for node in tree.preorder.tolist():
        progress.check()
        del way[tree.depth[node] :]
        way.append(_narrowed(chart, way[-1], node) if node else {})
        if not tree.left[node]:
            yield node, way[-1]


def _check_size(chart: TreeChart) -> None:
    if chart.tree.leaf_count > MOST_LEAVES_LISTED:
        raise UserError(
            f"This tree has {chart.tree.leaf_count:,} leaves, and rules are listed for at most "
            f"{MOST_LEAVES_LISTED:,}. Limit its depth or prune it."
        )


def rules_text(chart: TreeChart, progress: Progress = Progress()) -> str:
    """One rule a leaf, from left to right."""
    _check_size(chart)
    subject = "step" if chart.shows_steps else chart.schema.target.name
    blocks = []
    for node, rule in _leaf_rules(chart, progress):
        rows = counted(int(chart.size[node]), "row")
        figures = f"{rows}, {share_text(chart.share(node))}" if chart.classes else rows
        outcome = f"{subject} = {chart.outcome(node)}  (node {chart.tree.numbers[node]}: {figures})"
        tests = "\nand ".join(_conditions(rule))
        blocks.append(f"If {tests}\nthen {outcome}" if rule else f"Always {outcome}")
    return "\n\n".join(blocks)


def rpart_text(chart: TreeChart) -> str:
    _check_size(chart)
    return tree_text(chart.tree, chart.schema)
