"""The weights, the new tree and the combined model of each round; or three ensembles side by side."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout

from engine.analysis import ModelEntry
from engine.arrays import Bools, Floats
from engine.boosting.abilities import Boosted
from engine.data.schema import Schema
from engine.maps.plane import Plane
from engine.maps.rounds import Film, Frame, Step, depth_contrast, film_of, frame_of
from engine.maps.scatter import Scatter
from engine.maps.surface import Rule
from engine.models.abilities import Staged
from engine.run import Run
from engine.wording import counted
from gui.text import sentences
from gui.theme import theme
from gui.view import Missing, View
from gui.views.player import captions
from gui.views.player.chart import RoundChart
from gui.views.player.transport import Transport
from gui.widgets.card import Card
from gui.widgets.controls import GAP, button, column, row
from gui.widgets.legend import Key
from gui.widgets.map_grid import MapCard, MapGrid
from gui.widgets.paced import Paced
from gui.widgets.plane_bar import Others, PlaneBar
from gui.widgets.tree_drawing import TreeCanvas
from gui.widgets.tree_drawing.scene import end_colours
from gui.workspace import Workspace

COMPARE, BACK = "Compare stumps, depth 2, forest", "Back to one model"
_MAJORITY = Rule()


class PlayerView(View):
    ability = Boosted
    without_ability = "The player shows a boosted model growing, round by round."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.frames: list[Frame] = []
        self._entries: list[ModelEntry] = []
        self._compared: dict[int, str] = {}  # each model's part in the comparison
        self._schema: Schema | None = None
        self._stage = Paced(self.background, 1)
        self.bar = PlaneBar(self, (Others.REFIT, Others.TYPICAL))
        self.transport = Transport(self._stage)
        self.transport.rested.connect(self.redraw)
        self.compare = button(
            COMPARE, self._toggle_comparison, tip="Adds the three models, and plays them together."
        )
        self.grid = MapGrid()
        self.tree = TreeCanvas()
        self.tree_card = Card("The new tree", self.tree, term="boosting")
        self.chart = RoundChart(self.redraw)
        self.chart.plot.moved.connect(lambda: self.transport.go_to(self.chart.plot.stage))
        self._figures = QGridLayout()
        self._figures.setSpacing(GAP)
        self._arrange()
        below = row(self.transport, self.compare, stretch=self.transport)
        self.setLayout(column(self.bar, self._figures, below, stretch=self._figures))

    @property
    def suggests(self) -> str:  # type: ignore[override]
        return "adaboost" if self.data.schema.classes else "boosting"

    @property
    def outdated(self) -> bool:
        return any(self.workspace.fits[entry.id].outdated for entry, _ in self._models())

    def missing(self) -> Missing | None:
        if self.data.schema != self._schema:
            self._schema, self._compared = self.data.schema, {}
            self._stage.jump(1)
            self.transport.go_to(1)
        if self.workspace.selected not in self._compared:
            self._compared = {}
        return None if self._compared and self._models() else super().missing()

    def refresh(self) -> None:
        if (scatter := self.bar.scatter()) is None:
            return
        models = self._models()
        if not (films := self._films([run for _, run in models], scatter.plane)):
            return
        stage, positive = self._stage.current, None if self._compared else self.workspace.positive
        hurried = self.transport.hurried
        frames = self.compute(
            "Playing the round",
            (films, stage, positive, hurried),
            lambda progress: [frame_of(film, stage, positive, progress, hurried) for film in films],
        )
        if frames:
            self.frames = frames
            self._entries = [replace(e, name=self._compared.get(e.id, e.name)) for e, _ in models]
            self._arrange()
            self.chart.draw(films, self._entries, self._stage.wanted)
            self.marks_changed()
            self.transport.set_length(max(film.stages for film in films))

    def marks_changed(self) -> None:
        if not self.frames:
            return
        frame, plane = self.frames[0], self.frames[0].film.scatter.plane
        if step := frame.step:
            self.grid.set_count(2)
            self._draw_step(self.grid.cards[0], frame, step)
            self._draw_frame(self.grid.cards[1], frame, f"{counted(frame.stages, 'round')} combined")
            sentence = captions.step_sentence(frame, step)
        else:
            self.grid.set_count(len(self.frames))
            for card, each, entry in zip(self.grid.cards, self.frames, self._entries, strict=True):
                self._draw_frame(card, each, entry.name)
            sentence = captions.comparison_sentence(max(each.stages for each in self.frames))
        self.say(sentences(self.bar.sentence(plane, frame.film.through), sentence, frame.film.scatter.note))

    def _models(self) -> list[tuple[ModelEntry, Run]]:
        runs = {entry.id: (entry, run) for entry, run in self.workspace.runs if isinstance(run.model, Staged)}
        return [runs[each] for each in self._compared or [self.workspace.selected] if each in runs]

    def _films(self, runs: list[Run], plane: Plane) -> list[Film] | None:
        refitted = self.bar.refits and bool(plane.others(self.data.schema))
        key = ([run.model if refitted else run for run in runs], plane, refitted)
        film = partial(film_of, plane=plane, refitted=refitted)
        return self.compute(
            "Preparing the rounds", key, lambda progress: [film(run, progress=progress) for run in runs]
        )

    def _draw_rows(self, card: MapCard, scatter: Scatter, ringed: Bools, sizes: Floats | None = None) -> None:
        card.plot.show_rows(scatter, sizes, scatter.among(self.workspace.marks.row_ids))
        card.plot.show_rings(ringed)
        card.set_keys()

    def _draw_frame(self, card: MapCard, frame: Frame, name: str) -> None:
        card.set_title(self.bar.title(name, frame.film.scatter.plane))
        self._draw_rows(card, frame.film.scatter, frame.mistakes(_MAJORITY))
        if frame.film.run.data.schema.classes:
            card.set_keys(Key("Wrong", theme.colours.muted, "o", hollow=True))
        card.plot.show_surface(frame.surface, _MAJORITY)
        card.note.setText(captions.error_note(frame))

    def _draw_step(self, card: MapCard, frame: Frame, step: Step) -> None:
        learns_from = "weights" if step.round.residuals is None else "residuals"
        card.set_title(f"Round {frame.stages:,}: {learns_from}, new tree")
        self._draw_rows(card, step.scatter, step.wrong, step.sizes)
        ends = end_colours(step.chart) if step.chart.shows_steps and step.chart.schema.classes else None
        card.plot.show_surface(step.surface, _MAJORITY, step.scale, ends)
        card.note.setText(captions.step_note(step))
        self.tree.show_tree(step.chart)

    def _arrange(self) -> None:
        """The chart lies beside two maps, but beneath three."""
        wide, grid = bool(self._compared), self._figures
        if grid.count() and wide == self.tree_card.isHidden():
            return
        for figure in (self.grid, self.tree_card, self.chart):
            grid.removeWidget(figure)
        grid.addWidget(self.grid, 0, 0, *((1, 2) if wide else (2, 1)))
        grid.addWidget(self.tree_card, 0, 1)
        grid.addWidget(self.chart, *((1, 0, 1, 2) if wide else (1, 1, 1, 1)))
        self.tree_card.setHidden(wide)
        self.compare.setText(BACK if wide else COMPARE)
        for line, (height, width) in enumerate(zip((2, 1) if wide else (1, 1), (5, 2), strict=True)):
            grid.setRowStretch(line, height)
            grid.setColumnStretch(line, width)

    def _toggle_comparison(self) -> None:
        if compared := self._compared:
            self._compared = {}
            self.workspace.select(next(iter(compared)))
        else:
            named = depth_contrast(self.run.spec)
            ids = self.workspace.add_models(COMPARE, named, reuse=True)
            self._compared = {each: name for each, (name, _) in zip(ids, named, strict=True)}
            self.transport.go_to(self.transport.slider.maximum())
        self.redraw()
