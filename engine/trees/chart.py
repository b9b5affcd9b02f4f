"""A tree with the words and figures that describe its nodes, each quick to look up while drawing."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.selecting import largest
from engine.trees import wording
from engine.trees.codes import LEFT, RIGHT
from engine.trees.layout import Layout, tidy_layout
from engine.trees.tree import Tree
from engine.wording import counted, number, percent, quoted

SHADES = 33  # of a regression tree's values
_LETTERS_A_SLOT = 7.5
_MOST_SLOTS = 2.4
_BOLD = 1.4  # a leaf's letters against a split's


@dataclass(frozen=True, eq=False)
class TreeChart:
    tree: Tree  # with node statistics
    schema: Schema
    value_name: str = "mean"
    ends: tuple[int | None, int] = (0, 1)  # the classes whose colours low and high values take
    _conditions: dict[tuple[int, int, int], str] = field(default_factory=dict)  # asked for at every frame

    @property
    def classes(self) -> tuple[str, ...]:
        """Empty for a tree that predicts numbers, as a gradient booster's do whatever the target."""
        return () if self.tree.shares is None else self.schema.classes

    @property
    def shows_steps(self) -> bool:
        return not self.classes and self.value_name == "step"

    @property
    def size(self) -> Ints:
        assert self.tree.size is not None
        return self.tree.size

    @cached_property
    def value_range(self) -> tuple[float, float]:
        """For steps it is centred on 0, so that the colours tell up from down."""
        low, high = float(self.tree.value.min()), float(self.tree.value.max())
        return (-max(-low, high), max(-low, high)) if self.shows_steps else (low, high)

    def value_text(self, value: float) -> str:
        """To the same places for all nodes, and enough of them to tell the nodes apart."""
        low, high = self.value_range
        if not 1e-3 <= high - low < 1e15:
            return number(
                value, 4 if high == low else 4 + max(int(np.log10(abs(value) / (high - low) + 1)), 0)
            )
        return f"{value:z,.{max(3 - int(np.floor(np.log10(high - low))), 0)}f}"

    @cached_property
    def position(self) -> Floats:
        """Each node's value, from 0 for the tree's lowest to 1 for its highest."""
        low, high = self.value_range
        return (self.tree.value - low) / (high - low) if high > low else np.full(len(self.tree), 0.5)

    @cached_property
    def shade(self) -> Ints:
        """What colours a node: its class, or one of the SHADES."""
        return self.tree.label if self.classes else np.rint(self.position * (SHADES - 1)).astype(np.int64)

    def layout(self, splits: Bools) -> Layout:
        """With just these nodes split."""
        if np.array_equal(splits, ~self.tree.is_leaf):
            return self.whole_layout
        return tidy_layout(self.tree, splits, self._widths(splits))

    @cached_property
    def whole_layout(self) -> Layout:
        return tidy_layout(self.tree, None, self._widths(~self.tree.is_leaf))

    def _widths(self, splits: Bools) -> Floats:
        """The room that each node's words need, in steps of the layout, when these nodes are split."""
        tree, columns = self.tree, self.schema.predictors
        names = np.array([len(column.name) for column in columns])
        levels = np.array([max(map(len, column.levels), default=0) for column in columns])
        outcomes = np.array([*map(len, self.classes)])[tree.label] * _BOLD if self.classes else 0
        answers = np.where(tree.parent < 0, 0, levels[tree.variable[tree.parent]] * 0.8)
        letters = np.maximum(np.where(splits, names[tree.variable], outcomes), answers)
        return np.clip(letters / _LETTERS_A_SLOT, 1, _MOST_SLOTS)

    def variable(self, node: int) -> str:
        return self.schema.predictors[self.tree.variable[node]].name

    def condition(self, node: int, side: int, most_levels: int = 0) -> str:
        """Such as `< 2.45`, with no more digits than it takes to send the rows the same way."""
        if (key := (node, side, most_levels)) not in self._conditions:
            self._conditions[key] = wording.condition(
                self.tree.split(node), side, self.schema, None, most_levels
            )
        return self._conditions[key]

    def split_text(self, node: int, side: int = LEFT, most_levels: int = 0) -> str:
        return f"{self.variable(node)} {self.condition(node, side, most_levels)}"

    def answers(self, node: int) -> list[str]:
        """What leads into a node other than the root: the wordings to choose from, the fullest first."""
        above, side = self.tree.parent[node], self.tree.side(node)
        column = self.schema.predictors[self.tree.variable[above]]
        by_label = column.is_category and self.tree.cut[above] != np.inf
        if not (labels := by_label and wording.side_levels(self.tree.split(above), side, column)):
            text = self.condition(above, side)
            return [text, text.replace(" ", ""), f"{text[0]} …"] if text[0] in "<≤≥>" else [text]
        shorter = [
            f"{', '.join(labels[:n])} +{len(labels) - n} more" for n in (5, 3, 2, 1) if n < len(labels)
        ]
        return [", ".join(labels), *shorter, *[counted(len(labels), "level")] * (len(labels) > 1)]

    def outcome(self, node: int) -> str:
        return self.classes[self.tree.label[node]] if self.classes else self.value_text(self.tree.value[node])

    def share(self, node: int) -> float:
        """Of the class that the node predicts."""
        assert self.tree.shares is not None
        return float(self.tree.shares[node, self.tree.label[node]])

    def verdict(self, node: int) -> str:
        """Such as `83% died` or `mean 35.8`."""
        if not self.classes:
            return f"{self.value_name} {self.outcome(node)}"
        return share_of(self.share(node), self.outcome(node))

    def description(self, node: int, is_split: bool) -> str:
        """A few lines on a node, for a tooltip or a screen reader."""
        tree = self.tree
        lines = [f"Node {tree.numbers[node]}: {counted(int(self.size[node]), 'row')}"]
        if node:
            lines.append(self.split_text(tree.parent[node], tree.side(node), 60))
        lines.append(f"Predicts {self.outcome(node)}" if self.classes else self.verdict(node).capitalize())
        if tree.shares is not None:
            commonest = [k for k in largest(tree.shares[node], 5) if tree.shares[node, k]]
            lines.append(", ".join(f"{self.classes[k]} {percent(tree.shares[node, k])}" for k in commonest))
        if is_split:
            lines += [f"Left: {self.split_text(node, LEFT, 6)}", f"Right: {self.split_text(node, RIGHT, 6)}"]
        return "\n".join(lines)


