import numpy as np


def test_a_new_sample_refits_both_models_and_generated_data_adds_the_parts(app, monkeypatch):
    monkeypatch.setattr(app.window.documents, "may_discard", lambda: True)
    app.open("iris")
    view = app.show("bias_variance")
    before = view.series[0].refits[-1]
    app.click("New sample")
    tree, forest = (series.refits[-1] for series in view.series)
    assert view.series[0].refits[-2] is before and view.cards[0].title == "Deep tree, sample 5"
    assert np.array_equal(tree.scatter.x, forest.scatter.x) and round(np.sum(tree.sizes**2)) == 150
    assert "with replacement" in view.caption and view.parts.found is None

    assert view.parts.isHidden() and "use Generate data" in view.caption
    app.click("Generate data")
    view = app.host.view
    found = view.parts.found
    assert "drawn afresh" in view.caption and found.parameter.name == "depth"
    assert found.bias_squared[0] > 5 * found.bias_squared[-1] and found.variance[-1] > found.variance[0]
    assert 1 < found.best < 12 and f"least when depth is {found.best}" in view.caption
