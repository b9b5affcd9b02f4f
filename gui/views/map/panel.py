"""One model's map, and inspecting it with the mouse."""

from functools import partial

import numpy as np

from engine.arrays import Ints
from engine.maps.pictures import Picture
from engine.maps.scatter import Scatter
from engine.maps.surface import Rule
from engine.selecting import largest
from engine.wording import number, percent
from gui.marks import NO_MARKS, Marks
from gui.text import capitalised, tooltip
from gui.theme import theme
from gui.widgets.map_grid import MapCard
from gui.worker import Job
from gui.workspace import Workspace

_SHORTEST_DRAG = 6  # pixels


class Panel(MapCard):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(draggable=True)
        self._workspace = workspace
        self.picture: Picture | None = None
        self.node: int | None = None  # the one whose rows are marked
        self._corner = (0.0, 0.0)
        self.plot.setMouseTracking(True)
        self.plot.hovered.connect(self._hover)

    @property
    def rule(self) -> Rule:
        assert self.picture
        run = self.picture.run
        return Rule(self._workspace.positive, self._workspace.threshold_for(run), run.loss)

    def show_decisions(self, mistakes: bool) -> None:
        """All that the threshold changes."""
        if (picture := self.picture) is None:
            self.plot.show_surface(None)
            return
        self.plot.show_surface(picture.surface, self.rule)
        verdict = picture.verdict(self.rule)
        self.note.setText(capitalised(verdict))
        if (drawn := self.plot.scatter) and drawn.data is picture.scatter.data:
            wrong = picture.scatter.rows[picture.mistakes(self.rule) & mistakes]
            self.plot.show_rings(np.isin(drawn.rows, wrong))

    def show_node(self) -> None:
        links, marks = self.picture and self.picture.links, self._workspace.marks
        self.node = links.node_of(marks.row_ids) if links and len(marks.row_ids) else None
        if self.picture and links and self.node is not None:
            self.plot.chosen.draw(
                links.outline(self.node, self.picture.surface), theme.pen(theme.colours.accent, 4)
            )
        else:
            self.plot.chosen.clear()

    def choose_node(self, node: int | None) -> None:
        links = self.picture and self.picture.links
        chosen = (
            links and node is not None and Marks(links.rows_of(node), f"{links.name(node)} of {self.title}")
        )
        self._workspace.mark(chosen or NO_MARKS)

    # Inspecting: a click picks a rectangle or a row, and a drag picks the rows in a box.

    def press(self, x: float, y: float) -> None:
        self._corner = (x, y)

    def drag(self, x: float, y: float) -> None:
        if self._has_moved(x, y):
            left, low = self._corner
            corners = np.array([(left, low), (x, low), (x, y), (left, y)])
            box = np.stack([corners, np.roll(corners, 1, axis=0)], axis=1)
            self.plot.chosen.draw(box, theme.pen(theme.colours.accent, 1.5))

    def release(self, x: float, y: float, rows_first: bool) -> None:
        workspace, scatter = self._workspace, self.plot.scatter
        if not (scatter and _is_current(workspace, scatter)):
            return
        row, node = self.plot.row_at(x, y), self._node_at(x, y)
        if self._has_moved(x, y):
            box, mark = (self._corner, (x, y)), partial(_mark_box, workspace, scatter)
            workspace.view_worker.submit(Job("Marking rows", lambda _: scatter.ids_within(*box), mark))
        elif row is not None and (rows_first or node is None):
            row_ids = scatter.data.row_ids[[row]]
            workspace.mark(Marks(row_ids, f"row {row_ids[0] + 1:,}"))
            workspace.set_case(int(row_ids[0]))
        else:
            self.choose_node(None if node == self.node else node)

    def _has_moved(self, x: float, y: float) -> bool:
        return (self.plot.pixel(x, y) - self.plot.pixel(*self._corner)).manhattanLength() >= _SHORTEST_DRAG

    def _node_at(self, x: float, y: float) -> int | None:
        surface = self.picture and self.picture.surface
        cell = surface and surface.cell_at(x, y)
        return int(surface.nodes[cell]) if surface and cell and surface.nodes is not None else None

    def describe(self, x: float, y: float) -> str:
        """The row under the pointer, and what the model says at that place."""
        picture, scatter = self.picture, self.plot.scatter
        if picture is None or scatter is None or (cell := picture.surface.cell_at(x, y)) is None:
            return ""
        data, scores, lines = scatter.data, picture.surface.scores[cell], []
        classes = data.schema.classes
        if (row := self.plot.row_at(x, y)) is not None:
            lines.append(
                f"Row {data.row_ids[row] + 1:,}: {classes[data.y[row]] if classes else number(data.y[row])}"
            )
        if classes:
            shown = percent if picture.run.gives_probabilities else number
            answer = ", ".join(f"{classes[k]} {shown(scores[k])}" for k in largest(scores, 3))
        else:
            answer = number(scores)
        node = self._node_at(x, y)
        place = picture.links.name(node).capitalize() if picture.links and node is not None else "Here"
        return "\n".join([*lines, f"{place}: {answer}"])

    def _hover(self, x: float, y: float) -> None:
        self.plot.setToolTip(tooltip(self.describe(x, y)))


def _mark_box(workspace: Workspace, scatter: Scatter, row_ids: Ints) -> None:
    """The panel may be gone by now."""
    if _is_current(workspace, scatter):
        workspace.mark(Marks(row_ids, "a box on the map"))


def _is_current(workspace: Workspace, scatter: Scatter) -> bool:
    return workspace.prepared is not None and scatter.data is workspace.prepared.data
