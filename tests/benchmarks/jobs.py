"""What is timed, against whom, and with which settings."""

from dataclasses import dataclass

US = "Timberline"
SCIKIT = "scikit-learn"


@dataclass(frozen=True)
class Job:
    peers: tuple[str, ...]
    timed: tuple[str, ...] = ("fit",)
    mean_target: float = 1  # for the geometric mean of the ratios
    least_target: float = 0
    regression: bool = False
    model: str = ""  # when it is not the job's own name


def _classifier(regression=False):
    return Job((SCIKIT,), ("fit", "predict"), least_target=1, regression=regression)


JOBS = {
    "tree": Job(("rpart",), mean_target=5, regression=True),
    "forest": Job(("ranger", "YDF", SCIKIT), mean_target=3, least_target=2, regression=True),
    "prediction": Job((SCIKIT,), ("predict",), mean_target=2, regression=True, model="forest"),
    "boosting": Job(("LightGBM", "XGBoost", SCIKIT), mean_target=1.5, least_target=1, regression=True),
    "logistic": _classifier(),
    "lda": _classifier(),
    "bayes": _classifier(),
    "knn": _classifier(regression=True),
    "roc": Job((SCIKIT,), least_target=1),
    "adaboost": Job((SCIKIT,), mean_target=10),  # last, as its peer takes the longest
}


def settings(model, data):
    """By our names. Each peer translates them, and is given the rest of our defaults outright."""
    rows, width = data.x.shape
    classes = bool(data.schema.classes)
    return {
        "tree": {"cp": 0},
        "forest": {
            "trees": 500 if rows < 10_000 else 100,
            "m": max(int(width**0.5) if classes else width // 3, 1),
            "minsplit": 2 if classes else 6,
        },
        "adaboost": {"trees": 200, "depth": 1},
        "boosting": {"trees": 200, "depth": 3, "learning_rate": 0.1, "bins": 255, "penalty": float(classes)},
        "logistic": {"ridge": float(width >= rows)},
        "knn": {"k": 5},
    }.get(model, {})
