"""The analysis as an R script."""

import re
from textwrap import indent

from engine.data.schema import Column
from engine.folds import Method
from engine.scripts.plan import DATA_FILE, FOLD, WEIGHT, Plan, Step, comment, written_levels
from engine.scripts.r_models import RECIPES
from engine.scripts.r_text import call, literal, number, vector

# Each is written out only if the script calls it.
_HELPERS = {
    "coded": """# Numbers standardised, and a 0/1 column for each level of a category.
coded <- function(rows, train) {
  terms <- Map(function(values, known) {
    if (is.factor(known)) outer(as.character(values), levels(known), "==") + 0
    else (values - mean(known)) / sd(known)
  }, filled(rows, train), filled(train, train))
  x <- do.call(cbind, unname(terms))
  structure(x, dimnames = list(NULL, paste0("term", seq_len(ncol(x)))))
}""",
    "filled": """# The predictors that vary, with gaps filled by the training rows' mean or commonest level.
filled <- function(rows, train) {
  x <- rows[Filter(function(name) length(unique(na.omit(train[[name]]))) > 1, predictors)]
  for (name in names(x)) {
    known <- train[[name]][!is.na(train[[name]])]
    if (is.factor(known)) x[[name]] <- factor(x[[name]], levels(droplevels(known)))
    x[[name]][is.na(x[[name]])] <- if (is.factor(known)) names(which.max(table(known))) else mean(known)
  }
  x
}""",
    "softmax": """softmax <- function(totals) prop.table(exp(totals - apply(totals, 1, max)), 1)""",
    "shares_present": """# The priors of the classes that these rows have, adding up to exactly 1.
shares_present <- function(priors, train) {
  shares <- prop.table(priors[classes %in% train[[target]]])
  c(1 - sum(shares[-1]), shares[-1])
}""",
    "reweighted": f"""# Weights that make each class count the same.
reweighted <- function(train) {{
  weights <- if (is.null(train${WEIGHT})) rep(1, nrow(train)) else train${WEIGHT}
  totals <- ave(weights, train[[target]], FUN = sum)
  train${WEIGHT} <- weights / totals * sum(weights) / nlevels(train[[target]])
  train
}}""",
    "resampled": """# Every class brought to the size of the largest (max) or of the smallest (min).
resampled <- function(train, size) {
  members <- split(seq_len(nrow(train)), train[[target]])
  wanted <- size(lengths(members))
  train[unlist(lapply(members, function(rows) rep_len(rows[sample.int(length(rows))], wanted))), ]
}""",
}

_TEST = f"""# Each row's scores, from a model fitted without its fold; NA if it is not tested.
test_scores <- function(fit, score, balance = identity) {{
  scores <- matrix(NA_real_, nrow(data), max(length(classes), 1), dimnames = list(NULL, classes))
  for (fold in {{folds}}) {{
    tested <- data${FOLD} == fold
    train <- balance(learnable(data[{{training}}, ]))
    found <- as.matrix(score(fit(train), train, data[tested, ]))
    scores[tested, ] <- 0
    scores[tested, if (is.null(classes)) 1 else match(colnames(found), classes)] <- found
  }}
  scores
}}"""

_LEARNABLE = """# Some learners refuse a class that has no rows, so such a class is dropped.
learnable <- function(rows) droplevels(rows, except = setdiff(names(rows), target))"""

_JUDGE_TWO = """judge <- function(scores, threshold) {
  tested <- complete.cases(scores)
  truth <- data[[target]][tested] == positive
  score <- scores[tested, classes == positive]
  print(table(truth = truth, predicted = score > threshold))
  cat("Accuracy:", mean(truth == (score > threshold)), "\\n")
  curve <- pROC::roc(truth, score, levels = c(FALSE, TRUE), direction = "<")
  cat("AUC:", pROC::auc(curve), "\\n")
  print(pROC::ci.auc(curve))
}"""

