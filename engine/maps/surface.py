"""A model's predictions over a plane, and the regions and boundary that a decision rule makes of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.arrays import Bools, Floats, Ints
from engine.data.schema import Column, Schema
from engine.evaluation.decision import predicted_classes
from engine.fitting import Predict
from engine.maps import outlines
from engine.maps.plane import Axis, Plane
from engine.progress import Progress
from engine.trees.codes import LEVELS
from engine.trees.routing import route
from engine.trees.tree import OtherSplits, Tree
from engine.wording import number

COARSE, MEDIUM, SHARP = 32, 96, 240  # cells along an axis
_MOST_EXACT_CELLS = 500_000
_BLOCK_ROWS, _BLOCK_CELLS = 8_192, 1_000_000


@dataclass(frozen=True, eq=False)
class Rule:
    """How scores become classes."""

    positive: int = 1
    threshold: float = 0.5
    loss: Floats | None = None

    def classes(self, scores: Floats) -> Ints:
        return predicted_classes(scores, self.positive, self.threshold, self.loss)

    def mistakes(self, scores: Floats, truth: Ints) -> Bools:
        """None in regression, and none where there is no score."""
        if scores.ndim == 1:
            return np.zeros(len(scores), bool)
        return ~np.isnan(scores[:, 0]) & (self.classes(scores) != truth)

    def merits(self, scores: Floats) -> Floats:
        """Rows by classes, highest for the class that is decided on."""
        if scores.shape[1] > 2:
            return scores if self.loss is None else -(scores @ self.loss)
        return (scores[:, [self.positive]] - self.threshold) * (np.arange(2) == self.positive)


@dataclass(frozen=True, eq=False)
class Regions:
    labels: Ints  # each cell's class
    strength: Floats  # that class's probability; NaN where the model gives no score
    boundary: Floats


@dataclass(frozen=True, eq=False)
class Surface:
    """Cells in rows from the bottom up. A tree's cells lie between its cuts, and so are exact."""

    plane: Plane
    x_edges: Floats
    y_edges: Floats
    scores: Floats  # rows by columns, and by classes if there are any
    tree: Tree | None = None
    nodes: Ints | None = None  # where each cell ends in `tree`

    @property
    def has_classes(self) -> bool:
        return self.scores.ndim == 3

    def regions(self, rule: Rule) -> Regions:
        return self._split(self.scores, rule)

    def level_line(self, level: float) -> Floats:
        """Where a predicted number, or any other single score, passes this level."""
        return self._split(np.stack([self.scores] * 2, axis=2), Rule(1, level)).boundary

    def _split(self, scores: Floats, rule: Rule) -> Regions:
        shape, flat = scores.shape[:2], scores.reshape(-1, scores.shape[2])
        labels = rule.classes(flat)
        strength = flat[np.arange(len(flat)), labels]
        known = flat[~np.isnan(strength)] if np.isnan(strength).any() else flat
        if known.size and not 0 <= known.min() <= known.max() <= 1 + 1e-9:  # a score that is no probability
            low, high = known.min(axis=0)[labels], known.max(axis=0)[labels]
            strength = (strength - low) / np.where(high > low, high - low, 1)
        labels, edges = labels.reshape(shape), (self.x_edges, self.y_edges)
        if self.nodes is not None:
            boundary = outlines.borders(labels, *edges)
        else:
            boundary = outlines.contours(labels, rule.merits(flat).reshape(scores.shape), *edges)
        return Regions(labels, strength.reshape(shape), boundary)

    @property
    def curve(self) -> Floats:
        """A predicted number along the x axis, as segments."""
        heights = self.scores[0]
        if self.nodes is None:
            points = np.column_stack([outlines.centres(self.x_edges), heights])
        else:
            points = np.column_stack([np.repeat(self.x_edges, 2)[1:-1], np.repeat(heights, 2)])
        return np.stack([points[:-1], points[1:]], axis=1)

    def outline(self, rule: Rule) -> Floats:
        """The one line that stands for the model: its boundary or its curve. A shaded number has none."""
        if self.has_classes:
            return self.regions(rule).boundary
        return self.curve if self.plane.shows_curve else np.empty((0, 2, 2))

    def name_places(self, regions: Regions) -> list[tuple[int, float, float]]:
        """For each class with room for its name, a place well inside its region."""
        x, y = np.meshgrid(*(np.linspace(e[0], e[-1], 26)[1:-1] for e in (self.x_edges, self.y_edges)))
        labels = regions.labels[np.searchsorted(self.y_edges, y) - 1, np.searchsorted(self.x_edges, x) - 1]
        around = sliding_window_view(np.pad(labels, 1, constant_values=-1), (3, 3))
        alike, places = (around == labels[..., None, None]).sum(axis=(2, 3)), []
        for label in np.flatnonzero(np.bincount(labels.ravel()) >= 4).tolist():
            cells = np.argwhere((labels == label) & (alike == alike[labels == label].max()))
            middle = tuple(cells[((cells - cells.mean(axis=0)) ** 2).sum(axis=1).argmin()])
            places.append((label, float(x[middle]), float(y[middle])))
        return places

    @cached_property
    def rectangles(self) -> Ints:
        assert self.nodes is not None
        return outlines.rectangles(self.nodes)

    @cached_property
    def cuts(self) -> Floats:
        """The borders between a tree's leaves."""
        assert self.nodes is not None
        return outlines.borders(self.nodes, self.x_edges, self.y_edges)

    def cell_at(self, x: float, y: float) -> tuple[int, int] | None:
        row, column = (
            int(np.searchsorted(e, at, "right")) - 1 for e, at in ((self.y_edges, y), (self.x_edges, x))
        )
        return (
            (row, column) if 0 <= row < self.scores.shape[0] and 0 <= column < self.scores.shape[1] else None
        )


