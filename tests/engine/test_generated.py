import numpy as np
import pytest
from scipy.stats import multivariate_normal

from engine.analysis import ModelEntry
from engine.data.prepare import prepare
from engine.errors import UserError
from engine.maps import painting
from engine.maps.generated import SHAPE, Recipe, generate
from engine.maps.starting import choices_for, generated_project
from engine.project.opening import open_project
from engine.project.saving import save_project
from engine.run import Spec

CLASS_SHAPES = [shape for shape in SHAPE.options if shape != "curve"]


@pytest.mark.parametrize("shape", SHAPE.options)
def test_a_seed_fixes_the_rows_and_the_table_prepares_as_the_recipe_says(shape):
    table = generate(shape, rows=60, seed=4)
    assert np.array_equal(table.values, generate(shape, rows=60, seed=4).values)
    assert not np.array_equal(table.values, generate(shape, rows=60, seed=5).values)
    data = prepare(table, choices_for(table)).data
    assert len(data) == 60 and table.truth_for(data) == table.recipe


@pytest.mark.parametrize(
    ("shape", "rows", "share", "sizes"),
    [
        ("blobs", 20_000, 0.001, [19_980, 20]),
        ("xor", 10, 0.0001, [9, 1]),
        ("three_blobs", 10, 0.99, [1, 8, 1]),
    ],
)
def test_class_sizes_are_exact_and_never_zero(shape, rows, share, sizes):
    assert np.bincount(generate(shape, rows=rows, share=share).values[-1].astype(int)).tolist() == sizes


def test_the_truth_is_bayes_rule():
    x = np.random.default_rng(0).normal(size=(50, 2))
    a, b = (multivariate_normal(mean, (0.4 * 2.7) ** 2).pdf(x) for mean in ((-0.9, -0.7), (0.9, 0.7)))
    truth = Recipe("blobs", rows=100, noise=0.4, share=0.2).truth(x)
    assert truth[:, 1] == pytest.approx(0.2 * b / (0.8 * a + 0.2 * b))


@pytest.mark.parametrize("shape", CLASS_SHAPES)
def test_the_truth_is_calibrated_on_the_rows_drawn(shape):
    recipe = Recipe(shape, rows=12_000, noise=0.5, share=0.3)
    data = recipe.draw()
    chance = recipe.truth(data.x)[:, 1]
    for group in np.array_split(np.argsort(chance), 6):
        assert np.mean(data.y[group] == 1) == pytest.approx(chance[group].mean(), abs=0.035)


@pytest.mark.parametrize("settings", [{"shape": "spiral"}, {"rows": 10**7}, {"noise": 0}, {"share": 1}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(UserError, match=f"^{next(iter(settings))} must be"):
        generate(**settings)


def test_painting_makes_a_new_table_whose_truth_is_unknown():
    table = generate("blobs", rows=20)
    painted = painting.with_row_moved(painting.with_row(table, (3, -3), 1), 0, (-3, 3))
    assert np.transpose(painted.values)[[0, -1]].tolist() == [[-3, 3, table.values[2][0]], [3, -3, 1]]
    assert np.array_equal(table.values, generate("blobs", rows=20).values)
    assert painted.truth_for(prepare(painted, choices_for(painted)).data) is None
    assert len(painting.without_rows_near(painted, (3, -3), (0.01, 0.01))) == 20


def test_erasing_spares_one_row_of_each_class():
    assert sorted(painting.without_rows_near(generate("three_blobs"), (0, 0), (99, 99)).values[2]) == [
        0,
        1,
        2,
    ]


def test_models_carry_over_unless_they_are_tied_to_the_old_table():
    specs = [Spec("lda"), Spec("forest", {"trees": 9}), Spec("column", {"column": "age"})]
    models = [ModelEntry(k, spec.learner, spec) for k, spec in enumerate(specs)]
    assert generated_project(generate("moons"), "map", models).analysis.models == tuple(models[:2])
    assert generated_project(generate("curve"), "map", models, 0).analysis.models == (models[1],)


def test_a_saved_project_can_still_be_painted_and_knows_its_truth(tmp_path):
    table = generate("xor", noise=1, share=0.2)
    save_project(generated_project(table, "map"), tmp_path / "saved")
    project = open_project(tmp_path / "saved")
    assert project.analysis.table.truth_for(project.prepared.data) == table.recipe
