"""Each learner in R."""

from collections.abc import Callable
from typing import Any

from engine.scripts import hand_tree
from engine.scripts.outline import Recipe
from engine.scripts.plan import Plan, Step
from engine.scripts.r_text import call, literal, number, priors_of, vector, weights_of
from engine.scripts.r_trees import adaboost_recipe, boosting_recipe, forest_recipe, tree_recipe

_SAME = "The answer equals Timberline's."
_REFUSES = "MASS refuses terms that are constant or collinear within a class, which Timberline works round."


def _logistic(plan: Plan, step: Step) -> Recipe:
    formula, ridge = f"{plan.target} ~ .", step.params["ridge"]
    rows = "coded" if ridge else "filled"
    data = f"data.frame({rows}(train, train), train[target])"
    new = f"data.frame({rows}(new, train))"
    binary = f'p <- predict(model, {new}, type = "{"probs" if ridge else "response"}")\n'
    binary += "structure(cbind(1 - p, p), dimnames = list(NULL, classes))"
    if len(plan.schema.classes) == 2 and not ridge:
        fit = call("glm", formula, "binomial", data, weights=weights_of(step))
        return Recipe(fit, binary, "print(summary(model))", "The coefficients equal Timberline's.")
    limits: dict[str, Any] = {"maxit": 5000, "reltol": 1e-14, "MaxNWts": 100_000, "trace": "FALSE"}
    fit = call("nnet::multinom", formula, data, weights=weights_of(step), decay=ridge / 2 or None, **limits)
    several = f'p <- predict(model, {new}, type = "probs")\n'
    several += "if (length(model$lev) == 2) p <- cbind(1 - p, p)\n"
    several += "matrix(p, nrow(new), dimnames = list(NULL, model$lev))"
    remark = "The coefficients equal Timberline's, unless the classes can be parted perfectly."
    if ridge:
        remark = (
            "Close to Timberline's: nnet also shrinks the intercept, and shows standardised coefficients."
        )
    return Recipe(fit, several, "print(coef(model))", remark)


def _discriminant(plan: Plan, step: Step) -> Recipe:
    fit = call(
        f"MASS::{step.run.spec.learner}",
        f"{plan.target} ~ .",
        "cbind(filled(train, train), train[target])",
        prior=priors_of(step),
    )
    shrunk = " MASS does not shrink the classes' shapes, and Timberline does." * bool(
        step.params.get("shrink")
    )
    score = "predict(model, filled(new, train))$posterior"
    return Recipe(fit, score, "print(model)", f"{_SAME}{step.without_weights}{shrunk} {_REFUSES}")


def _bayes(plan: Plan, step: Step) -> Recipe:
    fit = call(
        "model <- e1071::naiveBayes", "train[predictors]", "train[[target]]", laplace=step.params["laplace"]
    )
    priors = f"\nmodel$apriori[] <- {priors_of(step)}" if priors_of(step) else ""
    remark = (
        f"{_SAME}{step.without_weights} Columns that are constant within a class are handled differently."
    )
    return Recipe(
        f"{fit}{priors}\nmodel", 'predict(model, new[predictors], type = "raw")', "print(model)", remark
    )


def _knn(plan: Plan, step: Step) -> Recipe:
    weights = weights_of(step) or "rep(1, nrow(train))"
    votes = 'outer(as.character(train[[target]]), setNames(nm = classes), "==")'
    answers = votes if plan.schema.classes else "cbind(train[[target]])"
    score = f"""k <- min({step.params["k"]}, nrow(train))
do.call(rbind, apply(coded(new, train), 1, simplify = FALSE, function(case) {{
  distance <- colSums((model$rows - case)^2)
  near <- distance <= sort(distance, partial = k)[k] * (1 + 1e-9)
  colSums(model$answers[near, , drop = FALSE] * model$weights[near]) / sum(model$weights[near])
}}))"""
    fit = call("list", rows="t(coded(train, train))", answers=answers, weights=weights)
    return Recipe(fit, score, remark=f"The vote of class::knn, but with every class's share. {_SAME}")


