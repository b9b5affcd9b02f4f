import re
from pathlib import Path

import numpy as np
import pytest

from engine.ensembles.diversity import diversity
from engine.errors import UserError
from engine.evaluation.summary import summarise
from engine.lessons.catalogue import catalogue
from engine.lessons.phrases import read_comparison, read_template
from engine.lessons.quantities import QUANTITIES
from engine.lessons.reading import read_lesson
from engine.lessons.staging import Stage
from engine.progress import Progress
from gui.view_registry import VIEWS
from tests.support import data_path

MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
OPENING = """title = "Mine"
[[step]]
title = "One"
data = { sample = "titanic" }
text = "Fine."
[[step]]
title = "Two"
"""


def stage_of(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "mine.lesson"
    path.write_text(text, encoding=encoding)
    return Stage(read_lesson(path, list(VIEWS)))


def shipped(lesson, step):
    return Stage(read_lesson(catalogue()[lesson - 1].path, list(VIEWS))).set_up(step - 1)


def test_quantities_give_the_lectures_worked_example(tmp_path):
    text = """title = "T"
[[step]]
title = "S"
data = { sample = "threshold_example" }
models."Score of a <b>" = { kind = "column", column = "score", points_to = "yes" }
text = '''{tn} {fp} {fn} {tp}
  {sensitivity} {specificity of Score of a <b> as percent}

{tp at 0.6} {rows} {distinct_scores} {ppv at 1}'''
"""
    for encoding in ("utf-8", "utf-8-sig"):
        staged = stage_of(tmp_path, text, encoding).set_up(0)
        assert staged.text == "134 19 40 75 0.652 87.6%\n\n55 268 3 undefined"


def test_tree_quantities_equal_rparts(tmp_path):
    words = "{leaves} {cut for 2} {node_rows for 5} {improvement for 1} {rel_error} {missing for age}"
    assert stage_of(tmp_path, f'{OPENING}text = "{words}"').set_up(1).text == "4 9.5 43 172.7 0.548 263"


def test_the_manual_lists_every_quantity_and_its_example_runs(tmp_path):
    assert [name for name in [*QUANTITIES, *VIEWS] if f"`{name}`" not in MANUAL] == []
    table = data_path("titanic").read_text(encoding="utf-8").replace("survived", "relapse")
    (tmp_path / "patients.csv").write_text(table, encoding="utf-8")
    stage = stage_of(tmp_path, re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1])
    first, second = stage.set_up(0), stage.set_up(1)
    assert first.text.startswith("Of 1,309 patients, 38.2% relapse.")
    assert first.accepts(first.guess_from(f"{first.answer + 9:.1f} %".replace(".", ",")))
    assert not first.accepts(first.answer + 11)
    assert (second.start.project.view, second.start.project.selected, second.doubts) == ("threshold", 1, ())


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("", "“text” is missing"),
        ("text = 3", "“text” must be text"),
        ('text = "a', "line 8"),
        ('txet = "a"', "Did you mean “text”"),
        ('text = "{sensitivty}"', "Did you mean “sensitivity”"),
        ('text = "{auc"', "has no partner"),
        ('text = "{auc of Forest}"', "“Forest”, which is no model"),
        ('text = "{missing}"', "needs “for” and a predictor"),
        ('text = "{__import__(1)}"', "There is no quantity"),
        ('text = "{missing for Age}"', "Did you mean “age”"),
        ('text = "{rmse}"', "no meaning in classification"),
        ('text = "{say for 1}"', "Tree is not boosted"),
        ('text = "{auc on held-out}"', "not scored on held-out rows"),
        ('text = "a"\nview = "treshold"', "Did you mean “threshold”"),
        ('text = "a"\nmodels.T = { kind = "tree", cp = 7 }', "cp must be a number from 0 to 1"),
        ('text = "a"\nmodels.T = { cp = 0 }', "“kind” is missing"),
        ('text = "a"\nmodels = "tree"', "must be a table"),
        ('text = "a"\ndata = { file = "gone.csv" }', "There is no file “gone.csv”"),
        ('text = "a"\ndata = { sample = "iris", target = "Specie" }', "Did you mean “Species”"),
        ('text = "a"\ndata = { sample = "iris", positive = "rose" }', "no class name “rose”"),
        ('text = "a"\ndata = { sample = "iris", keep = { Species = ["rose"] } }', "no label “rose”"),
        ('text = "a"\ndata = { shape = "moons", rows = 1 }', "rows must be"),
        ('text = "a"\nvalidation = { folds = 1 }', "folds must be"),
        ('text = "a"\nthreshold = nan', "finite"),
        ('text = "a"\nrow = 2000', "only 1,309 rows"),
        ('text = "a"\noffer = ["k"]', "no setting “k”"),
        ('text = "a"\nquestion = "q"\nchoices = ["x", "y"]\nanswer = 3', "from 1 to 2"),
        ('text = "a"\nquestion = "q"\nanswer = "many"', "neither a number nor a quantity"),
        ('text = "a"\ntask = "t"\ngoal = "{auc} > 0.9"', "needs a “then”"),
        ('text = "a"\ntask = "t"\ngoal = "auc"\nthen.row = 2', "is no comparison"),
        ('text = "a"\ntask = "t"\ngoal = "{tp} > 499"\nthen.threshold = 0.9', "does not reach the goal"),
        ('text = "a"\ntask = "t"\ngoal = "{tp} > 1"\nthen.threshold = 0.1', "already met"),
    ],
)
def test_a_mistake_is_reported_by_step_with_its_cause(tmp_path, lines, cause):
    with pytest.raises(UserError) as raised:
        stage_of(tmp_path, OPENING + lines + "\n").set_up(1)
    assert str(raised.value).startswith("mine.lesson, step 2")
    assert cause in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_false_claim_is_pointed_out(tmp_path):
    staged = stage_of(
        tmp_path, OPENING + 'text = "a"\nclaims = ["3 < {leaves} < 4", "{leaves} >= 4"]'
    ).set_up(1)
    assert staged.doubts == ("This step's words may mislead. They count on 3 < {leaves} < 4 (here 4).",)


