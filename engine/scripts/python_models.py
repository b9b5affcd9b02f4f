"""Each learner in scikit-learn. A recipe with no `score` leaves a pipeline in `model`, still to be fitted."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.scripts import hand_tree
from engine.scripts.outline import Recipe, wrapped
from engine.scripts.plan import Plan, Step
from engine.scripts.python_text import INDENT, call, literal, number, vector
from engine.trees.rpart import rpart_rules

_NAMES = "model[0].get_feature_names_out()"
_IMPORTANCE = f"print(pd.Series(model[-1].feature_importances_, {_NAMES}).nlargest(20))"
_ONE_LEVEL = "scikit-learn splits off one level of a category at a time"


def _pipeline(coding: str, estimator: str) -> str:
    return f"estimator = {estimator}\nmodel = make_pipeline(coder(train{coding and ', '}{coding}), estimator)"


def _kind(plan: Plan) -> str:
    return "Classifier" if plan.schema.classes else "Regressor"


def _priors(step: Step) -> str | None:
    priors = step.params["priors"]
    return priors and f"shares_present({vector(priors)}, train)"


def _tree(plan: Plan, step: Step) -> Recipe:
    rules, params = rpart_rules(step.params), step.params
    estimator = call(
        f"DecisionTree{_kind(plan)}",
        criterion='"entropy"' if rules.information and plan.schema.classes else None,
        max_depth=rules.depth,
        min_samples_split=max(rules.minsplit, 2),
        min_samples_leaf=max(rules.minbucket, 1),
        max_leaf_nodes=max(hand_tree.tree_of(step).leaf_count, 2),
        random_state="SEED",
    )
    costs = " It has no priors or costs." * bool(params["priors"] or params["loss"])
    return Recipe(
        _pipeline("fill=False", estimator),
        show=f"print(export_text(model[-1], feature_names=list({_NAMES})))",
        remark=f"A tree with as many leaves as Timberline's, but perhaps other splits: {_ONE_LEVEL}, has no "
        f"surrogates and does not prune by cp.{costs} For the very same tree, use the R script.",
    )


def _forest(plan: Plan, step: Step) -> Recipe:
    params = step.params
    share = getattr(step.run.model, "tried", 1) / len(plan.predictors)
    estimator = call(
        f"RandomForest{_kind(plan)}",
        n_estimators=params["trees"],
        max_features=min(round(share + 5e-5, 4), 1.0),
        max_depth=params["depth"],
        min_samples_leaf=params["leaf"],
        min_samples_split=params["minsplit"] or (2 if plan.schema.classes else 6),
        random_state="SEED",
    )
    remark = f"Close to Timberline's, not equal: the resamples differ, and {_ONE_LEVEL}."
    return Recipe(_pipeline("fill=False", estimator), show=_IMPORTANCE, remark=remark)


def _adaboost(plan: Plan, step: Step) -> Recipe:
    params = step.params
    estimator = call(
        "AdaBoostClassifier",
        f"DecisionTreeClassifier(max_depth={params['depth']})",
        n_estimators=params["trees"],
        learning_rate=params["learning_rate"],
        random_state="SEED",
    )
    remark = (
        f"Close to Timberline's: {_ONE_LEVEL}, needs the gaps filled, and keeps its probabilities near even."
    )
    return Recipe(_pipeline("", estimator), show=_IMPORTANCE, remark=remark)


def _boosting(plan: Plan, step: Step) -> Recipe:
    params = step.params
    estimator = call(
        f"HistGradientBoosting{_kind(plan)}",
        max_iter=getattr(step.run.model, "stages", params["trees"]),
        learning_rate=params["learning_rate"],
        max_depth=params["depth"],
        max_leaf_nodes="None",
        min_samples_leaf=1,
        l2_regularization=float(bool(plan.schema.classes))
        if params["penalty"] is None
        else params["penalty"],
        max_bins=min(params["bins"], 255),
        early_stopping="False",
        random_state="SEED",
    )
    every_row = " and every round sees all the rows" * (params["subsample"] < 1)
    remark = f"Close to Timberline's: the bins differ, categories are 0/1 columns here{every_row}."
    return Recipe(_pipeline("fill=False", estimator), remark=remark)


def _logistic(plan: Plan, step: Step) -> Recipe:
    ridge = step.params["ridge"]
    estimator = call(
        "LogisticRegression",
        C=1 / ridge if ridge else np.inf,
        solver='"newton-cholesky"',
        tol=1e-10,
        max_iter=1000,
    )
    remark = "The coefficients equal Timberline's, unless the classes can be parted perfectly."
    if len(plan.schema.classes) > 2:
        remark = (
            "The probabilities are Timberline's, but the coefficients have no reference class. "
            "Where a class can be parted perfectly, scikit-learn warns and stops at another answer."
        )
    if ridge:
        remark = "Close to Timberline's. These coefficients are those of the standardised numbers."
    return Recipe(
        _pipeline("reference=True" + ", scale=True" * bool(ridge), estimator),
        show=f'print("Intercept:", model[-1].intercept_)\nprint(pd.DataFrame(model[-1].coef_.T, {_NAMES}))',
        remark=remark,
    )


def _lda(plan: Plan, step: Step) -> Recipe:
    estimator = call("LinearDiscriminantAnalysis", priors=_priors(step))
    remark = (
        f"Close to Timberline's: the pooled spread is estimated a little differently.{step.without_weights}"
    )
    return Recipe(_pipeline("reference=True", estimator), remark=remark)


def _qda(plan: Plan, step: Step) -> Recipe:
    shrinkage = max(step.params["shrink"], 1e-6)
    estimator = call(
        "QuadraticDiscriminantAnalysis", solver='"eigen"', shrinkage=shrinkage, tol=0, priors=_priors(step)
    )
    remark = (
        "Close to Timberline's, but scikit-learn shrinks each class towards a sphere, not towards the shared "
        f"shape, and treats terms that are constant within a class differently.{step.without_weights}"
    )
    return Recipe(_pipeline("reference=True, scale=True", estimator), remark=remark)


def _bayes(plan: Plan, step: Step) -> Recipe:
    remark = "Unlike Timberline, this fills the gaps and gives categories bell curves too."
    return Recipe(
        _pipeline("reference=True, scale=True", call("GaussianNB", priors=_priors(step))), remark=remark
    )


def _knn(plan: Plan, step: Step) -> Recipe:
    estimator = call(f"KNeighbors{_kind(plan)}", n_neighbors=f"min({step.params['k']}, len(train))")
    remark = (
        f"Timberline's answer but for ties: there, all rows at the k-th distance vote.{step.without_weights}"
    )
    return Recipe(_pipeline("scale=True", estimator), remark=remark)


def _svm(plan: Plan, step: Step) -> Recipe:
    params = step.params
    gamma = None if params["kernel"] == "linear" else params["gamma"] or "1 / len(varying(train))"
    machine = call("SVC", kernel=literal(params["kernel"]), C=params["cost"], gamma=gamma)
    folds = "KFold(5, shuffle=True, random_state=SEED)"
    estimator = call("CalibratedClassifierCV", machine, cv=folds, ensemble="False")
    remark = "The same boundary as in Timberline. The probabilities are fitted another way."
    return Recipe(_pipeline("scale=True", estimator), remark=remark)


def _neural(plan: Plan, step: Step) -> Recipe:
    params = step.params
    estimator = call(
        "MLPClassifier",
        vector([params["units"]] * params["layers"]),
        activation='"tanh"',
        solver='"lbfgs"',
        alpha=params["decay"],
        max_iter=params["steps"],
        random_state="SEED",
    )
    remark = "The same network as in Timberline, from other starting weights."
    return Recipe(_pipeline("scale=True", estimator), remark=remark)


def _baseline(plan: Plan, step: Step) -> Recipe:
    remark = "Timberline gives all test folds their mean score, so its AUC is exactly 0.5."
    return Recipe(f"model = make_pipeline(Dummy{_kind(plan)}())", remark=remark)


def _column(plan: Plan, step: Step) -> Recipe:
    model: Any = step.run.model
    others = "(1 - value) / (len(CLASSES) - 1)" if model.is_probability else "-value"
    score = f"""value = new[{literal(plan.name_of(step.run.data.schema.names[model.predictor]))}].to_numpy()
