"""A new piece of work on generated data."""

from collections.abc import Sequence

from engine.analysis import Analysis, ModelEntry, Project
from engine.data.choices import Choices
from engine.data.prepare import prepare
from engine.data.schema import Schema
from engine.maps.generated import RARE_CLASS, GeneratedTable
from engine.models.parameters import Choice, Number, Switch
from engine.models.registry import learner
from engine.run import Spec


def choices_for(table: GeneratedTable) -> Choices:
    return Choices(table.columns[-1].name, as_classes=table.columns[-1].is_category)


def suits_any_table(spec: Spec, schema: Schema) -> bool:
    """Whether the model can do the task, and has no setting that names a column or a class."""
    method = learner(spec.learner)
    tied = (p for p in method.parameters if not isinstance(p, Number | Choice | Switch))
    return schema.task in method.tasks and not any(spec.params.get(p.name) for p in tied)


def generated_project(
    table: GeneratedTable, view: str, models: Sequence[ModelEntry] = (), selected: int | None = None
) -> Project:
    """With those of `models` that suit it, or else with a tree."""
    kept = tuple(entry for entry in models if suits_any_table(entry.spec, table.recipe.schema))
    analysis = Analysis(table, choices_for(table), models=kept, positive=RARE_CLASS)
    analysis = analysis if kept else analysis.with_model(Spec("tree"))
    chosen = analysis.model(selected) or analysis.models[0]
    runs = (None,) * len(analysis.models)
    return Project(analysis, prepare(table, analysis.choices), runs, chosen.id, view=view)
