"""What the report says, and in which order."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import count

from engine import __version__
from engine.analysis import ModelEntry, Project
from engine.project.description import (
    ModelAccount,
    column_rows,
    cut_note,
    data_notes,
    data_sentences,
    method_sentences,
    model_account,
    rule_rows,
    term_rows,
)
from engine.trees.abilities import HasTrees
from engine.trees.chart import TreeChart
from engine.trees.study import study_of
from gui.report import markup
from gui.report.stage import Scene, Stage
from gui.text import sentences
from gui.view_registry import VIEWS

_FOR_ENSEMBLES = ("growth", "importance")
_FOR_OTHERS = ("tree", "coefficients", "densities", "support_vectors", "loss_curve")
# Views that are covered elsewhere, or that run long experiments of their own, which no project keeps.
_NEVER_ADDED = (
    "data",
    "predict",
    "compare",
    "pick_split",
    "rules",
    "tuning",
    "bias_variance",
    "decorrelation",
)
# The glossary's terms that a view uses, beyond those of its cards.
_MORE_TERMS = {"tree": {"one_se"}, "threshold": {"confidence_rectangle"}, "coefficients": {"deviance"}}


class Contents:
    def __init__(self, stage: Stage) -> None:
        project = stage.workspace.snapshot()
        assert project
        self._stage, self._project = stage, project
        self._sections, self._figures = count(1), count(1)
        self._views_shown: set[str] = set()
        self._terms: set[str] = set()
        self.title = f"Predicting {project.prepared.data.schema.target.name}"
        self.footer = f"{project.analysis.table.name} · Timberline {__version__}"

    def body(self) -> str:
        return "\n".join(filter(None, self._parts(self._project)))

    def _parts(self, project: Project) -> Iterator[str]:
        today = date.today()
        yield markup.heading(markup.TITLE, self.title)
        yield markup.paragraph(f"{self.footer} · {today.day} {today:%B %Y}", "muted")
        yield self._section("Data")
        yield from map(markup.paragraph, data_sentences(project.prepared))
        yield markup.table(column_rows(project.prepared))
        yield markup.paragraph(cut_note(len(project.analysis.table.columns), "column"), "muted")
        yield markup.bullets(data_notes(project.prepared))
        yield self._section("Method")
        yield markup.paragraph(" ".join(method_sentences(project)))
        runs = zip(project.analysis.models, project.runs, strict=True)
        accounts = {entry.id: model_account(project, run) for entry, run in runs if run and run.complete}
        shared = _shared_notes(list(accounts.values()))
        yield markup.bullets(shared)
        if len(accounts) > 1 and (scene := self._stage.scene("compare", next(iter(accounts)))):
            yield self._section("The models compared")
            yield from self._shown(scene, titled=False)
        for entry in project.analysis.models:
            yield self._section(entry.name)
            if account := accounts.get(entry.id):
                notes = [note for note in account.notes if note not in shared]
                yield from self._model(project, entry, replace(account, notes=notes))
            else:
                problem = self._stage.workspace.fits[entry.id].problem
                yield markup.paragraph(f"This model could not be fitted and tested. {problem}")
        if self._terms:
            yield self._section("Terms")
            yield markup.table(term_rows(self._terms))

    def _model(self, project: Project, entry: ModelEntry, account: ModelAccount) -> Iterator[str]:
        run = self._stage.workspace.fits[entry.id].run
        assert run
        self._terms |= account.terms
        yield markup.paragraph(account.about)
        yield markup.settings(account.settings)
        yield markup.heading(markup.PART, "How well it predicts")
        yield markup.paragraph(account.judged)
        yield markup.table(account.metrics)
        yield markup.bullets(account.notes)
        classes = len(run.data.schema.classes)
        judging = "threshold" if classes == 2 else "classes" if classes else "residuals"
        yield from self._shown(self._scene(judging, entry.id))

        # One tree of an ensemble says little about the whole.
        is_ensemble = isinstance(run.model, HasTrees) and run.model.tree_count > 1
        keys = list(_FOR_ENSEMBLES if is_ensemble else _FOR_OTHERS)
        if entry.id == project.selected and project.view not in (judging, "tree", *keys, *_NEVER_ADDED):
            keys.append(project.view)
        scenes = [scene for key in keys if (scene := self._scene(key, entry.id))]
        printout = "" if is_ensemble else account.printout
        if scenes or printout:
            yield markup.heading(markup.PART, "What it has learned")
        for scene in scenes:
            yield from self._shown(scene, account.footnotes if scene is scenes[0] else "")
        if isinstance(run.model, HasTrees) and not is_ensemble:
            yield from _rules(study_of(run).chart)
        if printout:
            yield markup.heading(markup.LABEL, "The model as text")
            yield markup.printout(printout)

    def _scene(self, key: str, model_id: int) -> Scene | None:
        """A view of all the models is the same whichever is selected, so it is shown once."""
        if key in self._views_shown and not VIEWS[key].load().needs_run:
            return None
        if scene := self._stage.scene(key, model_id):
            self._views_shown.add(key)
            self._terms |= _MORE_TERMS.get(key, set())
            if key == "tree":
                scene.tables.clear()  # the printout has the cp table
        return scene

    def _section(self, title: str) -> str:
        return markup.heading(markup.SECTION, f"{next(self._sections)}. {title}")

    def _shown(self, scene: Scene | None, footnotes: str = "", titled: bool = True) -> Iterator[str]:
        if scene is None:
            return
        self._terms |= scene.terms
        tables = []
        for table in scene.tables:
            tables += [markup.heading(markup.LABEL, table.title) * titled, markup.table(table.rows)]
            tables.append(markup.paragraph(table.note, "note"))
        tables.append(markup.paragraph(footnotes, "muted"))
        label = f"Figure {next(self._figures)}: " if scene.pictures else ""
        figure = [*markup.figures(scene.pictures), markup.caption(label, scene.caption)]
        yield from tables + figure if scene.tables_first else figure + tables


def _shared_notes(accounts: list[ModelAccount]) -> list[str]:
    """What holds for every one of several models is said once."""
    if len(accounts) < 2:
        return []
    return [note for note in accounts[0].notes if all(note in account.notes for account in accounts)]


def _rules(chart: TreeChart) -> Iterator[str]:
    if chart.tree.leaf_count > 1:
        yield markup.heading(markup.LABEL, "The model as rules")
        yield markup.table(rule_rows(chart))
        counts = "Rows: The leaf’s training rows." + " Share: How many of them have its class." * bool(
            chart.classes
        )
        gaps = "The rules do not say where a row with a missing value goes."
        yield markup.paragraph(sentences(cut_note(chart.tree.leaf_count, "rule"), counts, gaps), "note")
