"""The analysis as an R script."""

import re
from textwrap import indent

from engine.data.schema import Column
from engine.folds import Method
from engine.scripts.outline import comment, readable
from engine.scripts.plan import DATA_FILE, FOLD, Plan, Step, written_levels
from engine.scripts.r_library import BALANCES, LIBRARY
from engine.scripts.r_models import RECIPES
from engine.scripts.r_text import call, literal, number, vector


def r_script(plan: Plan) -> str:
    sections = [_section(plan, step) for step in plan.steps]
    parts = LIBRARY.before(sections, len(plan.schema.classes), plan.tests)
    code = "\n\n".join([_reading(plan), *parts])
    packages = sorted(set(re.findall(r"\b(pROC|randomForest|MASS|e1071|nnet)::", code)) | {"rpart"})
    opening = plan.opening(f"Run it in the folder that holds {DATA_FILE}.")
    return "\n".join([*opening, f"# install.packages({vector(packages)})", "", code, ""])


def _factor(name: str, column: Column) -> str:
    written = written_levels(column)
    code = call(
        f"rows${name} <- factor",
        f"rows${name}",
        levels=vector(written),
        labels=None if tuple(written) == column.levels else vector(column.levels),
        ordered="TRUE" if column.ordered else None,
    )
    # The code spells other letters by number, which no reader could follow.
    escaped = [readable(label) for label in column.levels if not label.isascii()]
    return "\n".join([*comment(f"Spelled by number below: {', '.join(escaped)}" if escaped else ""), code])


def _reading(plan: Plan) -> str:
    factors = [_factor(name, column) for name, column in plan.columns.items() if column.is_category]
    reading = [
        'rows <- read.csv(file, colClasses = "character", na.strings = "", encoding = "UTF-8")[-1]',
        *factors,
        "rows[] <- lapply(rows, function(values) if (is.factor(values)) values else as.numeric(values))",
        "rows",
    ]
    held = f"[data${FOLD} == 0, ]" if plan.validation.method == Method.HOLDOUT else ""
    lines = [
        "library(rpart)",
        f"set.seed({plan.validation.seed})",
        'options(contrasts = c("contr.treatment", "contr.treatment"))  # for ordered categories too',
        "",
        _function("read_rows", "file", "\n".join(reading)),
        "",
        f"data <- read_rows({literal(DATA_FILE)})",
        f"training <- data{held}",
        f"predictors <- {vector(plan.predictors)}",
        f"target <- {literal(plan.target)}",
        "classes <- levels(data[[target]])",
    ]
    if len(plan.schema.classes) == 2:
        label = plan.schema.classes[plan.positive]
        value = literal(label) if label.isascii() else f"classes[{plan.positive + 1}]  # {readable(label)}"
        lines.append(f"positive <- {value}")
    return "\n".join(lines)


def _function(name: str, parameters: str, body: str) -> str:
    return f"{name} <- function({parameters}) {{\n{indent(body, '  ')}\n}}"


def _section(plan: Plan, step: Step) -> str:
    if step.run.spec.learner not in RECIPES:
        return step.left_out
    name, recipe = step.name, RECIPES[step.run.spec.learner](plan, step)
    rows = "reweighted(learnable(training))" if step.balance == "weights" else "learnable(training)"
    if step.is_resampled:
        rows = f"learnable(read_rows({literal(step.training_file)}))"
    rule = f", threshold = {number(step.threshold)}" if len(plan.schema.classes) == 2 else ""
    if len(plan.schema.classes) > 2 and step.run.loss is not None:
        rule = f", loss = rbind({', '.join(map(vector, step.run.loss.tolist()))})"
    running = [
        f"model <- {name}_model <- fit_{name}({rows})",
        *recipe.show.splitlines(),
        f"{name}_scores <- test_scores({step.scorer(f'score_{name}', BALANCES)})",
        f"judge({name}_scores{rule})",
    ]
    body = "\n".join(running)
    return "\n".join(
        [
            f"# {readable(step.title)} ----",
            *comment(" ".join([recipe.remark, *step.remarks])),
            _function(f"fit_{name}", "train", recipe.fit),
            _function(f"score_{name}", "model, train, new", recipe.score),
            f'cat("\\n==", {literal(step.title)}, "==\\n")',
            f"try({{\n{indent(body, '  ')}\n}})" if step.may_be_refused else body,
        ]
    )