def share_text(share: float) -> str:
    """In whole per cent, but 100% only for a pure node."""
    return percent(min(share, 0.99) if share < 1 - 1e-12 else 1, 0)


def share_of(share: float, label: str) -> str:
    """Such as `83% died`, or `83% “1”` where the label could be read as part of the figure."""
    return f"{share_text(share)} {label if label[:1].isalpha() else quoted(label)}"


def chart_of(
    tree: Tree, data: Dataset, value_name: str = "", ends: tuple[int | None, int] = (0, 1)
) -> TreeChart:
    """`data` is what the tree was grown on. This sorts columns: for large data, not on the UI thread."""
    if tree.neighbours is None:
        tree = replace(tree, neighbours=_neighbours(tree, data.x))
    chart = TreeChart(tree, data.schema, value_name or ("step" if data.schema.classes else "mean"), ends)
    _ = tree.numbers, chart.whole_layout  # cached now, so that drawing need not wait for them
    return chart


def _neighbours(tree: Tree, x: Floats) -> Floats:
    neighbours = np.zeros((len(tree), 2))
    for variable in np.unique(tree.variable[~tree.is_leaf]):
        nodes, column = np.flatnonzero(tree.variable == variable), x[:, variable]
        values = np.concatenate([[-np.inf], np.sort(column[~np.isnan(column)]), [np.inf]])
        neighbours[nodes] = values[np.searchsorted(values[1:], tree.cut[nodes])[:, None] + np.arange(2)]
    return neighbours
