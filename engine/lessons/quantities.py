"""The numbers that a lesson can mention. Each comes from the code that the views use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from engine.boosting.abilities import Boosted, Round
from engine.classifiers.abilities import HasCoefficients, HasNeighbours
from engine.classifiers.coefficients import Coefficient
from engine.ensembles.bootstrap import bag_of
from engine.errors import UserError
from engine.evaluation.metrics import METRICS
from engine.evaluation.reliability import brier_split
from engine.evaluation.summary import delong_p, summarise
from engine.evaluation.text import SHORT_TITLES
from engine.lessons.subject import Subject
from engine.models.registry import learner
from engine.pictures.neighbourhood import neighbourhood
from engine.trees.abilities import Bagged, HasCpTable
from engine.trees.tree import Split
from engine.wording import fixed, number


@dataclass(frozen=True)
class Quantity:
    title: str  # empty where what follows "for" says it
    read: Callable[[Subject], Any]
    worded: Callable[[float], str] = fixed
    detail: str = ""  # what must follow "for"


def _whole(value: float) -> str:
    return f"{value:,.0f}"


_brief = partial(number, digits=3)


def _metric(key: str, subject: Subject, end: int | None = None) -> float | None:
    run = subject.run
    found = summarise(subject.predictions, run.data.schema, subject.positive, subject.threshold, run.loss)
    if key not in found["metrics"]:
        raise UserError(f"It has no meaning in {run.data.schema.task}.")
    value = found["metrics"][key]
    return value if end is None or value is None else value[end]


def _count(cell: str, subject: Subject) -> int:
    return int(getattr(subject.curve.counts(subject.threshold), cell))


def _mean_score(subject: Subject) -> float:
    curve = subject.curve
    return float(np.average(curve.scores, weights=curve.positives_at + curve.negatives_at))


def _score(subject: Subject) -> float:
    scores = subject.run.predict(subject.case[None])[0]
    return float(scores[subject.positive] if subject.run.data.schema.classes else scores)


def _vote(subject: Subject) -> float:
    model = subject.model(HasNeighbours, "asks no neighbours")
    return float(
        neighbourhood(model, subject.run.training, subject.case, subject.row).answer[subject.positive]
    )


def _setting(subject: Subject) -> float | None:
    spec = subject.run.spec
    numbers = {
        k: v for k, v in learner(spec.learner).complete(spec.params).items() if not isinstance(v, str | tuple)
    }
    return list(numbers.values())[subject.among(list(numbers), "numeric setting")]


def _p_value(subject: Subject) -> float | None:
    other = subject.run_named(subject.detail).on(subject.predictions.partition)
    return delong_p(subject.predictions, other, subject.positive) if subject.curve.has_both_classes else None


def _pruning(column: str, subject: Subject) -> float:
    model = subject.model(HasCpTable, "has no cp table")
    return float(getattr(model.cp_table, column)[model.cp_table.row_at(model.chosen_cp)])


def _smallest_xerror(subject: Subject) -> float:
    return float(subject.model(HasCpTable, "has no cp table").cp_table.xerror.min())


def _one_se_leaves(subject: Subject) -> int:
    table = subject.model(HasCpTable, "has no cp table").cp_table
    return int(table.nsplit[table.one_se_row]) + 1


def _node(subject: Subject) -> tuple[Any, int]:
    tree = subject.tree
    return tree, subject.among([str(each) for each in tree.numbers], "node")


def _node_rows(subject: Subject) -> int:
    tree, node = _node(subject)
    return int(tree.size[node])


def _node_value(subject: Subject) -> float:
    tree, node = _node(subject)
    return float(tree.value[node] if tree.shares is None else tree.shares[node, subject.positive])


def _of_split(field: str, subject: Subject, surrogate: bool = False) -> float | None:
    tree, node = _node(subject)
    splits: list[Split] = [] if tree.is_leaf[node] else [tree.split(node)]
    splits = tree.surrogates_at(node) if surrogate else splits
    return float(getattr(splits[0], field)) if splits else None


def _coefficient(subject: Subject) -> Coefficient:
    rows = subject.model(HasCoefficients, "has no coefficients").coefficients(subject.run.data.schema).rows
    return rows[subject.among([each.term for each in rows], "term")]


def _error_after(subject: Subject) -> float:
    if (errors := subject.predictions.staged_errors) is None:
        raise UserError("Only an ensemble has an error after each round.")
    return float(errors[subject.stage(len(errors))])


def _round(subject: Subject) -> Round:
    model = subject.model(Boosted, "is not boosted")
    return model.round(subject.stage(model.stages), subject.run.training)


def _bagged(subject: Subject) -> Bagged:
    return subject.model(Bagged, "draws no bootstrap samples")


def _drawn(subject: Subject) -> float:
    return bag_of(subject.run, subject.stage(_bagged(subject).tree_count)).share_drawn


def _roots(subject: Subject) -> int:
    grove = _bagged(subject).grove
    return int(np.sum(grove.nodes.variable[grove.roots] == subject.column))


_NODE, _ROUND, _PREDICTOR, _TERM = "a node's number", "a round's number", "a predictor", "a term"
_CELLS = {"tp": "True positives", "fp": "False positives", "fn": "False negatives", "tn": "True negatives"}
_SCORES = (*METRICS, "auc", "brier", "log_loss", "r2")

QUANTITIES = {
    "rows": Quantity("Rows", lambda s: len(s.run.data), _whole),
    "predictors": Quantity("Predictors", lambda s: s.run.data.x.shape[1], _whole),
    "missing": Quantity("Gaps", lambda s: np.isnan(s.run.data.x[:, s.column]).sum(), _whole, _PREDICTOR),
    "scored": Quantity("Rows judged", lambda s: len(s.predictions.rows), _whole),
    "positives": Quantity("Positive rows", lambda s: s.curve.positives, _whole),
    "negatives": Quantity("Negative rows", lambda s: s.curve.negatives, _whole),
    "prevalence": Quantity("Prevalence", lambda s: s.curve.prevalence),
    "threshold": Quantity("Threshold", lambda s: s.threshold, _brief),
    **{cell: Quantity(title, partial(_count, cell), _whole) for cell, title in _CELLS.items()},
    **{key: Quantity(SHORT_TITLES[key], partial(_metric, key)) for key in _SCORES},
    **{
        f"{key}_{side}": Quantity(f"The {side} end of the interval", partial(_metric, f"{key}_ci", end=end))
        for key in ("auc", "sensitivity", "specificity")
        for end, side in enumerate(("low", "high"))
    },
    "p_value": Quantity("DeLong's p", _p_value, partial(number, digits=2), "another model"),
    "distinct_scores": Quantity("Distinct scores", lambda s: len(s.curve.scores), _whole),
    "mean_score": Quantity("Mean score", _mean_score),
    "calibration": Quantity("Calibration", lambda s: brier_split(s.curve).calibration),
    "refinement": Quantity("Refinement", lambda s: brier_split(s.curve).refinement),
    "rmse": Quantity("RMSE", partial(_metric, "rmse"), number),
    "mae": Quantity("MAE", partial(_metric, "mae"), number),
    "row": Quantity("Row", lambda s: s.row + 1, _whole),
    "score": Quantity("The row's score", _score, _brief),
    "vote": Quantity("Share of the vote", _vote, _brief),
    "setting": Quantity("", _setting, number, "a setting's name"),
    "leaves": Quantity("Leaves", lambda s: s.tree.leaf_count, _whole),
    "cp": Quantity("cp", partial(_pruning, "cp"), _brief),
    "rel_error": Quantity("Training error", partial(_pruning, "rel_error")),
    "xerror": Quantity("xerror", partial(_pruning, "xerror")),
    "smallest_xerror": Quantity("The smallest xerror", _smallest_xerror),
    "one_se_leaves": Quantity("Leaves by the 1-SE rule", _one_se_leaves, _whole),
    "xstd": Quantity("xstd", partial(_pruning, "xstd")),
    "node_rows": Quantity("Rows in the node", _node_rows, _whole, _NODE),
    "node_value": Quantity("The node's prediction", _node_value, _brief, _NODE),
    "cut": Quantity("The cut", partial(_of_split, "cut"), number, _NODE),
    "improvement": Quantity("Improvement", partial(_of_split, "improvement"), number, _NODE),
    "agreement": Quantity("Agreement", partial(_of_split, "agreement", surrogate=True), fixed, _NODE),
    "adjusted": Quantity("Adjusted agreement", partial(_of_split, "adjusted", surrogate=True), fixed, _NODE),
    "coefficient": Quantity("Coefficient", lambda s: _coefficient(s).estimate, number, _TERM),
    "odds_ratio": Quantity("Odds ratio", lambda s: _coefficient(s).odds_ratio, number, _TERM),
    "error_after": Quantity("Error", _error_after, fixed, _ROUND),
    "say": Quantity("Say (α)", lambda s: _round(s).say, partial(fixed, places=2), _ROUND),
    "weighted_error": Quantity("Weighted error", lambda s: _round(s).error, fixed, _ROUND),
    "drawn": Quantity("Share of rows drawn", _drawn, fixed, "a tree's number"),
    "roots": Quantity("Trees that start with it", _roots, _whole, _PREDICTOR),
}
