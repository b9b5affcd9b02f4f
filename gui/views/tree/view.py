"""The drawing, and what goes beside it."""

from functools import cached_property

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget

from engine.models.registry import learner
from engine.trees.abilities import CpTable, HasCpTable
from engine.trees.cuts import cuts_of
from engine.trees.explaining import NodeAccount, account_of
from engine.trees.study import Study
from engine.wording import counted, quoted
from gui.marks import NO_MARKS, Marks
from gui.text import sentences
from gui.theme import theme
from gui.tree_parts.one_tree_view import OneTreeView
from gui.views.tree.node import NodePanel
from gui.views.tree.pruning import PruningPanel
from gui.views.tree.root_help import RootHelp
from gui.widgets.card import Card
from gui.widgets.controls import GAP, IconButton, Picker, row
from gui.widgets.tree_drawing import TreeCanvas
from gui.workspace import Workspace

_PANEL_WIDTH, _PANEL_SHARE = 356, 0.3
_MOST_DEPTHS_OFFERED = 40


class TreeView(OneTreeView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._study: Study | None = None
        self._cps: CpTable | None = None
        self._own_marks = NO_MARKS
        self._marks_due = False
        self._panel_width = 0

        self.canvas = TreeCanvas(selectable=True)
        self.canvas.node_chosen.connect(self._node_chosen)
        self.depths = Picker("Depth shown", on_pick=self._depth_picked)
        self.depths.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.wide = IconButton("columns", "Hide or show the side panel", self.redraw)
        self.wide.setCheckable(True)
        self.member_label.hide()  # the title says it, and a small projector has no room for both
        self.card = Card(
            "", self.canvas, self.member_picker, self.depths, self.canvas.zoom_buttons(), self.wide
        )
        self.pruning = PruningPanel(workspace)
        self.pruning.moved.connect(self._fold)
        self.root_help = RootHelp(workspace, self.pruning.grow_fully)
        self.root_help.hide()
        self.card.body.addWidget(self.root_help)

        self.panel = QStackedWidget()
        self.panel.addWidget(self.pruning)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP)
        self._splitter.addWidget(self.card)
        self._splitter.addWidget(self.panel)
        self._splitter.setStretchFactor(0, 1)
        self.setLayout(row(self._splitter))

    @cached_property
    def node(self) -> NodePanel:
        """Made when it is first needed, so that the first tree shows sooner."""
        made = NodePanel()
        made.changed.connect(self.redraw)
        made.closed.connect(self._close_node)
        self.panel.addWidget(made)
        return made

    def refresh(self) -> None:
        if (study := self.study(unpruned=True)) is None:
            return
        self._study, model = study, self.run.model
        prunable, self._cps = isinstance(model, HasCpTable), None
        if isinstance(model, HasCpTable):
            self._follow_pruning(model)
        self.card.set_title(self.tree_name)
        self._fold()
        self._show_marks(study)

        selected = self.canvas.emphasis.selected
        shows_node = selected is not None or not prunable or len(study.tree) == 1
        self.panel.setVisible(not self.wide.isChecked())
        self.panel.setCurrentWidget(self.node if shows_node else self.pruning)
        self._size_panel()
        account = self._explain(study, selected or 0) if shows_node else None
        self._help_with_root(study, account)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_panel()

    def _size_panel(self) -> None:
        width = max(theme.px(_PANEL_WIDTH), round(_PANEL_SHARE * self.width()))
        if self._panel_width != width:
            self._panel_width = width
            self._splitter.setSizes([width, width])

    def marks_changed(self) -> None:
        if self._study and self.workspace.marks is self._own_marks:
            self.canvas.emphasise(marked=None)
            self._fold()
        else:
            self.redraw()

    def _follow_pruning(self, model: HasCpTable) -> None:
        """Pruning needs no refit, so the tree takes its new size without waiting for one."""
        assert self.workspace.entry
        spec, table = self.workspace.entry.spec, model.cp_table
        self._cps = table
        params = learner(spec.learner).complete(spec.params)
        self.pruning.follow(table, table.row_at(model.pruned(params["prune"]).chosen_cp), params)

    def _fold(self) -> None:
        """Also each step of a pruning drag."""
        assert self._study
        chart, splits, scores = self._study.chart, None, ""
        if self._cps is not None and chart.tree.complexity is not None and len(chart.tree) > 1:
            splits = chart.tree.complexity > self._cps.cp[self.pruning.row]
            scores = "" if self.wide.isChecked() else self.pruning.summary()
        if self.canvas.show_tree(chart, splits):
            self._offer_depths(self._study)
        if self.canvas.camera and (selected := self.canvas.emphasis.selected) is not None:
            self.canvas.select(int(self.canvas.camera.layout.stand_in[selected]))
        leaves = counted(int(self.canvas.splits.sum()) + 1, "leaf", "leaves")
        self.say(
            sentences(f"{leaves}, {self._grown_on(self._study)}.", scores, self._hint()), self._study.warning
        )

    def _hint(self) -> str:
        marks = self.workspace.marks
        if self._shows_marks:
            return f"Badges count the {counted(len(marks.row_ids), 'marked row')}: {marks.description}."
        return "" if self.wide.isChecked() else "Click any node."

    @property
    def _shows_marks(self) -> bool:
        """The rows of the chosen node need no marking here."""
        marks = self.workspace.marks
        return len(marks.row_ids) > 0 and (
            marks is not self._own_marks or self.canvas.emphasis.selected is None
        )

    def _grown_on(self, study: Study) -> str:
        rows, target = counted(int(study.chart.size[0]), "training row"), study.data.schema.target
        drawn = "a bootstrap sample of " if study.is_bootstrap else ""
        aim = f"the {target.name}" if study.chart.shows_steps else quoted(target.name)
        return f"grown on {drawn}{rows} to predict {aim}"

    def _offer_depths(self, study: Study) -> None:
        deepest = min(int(study.tree.depth.max()), _MOST_DEPTHS_OFFERED)
        self.depths.set_options(
            {0: "All depths", **{depth: f"To depth {depth}" for depth in range(1, deepest)}}
        )
        self.depths.setVisible(deepest > 1)
        self._limit_depth()

    def _depth_picked(self, _depth: int) -> None:
        self._limit_depth()
        self.redraw()

    def _limit_depth(self) -> None:
        assert self._study
        depths = self._study.tree.depth
        self.canvas.collapse(depths >= (self.depths.value or len(depths)))

    def _explain(self, study: Study, node: int) -> NodeAccount | None:
        pruned = not self.canvas.splits[node]
        account = self.compute(
            "Reading the node", (study, node, pruned), lambda _: account_of(study, node, pruned)
        )
        if account is None:
            return None
        self.node.back.setVisible(self._cps is not None and len(study.tree) > 1)
        self.node.show_account(study, account)
        if (plotted := self.node.plotted) is None:
            self.node.show_cuts(None)
        else:
            split, rows = plotted.split, account.rows
            found = self.compute(
                "Trying every cut",
                (account, id(plotted)),
                lambda _: [cuts_of(study.probe, rows, split.variable, split)],
            )
            if found:
                self.node.show_cuts(found[0])
        if self._marks_due:
            self._mark(
                Marks(study.row_ids(account.rows), f"node {study.tree.numbers[node]} of {self.tree_name}")
            )
        return account

    def _help_with_root(self, study: Study, account: NodeAccount | None) -> None:
        self.root_help.setVisible(not self.canvas.splits[0])
        if len(study.tree) > 1:
            self.root_help.explain(study, "Pruning removed every split.")
        elif account:
            self.root_help.explain(study, account.why_leaf)

    def _show_marks(self, study: Study) -> None:
        marks, counts = self.workspace.marks, None
        if self._shows_marks:
            counts = self.compute(
                "Placing the marked rows", (study, marks), lambda _: study.count_marked(marks.row_ids)
            )
        self.canvas.emphasise(marked=counts)

    def _mark(self, marks: Marks) -> None:
        self._own_marks, self._marks_due = marks, False
        self.workspace.mark(marks)

    def _node_chosen(self, node: int | None) -> None:
        self._marks_due = node is not None
        if node is None and self.workspace.marks is self._own_marks:
            self._mark(NO_MARKS)
        self.redraw()

    def _close_node(self) -> None:
        self.canvas.select(None)
        self.canvas.setFocus()
        self._node_chosen(None)
