"""The analysis as a scikit-learn script."""

import re
from textwrap import indent

from engine.data.schema import Column
from engine.folds import Method
from engine.scripts.plan import DATA_FILE, FOLD, WEIGHT, Plan, Step, comment, wrapped, written_levels
from engine.scripts.python_models import RECIPES
from engine.scripts.python_text import INDENT, literal, number, vector

# Of these names and helpers, the script gets those that it calls.
_IMPORTS = {
    "calibration": "CalibratedClassifierCV",
    "compose": "ColumnTransformer",
    "discriminant_analysis": "LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis",
    "dummy": "DummyClassifier DummyRegressor",
    "ensemble": "AdaBoostClassifier HistGradientBoostingClassifier HistGradientBoostingRegressor "
    "RandomForestClassifier RandomForestRegressor",
    "impute": "SimpleImputer",
    "linear_model": "LogisticRegression",
    "metrics": "confusion_matrix mean_absolute_error r2_score roc_auc_score root_mean_squared_error",
    "model_selection": "KFold",
    "naive_bayes": "GaussianNB",
    "neighbors": "KNeighborsClassifier KNeighborsRegressor",
    "neural_network": "MLPClassifier",
    "pipeline": "make_pipeline",
    "preprocessing": "OneHotEncoder StandardScaler",
    "svm": "SVC",
    "tree": "DecisionTreeClassifier DecisionTreeRegressor export_text",
    "utils.validation": "has_fit_parameter",
}

_HELPERS = {
    "fitted": f'''def fitted(model, train):
    """With any row weights that the estimator can take."""
    name, estimator = model.steps[-1]
    weighted = "{WEIGHT}" in train and has_fit_parameter(estimator, "sample_weight")
    weights = {{f"{{name}}__sample_weight": train["{WEIGHT}"].to_numpy()}} if weighted else {{}}
    return model.fit(train[PREDICTORS], truth_of(train), **weights)''',
    "pipeline_scores": """def pipeline_scores(model, new):
    if not CLASSES:
        return model.predict(new[PREDICTORS])[:, None]
    scores = np.zeros((len(new), len(CLASSES)))
    scores[:, model.classes_] = model.predict_proba(new[PREDICTORS])
    return scores""",
    "coder": '''def coder(train, fill=True, scale=False, reference=False):
    """Categories as 0/1 columns. Gaps are filled with the mean or the commonest level."""
    numbers = [name for name in varying(train) if name not in LEVELS]
    categories = [name for name in varying(train) if name in LEVELS]
    seen = [pd.Index(LEVELS[name]).intersection(train[name]).tolist() for name in categories]
    dummies = OneHotEncoder(categories=seen, drop="first" if reference else None, handle_unknown="ignore")
    steps = SimpleImputer() if fill else "passthrough", StandardScaler() if scale else "passthrough"
    parts = [
        ("number", make_pipeline(*steps), numbers),
        ("level", make_pipeline(SimpleImputer(strategy="most_frequent"), dummies), categories),
    ]
    return ColumnTransformer(parts, sparse_threshold=0, verbose_feature_names_out=False)''',
    "varying": """def varying(train):
    return [name for name in PREDICTORS if train[name].nunique() > 1]""",
    "shares_present": """def shares_present(priors, train):
    present = np.array(priors)[np.unique(truth_of(train))]
    return present / present.sum()""",
    "reweighted": f'''def reweighted(train):
    """Weights that make each class count the same."""
    weights = train.get("{WEIGHT}", pd.Series(1.0, train.index))
    totals = weights.groupby(truth_of(train)).transform("sum")
    return train.assign({WEIGHT}=weights / totals * weights.sum() / train[TARGET].nunique())''',
    "resampled": '''def resampled(train, size):
    """Every class brought to the size of the largest (max) or of the smallest (min)."""
    random, truth = np.random.default_rng(SEED), truth_of(train)
    members = [random.permutation(np.flatnonzero(truth == k)) for k in np.unique(truth)]
    return train.iloc[np.concatenate([np.resize(rows, size(map(len, members))) for rows in members])]''',
}

