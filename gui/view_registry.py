"""Every view. The key `two_models` is TwoModelsView in gui/views/two_models, imported on first use."""

from dataclasses import dataclass
from importlib import import_module
from threading import RLock

from engine.data.schema import Task
from gui.view import View

CLASSES, NUMBERS = Task.CLASSIFICATION, Task.REGRESSION

# Views are also loaded ahead of time, on another thread. Two entering one package at once could deadlock.
_IMPORTING = RLock()


@dataclass(frozen=True)
class ViewEntry:
    key: str
    tab: str
    title: str
    task: Task | None = None
    only_if_suited: bool = False  # listed only for the models that it can show

    def load(self) -> type[View]:
        with _IMPORTING:
            module = import_module(f"gui.views.{self.key}")
        return getattr(module, self.key.title().replace("_", "") + "View")


_ENTRIES = (
    ViewEntry("data", "Data", "Data"),
    ViewEntry("tree", "Tree", "Tree"),
    ViewEntry("pick_split", "Tree", "Pick the split"),
    ViewEntry("follow_case", "Tree", "Follow a case"),
    ViewEntry("rules", "Tree", "Rules"),
    ViewEntry("coefficients", "Model", "Coefficients", only_if_suited=True),
    ViewEntry("densities", "Model", "Class densities", only_if_suited=True),
    ViewEntry("neighbours", "Model", "Neighbours", only_if_suited=True),
    ViewEntry("support_vectors", "Model", "Support vectors", only_if_suited=True),
    ViewEntry("loss_curve", "Model", "Loss curve", only_if_suited=True),
    ViewEntry("baseline", "Model", "Baseline", only_if_suited=True),
    ViewEntry("importance", "Model", "Importance"),
    ViewEntry("dependence", "Model", "Partial dependence"),
    ViewEntry("threshold", "Threshold", "ROC and matrix", CLASSES),
    ViewEntry("precision_recall", "Threshold", "Precision and recall", CLASSES),
    ViewEntry("classes", "Threshold", "All classes", CLASSES),
    ViewEntry("prevalence", "Threshold", "Prevalence", CLASSES),
    ViewEntry("calibration", "Calibration", "Calibration", CLASSES),
    ViewEntry("residuals", "Residuals", "Residuals", NUMBERS),
    ViewEntry("growth", "Ensemble", "Error by trees"),
    ViewEntry("bootstrap", "Ensemble", "Bootstrap"),
    ViewEntry("votes", "Ensemble", "Votes"),
    ViewEntry("decorrelation", "Ensemble", "Bagging and forest"),
    ViewEntry("player", "Ensemble", "Boosting player"),
    ViewEntry("bias_variance", "Ensemble", "Bias and variance"),
    ViewEntry("map", "Map", "Map"),
    ViewEntry("tuning", "Tuning", "Tuning"),
    ViewEntry("compare", "Compare", "All models"),
    ViewEntry("two_models", "Compare", "Two models"),
    ViewEntry("imbalance", "Compare", "Class imbalance", CLASSES),
    ViewEntry("predict", "Predict", "Predict"),
)

VIEWS = {entry.key: entry for entry in _ENTRIES}
