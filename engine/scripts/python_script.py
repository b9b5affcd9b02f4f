"""The analysis as a scikit-learn script."""

from textwrap import indent

from engine.data.schema import Column
from engine.folds import Method
from engine.scripts.outline import calls, comment, wrapped
from engine.scripts.plan import DATA_FILE, FOLD, Plan, Step, written_levels
from engine.scripts.python_library import BALANCES, IMPORTS, LIBRARY
from engine.scripts.python_models import RECIPES
from engine.scripts.python_text import INDENT, literal, number, vector


def python_script(plan: Plan) -> str:
    sections = [_section(plan, step) for step in plan.steps]
    parts = LIBRARY.before(sections, len(plan.schema.classes), plan.tests)
    code = "\n\n\n".join([_reading(plan), *parts])
    used = {module: [n for n in names.split() if calls(n, code)] for module, names in IMPORTS.items()}
    return "\n".join(
        [
            *plan.opening(f"Keep {DATA_FILE} beside it."),
            "# pip install pandas scikit-learn",
            "",
            "import sys\nfrom pathlib import Path\n\nimport numpy as np\nimport pandas as pd",
            *(f"from sklearn.{module} import {', '.join(names)}" for module, names in used.items() if names),
            "",
            code,
            "",
        ]
    )


def _relabelling(name: str, column: Column) -> list[str]:
    pairs = zip(written_levels(column), column.levels, strict=True)
    changed = [f"{literal(written)}: {literal(label)}" for written, label in pairs if written != label]
    start = f"    rows[{literal(name)}] = rows[{literal(name)}].replace({{"
    return [wrapped(start, changed, "})", 2 * INDENT)] if changed else []


def _reading(plan: Plan) -> str:
    categories = {name: column for name, column in plan.columns.items() if column.is_category}
    held = f'[data["{FOLD}"] == 0]' if plan.validation.method == Method.HOLDOUT else ""
    lines = [
        'if hasattr(sys.stdout, "reconfigure"):',
        '    sys.stdout.reconfigure(errors="backslashreplace")  # for a console that lacks some letters',
        "",
        f"SEED = {plan.validation.seed}",
        f"PREDICTORS = {vector(plan.predictors)}",
        f"TARGET = {literal(plan.target)}",
        "LEVELS = {",
        *(
            indent(f"{literal(name)}: {vector(column.levels)},", INDENT)
            for name, column in categories.items()
        ),
        "}",
        "CLASSES = LEVELS.get(TARGET, [])",
        *(
            [f"POSITIVE = {literal(plan.schema.classes[plan.positive])}"]
            if len(plan.schema.classes) == 2
            else []
        ),
        "\n\ndef read_rows(name):",
        '    path = Path(globals().get("__file__", name)).with_name(name)',
        '    exactly = {"keep_default_na": False, "na_values": [""]}',
        '    rows = pd.read_csv(path, encoding="utf-8-sig", dtype=dict.fromkeys(LEVELS, object), **exactly)',
        *(line for name, column in categories.items() for line in _relabelling(name, column)),
        "    return rows\n\n",
        f"data = read_rows({literal(DATA_FILE)})",
        f"training = data{held}",
    ]
    return "\n".join(lines)


def _section(plan: Plan, step: Step) -> str:
    if step.run.spec.learner not in RECIPES:
        return step.left_out
    name, recipe = step.name, RECIPES[step.run.spec.learner](plan, step)
    rows = "reweighted(training)" if step.balance == "weights" else "training"
    if step.is_resampled:
        rows = f"read_rows({literal(step.training_file)})"
    rule = f", threshold={number(step.threshold)}" if len(plan.schema.classes) == 2 else ""
    if len(plan.schema.classes) > 2 and step.run.loss is not None:
        rule = f", loss={step.run.loss.tolist()}"
    functions = {f"fit_{name}(train)": recipe.fit + ("" if recipe.score else "\nreturn fitted(model, train)")}
    if recipe.score:
        functions[f"score_{name}(model, new)"] = recipe.score
    score = f"score_{name}" if recipe.score else "pipeline_scores"
    running = "\n".join(
        [
            f"model = {name}_model = fit_{name}({rows})",
            *recipe.show.splitlines(),
            f"{name}_scores = tested_scores({step.scorer(score, BALANCES)})",
            f"judge({name}_scores{rule})",
        ]
    )
    if step.may_be_refused:
        running = (
            f'try:\n{indent(running, INDENT)}\nexcept ValueError as error:\n    print("Refused:", error)'
        )
    return "\n".join(
        [
            f"# {literal(step.title)}",
            *comment(" ".join([recipe.remark, *step.remarks])),
            *(f"def {head}:\n{indent(body, INDENT)}\n\n" for head, body in functions.items()),
            f'print("\\n==", {literal(step.title)}, "==")',
            running,
        ]
    )
