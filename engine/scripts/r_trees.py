"""Trees and their ensembles in R."""

from engine.scripts.outline import Recipe
from engine.scripts.plan import Plan, Step
from engine.scripts.r_text import call, literal, number, priors_of, vector, weights_of
from engine.trees.rpart import MOST_EXHAUSTIVE_LEVELS, rpart_rules


def tree_recipe(plan: Plan, step: Step) -> Recipe:
    params, rules, classes = step.params, rpart_rules(step.params), plan.schema.classes
    loss = params["loss"] and f"rbind({', '.join(map(vector, params['loss']))})"
    parms = call("list", split=literal(params["criterion"]), prior=priors_of(step), loss=loss)
    control = call(
        "rpart.control",
        cp=params["cp"],
        minsplit=rules.minsplit,
        minbucket=rules.minbucket,
        maxdepth=rules.depth,
        maxsurrogate=rules.surrogates,
        xval=f"as.integer(factor(train${step.cp_fold}))" if params["cp_folds"] > 1 else 0,
    )
    grow = call(
        "model <- rpart",
        f"{plan.target} ~ .",
        "train[c(predictors, target)]",
        weights=weights_of(step),
        method=literal("class" if classes else "anova"),
        parms=parms if classes else None,
        control="control",
    )
    by_error = params["prune"] in ("min", "1se") and params["cp_folds"] > 1
    pruning = "model" if isinstance(params["prune"], str) else f"prune(model, cp = {number(params['prune'])})"
    if by_error:
        margin = ' + table[best, "xstd"]' * (params["prune"] == "1se")
        pruning = (
            "table <- model$cptable\nif (nrow(table) == 1) return(model)\n"
            'best <- which.min(table[, "xerror"])\n'
            f'prune(model, cp = table[which(table[, "xerror"] <= table[best, "xerror"]{margin})[1], "CP"])'
        )
    inner = " Inside the test folds the cp folds differ, and so may the pruning." * by_error
    costs = " With costs, xerror differs: rpart cross-validates with the loss matrix transposed." * bool(loss)
    wide = any(len(c.levels) > MOST_EXHAUSTIVE_LEVELS and not c.ordered for c in plan.schema.predictors)
    subsets = " But rpart tries every subset of a category's many levels: slow, and its tree may differ."
    subsets *= wide and len(classes) > 2
    return Recipe(
        f"control <- {control}\n{grow}\n{pruning}",
        "round(predict(model, new), 12)  # or rounding noise would part equal scores in the AUC"
        if classes
        else "predict(model, new)",
        "print(model)\nprintcp(model)",
        f"The tree and its cp table equal Timberline's.{inner}{costs}{subsets}",
    )


def forest_recipe(plan: Plan, step: Step) -> Recipe:
    params, model, classes = step.params, step.run.model, plan.schema.classes
    # randomForest takes no category of more than 53 levels.
    rows = "coded" if any(len(column.levels) > 53 for column in plan.schema.predictors) else "filled"
    fit = call(
        "randomForest::randomForest",
        "x",
        "train[[target]]",
        ntree=params["trees"],
        mtry=f"min({getattr(model, 'tried', 1)}, ncol(x))" if "m" in params else "ncol(x)",
        nodesize=max((params["minsplit"] or (2 if classes else 6)) - 1, params["leaf"]),
        maxnodes=params["depth"] and f"min(2^{params['depth']}, nrow(x))",
        weights=weights_of(step),
    )
    kind = ', type = "prob"' if classes else ""
    return Recipe(
        f"x <- {rows}(train, train)\n{fit}",
        f"predict(model, {rows}(new, train){kind})",
        "print(model)\nprint(randomForest::importance(model))",
        "Close to Timberline's, not equal: R draws other resamples, and needs the gaps filled.",
    )


