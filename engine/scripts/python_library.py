"""The functions that a scikit-learn script imports and defines."""

from engine.fitting import CALIBRATION_FOLDS
from engine.scripts.outline import Library
from engine.scripts.plan import FOLD, WEIGHT

# By scikit-learn's modules. A script imports those that it calls.
IMPORTS = {
    "calibration": "CalibratedClassifierCV",
    "compose": "ColumnTransformer",
    "discriminant_analysis": "LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis",
    "dummy": "DummyClassifier DummyRegressor",
    "ensemble": "AdaBoostClassifier HistGradientBoostingClassifier HistGradientBoostingRegressor "
    "RandomForestClassifier RandomForestRegressor",
    "impute": "SimpleImputer",
    "isotonic": "IsotonicRegression",
    "linear_model": "LogisticRegression",
    "metrics": "confusion_matrix log_loss mean_absolute_error r2_score roc_auc_score root_mean_squared_error",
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
    "calibrated": f'''def calibrated(scores_of, method):
    """Scores turned into probabilities, by a method that learns inside the training rows."""

    def probabilities_of(train, new):
        truth = truth_of(train)
        order = np.lexsort((np.random.default_rng(SEED).random(len(train)), truth))
        folds, unseen = np.argsort(order) % {CALIBRATION_FOLDS}, np.empty((len(train), len(CLASSES)))
        for fold in np.unique(folds):
            unseen[folds == fold] = scores_of(train[folds != fold], train[folds == fold])
        scores = scores_of(train, new)
        known, scored = ~np.isnan(unseen).any(axis=1), ~np.isnan(scores).any(axis=1)
        for k in range(len(CLASSES)):
            scores[scored, k] = method(unseen[known, k], truth[known] == k)(scores[scored, k])
        if len(CLASSES) == 2:
            scores[:, 0] = 1 - scores[:, 1]
        scores[scores.sum(axis=1) == 0] = 1
        return scores / scores.sum(axis=1, keepdims=True)

    return probabilities_of''',
    "platt": '''def platt(score, hit):
    """A logistic curve in the score or in its log-odds, whichever fits Platt's soft targets better."""
    soft = np.where(hit, (hit.sum() + 1) / (hit.sum() + 2), 1 / ((~hit).sum() + 2))
    both, weights = np.repeat([1, 0], len(hit)), np.append(soft, 1 - soft)
    scales, inside = [lambda p: (p - score.mean()) / (score.std() or 1)], score[(score > 0) & (score < 1)]
    if len(inside) and score.min() >= 0 and score.max() <= 1:
        least = max(min(inside.min(), 1 - inside.max(), 2 / len(score)) / 2, 1e-12)
        scales.append(lambda p: -np.log(1 / np.clip(p, least, 1 - least) - 1))

    def curve_in(scale):
        model = LogisticRegression(C=np.inf, tol=1e-10).fit(scale(np.tile(score, 2))[:, None], both, weights)
        return lambda p: model.predict_proba(scale(p)[:, None])[:, 1]

    curves = map(curve_in, scales)
    return min(curves, key=lambda curve: log_loss(both, curve(np.tile(score, 2)), sample_weight=weights))''',
    "isotonic": '''def isotonic(score, hit):
    """The rising curve that is nearest to the outcomes."""
    return IsotonicRegression(out_of_bounds="clip").fit(score, hit.astype(float)).predict''',
    "scorer": '''def scorer(fit, score, balance=lambda train: train):
    """A function that learns from some rows and scores new ones."""
    return lambda train, new: score(fit(balance(train)), new)''',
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
    "print_matrix": """def print_matrix(truth, predicted):
    counts = confusion_matrix(truth, predicted, labels=range(len(CLASSES)))
    names = pd.Index(CLASSES, name="truth"), pd.Index(CLASSES, name="predicted")
    print(pd.DataFrame(counts, *names).to_string())""",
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
    "truth_of": '''def truth_of(rows):
    """Each row's position among the classes, or its number."""
    return pd.Index(CLASSES).get_indexer(rows[TARGET]) if CLASSES else rows[TARGET].to_numpy()''',
}

_TEST = f'''def tested_scores(scores_of):
    """Each row's scores, from a model fitted without its fold; NaN if it is not tested."""
    scores = np.full((len(data), len(CLASSES) or 1), np.nan)
    for fold in {{folds}}:
        tested = (data["{FOLD}"] == fold).to_numpy()
        scores[tested] = scores_of(data[{{training}}], data[tested])
    return scores'''

_TESTED = """    tested = ~np.isnan(scores).any(axis=1)
    truth, scores = truth_of(data)[tested], scores[tested]
"""

_JUDGE_TWO = f"""def judge(scores, threshold):
{_TESTED}    positive = CLASSES.index(POSITIVE)
    predicted = np.where(scores[:, positive] > threshold, positive, 1 - positive)
    print_matrix(truth, predicted)
    print("Accuracy:", np.mean(truth == predicted))
    print("AUC:", roc_auc_score(truth == positive, scores[:, positive]))"""

_JUDGE_MANY = f"""def judge(scores, loss=None):
{_TESTED}    predicted = scores.argmax(axis=1) if loss is None else (scores @ loss).argmin(axis=1)
    print_matrix(truth, predicted)
    print("Accuracy:", np.mean(truth == predicted))
    pairs = [(a, np.isin(truth, (a, b))) for a in np.unique(truth) for b in np.unique(truth) if a != b]
    areas = [roc_auc_score(truth[rows] == a, scores[rows, a]) for a, rows in pairs]
    print("Hand-Till AUC:", np.mean(areas))"""

_JUDGE_NUMBERS = f"""def judge(scores):
{_TESTED}    print("RMSE:", root_mean_squared_error(truth, scores))
    print("MAE:", mean_absolute_error(truth, scores))
    print("R squared:", r2_score(truth, scores))"""

BALANCES = {
    "weights": "reweighted",
    "over": "lambda train: resampled(train, max)",
    "smote": "lambda train: resampled(train, max)",
    "under": "lambda train: resampled(train, min)",
}

LIBRARY = Library(
    _TEST,
    tested={"folds": f'sorted(set(data["{FOLD}"]) - {{0}})', "training": "~tested"},
    untested={"folds": "[0]", "training": "tested"},
    judges=(_JUDGE_NUMBERS, _JUDGE_TWO, _JUDGE_MANY),
    helpers=_HELPERS,
)
