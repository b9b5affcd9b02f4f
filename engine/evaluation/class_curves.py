"""Each class against the rest, as a table and as ROC curves."""

from dataclasses import dataclass

from engine.arrays import Floats
from engine.evaluation.curve import ThresholdCurve
from engine.evaluation.decision import predicted_classes
from engine.evaluation.multiclass import ClassTable
from engine.evaluation.sketch import Line, Sketch
from engine.evaluation.summary import headline
from engine.progress import Progress
from engine.run import Predictions

_POINTS = 150


@dataclass(frozen=True, eq=False)
class ClassCurves:
    table: ClassTable
    curves: list[Line]
    auc: float | None

    @classmethod
    def of(
        cls,
        predictions: Predictions,
        positive: int,
        threshold: float,
        loss: Floats | None,
        progress: Progress,
    ) -> "ClassCurves":
        table = ClassTable.of(
            predictions, predicted_classes(predictions.scores, positive, threshold, loss), progress
        )
        curves = []
        for k in range(len(table.matrix)):
            progress.check()
            curves.append(Sketch.of(ThresholdCurve.for_class(predictions, k), _POINTS).roc)
        return cls(table, curves, headline(predictions, positive, progress)[1])
