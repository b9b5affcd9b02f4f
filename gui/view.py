"""What every view is built on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.data.dataset import Dataset
from engine.models.registry import learner
from engine.progress import Progress
from engine.run import Predictions, Run, Spec
from gui.background import Background
from gui.theme import theme
from gui.workspace import Workspace

Result = TypeVar("Result")


@dataclass(frozen=True)
class Missing:
    """Why a view has nothing to show, and a button that puts it right."""

    message: str
    action: str = ""
    on_action: Callable[[], object] | None = None


class View(QWidget):
    """The host calls the hooks below only while the view is on show and has what it needs."""

    needs_run: ClassVar[bool] = True  # false for a view of the data, or of all models
    ability: ClassVar[type | None] = None  # a protocol that the selected model must meet
    without_ability: ClassVar[str] = ""  # as in "This view needs a model made of trees."
    suggests: ClassVar[str] = "tree"  # the learner to offer when no model suits
    uses_partition: ClassVar[bool] = (
        False  # adds JudgeOn beside the pages, unless the view is alone in its tab
    )

    said = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.background = Background(workspace.view_worker, self)
        self.caption = ""
        self.warning = ""

    # Hooks

    def refresh(self) -> None:
        """Draw everything from the workspace and the theme."""
        raise NotImplementedError

    def threshold_moved(self) -> None:
        """Each step of a drag: move markers and change text, nothing more."""

    def threshold_settled(self) -> None:
        """The drag is over."""

    def marks_changed(self) -> None:
        """Other rows were marked."""

    def case_changed(self) -> None:
        """Another row is the case to follow."""

    def ensemble_grew(self) -> None:
        """Some model's `workspace.fits[id].growing` has more stages."""

    @classmethod
    def suits(cls, run: Run) -> bool:
        return cls.ability is None or isinstance(run.model, cls.ability)

    def missing(self) -> Missing | None:
        """Asked once the data, and any run needed, are there."""
        if not self.needs_run or (self.workspace.run and self.suits(self.workspace.run)):
            return None
        return self.offer_model(
            self.without_ability
            if self.workspace.run and self.without_ability
            else "This view needs a model."
        )

    @property
    def outdated(self) -> bool:
        """Whether it shows a model whose settings have changed since it was fitted. The host then dims it."""
        return self.needs_run and self.workspace.fit is not None and self.workspace.fit.outdated

    # For subclasses

    @property
    def data(self) -> Dataset:
        """The current data. For anything about a model, use its run's data."""
        assert self.workspace.prepared
        return self.workspace.prepared.data

    @property
    def run(self) -> Run:
        assert self.workspace.run
        return self.workspace.run

    @property
    def predictions(self) -> Predictions:
        return self.run.on(self.workspace.partition)

    @property
    def colour(self) -> str:
        """The selected model's."""
        return theme.model_colour(self.workspace.selected or 0)

    @property
    def height_in_sight(self) -> int:
        """Less than its own height while it has to scroll."""
        return (self.parentWidget() or self).height()

    def say(self, caption: str, warning: str = "") -> None:
        """The sentence under the view that tells what it shows now. Plain text."""
        self.caption, self.warning = caption, warning
        self.said.emit()

    def compute(self, name: str, key: object, work: Callable[[Progress], Result]) -> Result | None:
        """The result of `work`, or None for now: `refresh` is called again when it is there."""
        return self.background.get(name, key, work)

    def redraw(self) -> None:
        """For the view's own controls: have the host refresh it."""
        self.background.arrived.emit()

    def offer_model(self, message: str) -> Missing:
        """Offers to select a model that suits this view, or else to add one."""
        for entry, run in self.workspace.runs:
            if entry.id != self.workspace.selected and self.suits(run):
                return Missing(message, f"Show {entry.name}", partial(self.workspace.select, entry.id))
        add = partial(self.workspace.add_model, Spec(self.suggests))
        return Missing(message, f"Add a model: {learner(self.suggests).title}", add)
