"""The map of the selected model, or of all of them."""

from functools import partial

from engine.analysis import ModelEntry
from engine.maps.pictures import Picture, pictures_of, truth_surface
from engine.maps.scatter import Scatter
from engine.maps.surface import COARSE, MEDIUM, SHARP, Surface
from engine.run import GivenScore, Run, Spec
from engine.wording import counted
from gui.text import sentences
from gui.view import Missing, View
from gui.views.map import captions
from gui.views.map.brush import Brush
from gui.views.map.panel import Panel
from gui.views.map.slider import ThresholdSlider
from gui.widgets.card import Card
from gui.widgets.controls import check_box, column, row
from gui.widgets.generator_bar import generated_table
from gui.widgets.key_cursor import KeyCursor
from gui.widgets.map_grid import MapGrid
from gui.widgets.paced import Paced
from gui.widgets.plane_bar import Others, PlaneBar
from gui.widgets.tree_drawing import TreeCanvas
from gui.workspace import Workspace

MOST_MODELS = 12
_BY_KEYBOARD = "By keyboard: the arrow keys aim, Space paints, and Shift with an arrow key drags."


class MapView(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.bar = PlaneBar(self, (Others.TYPICAL, Others.CASE, Others.REFIT))
        self.brush = Brush(workspace, self.threshold_moved)
        self.brush.drafted.connect(self._drafted)
        self._draft: Paced[Scatter | None] = Paced(self.background, None)
        self._scatter: Scatter | None = None
        self._truth: Surface | None = None
        self.side_by_side = check_box("Side by side", self.redraw, tip="Show every model on the same axes.")
        self.mistakes = check_box(
            "Mistakes", self.threshold_moved, True, "Ring the rows that the model gets wrong."
        )
        self.truth = check_box(
            "Truth", self.redraw, tip="The best possible boundary or curve (the Bayes rule)."
        )
        self.threshold = ThresholdSlider(workspace)
        self.grid = MapGrid(self._new_panel)
        self.tree = TreeCanvas(selectable=True)
        self.tree.node_chosen.connect(lambda node: self.panels[0].choose_node(node))
        self.tree_card = Card("Its nodes", self.tree, self.tree.zoom_buttons())
        self.tree_card.hide()
        figures = row(self.grid, self.tree_card, stretch=(3, 2))
        below = row(
            self.brush,
            self.threshold,
            None,
            self.mistakes,
            self.truth,
            stretch=(0, 50, 1, 0, 0),
            spacing=14,
            margins=(4, 0, 0, 0),
        )
        self.setLayout(
            column(row(self.bar, self.side_by_side, stretch=self.bar), figures, below, stretch=figures)
        )

    @property
    def needs_run(self) -> bool:  # type: ignore[override]
        """Generated data is fitted here too, so that painting never waits for validation."""
        return generated_table(self.workspace) is None

    @property
    def panels(self) -> list[Panel]:
        return [card for card in self.grid.cards if isinstance(card, Panel)]

    @property
    def outdated(self) -> bool:
        return super().outdated or (self.needs_run and len(self.panels) > 1 and self.workspace.any_outdated)

    def missing(self) -> Missing | None:
        return super().missing() if self.workspace.entry else self.offer_model("The map needs a model.")

    def refresh(self) -> None:
        self.side_by_side.setEnabled(len(self.workspace.models) > 1)
        self.brush.follow()
        if self.brush.draft is None:
            self._draft.jump(None)
        if (scatter := self._draft.current or self.bar.scatter()) is None:
            return
        sources = self._sources(scatter)
        pictures = self._pictures([source for _, source in sources], scatter)
        self._truth = self._true_surface(scatter)
        if pictures is None and self._scatter and self.panels:
            return
        self._scatter = self._draft.wanted or scatter
        self.grid.set_count(len(sources))
        for index, (panel, (entry, source)) in enumerate(zip(self.panels, sources, strict=True)):
            found = pictures[index] if pictures else ""
            panel.picture = found if isinstance(found, Picture) else None
            whole = isinstance(source, Run) and not scatter.plane.others(source.data.schema)
            panel.set_title(entry.name if whole else self.bar.title(entry.name, scatter.plane))
            panel.note.setText("" if isinstance(found, Picture) else found)
        lone = self.panels[0].picture if len(sources) == 1 else None
        if lone and lone.links:
            self.tree.show_tree(lone.links.chart)
        self.tree_card.setVisible(bool(lone and lone.links))
        self.marks_changed()

    def marks_changed(self) -> None:
        if self._scatter is None:
            return
        marks = self.workspace.marks.row_ids
        scatter = self._scatter.including(marks)
        for index, panel in enumerate(self.panels):
            panel.plot.show_rows(scatter, marked=scatter.among(marks))
            if index < self.grid.columns:
                panel.set_keys(*[panel.plot.truth_key()] * bool(self._truth), roomy=len(self.panels) == 1)
            else:
                panel.plot.set_legend([])
            panel.show_node()
        self.tree.select(self.panels[0].node if self.tree_card.isVisibleTo(self) else None)
        self.threshold_moved()

    def threshold_moved(self) -> None:
        shown = [panel for panel in self.panels if panel.picture]
        classes = len(self._scatter.data.schema.classes) if self._scatter else 0
        for panel in self.panels:
            panel.show_decisions(self.mistakes.isChecked() and self.brush.draft is None)
            if panel.picture:
                panel.plot.show_truth(self._truth, panel.rule)
        self.mistakes.setVisible(bool(classes))
        probabilities = all(panel.picture.run.gives_probabilities for panel in shown if panel.picture)
        self.threshold.setVisible(classes == 2 and probabilities)
        if shown:
            self.threshold.follow(shown[0].rule.threshold)
        self._describe(shown)

    def case_changed(self) -> None:
        self.redraw()

    # What to draw

    def _sources(self, scatter: Scatter) -> list[tuple[ModelEntry, Run | Spec]]:
        """A Run is shown as it is, and a Spec is fitted on the axes."""
        workspace = self.workspace
        entries = sorted(workspace.models, key=lambda entry: entry.id != workspace.selected)
        chosen = {entry.id for entry in entries[: MOST_MODELS if self.side_by_side.isChecked() else 1]}
        if not self.needs_run:
            return [(entry, entry.spec) for entry in workspace.models if entry.id in chosen]
        refit = self.bar.refits and scatter.plane.others(self.data.schema)
        return [
            (entry, run.spec if refit and not isinstance(run.model, GivenScore) else run)
            for entry, run in workspace.runs
            if entry.id in chosen
        ]

    def _pictures(self, sources: list[Run | Spec], scatter: Scatter) -> list[Picture | str] | None:
        assert self.workspace.analysis
        settings = (self.workspace.analysis.validation, self.workspace.positive)
        sizes = (MEDIUM,) if self._draft.current else (COARSE, MEDIUM, SHARP)
        work = partial(pictures_of, sources, scatter, *settings, case=self.bar.case_id, sizes=sizes)
        # A run that has since been validated is a new run of the same model.
        models = [source.model if isinstance(source, Run) else source for source in sources]
        return self.compute("Drawing the map", (models, scatter, settings, self.bar.case_id), work)

    def _true_surface(self, scatter: Scatter) -> Surface | None:
        table = self.brush.draft or generated_table(self.workspace)
        recipe = table.truth_for(scatter.data) if table else None
        self.truth.setVisible(table is not None)
        self.truth.setEnabled(recipe is not None)
        if recipe is None or not self.truth.isChecked():
            return None
        return self.compute(
            "Drawing the truth", (recipe, scatter.plane), partial(truth_surface, recipe, scatter.plane)
        )

    def _describe(self, shown: list[Panel]) -> None:
        if self._scatter is None or not shown:
            self.say("", self.panels[0].note.text() if self.panels else "")
            return
        scatter, marked = self._scatter, captions.marking(shown, self.workspace.marks)
        sliced = bool(scatter.plane.others(scatter.data.schema)) and not self.bar.refits
        hidden = len(self.workspace.models) - len(self.panels) if self.side_by_side.isChecked() else 0
        said = (
            self.bar.sentence(scatter.plane, shown[0].picture.through if shown[0].picture else None),
            marked
            or captions.reading(scatter, [panel.rule for panel in shown], self.mistakes.isChecked(), sliced),
            scatter.note,
            _BY_KEYBOARD * self.brush.paints,
            f"Not shown: {counted(hidden, 'model')}." if hidden else "",
        )
        self.say(sentences(*said))

    # Input

    def _new_panel(self) -> Panel:
        panel = Panel(self.workspace)
        plot, brush = panel.plot, self.brush
        plot.pressed.connect(lambda x, y: brush.press(plot, x, y) if brush.paints else panel.press(x, y))
        plot.dragged.connect(lambda x, y: brush.drag(plot, x, y) if brush.paints else panel.drag(x, y))
        plot.released.connect(
            lambda x, y: (
                brush.release() if brush.paints else panel.release(x, y, self.bar.case_id is not None)
            )
        )
        plot.stepped.connect(self.threshold.nudge)
        KeyCursor(plot)
        return panel

    def _drafted(self, scatter: Scatter) -> None:
        for panel in self.panels:
            panel.plot.show_rows(scatter)
        self._draft.want(scatter)
