"""A lesson as its file declares it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.folds import Validation
from engine.lessons.phrases import Comparison, Mention, Template
from engine.maps.generated import Recipe
from engine.models.parameters import Parameter
from engine.run import Partition, Spec
from engine.wording import quoted


@dataclass(frozen=True)
class Data:
    source: Path | Recipe
    target: str | None = None
    positive: str | None = None
    predictors: tuple[str, ...] = ()  # none means the usual ones
    keep: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a column, and the labels whose rows stay
    shuffle_target: bool = False
    copy_rare_rows: bool = False


@dataclass(frozen=True)
class Scene:
    """All that is on show, so that a step never depends on how it was reached."""

    data: Data
    models: tuple[tuple[str, Spec], ...]
    validation: Validation = Validation()
    view: str = "tree"
    selected: int = 0  # a position in `models`
    threshold: float | None = None
    partition: Partition | None = None
    row: int = 1  # the case to follow, as the Data view numbers it
    controls: Mapping[str, Any] = field(default_factory=dict)  # the view's own, by name


@dataclass(frozen=True)
class Question:
    """With choices, `answer` is the right one's number, from 1."""

    prompt: Template
    choices: tuple[Template, ...]
    answer: Mention | float
    within: float = 0.0
    in_percent: bool = False


@dataclass(frozen=True)
class Task:
    prompt: Template
    goal: Comparison


@dataclass(frozen=True)
class Step:
    number: int
    title: str
    text: Template
    start: Scene
    end: Scene  # once the question is answered, or "Show me" has done the task
    question: Question | None
    task: Task | None
    explanation: Template
    claims: tuple[Comparison, ...]  # what the words take to be true at the end
    offer: tuple[Parameter, ...]  # the selected model's settings that the panel offers


@dataclass(frozen=True)
class Lesson:
    title: str
    path: Path
    steps: tuple[Step, ...]


def step_name(path: Path, number: int, title: object) -> str:
    return f"{path.name}, step {number}" + (f" ({quoted(title)})" if title and isinstance(title, str) else "")


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Says where any problem within the block lies."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None