_TRUTH = '''def truth_of(rows):
    """Each row's position among the classes, or its number."""
    return pd.Index(CLASSES).get_indexer(rows[TARGET]) if CLASSES else rows[TARGET].to_numpy()'''

_TEST = f'''def tested_scores(fit, score, balance=lambda train: train):
    """Each row's scores, from a model fitted without its fold; NaN if it is not tested."""
    scores = np.full((len(data), len(CLASSES) or 1), np.nan)
    for fold in {{folds}}:
        tested = (data["{FOLD}"] == fold).to_numpy()
        scores[tested] = score(fit(balance(data[{{training}}])), data[tested])
    return scores'''

_TESTED = """    tested = ~np.isnan(scores).any(axis=1)
    truth, scores = truth_of(data)[tested], scores[tested]
"""

_JUDGE_TWO = f"""def judge(scores, threshold):
{_TESTED}    truth, score = truth == CLASSES.index(POSITIVE), scores[:, CLASSES.index(POSITIVE)]
    print(confusion_matrix(truth, score > threshold))
    print("Accuracy:", np.mean(truth == (score > threshold)))
    print("AUC:", roc_auc_score(truth, score))"""

_JUDGE_MANY = f"""def judge(scores, loss=None):
{_TESTED}    predicted = scores.argmax(axis=1) if loss is None else (scores @ loss).argmin(axis=1)
    print(confusion_matrix(truth, predicted))
    print("Accuracy:", np.mean(truth == predicted))
    pairs = [(a, np.isin(truth, (a, b))) for a in np.unique(truth) for b in np.unique(truth) if a != b]
    areas = [roc_auc_score(truth[rows] == a, scores[rows, a]) for a, rows in pairs]
    print("Hand-Till AUC:", np.mean(areas))"""

_JUDGE_NUMBERS = f"""def judge(scores):
{_TESTED}    print("RMSE:", root_mean_squared_error(truth, scores))
    print("MAE:", mean_absolute_error(truth, scores))
    print("R squared:", r2_score(truth, scores))"""

_BALANCE = {
    "weights": "reweighted",
    "over": "lambda train: resampled(train, max)",
    "smote": "lambda train: resampled(train, max)",
    "under": "lambda train: resampled(train, min)",
}


def python_script(plan: Plan) -> str:
    classes, untested = plan.schema.classes, plan.validation.method == Method.NONE
    test = _TEST.replace("{folds}", "[0]" if untested else f'sorted(set(data["{FOLD}"]) - {{0}})')
    parts = [
        _TRUTH,
        test.replace("{training}", "tested" if untested else "~tested"),
        _JUDGE_TWO if len(classes) == 2 else _JUDGE_MANY if classes else _JUDGE_NUMBERS,
        *(_section(plan, step) for step in plan.steps),
    ]
    for name, helper in _HELPERS.items():
        if _calls(name, "\n".join(parts)):
            parts.insert(0, helper)
    code = "\n\n\n".join([_reading(plan), *parts])
    used = {module: [n for n in names.split() if _calls(n, code)] for module, names in _IMPORTS.items()}
    return "\n".join(
        [
            *plan.opening(literal, f"Keep {DATA_FILE} beside it."),
            "# pip install pandas scikit-learn",
            "",
            "import sys\nfrom pathlib import Path\n\nimport numpy as np\nimport pandas as pd",
            *(f"from sklearn.{module} import {', '.join(names)}" for module, names in used.items() if names),
            "",
            code,
            "",
        ]
    )


def _calls(name: str, code: str) -> bool:
    return re.search(rf"\b{name}[(),]", code) is not None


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
        return step.left_out(literal)
    name, recipe = step.name, RECIPES[step.run.spec.learner](plan, step)
    rows = "reweighted(training)" if step.balance == "weights" else "training"
    if step.is_resampled:
        rows = f"read_rows({literal(step.training_file)})"
    balance = f", {_BALANCE[step.balance]}" if step.balance in _BALANCE else ""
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
            f"{name}_scores = tested_scores(fit_{name}, {score}{balance})",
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
