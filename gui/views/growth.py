"""Error against the number of trees, for every ensemble at once."""

from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.ensembles.comparing import Curves, plain_errors, planned_stages
from engine.ensembles.members import is_one_tree
from engine.evaluation.text import error_text
from engine.models.abilities import Staged
from engine.run import Partition
from engine.wording import counted
from gui.theme import theme
from gui.view import Missing, View
from gui.widgets.add_model_menu import COMPARE_TIP, compare_ensembles
from gui.widgets.card import Card
from gui.widgets.controls import button, check_box, column
from gui.widgets.error_axis import set_error_axis
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, DOTTED, SOLID
from gui.widgets.stage_plot import Dot, StagePlot
from gui.widgets.table import NOT_APPLICABLE, Cell, TableView
from gui.workspace import Workspace

_DASHES = {
    Partition.OUT_OF_FOLD: SOLID,
    Partition.HELD_OUT: SOLID,
    Partition.OUT_OF_BAG: DASHED,
    Partition.TRAINING: DOTTED,
}
_TABLE_LINES = 5
_LOWEST_TIP = "The number of trees at which the tested error is lowest."


class GrowthView(View):
    needs_run = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.models: list[Curves] = []
        self._lines: list[tuple[Curves, Partition]] = []
        self._growing: dict[int, Any] = {}  # curves, by model
        self._wanted: dict[Partition, bool] = {}
        self._cropped = False
        self.plot = StagePlot("Trees, or boosting rounds")
        self.plot.moved.connect(self._read_off)
        self.table = TableView()
        self.table.row_chosen.connect(lambda line: workspace.select(self.models[line].entry.id))
        self.boxes = {each: check_box(each.capitalize(), self._ticked) for each in _DASHES}
        self.log = check_box("Log scale", self.redraw, tip="Spread out the first trees, where most happens.")
        self.keep = button(
            "", self._keep, tip="Refit the selected model with the number of trees at the handle."
        )
        self.table.hug_rows(_TABLE_LINES)
        self._readings = Card(
            "",
            self.table,
            self.keep,
            button("Compare ensembles", self._compare, tip=COMPARE_TIP),
            term="judged_rows",
        )
        chart = Card("Error as trees are added", self.plot, *self.boxes.values(), self.log, term="trees")
        self.setLayout(column(chart, self._readings, stretch=chart))

    def missing(self) -> Missing | None:
        if any(planned_stages(entry.spec) for entry in self.workspace.models):
            return None
        message = "Add ensembles to watch their error fall, tree by tree, past that of a single tree."
        return Missing(message, "Compare ensembles", self._compare)

    def ensemble_grew(self) -> None:
        """Only lengthens a curve, once it is on the plot: redrawing all the others would stall the window."""
        self.models = self._gather()
        for model in self.models:
            if self.workspace.fits[model.entry.id].growing:
                curve = self._growing.get(model.entry.id)
                if curve is None:
                    self.refresh()
                    return
                self.plot.extend(curve, model.errors[model.best])
        self._read_off()

    def refresh(self) -> None:
        self.models = self._gather()
        ensembles = [model for model in self.models if model.is_ensemble]
        for partition, box in self.boxes.items():
            box.setVisible(any(partition in model.errors for model in ensembles))
            usual = len(ensembles) == 1 or any(m.best == partition and not m.growing for m in ensembles)
            box.setChecked(self._wanted.get(partition, usual))
        lines = [(model, partition) for model in self.models for partition in self._drawn(model)]
        heights = [model.errors[partition] for model, partition in lines]
        heights += [np.zeros(1)] * bool(self._awaited())  # room for a growing curve to fall
        stages = max((max(map(len, model.errors.values())) for model in ensembles), default=1)
        y_range = _y_range(heights, self.log.isChecked())
        self._cropped = y_range != _y_range(heights, whole=True)
        self.plot.begin(max([stages, *self._awaited()]), y_range, self.log.isChecked())
        set_error_axis(self.plot, self.data.schema)
        self._lines, self._growing = lines, {}
        for model, partition in lines:
            self._draw(model, partition)
        kinds = dict.fromkeys(partition for model, partition in lines)
        self.plot.set_legend(
            [
                Key(m.entry.name, theme.model_colour(m.entry.id), theme.class_symbol(m.entry.id))
                for m in self.models
            ]
            + [
                Key(partition.capitalize(), theme.colours.muted, dash=_DASHES[partition])
                for partition in kinds
            ]
        )
        self._read_off()
        selected = [k for k, model in enumerate(self.models) if model.entry.id == self.workspace.selected]
        self.table.choose_row(selected[0] if selected else None)

    def _gather(self) -> list[Curves]:
        found = []
        trees = tuple(run for _, run in self.workspace.runs if is_one_tree(run.model))
        tree_errors = self.compute(
            "Scoring the single tree", trees, lambda _: {run: plain_errors(run) for run in trees}
        )
        for entry in self.workspace.models:
            fit = self.workspace.fits[entry.id]
            if fit.growing:
                partition = Partition.OUT_OF_BAG if fit.growing.out_of_bag else Partition.TRAINING
                found.append(Curves(entry, {partition: fit.growing.errors}, growing=True))
            elif fit.outdated:
                continue  # its errors are those of earlier settings
            elif fit.run and isinstance(fit.run.model, Staged):
                curves = {
                    p.partition: p.staged_errors for p in fit.run.predictions if p.staged_errors is not None
                }
                found.append(Curves(entry, curves, growing=not fit.run.complete))
            elif tree_errors and fit.run in tree_errors:
                found.append(Curves(entry, tree_errors[fit.run], is_ensemble=False))
        return found

    def _awaited(self) -> list[int]:
        """The sizes of the ensembles still to be fitted."""
        pending = [entry for entry in self.workspace.models if self.workspace.fits[entry.id].pending]
        return [size for entry in pending if (size := planned_stages(entry.spec))]

    def _drawn(self, model: Curves) -> list[Partition]:
        if model.growing or not model.is_ensemble:
            return [
                p
                for p in model.errors
                if p == model.best or (model.is_ensemble and self.boxes[p].isChecked())
            ]
        return [partition for partition in model.errors if self.boxes[partition].isChecked()]

    def _draw(self, model: Curves, partition: Partition) -> None:
        colour, errors, dash = theme.model_colour(model.entry.id), model.errors[partition], _DASHES[partition]
        if model.is_ensemble:
            curve = self.plot.curve(errors, colour, 2 if partition == model.best else 1.3, dash)
            if self.workspace.fits[model.entry.id].growing:
                self._growing[model.entry.id] = curve
        else:
            self.plot.guide(errors[0], colour, width=1.3, dash=dash)

    def _read_off(self) -> None:
        """All that follows the handle."""
        stage = self.plot.stage
        self.plot.show_dots(
            [self._dot(*line) for line in self._lines if line[0].entry.id not in self._growing]
        )
        partitions = [each for each in _DASHES if any(each in model.errors for model in self.models)]
        # Of many classes, a round of gradient boosting grows a tree for each.
        size = "Trees or rounds" if len(self.data.schema.classes) > 2 else "Trees"
        headers = ["Model", size, *(each.capitalize() for each in partitions), "Lowest at"]
        self.table.set_rows(
            headers, [self._cells(model, partitions) for model in self.models], [*headers[:-1], _LOWEST_TIP]
        )
        measure = "Error" if self.data.schema.classes else "Mean squared error (RMSE²)"
        self._readings.set_title(f"{measure} with up to {counted(stage, 'tree')}")
        mine = next((m for m in self.models if m.entry.id == self.workspace.selected and m.is_ensemble), None)
        self.keep.setVisible(mine is not None and stage < mine.stages)
        self.keep.setText(f"Keep {counted(stage, 'tree')}")
        self._describe(mine or next((model for model in self.models if model.is_ensemble), None))

    def _dot(self, model: Curves, partition: Partition) -> Dot:
        stage, model_id = self.plot.stage, model.entry.id
        reached = min(stage, len(model.errors[partition])) if model.is_ensemble else stage
        return Dot(
            reached, model.at(partition, stage), theme.model_colour(model_id), theme.class_symbol(model_id)
        )

    def _cells(self, model: Curves, partitions: list[Partition]) -> list[Cell]:
        stage = min(self.plot.stage, model.stages)
        errors = [model.at(each, self.plot.stage) if each in model.errors else None for each in partitions]
        return [
            Cell(model.entry.name, swatch=theme.model_colour(model.entry.id)),
            Cell(f"{stage:,}", stage),
            *(NOT_APPLICABLE if e is None else Cell(error_text(self.data.schema, e), e) for e in errors),
            Cell(f"{model.lowest():,}", model.lowest()) if model.is_ensemble else NOT_APPLICABLE,
        ]

    def _describe(self, model: Curves | None) -> None:
        if model is None:
            self.say("The curves fill in as the trees grow.")
            return
        stage, best = self.plot.stage, model.best
        measure = "an error rate" if self.data.schema.classes else "a mean squared error"
        text = (
            f"With {counted(min(stage, model.stages), 'tree')}, {model.entry.name} has {measure} of "
            f"{error_text(self.data.schema, model.at(best, stage))} on the {best} rows"
        )
        if tree := next((each for each in self.models if not each.is_ensemble and best in each.errors), None):
            alone = error_text(self.data.schema, tree.at(best, 1))
            text += f", against {alone} for {tree.entry.name}, a single tree"
        if len(self.data.schema.classes) == 2 and self.workspace.threshold != 0.5:
            text += ". Here each row gets its likelier class, whatever the threshold"
        text += ". Choose Log scale to see the highest errors" * self._cropped
        optimistic = any(m.best == Partition.TRAINING and not m.growing for m in self.models)
        warning = (
            "Errors on the training rows are optimistic. Choose a test to see how the models do on new rows."
        )
        self.say(f"{text}.", warning if optimistic else "")

    def _ticked(self) -> None:
        self._wanted = {each: box.isChecked() for each, box in self.boxes.items() if not box.isHidden()}
        self.redraw()

    def _keep(self) -> None:
        stage, self.plot.chosen = self.plot.stage, None
        self.workspace.set_params(f"Keep {counted(stage, 'tree')}", trees=stage)

    def _compare(self) -> None:
        compare_ensembles(self.workspace)


def _y_range(curves: list[Floats], whole: bool) -> tuple[float, float]:
    """The first few errors can dwarf the rest, so unless the `whole` is wanted they may run off the top."""
    known = [kept for curve in curves if len(kept := curve[np.isfinite(curve)])]
    if not known:
        return 0, 1
    low, high = min(each.min() for each in known), max(each.max() for each in known)
    settled = max(each[len(each) // 10 :].max() for each in known)
    return low, min(high, low + 2 * (settled - low)) if settled > low and not whole else high
