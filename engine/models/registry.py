"""Every learner. A module is imported on first use and holds its Learner under its key in capitals."""

from importlib import import_module

from engine.errors import UserError
from engine.models.learner import Learner

_TREES = {
    "tree": "engine.models.cart",
    "bagging": "engine.models.forest",
    "forest": "engine.models.forest",
    "adaboost": "engine.models.adaboost",
    "boosting": "engine.models.boosting",
}
_OTHERS = {
    "logistic": "engine.models.logistic",
    "lda": "engine.models.discriminant",
    "qda": "engine.models.discriminant",
    "bayes": "engine.models.bayes",
    "knn": "engine.models.knn",
    "svm": "engine.models.svm",
    "neural": "engine.models.neural",
}
_YARDSTICKS = {
    "baseline": "engine.models.baseline",
    "column": "engine.models.column",
    "manual": "engine.models.manual",
}
FAMILIES = {"Trees and ensembles": _TREES, "Other learners": _OTHERS, "To measure against": _YARDSTICKS}
MODULES = _TREES | _OTHERS | _YARDSTICKS


def learner(key: str) -> Learner:
    if key not in MODULES:
        raise UserError(f"There is no model “{key}”. The models are {', '.join(MODULES)}.")
    return getattr(import_module(MODULES[key]), key.upper())


def learners() -> list[Learner]:
    return [learner(key) for key in MODULES]
