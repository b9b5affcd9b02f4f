"""The bootstrap made visible: which rows one tree drew, and how often."""

import numpy as np

from engine.ensembles.bootstrap import MOST_DRAWS, Bag, bag_of, shares_drawn
from engine.trees.abilities import Bagged
from engine.wording import counted, percent
from gui.marks import Marks
from gui.theme import faded, theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import Label, button, column, row
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, Colour
from gui.widgets.ranked_bars import RankedBars, Series
from gui.widgets.stage_plot import StagePlot
from gui.widgets.tile_grid import Tile, TileGrid
from gui.widgets.tree_number import TreeNumber
from gui.workspace import Workspace

_MOST_TILES = 1_000
_GROUPS = ["Never", "Once", "Twice", *(f"{times} times" for times in range(3, MOST_DRAWS)), "More"]


def _times(draws: int) -> str:
    return {0: "never drawn", 1: "drawn once", 2: "drawn twice"}.get(draws, f"drawn {draws} times")


class BootstrapView(View):
    ability = Bagged
    without_ability = (
        "This view needs bagging or a random forest, whose trees each draw their own sample of rows."
    )
    suggests = "forest"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.bag: Bag | None = None
        self._scrubbed: int | None = None  # the tree under the handle, during a drag
        self.number = TreeNumber()
        self.number.valueChanged.connect(self._choose)
        self.grid = TileGrid()
        self.grid.picked.connect(self._pick_row)
        self.groups = RankedBars()
        self.shares = StagePlot("Tree", "Rows drawn, %")
        self.shares.set_axis("left", scale=100)
        self.shares.moved.connect(self._scrub)
        self.shares.settled.connect(lambda: self._choose(self.shares.stage))
        controls = row(
            Label("Tree", role="muted"),
            self.number,
            button("Open in the tree view", lambda: workspace.show_view("tree")),
            button("Mark the out-of-bag rows", self._mark, tip="The other views then show these rows too."),
            None,
            margins=(4, 0, 0, 0),
        )
        self._sample = Card("", self.grid, term="bootstrap")
        side = column(
            Card("Rows by times drawn", self.groups, term="out_of_bag"),
            Card("Share drawn by each tree", self.shares, term="bootstrap"),
            stretch=(1, 1),
        )
        figures = row(self._sample, side, stretch=(3, 2))
        self.setLayout(column(controls, figures, stretch=figures))

    def marks_changed(self) -> None:
        self.redraw()

    def case_changed(self) -> None:
        self.redraw()

    def refresh(self) -> None:
        run = self.run
        assert isinstance(run.model, Bagged)
        wanted = self.workspace.member if self._scrubbed is None else self._scrubbed
        member = self.number.follow(wanted, run.model.tree_count)
        bag = self.compute("Drawing the sample", (run.model, member), lambda _: bag_of(run, member))
        if bag is None:
            return
        self.bag = bag
        self._draw_rows(bag)
        self._draw_groups(bag)
        self._describe(bag)
        shares = self.compute(
            "Drawing every tree’s sample", run.model, lambda progress: shares_drawn(run, progress)
        )
        if shares is None:
            return
        if self._scrubbed is None:
            self.shares.begin(len(shares), (min(shares.min(), 0.55), max(shares.max(), 0.7)))
            self.shares.curve(shares, self._colour(2), 1)
            keys = []
            if (expected := bag.expected_share) is not None:
                self.shares.guide(expected, theme.colours.ink, width=1.5)
                keys = [
                    Key(f"Expected: 1 − (1 − 1/n)ⁿ = {percent(expected)}", theme.colours.ink, dash=DASHED)
                ]
            self.shares.set_legend(keys)
            self.shares.show_stage(member + 1)

    def _colour(self, draws: int) -> Colour:
        if draws == 0:
            return theme.colours.faint
        return faded(self.colour, {1: 0.3, 2: 0.75}.get(draws, 1))

    def _draw_rows(self, bag: Bag) -> None:
        draws, ids = bag.draws[:_MOST_TILES], bag.row_ids[:_MOST_TILES]
        ink, paper = theme.colours.ink, theme.colours.surface
        tiles = [
            Tile(self._colour(times), "s", times == 0, str(times or ""), ink if times == 1 else paper)
            for times in range(draws.max() + 1)
        ]
        case = np.flatnonzero(ids == self.workspace.case)
        marked = np.isin(ids, self.workspace.marks.row_ids, kind="table")
        self.grid.show_tiles(draws, tiles, int(case[0]) if len(case) else None, marked)
        names = ["Never (out of bag)", "Once", "Twice", "More often"]
        self.grid.set_legend([Key(name, self._colour(k), hollow=k == 0) for k, name in enumerate(names)])
        part = f"the first {len(draws):,} rows" if len(draws) < len(bag.draws) else "each training row"
        self._sample.set_title(f"How often tree {bag.member + 1:,} drew {part}")

    def _draw_groups(self, bag: Bag) -> None:
        colours = [self._colour(draws) for draws in range(len(_GROUPS))]
        texts = [f"{rows:,}" for rows in bag.groups]
        if bag.expected is not None:
            texts = [f"{text} ({rows:,.0f})" for text, rows in zip(texts, bag.expected, strict=True)]
        bars = Series(bag.groups.astype(float), colours, texts)
        if self._scrubbed is None:
            self.groups.show_bars(_GROUPS, bars, limit=max(0.46 * len(bag.draws), 1.15 * bag.groups.max()))
            self.groups.set_labels(
                "Rows" if bag.expected is None else "Rows, with the expected number in brackets", ""
            )
        else:
            self.groups.move_bars(bars)

    def _describe(self, bag: Bag) -> None:
        text = (
            f"Tree {bag.member + 1:,} made {counted(int(bag.draws.sum()), 'draw')}, with replacement, "
            f"and met {percent(bag.share_drawn)} of the {len(bag.draws):,} training rows. "
            f"The other {bag.groups[0]:,} are out of bag, so they can test it."
        )
        if (place := self.grid.ringed) is not None:
            text += f" Row {bag.row_ids[place] + 1:,} (ringed) was {_times(int(bag.draws[place]))}."
        bent = "The rows have weights, so they are not drawn evenly and the share need not be near 63%."
        self.say(text, bent if bag.expected is None else "")

    def _scrub(self) -> None:
        self._scrubbed = self.shares.stage - 1
        self.redraw()

    def _choose(self, number: int) -> None:
        self._scrubbed = None
        if self.workspace.selected is not None:
            self.workspace.select(self.workspace.selected, number - 1)

    def _pick_row(self, place: int) -> None:
        if self.bag:
            self.workspace.set_case(int(self.bag.row_ids[place]))

    def _mark(self) -> None:
        if self.bag:
            self.workspace.mark(
                Marks(self.bag.out_of_bag_ids, f"out of bag for tree {self.bag.member + 1:,}")
            )
