"""Starting on generated data, and the controls that shape it."""

from dataclasses import asdict
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.maps.generated import DRAW, NOISE, ROWS, SHAPE, SHARE, GeneratedTable, Recipe, generate
from engine.maps.starting import choices_for, generated_project
from gui.documents import Documents
from gui.text import tooltip
from gui.widgets.controls import IconButton, Label, Picker, boxed, row
from gui.widgets.number_field import NumberField
from gui.workspace import Workspace


def start_generated(documents: Documents, view: str = "map", shape: str = SHAPE.default) -> None:
    """New work on generated data, with the models at hand. The user is asked first if work would be lost."""
    workspace = documents.workspace
    if documents.may_discard():
        models, selected = workspace.models, workspace.selected
        workspace.load(
            "Generating data",
            lambda _: generated_project(generate(shape), view, models, selected),
            may_discard=documents.may_discard,
        )


def generated_table(workspace: Workspace) -> GeneratedTable | None:
    """The table, if it is generated and its columns are used as they were made."""
    prepared = workspace.prepared
    if prepared and isinstance(table := prepared.table, GeneratedTable):
        return table if prepared.data.schema == table.recipe.schema else None
    return None


class GeneratorBar(QWidget):
    """Each change draws new rows as one undo step, and keeps the models."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._recipe = self._followed = Recipe()
        self.shape = Picker(SHAPE.label, SHAPE.options, partial(self._change, SHAPE.name))
        self.fields = {parameter.name: NumberField(parameter) for parameter in (ROWS, NOISE, SHARE)}
        self._labelled = {}
        for name, field in self.fields.items():
            field.edited.connect(partial(self._change, name))
            field.rejected.connect(workspace.failed)
            field.setToolTip(tooltip(field.parameter.help))
            self._labelled[name] = boxed(row(Label(field.parameter.label, "muted"), field, spacing=5))
        again = IconButton("shuffle", "Draw other rows", self.draw_again)
        self.setLayout(row(self.shape, *self._labelled.values(), again))

    def follow(self, recipe: Recipe) -> None:
        if recipe is self._followed and self._workspace.file_worker.current:
            return  # a change may be on its way, and the next must build on it
        self._recipe = self._followed = recipe
        self.shape.set_value(recipe.shape)
        for name, field in self.fields.items():
            field.set_value(getattr(recipe, name))
        self._labelled[SHARE.name].setVisible(bool(recipe.schema.classes))

    def draw_again(self) -> None:
        self._change(DRAW.name, self._recipe.seed % int(DRAW.high) + 1)

    def _change(self, name: str, value: Any) -> None:
        table = generate(**asdict(self._recipe) | {name: value})
        self._recipe = table.recipe
        self._workspace.change_data("Generate data", choices_for(table), table)
