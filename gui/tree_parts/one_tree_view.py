"""The base of the views that show one tree: a lone tree, or any member of an ensemble."""

from engine.trees.abilities import HasTrees
from engine.trees.study import Study, study_of
from gui.view import View
from gui.widgets.controls import Label, boxed, row
from gui.widgets.tree_number import TreeNumber
from gui.workspace import Workspace


class OneTreeView(View):
    ability = HasTrees
    without_ability = "This view needs a model made of trees."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.member = TreeNumber()
        self.member.valueChanged.connect(self._choose_member)
        self.member_label = Label("Tree", role="muted")
        self.member_picker = boxed(row(self.member_label, self.member, spacing=4))

    @property
    def tree_name(self) -> str:
        assert self.workspace.entry
        name, count = self.workspace.entry.name, self.member.maximum()
        return name if count == 1 else f"Tree {self.member.value():,} of {count:,} ({name})"

    def study(self, unpruned: bool = False) -> Study | None:
        """The tree on show, or None until it is ready."""
        run = self.run
        assert isinstance(run.model, HasTrees)
        count = run.model.tree_count
        index = self.member.follow(self.workspace.member, count)
        self.member_picker.setVisible(count > 1)
        return self.compute("Reading the tree", (run.model, index), lambda _: study_of(run, index, unpruned))

    def _choose_member(self, number: int) -> None:
        if self.workspace.entry:
            self.workspace.select(self.workspace.entry.id, number - 1)