_JUDGE_MANY = """judge <- function(scores, loss = 1 - diag(length(classes))) {
  tested <- complete.cases(scores)
  truth <- data[[target]][tested]
  predicted <- factor(classes[max.col(-round(scores[tested, ] %*% loss, 12), "first")], classes)
  print(table(truth, predicted))
  cat("Accuracy:", mean(truth == predicted), "\\n")
  cat("AUC:", pROC::multiclass.roc(droplevels(truth), scores[tested, ], direction = ">")$auc, "\\n")
}"""

_JUDGE_NUMBERS = """judge <- function(scores) {
  tested <- complete.cases(scores)
  truth <- data[[target]][tested]
  errors <- truth - scores[tested, ]
  cat("RMSE:", sqrt(mean(errors^2)), "\\n")
  cat("MAE:", mean(abs(errors)), "\\n")
  cat("R squared:", 1 - sum(errors^2) / sum((truth - mean(truth))^2), "\\n")
}"""

_BALANCE = {
    "weights": "reweighted",
    "over": "function(train) resampled(train, max)",
    "smote": "function(train) resampled(train, max)",
    "under": "function(train) resampled(train, min)",
}


def r_script(plan: Plan) -> str:
    classes, untested = plan.schema.classes, plan.validation.method == Method.NONE
    test = _TEST.replace("{folds}", "0" if untested else f"setdiff(sort(unique(data${FOLD})), 0)")
    parts = [
        _LEARNABLE,
        test.replace("{training}", "tested" if untested else "!tested"),
        _JUDGE_TWO if len(classes) == 2 else _JUDGE_MANY if classes else _JUDGE_NUMBERS,
        *(_section(plan, step) for step in plan.steps),
    ]
    for name, helper in _HELPERS.items():
        if any(re.search(rf"\b{name}\b[()]", part) for part in parts):
            parts.insert(0, helper)
    code = "\n\n".join([_reading(plan), *parts])
    packages = sorted(set(re.findall(r"\b(pROC|randomForest|MASS|e1071|nnet)::", code)) | {"rpart"})
    opening = plan.opening(literal, f"Run it in the folder that holds {DATA_FILE}.")
    return "\n".join([*opening, f"# install.packages({vector(packages)})", "", code, ""])


def _factor(name: str, column: Column) -> str:
    written = written_levels(column)
    return call(
        f"rows${name} <- factor",
        f"rows${name}",
        levels=vector(written),
        labels=None if tuple(written) == column.levels else vector(column.levels),
        ordered="TRUE" if column.ordered else None,
    )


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
        lines.append(f"positive <- {literal(plan.schema.classes[plan.positive])}")
    return "\n".join(lines)


def _function(name: str, parameters: str, body: str) -> str:
    return f"{name} <- function({parameters}) {{\n{indent(body, '  ')}\n}}"


def _section(plan: Plan, step: Step) -> str:
    if step.run.spec.learner not in RECIPES:
        return step.left_out(literal)
    name, recipe = step.name, RECIPES[step.run.spec.learner](plan, step)
    rows = "reweighted(learnable(training))" if step.balance == "weights" else "learnable(training)"
    if step.is_resampled:
        rows = f"learnable(read_rows({literal(step.training_file)}))"
    balance = f", {_BALANCE[step.balance]}" if step.balance in _BALANCE else ""
    rule = f", threshold = {number(step.threshold)}" if len(plan.schema.classes) == 2 else ""
    if len(plan.schema.classes) > 2 and step.run.loss is not None:
        rule = f", loss = rbind({', '.join(map(vector, step.run.loss.tolist()))})"
    running = [
        f"model <- {name}_model <- fit_{name}({rows})",
        *recipe.show.splitlines(),
        f"{name}_scores <- test_scores(fit_{name}, score_{name}{balance})",
        f"judge({name}_scores{rule})",
    ]
    body = "\n".join(running)
    return "\n".join(
        [
            f"# {literal(step.title)} ----",
            *comment(" ".join([recipe.remark, *step.remarks])),
            _function(f"fit_{name}", "train", recipe.fit),
            _function(f"score_{name}", "model, train, new", recipe.score),
            f'cat("\\n==", {literal(step.title)}, "==\\n")',
            f"try({{\n{indent(body, '  ')}\n}})" if step.may_be_refused else body,
        ]
    )
