"""How each Python contender is called.

An entrant puts the data in the form that its library likes best, which is not timed, and returns
`fit(seed)` and `predict(model)`, which are.
"""

from dataclasses import replace

import numpy as np

from engine.parallel import CORES
from tests.benchmarks.jobs import SCIKIT, US
from tests.benchmarks.problems import categories, cp_folds, with_dummies


def timberline(model, given, training, held_out):
    from tests.support import fit

    if model == "tree":
        training = replace(training, folds=cp_folds(training))
    return lambda seed: fit(model, training, seed, **given), lambda fitted: fitted.predict(held_out.x)


def scikit_model(model, given, data, seed):
    from sklearn import discriminant_analysis, ensemble, linear_model, naive_bayes, neighbors, tree
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def for_task(module, name):
        return getattr(module, name + ("Classifier" if data.schema.classes else "Regressor"))

    match model:
        case "forest":
            return for_task(ensemble, "RandomForest")(
                given["trees"],
                max_features=given["m"],
                min_samples_split=given["minsplit"],
                n_jobs=CORES,
                random_state=seed,
            )
        case "adaboost":
            stump = tree.DecisionTreeClassifier(max_depth=given["depth"])
            return ensemble.AdaBoostClassifier(stump, n_estimators=given["trees"], random_state=seed)
        case "boosting":
            return for_task(ensemble, "HistGradientBoosting")(
                max_iter=given["trees"],
                max_depth=given["depth"],
                learning_rate=given["learning_rate"],
                max_bins=given["bins"],
                l2_regularization=given["penalty"],
                categorical_features=categories(data) or None,
                early_stopping=False,
                random_state=seed,
            )
        case "logistic":
            strength = 1 / given["ridge"] if given["ridge"] else np.inf
            return make_pipeline(StandardScaler(), linear_model.LogisticRegression(C=strength, max_iter=1000))
        case "lda":
            return discriminant_analysis.LinearDiscriminantAnalysis()
        case "bayes":
            return naive_bayes.GaussianNB()
        case "knn":
            # Its k-d tree needs to be told to use threads. The search by brute force uses them anyway.
            return make_pipeline(
                StandardScaler(), for_task(neighbors, "KNeighbors")(given["k"], n_jobs=CORES)
            )


def scikit_learn(model, given, training, held_out):
    x, new = training.x, held_out.x
    if model in ("logistic", "lda", "knn"):
        x, new = (with_dummies(data, skipped=int(model != "knn")) for data in (training, held_out))
    return (
        lambda seed: scikit_model(model, given, training, seed).fit(x, training.y),
        lambda fitted: fitted.predict_proba(new) if training.schema.classes else fitted.predict(new),
    )


def _by_task(data, regression, two_classes, more_classes):
    classes = len(data.schema.classes)
    if classes > 2:
        return {"objective": more_classes, "num_class": classes}
    return {"objective": two_classes if classes else regression}


def lightgbm(_model, given, training, held_out):
    import lightgbm

    options = _by_task(training, "regression", "binary", "multiclass") | {
        "max_depth": given["depth"],
        "num_leaves": 2 ** given["depth"],
        "learning_rate": given["learning_rate"],
        "max_bin": given["bins"],
        "lambda_l2": given["penalty"],
        "num_threads": CORES,
        "verbose": -1,
    }

    def fit(seed):
        binned = lightgbm.Dataset(training.x, training.y, categorical_feature=categories(training))
        # Otherwise it would end by writing the model out as text and reading it back.
        return lightgbm.train(options | {"seed": seed}, binned, given["trees"], keep_training_booster=True)

    return fit, lambda fitted: fitted.predict(held_out.x)


def xgboost(_model, given, training, held_out):
    import xgboost

    options = _by_task(training, "reg:squarederror", "binary:logistic", "multi:softprob") | {
        "max_depth": given["depth"],
        "eta": given["learning_rate"],
        "max_bin": given["bins"],
        "lambda": given["penalty"],
        "nthread": CORES,
    }
    kinds = ["c" if column.is_category else "q" for column in training.schema.predictors]

    def fit(seed):
        binned = xgboost.QuantileDMatrix(
            training.x, training.y, max_bin=given["bins"], feature_types=kinds, enable_categorical=True
        )
        return xgboost.train(options | {"seed": seed}, binned, given["trees"])

    return fit, lambda fitted: fitted.inplace_predict(held_out.x)


def ydf(_model, given, training, held_out):
    import ydf

    def columns(data):
        return {
            f"x{j}": np.char.add("v", values.astype(str)) if column.is_category else values.astype(np.float32)
            for j, (column, values) in enumerate(zip(data.schema.predictors, data.x.T, strict=True))
        }

    ydf.verbose(0)
    table, new = columns(training) | {"y": training.y}, columns(held_out)

    def fit(seed):
        return ydf.RandomForestLearner(
            label="y",
            task=ydf.Task.CLASSIFICATION if training.schema.classes else ydf.Task.REGRESSION,
            num_trees=given["trees"],
            num_candidate_attributes=given["m"],
            max_depth=-1,
            min_examples=given["minsplit"] // 2,
            compute_oob_performances=False,
            num_threads=CORES,
            random_seed=seed,
        ).train(table)

    return fit, lambda fitted: fitted.predict(new)


def roc(who, data):
    """The curve's points and the area under it, for the last class and a noisy score."""
    positive = data.y == data.y.max()
    scores = positive + np.random.default_rng(0).normal(size=len(data))
    if who == US:
        from engine.evaluation.curve import ThresholdCurve

        def work():
            curve = ThresholdCurve.of(scores, positive)
            return curve.fp / curve.negatives, curve.tp / curve.positives, curve.auc
    else:
        from sklearn.metrics import auc, roc_curve

        def work():
            across, up, _ = roc_curve(positive, scores, drop_intermediate=False)
            return across, up, auc(across, up)

    return work


ENTRANTS = {US: timberline, SCIKIT: scikit_learn, "LightGBM": lightgbm, "XGBoost": xgboost, "YDF": ydf}