def test_undefined_values_meet_no_goal_and_near_perfect_is_not_rounded_up():
    assert not read_comparison("{ppv} != 1", ["A"]).holds(lambda _: None)
    assert read_template("{accuracy as percent}", ["A"]).filled(lambda _: 0.9996) == "99.96%"


def test_the_leak_comes_from_copies_on_both_sides_of_the_split():
    leaky, honest = shipped(10, 6).end.run_named(""), shipped(10, 7).end.run_named("")
    rare = leaky.data.y == 1
    _, twins = np.unique(leaky.data.x[rare], axis=0, return_inverse=True)
    assert np.bincount(twins).tolist() == [9] * 50
    assert all(len(set(leaky.on().folds[rare][twins == each])) > 1 for each in range(50))
    assert (len(honest.data), len(honest.training)) == (500, 900)


# Answers that a lesson's own claims cannot state, as they have no arithmetic.


def test_a_tenth_of_the_rows_gives_an_interval_three_times_as_wide():
    staged = shipped(3, 4)
    runs = [each.run_named("") for each in (staged.start, staged.end)]
    full, tenth = (np.ptp(summarise(run.on(), run.data.schema, 1, 0.5)["metrics"]["auc_ci"]) for run in runs)
    assert round(tenth / full) == 3
    assert "3 times" in staged.choices[int(staged.answer) - 1]


def test_sepals_confuse_versicolor_with_virginica():
    run = shipped(4, 7).end.run_named("")
    matrix = np.array(summarise(run.on(), run.data.schema, 0, 0.5)["matrix"])
    assert matrix[1, 2] + matrix[2, 1] > 0.9 * (matrix.sum() - matrix.trace())


def test_the_forest_is_too_modest():
    found = shipped(9, 6).end.run_named("").on()
    assert found.truth[abs(found.scores[:, 1] - 0.8) < 0.1].mean() > 0.88
    assert found.truth[abs(found.scores[:, 1] - 0.2) < 0.1].mean() < 0.12


def test_a_smaller_m_gives_worse_trees_that_are_less_alike_and_a_better_forest():
    training = shipped(12, 3).end.run_named("").training
    forest, bagging = (diversity(training, m, 1, Progress()) for m in (7, 57))
    assert forest.tree_error > bagging.tree_error
    assert forest.correlation < bagging.correlation
    assert forest.forest_error < bagging.forest_error
