"""Setting up a step: fitting its models and filling in its words. None of it is for the UI thread."""

import math
from dataclasses import dataclass, replace

from engine.analysis import Analysis, ModelEntry, Project, run_model
from engine.data.numbers import parse_number
from engine.data.prepare import Prepared
from engine.errors import UserError
from engine.folds import Validation
from engine.lessons.lesson import Data, Lesson, Scene, Step, blaming, step_name
from engine.lessons.phrases import Comparison, Mention, value_of
from engine.lessons.situation import Situation
from engine.lessons.tables import prepare_data
from engine.progress import Progress
from engine.run import Run, Spec
from engine.wording import listed, number, quoted

_RUNS_KEPT = 12


@dataclass(frozen=True, eq=False)
class Staged:
    """A step with its numbers in place."""

    step: Step
    start: Situation
    end: Situation
    text: str
    prompt: str
    choices: tuple[str, ...]
    answer: float | None
    answer_text: str
    explanation: str
    doubts: tuple[str, ...]  # on claims that are false of this data

    @property
    def in_percent(self) -> bool:
        return bool(self.step.question and self.step.question.in_percent)

    def guess_from(self, typed: str) -> float:
        for decimal in ".,":
            if math.isfinite(value := parse_number(typed.strip(), decimal)):
                if "%" in typed:
                    return value if self.in_percent else value / 100
                # The views give most shares as 0.798, which is as good an answer as 79.8.
                return 100 * value if self.in_percent and value < 1 and self.accepts(100 * value) else value
        raise UserError("Type a number, such as 12 or 0.75.")

    def accepts(self, guess: float) -> bool:
        assert self.step.question and self.answer is not None
        return abs(guess - self.answer) <= self.step.question.within + 1e-9


@dataclass(frozen=True)
class Verdict:
    """How a task stands."""

    met: bool
    reading: str
    explanation: str


class Stage:
    """Keeps the latest data and fits, which neighbouring steps mostly share."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._data: dict[Data, tuple[Analysis, Prepared]] = {}
        self._runs: list[tuple[tuple[Data, Spec, Validation], Run]] = []

    def set_up(self, index: int, progress: Progress = Progress()) -> Staged:
        step = self.lesson.steps[index]
        with blaming(step_name(self.lesson.path, step.number, step.title)):
            start = self._situation(step.start, progress.part(0, 0.7))
            end = replace(self._situation(step.end, progress.part(0.7, 1)), earlier=start)
            return _worded(step, start, end)

    def _situation(self, scene: Scene, progress: Progress) -> Situation:
        if scene.data not in self._data:
            self._data[scene.data] = prepare_data(scene.data, progress.quiet())
        analysis, prepared = self._data[scene.data]
        entries = tuple(ModelEntry(i, name, spec) for i, (name, spec) in enumerate(scene.models))
        runs = []
        for entry in entries:
            with blaming(f"model {quoted(entry.name)}"):
                part = progress.part(entry.id / len(entries), (entry.id + 1) / len(entries))
                runs.append(self._run(scene, entry.spec, prepared, part))
        if scene.partition not in (None, runs[scene.selected].on(scene.partition).partition):
            raise UserError(f"“judge_on” asks for {scene.partition} rows, and this model has none.")
        if scene.row > len(analysis.table):
            raise UserError(f"“row” is {scene.row:,}, but there are only {len(analysis.table):,} rows.")
        analysis = replace(analysis, validation=scene.validation, models=entries)
        thresholds = {} if scene.threshold is None else {runs[scene.selected].scale: scene.threshold}
        viewpoint = (scene.selected, thresholds, scene.partition, scene.view)
        return Situation(Project(analysis, prepared, tuple(runs), *viewpoint), scene.row - 1)

    def _run(self, scene: Scene, spec: Spec, prepared: Prepared, progress: Progress) -> Run:
        key = (scene.data, spec, scene.validation)
        if (run := next((run for known, run in self._runs if known == key), None)) is None:
            run = run_model(prepared, spec, scene.validation, progress)
            self._runs = [*self._runs[1 - _RUNS_KEPT :], (key, run)]
        return run


def judge(staged: Staged, project: Project, row: int) -> Verdict:
    """The step's task, against the work as the student has it now."""
    assert staged.step.task
    goal, now = staged.step.task.goal, Situation(project, row, staged.start)
    watched = goal.mentions[0]
    value = now.read(watched)
    in_its_field = watched.quantity == "setting" and any(p.name == watched.detail for p in staged.step.offer)
    reading = "" if value is None or in_its_field else f"{watched.title}: {watched.worded(value)}"
    met = goal.holds(now.read)
    return Verdict(met, reading, staged.step.explanation.filled(now.read) if met else "")


def _worded(step: Step, start: Situation, end: Situation) -> Staged:
    question, task = step.question, step.task
    if task and not task.goal.holds(end.read):
        raise UserError(f"“then” does not reach the goal {_with_values(task.goal, end)}.")
    if task and task.goal.holds(start.read):
        raise UserError(f"The step starts with its goal already met: {_with_values(task.goal, start)}.")
    answer, answer_text = None, ""
    if question:
        if (answer := value_of(question.answer, end.read)) is None:
            raise UserError("The answer is undefined for this data.")
        given = question.answer
        answer_text = (
            given.worded(end.read(given))
            if isinstance(given, Mention)
            else number(given, 6) + "%" * question.in_percent
        )
    asked = question or task
    false_claims = [claim for claim in step.claims if not claim.holds(end.read)]
    return Staged(
        step,
        start,
        end,
        step.text.filled(start.read),
        asked.prompt.filled(start.read) if asked else "",
        tuple(choice.filled(start.read) for choice in question.choices) if question else (),
        answer,
        answer_text,
        step.explanation.filled(end.read),
        tuple(f"This step's words may mislead. They count on {_with_values(c, end)}." for c in false_claims),
    )


def _with_values(comparison: Comparison, situation: Situation) -> str:
    values = [each.worded(situation.read(each)) for each in comparison.mentions]
    return f"{comparison.text} (here {listed(values)})"
