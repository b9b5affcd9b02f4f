"""Whether two models really differ."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.evaluation.comparison import Entrant, Standing, pooling_note, standing
from engine.evaluation.significance import LEVEL, Contest, Finding, contest, p_text
from engine.models.registry import learner
from engine.progress import Progress
from engine.run import Spec
from engine.wording import number, quoted
from gui.judging.curve_plots import ROC_LABELS
from gui.judging.standings import Styled, entrant, overlay_errors, overlay_roc
from gui.text import sentences
from gui.view import Missing, View
from gui.widgets.card import Card
from gui.widgets.controls import Label, Picker, column, row
from gui.widgets.glossary import TermLabel
from gui.widgets.plot import Plot
from gui.workspace import Workspace

_TWO_NEEDED = "These tests need two models."


class _Findings(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._found: tuple[Finding, ...] = ()
        self._slots = [
            (TermLabel("", term, "muted", wrap=True), Label(role="title"), Label(wrap=True))
            for term in ("delong", "venkatraman", "mcnemar")
        ]
        self.setLayout(
            column(
                *(column(*slot, spacing=3) for slot in self._slots), None, spacing=22, margins=(6, 8, 6, 0)
            )
        )

    def set_findings(self, found: tuple[Finding, ...]) -> None:
        self._found = found
        self._slots[0][0].link.term = "delong" if len(found) > 1 else "rmse"
        for slot, texts in zip(self._slots, [*self.texts()[1:], *[["", "", ""]] * 3], strict=False):
            for label, text in zip(slot, texts, strict=True):
                label.setText(text)

    def texts(self) -> list[list[str]]:
        lines = [
            [f.title, ",  ".join(filter(None, [p_text(f.p), f.statistic])), f.sentence] for f in self._found
        ]
        return [["Test", "Result", "Meaning"], *lines]


def _test(pair: list[Entrant], positive: int, progress: Progress) -> tuple[list[Standing], Contest]:
    return [standing(each, positive) for each in pair], contest(pair[0], pair[1], positive, progress)


class TwoModelsView(View):
    needs_run = False
    uses_partition = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.first = Picker("First model", on_pick=lambda _: self.redraw())
        self.second = Picker("Second model", on_pick=lambda _: self.redraw())
        self.plot, self.findings = Plot(), _Findings()
        self._plot_card = Card("", self.plot)
        pickers = row(self.first, Label("against", "muted"), self.second, None)
        cards = row(
            self._plot_card, Card("Is the difference more than chance?", self.findings), stretch=(1, 1)
        )
        self.setLayout(column(pickers, cards, stretch=cards))

    @property
    def outdated(self) -> bool:
        return any(self.workspace.fits[picker.value].outdated for picker in (self.first, self.second))

    def missing(self) -> Missing | None:
        workspace = self.workspace
        if sum(run.complete for _, run in workspace.runs) > 1:
            return None
        if len(workspace.models) > 1 and workspace.any_pending:
            return Missing("The tests appear as soon as two models have been tested…")
        if not workspace.models:
            both = [(learner(key).title, Spec(key)) for key in ("tree", "forest")]
            add = partial(workspace.add_models, "Add two models", both)
            return Missing(_TWO_NEEDED, "Add a tree and a forest", add)
        key = "tree" if any(entry.spec.learner == "forest" for entry in workspace.models) else "forest"
        return Missing(
            _TWO_NEEDED,
            f"Add a model: {learner(key).title}",
            partial(workspace.add_model, Spec(key)),
        )

    def refresh(self) -> None:
        workspace, positive = self.workspace, self.workspace.positive
        ready = {entry.id: entrant(workspace, entry, run) for entry, run in workspace.runs if run.complete}
        names = {model_id: each.name for model_id, each in ready.items()}
        self.first.set_options(names)
        self.second.set_options(
            {model_id: name for model_id, name in names.items() if model_id != self.first.value}
        )
        ids = self.first.value, self.second.value
        pair = [ready[model_id] for model_id in ids]
        key = ([(each.name, each.predictions, each.threshold) for each in pair], positive)
        result = self.compute("Testing the difference", key, partial(_test, pair, positive))
        if result is None:
            return
        found, tested = result
        self._draw([Styled.of(each, model_id) for each, model_id in zip(found, ids, strict=True)])
        self.findings.set_findings(tested.findings)
        self.say(self._sentence(pair), sentences(*tested.caveats, pooling_note(found)))

    def threshold_settled(self) -> None:
        self.redraw()

    def _draw(self, models: list[Styled]) -> None:
        if self.data.schema.classes:
            self._plot_card.set_title("ROC curves")
            self.plot.set_labels(*ROC_LABELS)
            overlay_roc(self.plot, models)
        else:
            self._plot_card.set_title("Errors")
            self.plot.set_labels("Size of error", "Share of rows within it")
            overlay_errors(self.plot, models)

    def _sentence(self, pair: list[Entrant]) -> str:
        classes = self.data.schema.classes
        rows = " and ".join(
            dict.fromkeys(e.predictions.partition.describe(len(e.predictions.rows)) for e in pair)
        )
        about = f", for {quoted(classes[self.workspace.positive])}" if classes else ""
        if len(classes) == 2:
            about += " with a score above " + " and ".join(
                dict.fromkeys(number(each.threshold) for each in pair)
            )
        dots = " The dots are each model’s own predictions." * bool(classes)
        return (
            f"On {rows}{about}.{dots} p is how often two equally good models would differ this much; "
            f"below {LEVEL} is taken as real."
        )