def _small_tree(step: Step, formula: str, rows: str, weights: str | None, **more: str) -> str:
    control = (
        f"rpart.control(maxdepth = {step.params['depth']}, cp = -1, minsplit = 2, minbucket = 1, xval = 0)"
    )
    return call("tree <- rpart", formula, rows, weights=weights, **more, control=control).replace(
        "\n", "\n  "
    )


def adaboost_recipe(plan: Plan, step: Step) -> Recipe:
    tree = _small_tree(step, f"{plan.target} ~ .", "train[c(predictors, target)]", "weights")
    fit = f"""weights <- {weights_of(step) or "rep(1, nrow(train))"}
rounds <- list()
for (round in 1:{step.params["trees"]}) {{
  weights <- weights / mean(weights)
  {tree}
  wrong <- predict(tree, train, type = "class") != train[[target]]
  error <- max(mean(weights * wrong), 1e-10)
  say <- {number(step.params["learning_rate"])} * log((1 - error) / error * (nlevels(train[[target]]) - 1))
  if (say <= 0 && round > 1) break
  rounds[[round]] <- list(tree = tree, say = say)
  if (!any(wrong)) break
  weights <- weights * exp(say * wrong)
}}
rounds"""
    score = """votes <- lapply(model, function(round) {
  round$say * outer(as.character(predict(round$tree, new, type = "class")), setNames(classes, classes), "==")
})
softmax(Reduce(`+`, votes))"""
    remark = "AdaBoost (SAMME), spelled out. Close to Timberline's, which softens its probabilities."
    return Recipe(fit, score, "print(sapply(model, function(round) round$say))", remark)


def boosting_recipe(plan: Plan, step: Step) -> Recipe:
    params, classes = step.params, len(plan.schema.classes)
    tree = _small_tree(step, "residual ~ .", "rows", "weights").replace("\n", "\n  ")
    penalty = float(bool(classes)) if params["penalty"] is None else params["penalty"]
    truth = 'outer(as.character(train[[target]]), setNames(nm = levels(train[[target]])), "==")'
    start = "colSums(truth * train_weights) / sum(train_weights)"
    curvature = " * fitted[, k] * (1 - fitted[, k])" if classes else ""
    drawn = f" * (runif(nrow(train)) < {number(params['subsample'])})" if params["subsample"] < 1 else ""
    fit = f"""truth <- {truth if classes else "cbind(train[[target]])"}
train_weights <- prop.table({weights_of(step) or "rep(1, nrow(train))"}) * nrow(train)
start <- {f"log({start})" if classes else start}
totals <- matrix(start, nrow(train), length(start), byrow = TRUE)
steps <- list()
for (round in 1:{getattr(step.run.model, "stages", params["trees"])}) {{
  fitted <- {"softmax(totals)" if classes else "totals"}
  weights <- train_weights{drawn}
  for (k in {"ncol(truth)" if classes == 2 else "seq_len(ncol(truth))"}) {{
    rows <- cbind(train[predictors], residual = truth[, k] - fitted[, k])
    {tree}
    tree$frame$yval <- seq_len(nrow(tree$frame))  # so that predict() tells each row's node
    node <- factor(predict(tree, rows), tree$frame$yval)
    pull <- tapply(weights * rows$residual, node, sum, default = 0)
    mass <- tapply(weights{curvature}, node, sum, default = 0)
    tree$frame$yval <- {number(params["learning_rate"])} * c(pull / pmax(mass + {number(penalty)}, 1e-10))
    totals[, k] <- totals[, k] + predict(tree, rows)
    steps[[length(steps) + 1]] <- list(tree = tree, k = k)
  }}
}}
list(start = start, steps = steps)"""
    score = f"""totals <- outer(rep(1, nrow(new)), model$start)
for (step in model$steps) totals[, step$k] <- totals[, step$k] + predict(step$tree, new)
{"softmax(totals)" if classes else "totals"}"""
    remark = "Gradient boosting, spelled out. Close to Timberline's, which weighs its splits by curvature."
    return Recipe(fit, score, 'cat(length(model$steps), "trees\\n")', remark)
