"""One case's votes piling up."""

import numpy as np

from engine.arrays import Bools, Floats
from engine.boosting.abilities import Boosted
from engine.ensembles.votes import Votes, close_calls, votes_on
from engine.run import Run
from engine.selecting import largest
from engine.trees.abilities import Bagged, HasTrees
from engine.wording import counted, number, percent, quoted
from gui.theme import faded, theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.case_picker import CasePicker
from gui.widgets.controls import ShortLabel, button, check_box, column, row
from gui.widgets.legend import Key, class_keys
from gui.widgets.ranked_bars import RankedBars, Series
from gui.widgets.stage_plot import Dot, StagePlot
from gui.widgets.tile_grid import Tile, TileGrid
from gui.workspace import Workspace

_MOST_CLASSES = 6


class VotesView(View):
    without_ability = "This view needs an ensemble: bagging, a random forest or a booster."
    suggests = "forest"

    @classmethod
    def suits(cls, run: Run) -> bool:
        return isinstance(run.model, Bagged | Boosted)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.votes: Votes | None = None
        self._running: Floats = np.zeros((1, 1))
        self._lines: dict[int, str] = {}  # each drawn class's colour
        self.picker = CasePicker(workspace)
        self.truth = ShortLabel(role="muted")
        tip = "The other trees learned from this very row, so they flatter it."
        self.only_unseen = check_box("Only trees that never saw it", self.redraw, tip=tip)
        self.open = button("", self._open, tip="Show the tree at the handle in the tree view.")
        self.close_call = button(
            "A close call", self._next_close_call, tip="Go to a row on which the model is torn."
        )
        self._close_calls: list[int] = []
        self.plot = StagePlot()
        self.plot.moved.connect(self._read_off)
        self.grid = TileGrid()
        self.plot.held.connect(self.grid.hold)
        self.grid.picked.connect(self._pick_tree)
        self.tally = RankedBars()
        self.tally.set_axis("bottom", shown=False)
        self._ballots, self._tally = (
            Card("Each tree’s vote, in order", self.grid, term="vote"),
            Card("", self.tally),
        )
        self._chart = Card("", self.plot, term="vote")
        controls = row(
            self.picker,
            self.close_call,
            self.truth,
            self.only_unseen,
            self.open,
            stretch=self.truth,
            margins=(4, 0, 0, 0),
        )
        top = row(self._chart, self._tally, stretch=(2, 1))
        self.setLayout(column(controls, top, self._ballots, stretch=(0, 3, 2)))

    def case_changed(self) -> None:
        self.redraw()

    def refresh(self) -> None:
        run = self.run
        position = self.picker.follow(run.data)
        votes = self.compute(
            "Collecting the votes", (run.model, position), lambda p: votes_on(run, position, p)
        )
        self._close_calls = self.compute("Finding close calls", run, lambda _: close_calls(run)) or []
        self.close_call.setVisible(bool(run.data.schema.classes))
        self.votes = votes
        if votes is None:
            return
        classes, truth = run.data.schema.classes, run.data.y[position]
        self.only_unseen.setVisible(votes.unseen is not None and votes.trained_on)
        self._running = votes.running
        if votes.running_unseen is not None and self.only_unseen.isChecked():
            self._running = votes.running_unseen
        origin = "a training row" if votes.trained_on else "which the model never saw"
        self.truth.setText(f"Truly {quoted(classes[truth]) if classes else number(truth)} ({origin})")
        self._tally.setVisible(bool(classes))
        self._ballots.setVisible(bool(classes) and votes.ballots is not None)
        self._chart.set_title(
            "The vote so far" if classes and votes.unseen is not None else "The prediction so far"
        )
        if classes:
            self._draw_classes(votes, classes, int(truth))
        else:
            self._draw_numbers(votes, float(truth))
        self._read_off()

    @property
    def _unit(self) -> str:
        return "tree" if isinstance(self.run.model, Bagged) else "round"

    def _counted(self, votes: Votes) -> Bools:
        """Which trees have a voice."""
        everyone = np.ones(len(votes.running), bool)
        return votes.unseen if votes.unseen is not None and self.only_unseen.isChecked() else everyone

    def _draw_classes(self, votes: Votes, classes: tuple[str, ...], truth: int) -> None:
        standing = np.nan_to_num(self._running[-1]) + (np.arange(len(classes)) == truth)
        shown = np.sort(largest(standing, _MOST_CLASSES)).tolist()
        if len(classes) > _MOST_CLASSES:
            shown = [k for k in shown if standing[k] > 0]
        highest = votes.running.max() if votes.unseen is None and len(classes) > 2 else 1
        self.plot.begin(len(votes.running), (0, highest))
        self.plot.set_labels(
            f"{self._unit.capitalize()}s", "Probability, %" if votes.unseen is None else "Share of votes, %"
        )
        self.plot.set_axis("left", scale=100)
        self._lines = {k: theme.class_colour(k) for k in shown}
        for k, colour in self._lines.items():
            self.plot.curve(self._running[:, k], colour)
        keys = [class_keys(classes)[k] for k in shown]
        self.plot.set_legend(keys)
        self.tally.show_bars([classes[k] for k in shown], limit=1)
        if votes.ballots is not None:
            counted_in = self._counted(votes)
            tiles = [Tile(theme.class_colour(k), theme.class_symbol(k)) for k in range(len(classes))]
            silent = Key("Saw this row: no vote", theme.colours.faint, "o", hollow=True)
            kinds = np.where(counted_in, votes.ballots, len(classes)).astype(np.int64)
            self.grid.show_tiles(kinds, [*tiles, Tile(silent.colour, "o", hollow=True)])
            voted = [class_keys(classes)[k] for k in np.unique(kinds) if k < len(classes)]
            self.grid.set_legend(voted + [silent] * (not counted_in.all()))

    def _draw_numbers(self, votes: Votes, truth: float) -> None:
        colour, counted_in = self.colour, self._counted(votes)
        heights = np.concatenate(
            [[truth], votes.running[:, 0], [] if votes.ballots is None else votes.ballots]
        )
        self.plot.begin(len(votes.running), (heights.min(), heights.max()))
        self.plot.set_labels(f"{self._unit.capitalize()}s", self.run.data.schema.target.name)
        self.plot.set_axis("left", scale=1)
        keys = [Key("Prediction so far", colour, dash=theme.model_dash(0))]
        if votes.ballots is not None:
            self.plot.points(
                np.flatnonzero(counted_in) + 1, votes.ballots[counted_in], faded(colour, 0.6), size=6
            )
            keys.append(Key("One tree’s prediction", faded(colour, 0.6), "o"))
        self.plot.curve(self._running[:, 0], colour)
        self.plot.guide(truth, theme.colours.ink, width=1.5)
        self.plot.set_legend([*keys, Key("True value", theme.colours.ink, dash=theme.model_dash(1))])
        self._lines = {0: colour}

    def _read_off(self) -> None:
        """All that follows the handle."""
        if (votes := self.votes) is None:
            return
        stage, classes = self.plot.stage, self.run.data.schema.classes
        now, voices = self._running[stage - 1], int(self._counted(votes)[:stage].sum())
        self.plot.show_dots(
            [Dot(stage, now[k], colour, theme.class_symbol(k)) for k, colour in self._lines.items()]
        )
        self.open.setText(f"Open {self._unit} {stage:,}")
        after = f"After {counted(voices, self._unit if voices == stage else 'vote')}"
        if classes:
            self.grid.reveal(stage)
            self._tally.set_title(after)
            self._show_tally(np.nan_to_num(now), voices if votes.unseen is not None else None)
        row_number = f"row {self.run.data.row_ids[votes.position] + 1:,}"
        if not voices:
            self.say(f"Every tree so far has {row_number} in its sample, so none has a vote yet.")
        elif classes:
            self.say(f"{after}, {self._standing(votes, now, row_number)}", self._warning(votes))
        else:
            self.say(f"{after}, the prediction for {row_number} is {number(now[0])}.", self._warning(votes))

    def _show_tally(self, shares: Floats, voices: int | None) -> None:
        shown = list(self._lines)
        texts = [percent(shares[k], 0) if voices is None else f"{round(shares[k] * voices):,}" for k in shown]
        bars = Series(shares[shown], [theme.class_colour(k) for k in shown], texts)
        self.tally.move_bars(bars)

    def _standing(self, votes: Votes, now: Floats, row_number: str) -> str:
        classes, stage = self.run.data.schema.classes, self.plot.stage
        leaders = np.flatnonzero(now == now.max())
        share = (
            f"{percent(now.max())} of the votes"
            if votes.unseen is not None
            else f"probability {now.max():.3f}"
        )
        verb = "leads" if len(leaders) == 1 else "is tied"
        text = f"{quoted(classes[leaders[0]])} {verb} for {row_number}, with {share}."
        if votes.ballots is not None and self._counted(votes)[stage - 1]:
            say = "" if votes.says is None else f", with a say of {number(votes.says[stage - 1], 3)}"
            text += f" Tree {stage:,} votes {quoted(classes[int(votes.ballots[stage - 1])])}{say}."
        return text

    def _warning(self, votes: Votes) -> str:
        if self.run.calibrator is not None:
            return "These are the scores before calibration."
        flattered = votes.trained_on and not (votes.unseen is not None and self.only_unseen.isChecked())
        return "The model learned from this row, so it may do better than on a new one." * flattered

    def _next_close_call(self) -> None:
        if ids := self._close_calls:
            following = ids.index(self.workspace.case) + 1 if self.workspace.case in ids else 0
            self.workspace.set_case(ids[following % len(ids)])

    def _pick_tree(self, index: int) -> None:
        self.plot.show_stage(index + 1)
        self._read_off()

    def _open(self) -> None:
        model, selected = self.run.model, self.workspace.selected
        assert isinstance(model, HasTrees) and selected is not None
        self.workspace.select(selected, (self.plot.stage - 1) * (model.tree_count // self.plot.stages))
        self.workspace.show_view("tree")
