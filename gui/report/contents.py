"""What the report says, and in which order."""

from collections.abc import Iterator
from datetime import date
from itertools import count

from engine import __version__
from engine.analysis import ModelEntry, Project
from engine.project.description import (
    column_rows,
    data_notes,
    data_sentences,
    method_sentences,
    model_account,
    term_rows,
)
from engine.trees.abilities import HasTrees
from gui.report import markup
from gui.report.stage import Scene, Stage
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


class Contents:
    def __init__(self, stage: Stage) -> None:
        project = stage.workspace.snapshot()
        assert project
        self._stage, self._project = stage, project
        self._sections, self._figures = count(1), count(1)
        self._views_shown: set[str] = set()
        self._metrics: set[str] = set()
        self.title = f"Predicting {project.prepared.data.schema.target.name}"
        self.footer = f"{project.analysis.table.name} · Timberline {__version__}"

    def body(self) -> str:
        return "\n".join(filter(None, self._parts(self._project)))

    def _parts(self, project: Project) -> Iterator[str]:
        today = date.today()
        yield markup.heading(1, self.title)
        yield markup.paragraph(f"{self.footer} · {today.day} {today:%B %Y}", "muted")
        yield self._section("Data")
        yield from map(markup.paragraph, data_sentences(project.prepared))
        yield markup.table(column_rows(project.prepared))
        yield markup.bullets(data_notes(project.prepared))
        yield self._section("Method")
        yield markup.paragraph(" ".join(method_sentences(project)))
        fitted = [entry for entry, run in zip(project.analysis.models, project.runs, strict=True) if run]
        if len(fitted) > 1 and (scene := self._stage.scene("compare", fitted[0].id)):
            yield self._section("The models compared")
            yield from self._shown(scene)
        for entry in project.analysis.models:
            yield self._section(entry.name)
            yield from self._model(project, entry)
        if self._metrics:
            yield self._section("Terms")
            yield markup.table(term_rows(self._metrics))

    def _model(self, project: Project, entry: ModelEntry) -> Iterator[str]:
        fit = self._stage.workspace.fits[entry.id]
        if fit.run is None or not fit.run.complete:
            yield markup.paragraph(f"This model could not be fitted and tested. {fit.problem}")
            return
        account = model_account(project, fit.run)
        self._metrics |= account.metric_keys
        yield markup.paragraph(account.about)
        yield markup.paragraph(account.settings, "muted")
        yield markup.heading(3, "How well it predicts")
        yield markup.paragraph(account.judged)
        yield markup.table(account.metrics)
        yield markup.bullets(account.notes)
        classes = len(fit.run.data.schema.classes)
        judging = "threshold" if classes == 2 else "classes" if classes else "residuals"
        yield from self._shown(self._stage.scene(judging, entry.id))

        # One tree of an ensemble says little about the whole.
        is_ensemble = isinstance(fit.run.model, HasTrees) and fit.run.model.tree_count > 1
        keys = list(_FOR_ENSEMBLES if is_ensemble else _FOR_OTHERS)
        if entry.id == project.selected and project.view not in (judging, "tree", *keys, *_NEVER_ADDED):
            keys.append(project.view)
        scenes = [scene for key in keys if (scene := self._new_scene(key, entry.id))]
        printout = "" if is_ensemble else account.printout
        if scenes or printout:
            yield markup.heading(3, "What it has learned")
        for scene in scenes:
            yield from self._shown(scene, account.footnotes if scene is scenes[0] else "")
        if printout:
            yield markup.heading(4, "The model as text")
            yield markup.printout(printout)

    def _new_scene(self, key: str, model_id: int) -> Scene | None:
        """A view of all the models is the same whichever is selected, so it is shown once."""
        if key in self._views_shown and not VIEWS[key].load().needs_run:
            return None
        if scene := self._stage.scene(key, model_id):
            self._views_shown.add(key)
            if key == "tree":
                scene.tables.clear()  # the printout has the cp table
        return scene

    def _section(self, title: str) -> str:
        return markup.heading(2, f"{next(self._sections)}. {title}")

    def _shown(self, scene: Scene | None, footnotes: str = "") -> Iterator[str]:
        if scene is None:
            return
        for title, rows in scene.tables:
            yield markup.heading(4, title)
            yield markup.table(rows)
        yield markup.paragraph(footnotes, "muted")
        yield from markup.figures(scene.pictures)
        yield markup.caption(f"Figure {next(self._figures)}: " if scene.pictures else "", scene.caption)