def _svm(plan: Plan, step: Step) -> Recipe:
    params, linear = step.params, step.params["kernel"] == "linear"
    fit = call(
        "e1071::svm",
        "coded(train, train)",
        "train[[target]]",
        kernel=literal("linear" if linear else "radial"),
        cost=params["cost"],
        gamma=None if linear else params["gamma"] or "1 / ncol(filled(train, train))",
        scale="FALSE",
        probability="TRUE",
    )
    score = 'attr(predict(model, coded(new, train), probability = TRUE), "probabilities")'
    remark = (
        f"The same boundary as in Timberline.{step.without_weights} The probabilities are fitted another way."
    )
    return Recipe(fit, score, "print(model)", remark)


def _neural(plan: Plan, step: Step) -> Recipe:
    params = step.params
    fit = call(
        "nnet::nnet",
        "coded(train, train)",
        "nnet::class.ind(train[[target]])",
        weights=weights_of(step),
        size=params["units"],
        decay=params["decay"] / 2,
        maxit=params["steps"],
        softmax="TRUE",
        MaxNWts=1_000_000,
        trace="FALSE",
    )
    remark = (
        "Only like Timberline's: nnet has one hidden layer, of logistic units, and other starting weights."
    )
    return Recipe(fit, "predict(model, coded(new, train))", "print(model)", remark)


def _baseline(plan: Plan, step: Step) -> Recipe:
    weights = weights_of(step) or "rep(1, nrow(train))"
    shares = f"prop.table(tapply({weights}, train[[target]], sum))"
    return Recipe(
        shares if plan.schema.classes else f"weighted.mean(train[[target]], {weights})",
        "matrix(model, nrow(new), length(model), TRUE, list(NULL, names(model)))",
        "print(model)",
        "Timberline gives all test folds their mean score, so its AUC is exactly 0.5.",
    )


def _column(plan: Plan, step: Step) -> Recipe:
    model: Any = step.run.model
    others = "(1 - value) / (length(classes) - 1)" if model.is_probability else "-value"
    score = f"""value <- new${plan.name_of(step.run.data.schema.names[model.predictor])}
scores <- matrix({others}, nrow(new), length(classes), dimnames = list(NULL, classes))
scores[, {model.points_to + 1}] <- value
scores"""
    return Recipe("NULL  # nothing is learned", score, remark=_SAME)


def _manual(plan: Plan, step: Step) -> Recipe:
    tree, lines = hand_tree.tree_of(step), ["node <- rep(1, nrow(new))"]
    for move in hand_tree.moves(plan, tree):
        test = f"{move.comparison} {number(move.cut)}" if move.comparison else f"%in% {vector(move.labels)}"
        condition = f" & new${move.column} {test}" if move.column else ""
        lines.append(f"node[which(node == {move.node + 1}{condition})] <- {move.child + 1}")
    values = call("values <- rbind", *hand_tree.node_values(tree, vector))
    naming = "\ncolnames(values) <- classes" if plan.schema.classes else ""
    score = "\n".join([*lines, "model[node, , drop = FALSE]"])
    return Recipe(f"{values}{naming}\nvalues", score, remark=hand_tree.REMARK)


RECIPES: dict[str, Callable[[Plan, Step], Recipe]] = {
    "tree": tree_recipe,
    "bagging": forest_recipe,
    "forest": forest_recipe,
    "adaboost": adaboost_recipe,
    "boosting": boosting_recipe,
    "logistic": _logistic,
    "lda": _discriminant,
    "qda": _discriminant,
    "bayes": _bayes,
    "knn": _knn,
    "svm": _svm,
    "neural": _neural,
    "baseline": _baseline,
    "column": _column,
    "manual": _manual,
}
