"""What the user has decided, and the results that go with it."""

from dataclasses import dataclass, field, replace
from itertools import count

from engine.data.choices import Choices, default_choices, default_positive
from engine.data.dataset import Dataset
from engine.data.prepare import Prepared, prepare
from engine.data.samples import samples
from engine.data.schema import Schema
from engine.data.table import Table
from engine.errors import UserError
from engine.folds import Validation
from engine.models.learner import Learner
from engine.models.parameters import ClassLabel, NumberColumn
from engine.models.registry import learner
from engine.progress import Progress
from engine.run import Partition, Run, Spec
from engine.running import run_spec
from engine.stored import Stored
from engine.warm_up import warm_up
from engine.wording import free_name


@dataclass(frozen=True)
class ModelEntry(Stored):
    id: int  # also picks the model's colour
    name: str
    spec: Spec


@dataclass(frozen=True)
class Analysis(Stored):
    """Every result follows from this, so undo is a step back to an earlier Analysis."""

    table: Table
    choices: Choices
    validation: Validation = Validation()
    models: tuple[ModelEntry, ...] = ()
    positive: str | None = None  # the label that the user chose, if any

    def model(self, model_id: int | None) -> ModelEntry | None:
        return next((entry for entry in self.models if entry.id == model_id), None)

    def with_model(self, spec: Spec, name: str = "") -> "Analysis":
        """Appends a model under the lowest free id and a name that no other has."""
        names = {entry.name for entry in self.models}
        name = free_name(name or learner(spec.learner).title, names.__contains__)
        free_id = next(n for n in count() if self.model(n) is None)
        return replace(self, models=(*self.models, ModelEntry(free_id, name, spec)))

    def positive_class(self, data: Dataset) -> int:
        """Its position among the classes; 0 for regression."""
        classes = data.schema.classes
        if self.positive in classes:
            return classes.index(self.positive)
        return default_positive(data) if classes else 0


@dataclass(frozen=True, eq=False)
class Project(Stored):
    """A whole piece of work, as a project file keeps it."""

    analysis: Analysis
    prepared: Prepared
    runs: tuple[Run | None, ...]  # one a model; None where the fit had not finished
    selected: int | None = None
    thresholds: dict[str, float] = field(default_factory=dict)  # those that the user set, by Run.scale
    partition: Partition | None = None
    view: str = "tree"


def first_project(table: Table, target: str | None = None, progress: Progress = Progress()) -> Project:
    """What a newly opened table starts as: the default choices, and a tree or a sample's own score."""
    choices = default_choices(table, target)
    score = next((sample.score for sample in samples().values() if sample.credit == table.credit), "")
    spec, view = (Spec("column", {"column": score}), "threshold") if score else (Spec("tree"), "tree")
    analysis = Analysis(table, choices).with_model(spec)
    return Project(analysis, prepare(table, choices, progress), (None,), analysis.models[0].id, view=view)


def starting_spec(method: Learner, prepared: Prepared, positive: int) -> Spec:
    """The defaults, and a first value for each setting that names a column or a class."""
    columns = prepared.number_columns[-1:]
    params = {p.name: name for p in method.parameters if isinstance(p, NumberColumn) for name in columns}
    return with_classes_named(Spec(method.key, params), prepared.data.schema, positive)


def with_classes_named(spec: Spec, schema: Schema, positive: int) -> Spec:
    """A setting that names a class, and has been left open, names the positive one."""
    naming = [
        p.name for p in learner(spec.learner).parameters if isinstance(p, ClassLabel) and schema.classes
    ]
    return spec.with_settings({name: spec.params.get(name) or schema.classes[positive] for name in naming})


def data_for(prepared: Prepared, spec: Spec) -> Dataset:
    """The predictors that this model gets: all of them, or the one column that it names."""
    for parameter in learner(spec.learner).parameters:
        if isinstance(parameter, NumberColumn):
            if not spec.params.get(parameter.name):
                raise UserError(f"Choose the {parameter.name} that holds the scores.")
            return prepared.only(spec.params[parameter.name])
    return prepared.data


def run_model(prepared: Prepared, spec: Spec, validation: Validation, progress: Progress = Progress()) -> Run:
    """The one way in which the window and the commands fit a model."""
    data = data_for(prepared, spec)
    warm_up(spec.learner, data.schema.task)
    return run_spec(data, spec, validation, progress)
