"""Pick a variable, drag a cut, compare it with CART's, and keep it in a tree of your own."""

from dataclasses import replace

import numpy as np

from engine.analysis import ModelEntry
from engine.folds import rows_on_offer
from engine.models.manual import MANUAL, with_split
from engine.models.parameters import Params
from engine.run import Spec
from engine.trees.cuts import Cuts, cuts_of
from engine.trees.picking import Exercise, exercise_at, hand_study
from engine.trees.study import Study
from engine.trees.tree import Split
from engine.wording import counted, number
from gui.theme import theme
from gui.tree_parts.cut_plots import CutPlots
from gui.view import View
from gui.views.pick_split.meter import Meter
from gui.views.pick_split.readings import impurity_readings, side_readings, verdict
from gui.widgets.card import Card
from gui.widgets.controls import IconButton, Picker, ShortLabel, button, column, row
from gui.widgets.tree_drawing import TreeCanvas
from gui.workspace import Workspace

_PROMPT = -1


class PickSplitView(View):
    needs_run = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.cut = 0
        self._number = 1  # of the node that is being split
        self._study: Study | None = None
        self._exercise: Exercise | None = None
        self._cuts: Cuts | None = None
        self._tried = np.zeros(0, bool)
        self._own: Split | None = None  # a grouping of labels that is not in CART's order
        self._revealed = self._wants_given = False

        self.variable = Picker("Variable", on_pick=lambda _: self._group_as(None))
        self.mover = Picker("Move a label to the other side", on_pick=self._move_label)
        self.plots = CutPlots(draggable=True)
        for plot in (self.plots.spread, self.plots.gain):
            plot.dragged.connect(self._dragged)
            plot.stepped.connect(lambda step: self._move_to(self.cut + step))
        self.keep = button(
            "Keep this split", self._keep, "primary", "Add it to your tree, a model like the others."
        )
        self.reveal = button(
            "Show CART’s choice", self._reveal, tip="CART is the method that grows the trees here."
        )
        self.go_to_best = button("Go to CART’s split", self._go_to_best)
        self.card = Card("", self.plots, self.variable)
        self.sides = Meter(2)
        self.card.body.addWidget(self.sides)
        self.card.body.addLayout(
            row(self.reveal, self.go_to_best, self.mover, None, self.keep, margins=(6, 0, 6, 4))
        )

        self.impurity = Meter(3)
        self.impurity_card = Card("", self.impurity, term="impurity")
        self.canvas = TreeCanvas(selectable=True)
        self.canvas.node_chosen.connect(self._node_chosen)
        self.remove = IconButton(
            "scissors", "Remove this node’s split", lambda: self._write("Remove split", None)
        )
        tree = Card(
            "Your tree",
            self.canvas,
            ShortLabel("Choose a node", role="muted"),
            self.remove,
            self.canvas.zoom_buttons(),
        )
        self.setLayout(row(self.card, column(self.impurity_card, tree, stretch=tree), stretch=(5, 4)))

    @property
    def _entry(self) -> ModelEntry | None:
        """The tree by hand that is selected, or else the latest."""
        own = [entry for entry in self.workspace.models if entry.spec.learner == MANUAL.key]
        return self.workspace.entry if self.workspace.entry in own else own[-1] if own else None

    @property
    def _params(self) -> Params:
        """A new tree measures impurity as the selected model does."""
        if self._entry:
            return self._entry.spec.params
        selected = self.workspace.entry.spec.params if self.workspace.entry else {}
        return {name: selected[name] for name in ("criterion",) if name in selected}

    def refresh(self) -> None:
        assert self.workspace.analysis
        offered, params = (self.data, self.workspace.analysis.validation), self._params
        self._exercise = None
        self.keep.setEnabled(False)
        data = self.compute("Holding rows out", offered, lambda _: rows_on_offer(*offered))
        if data is None:
            return
        study = self.compute(
            "Building your tree", (data, params), lambda progress: hand_study(data, params, progress)
        )
        if study is None:
            return
        node = self._show_tree(study)
        exercise = self.compute("Finding CART’s choice", (study, node), lambda _: exercise_at(study, node))
        if exercise is None:
            return
        variable, own = self.variable.value, self._own
        found = self.compute(
            "Trying every cut",
            (exercise, variable, own),
            lambda _: [cuts_of(study.probe, exercise.rows, variable, own or exercise.best_of(variable))],
        )
        if found:
            self._exercise = exercise
            self.card.set_title(f"Node {self._number}: {counted(len(exercise.rows), 'row')}")
            self._show_cuts(found[0])

    def _show_tree(self, study: Study) -> int:
        """Returns the node to split."""
        if self._study is None or study.data is not self._study.data:
            self._turn_to(1)
        self._study, numbers = study, study.tree.numbers
        while self._number not in numbers:
            self._turn_to(self._number // 2)
        node = numbers.index(self._number)
        self.canvas.show_tree(study.chart)
        self.canvas.select(node)
        self.remove.setEnabled(bool(study.tree.left[node]))
        self.variable.set_options(dict(enumerate(study.data.schema.names)))
        information = study.params["criterion"] == "information"
        measure = "variance" if not study.chart.classes else "entropy" if information else "Gini"
        self.impurity_card.set_title(f"Impurity ({measure}): lower is better")
        return node

    def _show_cuts(self, cuts: Cuts | None) -> None:
        if cuts is not self._cuts:
            self._cuts, self._tried = cuts, np.zeros(len(cuts or ()), bool)
            self.cut = cuts.nearest(sum(cuts.axis.limits) / 2) if cuts else 0
        if self._wants_given and cuts and cuts.given is not None:
            self.cut = cuts.given
        self._wants_given = False
        self.plots.show_cuts(cuts, self._tried)
        if self._revealed and cuts and cuts.given is not None and self._own is None:
            place, gain = cuts.places[cuts.given], cuts.improvements[cuts.given]
            self.plots.gain.points([place], [gain], theme.colours.ink, "star", size=13)
        assert self._exercise
        self.reveal.setVisible(not self._revealed)
        self.go_to_best.setVisible(self._revealed)
        self.go_to_best.setEnabled(self._exercise.best is not None)
        self.keep.setEnabled(bool(cuts))
        self._offer_labels(cuts)
        self._move_to(self.cut)

    def _offer_labels(self, cuts: Cuts | None) -> None:
        """Dragging keeps the labels in their order. Moving one reaches the other groupings."""
        free = cuts and cuts.column.is_category and not cuts.column.ordered and len(cuts.values) > 2
        labels = {int(code): cuts.column.levels[int(code)] for code in cuts.values} if cuts and free else {}
        self.mover.set_options({_PROMPT: "Move across…", **labels}, _PROMPT)
        self.mover.setVisible(bool(labels))

    def _move_label(self, level: int) -> None:
        self.mover.set_value(_PROMPT)
        if self._cuts and level != _PROMPT:
            if split := self._cuts.with_level_moved(self.cut, level):
                self._wants_given = True
                self._group_as(split)
            else:
                self.say(self.caption, "That label is alone on its side. Move another one to it first.")

    def _group_as(self, split: Split | None) -> None:
        self._own = split
        self.redraw()

    def _dragged(self, x: float) -> None:
        if self._cuts:
            self._move_to(self._cuts.nearest(x))

    def _move_to(self, index: int) -> None:
        cuts, exercise, study = self._cuts, self._exercise, self._study
        if exercise is None or study is None:
            return
        if not cuts:
            self.sides.show_readings([])
            self.impurity.show_readings(impurity_readings(exercise, None, self._revealed))
            name = study.data.schema.names[self.variable.value]
            self.say(
                f"{name} does not vary in this node, so it has no cut. Pick another variable.", study.warning
            )
            return
        index = min(max(index, 0), len(cuts) - 1)
        self._tried[min(index, self.cut) : max(index, self.cut) + 1] = True
        self.cut, gain = index, float(cuts.improvements[index])
        best = exercise.best.split.improvement if exercise.best else 0
        self.plots.reveal(None if self._revealed else self._tried, best)
        self.plots.move_cut(index)
        self.sides.show_readings(side_readings(cuts, index))
        self.impurity.show_readings(impurity_readings(exercise, gain, self._revealed))
        gaps = (
            f" It gains nothing on the {counted(cuts.missing, 'row')} with no value." if cuts.missing else ""
        )
        dragging = "Drag the cut to trace the curve, or try" if len(cuts) > 1 else "Try"
        closing = (
            verdict(exercise, gain, study.probe.rules.minbucket)
            if self._revealed
            else f"{dragging} other variables."
        )
        self.say(
            f"The split {cuts.text(index)} gives an improvement of {number(gain)} "
            f"(rows × the fall in impurity).{gaps} {closing}",
            study.warning,
        )

    def _reveal(self) -> None:
        self._revealed = True
        self.redraw()
        self.go_to_best.setFocus()

    def _go_to_best(self) -> None:
        if self._exercise and self._exercise.best:
            self.variable.set_value(self._exercise.best.split.variable)
            self._wants_given = True
            self._group_as(None)

    def _turn_to(self, number: int) -> None:
        self._number, self._revealed, self._own = number, False, None

    def _node_chosen(self, node: int | None) -> None:
        if self._study and node is not None:
            self._turn_to(self._study.tree.numbers[node])
        self.redraw()

    def _keep(self) -> None:
        if self._cuts:
            left, right = self._cuts.sides(self.cut)
            self._write("Keep split", self._cuts.split(self.cut), 2 * self._number + (right.rows > left.rows))

    def _write(self, text: str, split: Split | None, next_number: int = 0) -> None:
        entry, params = self._entry, self._params
        splits = with_split(params.get("splits", ""), self._number, split, self.data.schema)
        params = {**params, "splits": splits}
        self._turn_to(next_number or self._number)
        if entry is None:
            self.workspace.add_model(Spec(MANUAL.key, params), MANUAL.title)
        else:
            self.workspace.edit_model(text, replace(entry, spec=replace(entry.spec, params=params)))
            self.workspace.select(entry.id)
        self.redraw()
