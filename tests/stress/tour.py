"""Going through every learner and every view."""

import os

from engine.models.registry import learners
from gui.view_registry import VIEWS
from tests.projects.make import small_spec
from tests.stress.screen import turn

# The whole of each test, for a run by hand. Otherwise a sample of it, to keep the suite short.
THOROUGH = bool(os.environ.get("TIMBERLINE_THOROUGH"))
SMALL = {"trees": 4, "units": 2, "steps": 10}


def small_specs(prepared):
    task = prepared.data.schema.task
    return [small_spec(method, prepared, **SMALL) for method in learners() if task in method.tasks]


def add_every_model(app):
    workspace = app.workspace
    workspace.add_models("Add all", [("", spec) for spec in small_specs(workspace.prepared)], reuse=True)
    app.settle()


def tour(app, faults, every_model=False):
    """Shows each view with a model that suits it, or with each, and yields its key once it has settled."""
    workspace = app.workspace
    for key, entry in VIEWS.items():
        if entry.task not in (None, workspace.prepared.data.schema.task):
            continue
        suited = [model for model, run in workspace.runs if entry.load().suits(run)]
        if entry.only_if_suited and not suited:
            continue
        for model in (suited if every_model and entry.load().needs_run else suited[:1]) or [None]:
            with faults.during(f"{workspace.analysis.table.name}: {key} of {model and model.name}"):
                if model:
                    workspace.select(model.id)
                app.show(key)
                turn()
                app.window.repaint()
            yield key
        workspace.show_view("data")
