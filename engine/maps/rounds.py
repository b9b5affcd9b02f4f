"""An ensemble on a map, one stage at a time."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats
from engine.boosting.abilities import Boosted, Round
from engine.data.schema import Column
from engine.ensembles.comparing import planned_stages
from engine.ensembles.members import first_stages
from engine.maps.pictures import refit, slice_of, without_folds
from engine.maps.plane import Axis, Plane
from engine.maps.scatter import Scatter, scatter_of
from engine.maps.surface import Rule, Slice, Surface
from engine.models.abilities import Staged
from engine.models.registry import learner
from engine.progress import Progress
from engine.run import Run, Spec
from engine.trees.abilities import HasTrees
from engine.trees.chart import TreeChart, chart_of
from engine.trees.routing import route

_CELLS, _HURRIED_CELLS = 160, 64
_MOST_ROWS_IN_FOLDS = 20_000
_MOST_FOREST_TREES = 500
_LARGEST_POINT = 4.0
_VOTE_SHADE = 0.8


@dataclass(frozen=True, eq=False)
class Film:
    """What all of a model's frames share."""

    run: Run
    scatter: Scatter  # of the training rows
    through: Slice
    says: Floats | None  # each tree's, if the trees vote

    @property
    def stages(self) -> int:
        assert isinstance(self.run.model, Staged)
        return self.run.model.stages


@dataclass(frozen=True, eq=False)
class Step:
    """What one round of boosting met and did."""

    round: Round
    chart: TreeChart
    scatter: Scatter  # in regression the rows' outcomes are their residuals
    sizes: Floats  # widths, so that a point's area follows its weight or its residual
    wrong: Bools
    surface: Surface  # the new tree alone: its votes, or its steps before the learning rate
    scale: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Frame:
    film: Film
    stages: int
    surface: Surface  # all the stages so far
    drawn_scores: Floats
    step: Step | None

    def mistakes(self, rule: Rule) -> Bools:
        return rule.mistakes(self.drawn_scores, self.film.scatter.outcomes)


def film_of(run: Run, plane: Plane, refitted: bool, progress: Progress) -> Film:
    if refitted:
        validation = run.validation if len(run.data) <= _MOST_ROWS_IN_FOLDS else without_folds(run.validation)
        run = refit(run.data, run.spec, validation, plane, progress)
    ballots = run.model.ballots(run.training.x[0]) if isinstance(run.model, Boosted) else None
    return Film(
        run, scatter_of(run.training, plane), slice_of(run.data, plane), ballots[1] if ballots else None
    )


def depth_contrast(spec: Spec) -> list[tuple[str, Spec]]:
    """A booster on stumps and on trees of depth 2, and a forest of as many trees."""
    method = learner(spec.learner)
    usual = method.complete({})

    def at_depth(depth: int) -> Spec:
        params = {**spec.params, "depth": depth}
        return replace(spec, params={name: value for name, value in params.items() if value != usual[name]})

    forest = replace(spec, learner="forest", params={"trees": min(planned_stages(spec), _MOST_FOREST_TREES)})
    return [("Boosted stumps", at_depth(1)), ("Boosted depth 2", at_depth(2)), ("Random forest", forest)]


def frame_of(
    film: Film, stages: int, positive: int | None, progress: Progress, hurried: bool = False
) -> Frame:
    """With a `positive` class the last round's step is worked out too, for that class if each has a tree."""
    run, stages = film.run, min(stages, film.stages)
    predict = first_stages(run.model, stages, run.training)
    surface = film.through.surface(predict, _HURRIED_CELLS if hurried else _CELLS, progress.quiet())
    step = None if positive is None else _step(film, stages - 1, positive, progress.quiet())
    return Frame(film, stages, surface, predict(run.training.x[film.scatter.rows]), step)


def _step(film: Film, index: int, positive: int, progress: Progress) -> Step:
    model, training, scatter = film.run.model, film.run.training, film.scatter
    assert isinstance(model, Boosted) and isinstance(model, HasTrees)
    played = model.round(index, training)
    which = next((k for k, tree in enumerate(played.trees) if tree.label[0] == positive), 0)
    tree = model.member(index * len(played.trees) + which, training)
    emphasis = played.emphasis
    if played.residuals is not None and len(played.trees) > 1:  # this tree learns from its own class's alone
        emphasis = np.abs(played.residuals[:, which])
        emphasis = emphasis / (emphasis.mean() or 1)
    sizes = np.sqrt(emphasis[scatter.rows]).clip(max=_LARGEST_POINT)
    wrong = np.zeros(len(sizes), bool) if played.wrong is None else played.wrong[scatter.rows]
    classes = len(training.schema.classes)
    ends: tuple[int | None, int] = (0, 1)
    if played.residuals is None:
        answers = _VOTE_SHADE * np.eye(classes)[tree.label]
        scale = (0.0, 1.0)
    else:
        # Two classes share one tree, and a step towards one is a step away from the other.
        label = positive if classes == 2 else int(tree.label[0])
        towards = 1 if label == tree.label[0] else -1
        tree = replace(tree, value=towards * tree.value / played.say)
        answers = tree.value
        reach = float(np.abs(answers).max()) or 1.0
        scale = (-reach, reach)
        if classes:
            ends = (1 - label if classes == 2 else None, label)
        else:
            scatter = _of_residuals(scatter, played.residuals[:, 0])
            scale = scatter.scale
    through = replace(film.through, plane=scatter.plane)
    surface = through.surface(lambda x: answers[route(tree, x)], _CELLS, progress, tree)
    return Step(
        played,
        chart_of(tree, training, "" if played.residuals is None else "step", ends),
        scatter,
        sizes,
        wrong,
        surface,
        scale,
    )


def _of_residuals(scatter: Scatter, residuals: Floats) -> Scatter:
    """On one scale for all rounds, so that the residuals are seen to shrink."""
    data, outcome = scatter.data, Column("residual")
    reach = float(np.abs(scatter.outcomes - np.average(data.y, weights=data.weights)).max()) or 1.0
    left = replace(data, schema=replace(data.schema, target=outcome), y=residuals)
    scatter = replace(scatter, data=left, scale=(-reach / 2, reach / 2))
    if not scatter.plane.shows_curve:
        return scatter
    plane = replace(scatter.plane, y=Axis(outcome, -1.05 * reach, 1.05 * reach, is_outcome=True))
    return replace(scatter, plane=plane, y=residuals[scatter.rows])
