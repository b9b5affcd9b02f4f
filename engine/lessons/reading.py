"""From a lesson file to a Lesson. Whatever can be checked without the data is checked here."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.lessons.fields import NUMBER, Fields, checked, one_of
from engine.lessons.lesson import Lesson, Question, Scene, Step, Task, blaming, step_name
from engine.lessons.phrases import Mention, Template, read_comparison, read_side, read_template
from engine.lessons.scenes import SCENE_KEYS, carried_over, changed, first_scene
from engine.models.registry import learner
from engine.run import BALANCE, CALIBRATE
from engine.wording import quoted

_MOST_BYTES = 1_000_000
_STEP_KEYS = (
    "title", "text", "question", "choices", "answer", "within", "task", "goal", "then", "explanation",
    "claims", "offer", *SCENE_KEYS,
)  # fmt: skip
_BELONGS_TO = {"choices": "question", "answer": "question", "within": "question", "goal": "task"}


def read_lesson(path: Path, views: Sequence[str]) -> Lesson:
    document = _parsed(path)
    with blaming(path.name):
        fields = Fields(document, ("title", "about", "step"))
        title = fields.need("title", str)
        if not (tables := document.get("step")) or not isinstance(tables, list):
            raise UserError("It has no steps. Each begins with the line [[step]].")
    steps: list[Step] = []
    for number, table in enumerate(tables, 1):
        with blaming(step_name(path, number, isinstance(table, dict) and table.get("title"))):
            last = steps[-1].end if steps else None
            steps.append(_step(number, checked("step", table, dict), last, path.absolute().parent, views))
    return Lesson(title, path, tuple(steps))


def _parsed(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _MOST_BYTES:
        raise UserError(f"{path.name} is too large for a lesson, which can have up to 1 MB.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path.name} is not UTF-8 text. Save it as plain text, in that encoding.") from None
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        above = text.splitlines()[: int(line[1]) if line else None]
        number = sum(each.strip().startswith("[[step]]") for each in above)
        raise UserError(f"{step_name(path, number, '') if number else path.name}: {error}.") from None


def _step(
    number: int, table: Mapping[str, Any], last: Scene | None, folder: Path, views: Sequence[str]
) -> Step:
    fields = Fields(table, _STEP_KEYS)
    _check_company(fields)
    start = changed(carried_over(last) if last else first_scene(fields, folder), fields, folder, views)
    with blaming("in “then”"):
        end = changed(start, Fields(fields.get("then", dict, {}), SCENE_KEYS), folder, views)
    models = list(dict(start.models + end.models))

    def words(key: str) -> Template:
        return read_template(fields.need(key, str), models)

    task = (
        Task(words("task"), read_comparison(fields.need("goal", str), models)) if "task" in fields else None
    )
    parameters = (*learner(start.models[start.selected][1].learner).parameters, BALANCE, CALIBRATE)
    settings = {each.name: each for each in parameters}
    return Step(
        number,
        fields.need("title", str),
        words("text"),
        start,
        end,
        _question(fields, words("question"), models) if "question" in fields else None,
        task,
        read_template(fields.get("explanation", str, ""), models),
        tuple(read_comparison(claim, models) for claim in fields.texts("claims")),
        tuple(settings[one_of("setting", name, list(settings))] for name in fields.texts("offer")),
    )


def _check_company(fields: Fields) -> None:
    for key, owner in _BELONGS_TO.items():
        if key in fields and owner not in fields:
            raise UserError(f"{quoted(key)} belongs with a {quoted(owner)}, and this step has none.")
    if "question" in fields and "task" in fields:
        raise UserError("A step has a “question” or a “task”, not both.")
    if "task" in fields and "then" not in fields:
        raise UserError("A “task” needs a “then”, which says what “Show me” does.")
    if "then" in fields and "question" not in fields and "task" not in fields:
        raise UserError("“then” follows a “question” or a “task”, and this step has neither.")


def _question(fields: Fields, prompt: Template, models: Sequence[str]) -> Question:
    if "choices" not in fields:
        given = str(fields.need("answer", object))
        answer = read_side(given.removesuffix("%"), models)
        in_percent = answer.as_percent if isinstance(answer, Mention) else given.endswith("%")
        if not (within := fields.get("within", NUMBER, 0)) >= 0:
            raise UserError("“within” must be 0 or more.")
        return Question(prompt, (), answer, within, in_percent)
    choices = tuple(read_template(each, models) for each in fields.texts("choices"))
    if len(choices) < 2:
        raise UserError("“choices” needs at least two.")
    if not 1 <= (right := fields.need("answer", int)) <= len(choices):
        raise UserError(f"“answer” must be the right choice's number, from 1 to {len(choices)}, not {right}.")
    return Question(prompt, choices, right)
