"""The base of the views in which a threshold is dragged."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from engine.evaluation.metrics import Counts
from engine.evaluation.sketch import CurvePicture, threshold_text
from engine.evaluation.summary import row_notes
from engine.wording import quoted
from gui.judging.curve_plots import ThresholdPlot
from gui.judging.sides import Sides
from gui.judging.threshold_bar import ThresholdBar
from gui.view import Missing, View
from gui.widgets.plot_input import KEY_STEPS
from gui.workspace import Workspace


class CutView(View):
    """A subclass draws what stays put in `draw`, and moves the rest in `follow`."""

    uses_partition = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.bar = ThresholdBar(workspace)
        self.picture: CurvePicture | None = None
        self._plots: list[ThresholdPlot] = []
        self.notes: list[str] = []  # `draw` may add to them
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def draw(self, picture: CurvePicture) -> None:
        raise NotImplementedError

    def follow(self, counts: Counts) -> str:
        """Show these counts, and return the caption's closing words."""
        raise NotImplementedError

    def steer_with(self, *plots: ThresholdPlot) -> None:
        self._plots += plots
        for plot in plots:
            plot.moved.connect(self._move_to)
            plot.settled.connect(self.workspace.threshold_settled)

    def missing(self) -> Missing | None:
        if missing := super().missing():
            return missing
        is_positive = self.predictions.truth == self.workspace.positive
        if is_positive.any() and not is_positive.all():
            return None
        name = self.run.data.schema.classes[self.workspace.positive]
        how_many = "Every one" if is_positive.any() else "None"
        return Missing(
            f"{how_many} of the {self.predictions.partition} rows is {quoted(name)}, "
            "so there is no curve. Judge other rows, or test by cross-validation."
        )

    def refresh(self) -> None:
        predictions, positive = self.predictions, self.workspace.positive
        self.picture = self.compute(
            "Measuring", (predictions, positive), lambda _: CurvePicture.of(predictions, positive)
        )
        self.bar.set_picture(self.picture)
        if self.picture is None:
            for plot in self._plots:
                plot.picture = None
            return
        self.sides = Sides.of(self.run, positive)
        self.notes = list(row_notes(predictions))
        self.draw(self.picture)
        self._show_threshold(settled=True)

    def threshold_moved(self) -> None:
        self._show_threshold(settled=False)

    def threshold_settled(self) -> None:
        self._show_threshold(settled=True)

    def _move_to(self, threshold: float) -> None:
        if threshold != self.workspace.threshold:
            self.workspace.set_threshold(threshold, settled=False)

    def _show_threshold(self, settled: bool) -> None:
        if self.picture is None:
            return
        curve, threshold = self.picture.curve, self.workspace.threshold
        counts = curve.counts(threshold)
        self.bar.follow(threshold)
        for plot in self._plots:
            plot.hold_still(not settled)
            plot.follow(threshold, counts)
        caption = (
            f"On {self.predictions.partition.describe(counts.total)}, predicting "
            f"{quoted(self.sides.names[1])} for scores above {threshold_text(curve, threshold, 4)} "
            f"{self.follow(counts)}"
        )
        if len(self.run.data.schema.classes) > 2:
            caption += " The other classes count as one here: “All classes” tells them apart."
        tuned = "This threshold was chosen on the rows shown, so its figures are a little optimistic."
        # A warning that came or went during a drag would move the plots under the pointer.
        self.say(caption, " ".join(self.notes + [tuned] * self.bar.is_tuned) if settled else self.warning)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := KEY_STEPS.get(Qt.Key(event.key())):
            self.bar.nudge(step)
        else:
            event.ignore()