@dataclass(frozen=True, eq=False)
class Slice:
    """A plane through a model's predictors. Those on neither axis stay at their values in `through`."""

    plane: Plane
    schema: Schema
    through: Floats

    @property
    def held(self) -> list[str]:
        """Such as `sex = male`, for each predictor on neither axis."""
        return [
            f"{column.name} = {_value_text(column, value)}"
            for column, value in zip(self.schema.predictors, self.through.tolist(), strict=True)
            if column.name not in self.plane.predictors
        ]

    def surface(self, predict: Predict, cells: int, progress: Progress, tree: Tree | None = None) -> Surface:
        """Exact if `predict` changes only at the cuts of `tree`, and they are not too many to draw."""
        axes = self.plane.x, self.plane.y
        if tree is not None:
            x_edges, y_edges = (self._cuts(tree, axis) for axis in axes)
            if len(x_edges) * len(y_edges) <= _MOST_EXACT_CELLS:
                exact = Surface(
                    self.plane, x_edges, y_edges, self._on_grid(predict, x_edges, y_edges, progress)
                )
                nodes = self._on_grid(lambda x: route(tree, x), x_edges, y_edges, progress)  # type: ignore[arg-type, return-value]
                return replace(exact, tree=tree, nodes=nodes.astype(np.int64))
        x_edges, y_edges = (axis.edges(cells) for axis in axes)
        return Surface(self.plane, x_edges, y_edges, self._on_grid(predict, x_edges, y_edges, progress))

    def _variable(self, axis: Axis) -> int | None:
        names = self.schema.names
        return names.index(axis.column.name) if axis.column.name in names else None

    def _cuts(self, tree: Tree, axis: Axis) -> Floats:
        if axis.column.is_category:
            return axis.edges(1)
        # Surrogates count too: they decide for the gaps in the other predictors.
        tables: list[Tree | OtherSplits] = [tree] if tree.surrogates is None else [tree, tree.surrogates]
        cuts = np.concatenate(
            [t.cut[(t.variable == self._variable(axis)) & (t.test != LEVELS)] for t in tables]
        )
        return np.unique([axis.start, axis.low, axis.high, *cuts[(cuts > axis.low) & (cuts < axis.high)]])

    def _on_grid(self, predict: Predict, x_edges: Floats, y_edges: Floats, progress: Progress) -> Floats:
        """Each distinct pair of values is predicted once, however many cells share it."""
        axes = self.plane.x, self.plane.y
        (xs, column), (ys, row) = (
            np.unique(axis.values(outlines.centres(edges)), return_inverse=True)
            for axis, edges in zip(axes, (x_edges, y_edges), strict=True)
        )
        pairs = np.tile(xs, len(ys)), np.repeat(ys, len(xs))
        total, step = len(xs) * len(ys), max(min(_BLOCK_ROWS, _BLOCK_CELLS // len(self.through)), 1)
        parts = []
        for start in range(0, total, step):
            progress(start / total)
            x = np.tile(self.through, (min(step, total - start), 1))
            for axis, values in zip(axes, pairs, strict=True):
                if (variable := self._variable(axis)) is not None:
                    x[:, variable] = values[start : start + step]
            parts.append(predict(x))
        return np.concatenate(parts)[row[:, None] * len(xs) + column]


def _value_text(column: Column, value: float) -> str:
    if np.isnan(value):
        return "missing"
    return column.levels[int(value)] if column.is_category else number(value)


def flat_slice(plane: Plane, schema: Schema) -> Slice:
    """For a model whose predictors are all on the axes."""
    return Slice(plane, schema, np.zeros(len(schema.predictors)))
