"""The panel that is always at hand: the data, the models and the selected model's settings."""

from PySide6.QtWidgets import QFrame

from gui.sidebar.model_list import ModelList
from gui.sidebar.model_settings import ModelSettings
from gui.sidebar.question import Question
from gui.theme import theme
from gui.widgets.controls import boxed, column, rule, scrolling
from gui.workspace import Workspace


class Sidebar(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.question = Question(workspace)
        self.models = ModelList(workspace)
        self.settings = ModelSettings(workspace)
        parts = column(
            self.question,
            rule(),
            self.models,
            rule(),
            self.settings,
            None,
            spacing=10,
            margins=(12, 10, 12, 10),
        )
        self.setLayout(column(scrolling(boxed(parts))))
        self._resize()
        theme.changed.connect(self._resize)

    def _resize(self) -> None:
        self.setMinimumWidth(theme.px(268))
        self.setMaximumWidth(theme.px(340))