scores = np.tile({others}, (len(CLASSES), 1)).T
scores[:, {model.points_to}] = value
return scores"""
    return Recipe("return None  # nothing is learned", score, remark="The answer equals Timberline's.")


def _manual(plan: Plan, step: Step) -> Recipe:
    tree, lines = hand_tree.tree_of(step), ["node = np.zeros(len(new), int)"]
    for move in hand_tree.moves(plan, tree):
        test = (
            f" {move.comparison} {number(move.cut)}" if move.comparison else f".isin({vector(move.labels)})"
        )
        condition = f"(node == {move.node}) & (new[{literal(move.column)}]{test})"
        lines.append(f"node[{condition if move.column else f'node == {move.node}'}] = {move.child}")
    values = wrapped("return np.array([", hand_tree.node_values(tree, vector), "])", INDENT)
    return Recipe(values, "\n".join([*lines, "return model[node]"]), remark=hand_tree.REMARK)


RECIPES: dict[str, Callable[[Plan, Step], Recipe]] = {
    "tree": _tree,
    "bagging": _forest,
    "forest": _forest,
    "adaboost": _adaboost,
    "boosting": _boosting,
    "logistic": _logistic,
    "lda": _lda,
    "qda": _qda,
    "bayes": _bayes,
    "knn": _knn,
    "svm": _svm,
    "neural": _neural,
    "baseline": _baseline,
    "column": _column,
    "manual": _manual,
}
