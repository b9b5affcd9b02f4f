import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea

from engine.lessons.catalogue import catalogue
from gui.theme import theme
from gui.widgets.card import Card
from tests.gui.dialogs import answering, choose
from tests.support import data_path

OWN = """title = "<b>Mine</b> & yours"
[[step]]
title = "One"
data = { sample = "iris" }
text = "{rows} flowers, age<30"
[[step]]
title = "Two"
text = "{missing for Petal}"
[[step]]
title = "Three"
view = "map"
controls = { Mistaks = false }
text = "Still works."
"""


def start(app, lesson, step=1):
    app.window.course.open(catalogue()[lesson - 1].path, step - 1)
    return settled(app)


def settled(app):
    app.settle()
    player = app.window.course.player
    app.wait_until(lambda: not player.controls.waiting)
    app.settle()
    return player


def press(app, key, modifier=Qt.KeyboardModifier.NoModifier):
    app.window.activateWindow()
    app.wait_until(app.window.isActiveWindow)
    QTest.keyClick(app.window.focusWidget() or app.window, key, modifier)
    app.settle()


def is_whole(app, player, view):
    """The step's view is drawn, with no complaint, and neither it nor the words need scrolling."""
    assert (app.workspace.view, app.host.live, player.page.warning.text()) == (view, True, "")
    area = app.host.view.parentWidget().parentWidget()
    assert isinstance(area, QScrollArea)
    bars = (area.horizontalScrollBar(), player.page.area.verticalScrollBar())
    return not any(bar.maximum() for bar in bars)


def own_work(app):
    app.open("penguins")
    app.workspace.set_params("Shallower", depth=1)
    app.add("lda")
    app.add("baseline")
    app.workspace.history.undo()
    app.workspace.select(0)
    app.settle()
    return app.workspace.analysis, app.workspace.run


@pytest.mark.parametrize("listing", catalogue(), ids=lambda each: each.path.stem)
def test_every_step_of_every_lesson_plays(app, listing):
    app.click(f"{listing.number}. {listing.title}")
    player = settled(app)
    page = player.page
    assert 5 <= len(player.lesson.steps) <= 8
    for step in player.lesson.steps:
        staged = player.staged
        assert staged, page.warning.text()
        assert (player.panel.title.text(), page.outcome.isVisible()) == (step.title, False)
        assert is_whole(app, player, step.start.view), step.title
        if step.task:
            app.click("Show me")
        elif staged.choices:
            app.click(page.asking.choices[int(staged.answer) - 1])
        else:
            app.type(page.asking.field, staged.answer_text)
        settled(app)
        assert page.verdict.text().startswith("Done." if step.task else "Right."), step.title
        assert page.explanation.isVisible() and page.explanation.text() == staged.explanation
        assert "undefined" not in staged.text + staged.explanation
        assert is_whole(app, player, step.end.view), step.title
        app.click(player.panel.next)
        settled(app)
    assert (app.window.size().width(), app.window.size().height()) == (1280, 720)
    if listing is catalogue()[-1]:
        assert not app.window.course.active and app.window.start_page.isVisible()
    else:
        assert player.lesson.path == catalogue()[listing.number].path


def test_the_start_page_lists_thirteen_lessons_without_scrolling(app):
    assert len(catalogue()) == 13
    assert app.window.start_page.findChild(QScrollArea).verticalScrollBar().maximum() == 0


def test_a_task_follows_a_real_drag(app):
    page, roc = start(app, 3).page, app.host.view.roc
    app.drag(roc, (0.2, 0.7), (0.3, 0.8))
    assert page.asking.reading.text().startswith("Sensitivity: 0.") and not page.outcome.isVisible()
    app.drag(roc, (0.3, 0.8), (0.9, 0.98))
    found = app.workspace.predictions
    cleared = (found.scores[found.truth == 0, 1] <= app.workspace.threshold).mean()
    assert page.verdict.text() == "Done."
    assert f"(victims recognised) of {cleared:.3f}, down from 0.844" in page.explanation.text()
    app.drag(roc, (0.9, 0.98), (0.1, 0.6))
    assert not page.outcome.isVisible()


@pytest.mark.parametrize(
    ("lesson", "step", "buttons"),
    [
        (6, 1, ["Show CART’s choice", "Go to CART’s split", "Keep this split"]),
        (7, 4, ["Smallest error"]),
        (7, 6, ["New folds"]),
        (9, 5, ["Isotonic"]),
    ],
)
def test_a_task_is_done_with_the_views_own_buttons(app, lesson, step, buttons):
    player = start(app, lesson, step)
    for text in buttons:
        assert not player.page.outcome.isVisible()
        app.click(text)
    assert (player.page.verdict.text(), player.page.explanation.text()) == (
        "Done.",
        player.staged.explanation,
    )


def test_only_new_folds_meet_the_task_of_dealing_again(app):
    page = start(app, 7, 6).page
    app.click("Full tree")
    assert page.asking.reading.text() == "Leaves by the 1-SE rule: 67" and not page.outcome.isVisible()


def test_a_step_can_pick_a_column_a_node_and_a_prevalence(app):
    start(app, 8)
    assert any(card.title == "age, by survived" for card in app.host.view.findChildren(Card))
    start(app, 8, 5)
    assert app.host.view.node.lists.value == "surrogates" and len(app.workspace.marks.row_ids) == 466
    start(app, 1, 6).reveal()
    settled(app)
    assert app.host.view.prevalence == 0.3


def test_an_answer_needs_no_click_and_moves_no_picture(app):
    theme.choose(presenting=True)
    player = start(app, 2, 2)
    panel, page = player.panel, player.page
    assert (panel.name.isVisible(), panel.name.text()) == (True, "2. The confusion matrix")
    places = app.host.geometry(), [choice.x() for choice in page.asking.choices]
    press(app, Qt.Key.Key_B)
    assert page.verdict.text() == "Right."
    assert (app.host.geometry(), [choice.x() for choice in page.asking.choices]) == places
    app.click("Next")
    for key in (*"0.798", Qt.Key.Key_Return):
        press(app, key)
    assert (page.verdict.text(), app.host.geometry()) == ("Right. It is 79.8%.", places[0])


def test_a_setting_in_the_panel_refits_and_meets_the_goal(app):
    page = start(app, 5, 3).page
    app.type(page.asking.settings.fields["k"], "250")
    assert app.workspace.run.model.k == 250 and not page.outcome.isVisible()
    app.type(page.asking.settings.fields["k"], "21")
    assert page.explanation.text().startswith("With k = 21,")


def test_wrong_answers_are_told_so_and_the_picture_is_put_back(app):
    player = start(app, 2)
    page = player.page
    app.type(page.asking.field, "lots")
    assert page.asking.reading.text().startswith("Type a number") and not page.outcome.isVisible()
    app.workspace.set_threshold(0.7)
    app.type(page.asking.field, "19")
    assert (page.verdict.text(), app.workspace.threshold) == ("Not quite. It is 40.", 0.5)
    app.click("Next")
    app.click("75 / (75 + 19)")
    assert page.verdict.text() == "Not quite."
    assert [choice.letter.text() for choice in page.asking.choices] == ["✗", "✓", "c)"]


def test_a_step_is_the_same_however_it_is_reached(app):
    player = start(app, 5, 2)
    text, analysis = player.page.text.text(), app.workspace.analysis
    app.click("Truth")
    choose(player.panel.steps, "6.")
    choose(player.panel.steps, "3.")
    settled(app)
    app.click("Back")
    assert (player.page.text.text(), app.workspace.analysis) == (text, analysis)
    assert not app.host.view.truth.isChecked()


def test_the_keyboard_alone_takes_a_step(app):
    player = start(app, 2)
    press(app, Qt.Key.Key_Right, Qt.KeyboardModifier.AltModifier)
    assert player.index == 1
    for key in (Qt.Key.Key_F6, Qt.Key.Key_Tab, Qt.Key.Key_Tab, Qt.Key.Key_Space):
        press(app, key)
    assert (player.index, player.page.verdict.text()) == (1, "Right.")
    press(app, Qt.Key.Key_Space)
    press(app, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    assert (player.index, player.page.verdict.text()) == (2, "It is 79.8%.")


def test_own_work_comes_back_with_its_history(app):
    analysis, run = own_work(app)
    start(app, 2)
    app.workspace.add_model(analysis.models[0].spec)
    start(app, 6)
    app.workspace.add_model(analysis.models[0].spec)
    app.settle()
    assert not app.sidebar.isVisible() and not app.window.isWindowModified()
    app.click("Leave the lesson")
    assert (app.workspace.analysis, app.workspace.run) == (analysis, run)
    assert app.sidebar.isVisible() and app.window.isWindowModified() and app.host.live
    app.workspace.history.redo()
    assert [entry.name for entry in app.workspace.models] == ["Tree", "LDA", "Baseline"]
    app.workspace.history.setIndex(0)
    assert [entry.spec.params for entry in app.workspace.models] == [{}]


@pytest.mark.parametrize("leaving", ["quit", "open"])
def test_quitting_or_opening_a_file_asks_about_the_users_own_work(app, leaving):
    analysis, _ = own_work(app)
    start(app, 2, 3)
    with answering("Cancel") as asked:
        app.window.close() if leaving == "quit" else app.window.documents.open(data_path("iris"))
    app.settle()
    assert "penguins.csv" in asked[0]
    assert app.window.isVisible() and settled(app).panel.title.text() == "Start from the prediction"
    app.click("Leave the lesson")
    assert app.workspace.analysis == analysis and app.window.isWindowModified()


def test_work_that_could_not_be_saved_stays_on_show_with_the_reason(app, tmp_path):
    analysis, _ = own_work(app)
    app.window.documents.keeper.document.path = tmp_path / "gone" / "mine.timberline"
    start(app, 2)
    with answering("Save"):
        app.window.close()
    app.settle()
    assert app.workspace.analysis == analysis and app.window.banner.isVisible()


def test_own_work_stays_autosaved_during_a_lesson(app):
    keeper = app.window.documents.keeper
    keeper.autosaver.enabled = True
    own_work(app)
    copy = keeper.document.autosave
    start(app, 2)
    app.wait_until(copy.exists)
    app.click("Next")
    assert copy.exists()


def test_a_lessons_changes_cause_no_question(app):
    app.open("penguins")
    start(app, 7)
    app.click("Full tree")
    with answering():
        app.window.documents.open(data_path("iris"))
        app.settle()
    assert app.workspace.analysis.table.name == "iris.csv" and not app.window.course.active


def test_a_dropped_lesson_opens_and_its_mistakes_stay_in_their_steps(app, tmp_path):
    path = tmp_path / "Mine.LESSON"
    path.write_text(OWN, encoding="utf-8")
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(path)])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, files, *buttons))
    page = settled(app).page
    assert page.text.text() == "150 flowers, age<30"
    app.click("Next")
    assert page.warning.text().startswith("Mine.LESSON, step 2 (“Two”): {missing for Petal}: There is no")
    app.click("Next")
    settled(app)
    assert (
        "step 3 (“Three”): This view has no control “Mistaks”. Did you mean “Mistakes”" in page.warning.text()
    )
    path.write_text(OWN.replace("Mistaks", "Mistakes"), encoding="utf-8")
    choose(app.window.menus.lessons, "Read the file again")
    settled(app)
    assert (page.text.text(), page.warning.text()) == ("Still works.", "")
    assert not app.host.view.mistakes.isChecked()


def test_a_long_title_does_not_widen_a_strip(app, tmp_path):
    path = tmp_path / "mine.lesson"
    path.write_text(OWN.replace('"One"', f'"{"A long title. " * 9}"'), encoding="utf-8")
    theme.choose(presenting=True)
    app.window.course.open(path)
    panel = settled(app).panel
    assert (panel.strip, app.window.width(), panel.place.text()) == (True, 1280, "Step 1 of 3")


def test_a_broken_lesson_changes_nothing(app, tmp_path):
    analysis, _ = own_work(app)
    path = tmp_path / "mine.lesson"
    path.write_text(OWN.replace('"map"', '"mapp"'), encoding="utf-8")
    with answering(path):
        choose(app.window.menus.lessons, "Open a lesson file")
    app.settle()
    assert app.window.banner.message.text().startswith("mine.lesson, step 3 (“Three”): There is no view")
    assert app.workspace.analysis == analysis and not app.window.course.active


def test_a_cancelled_step_says_so_and_can_be_started_again(app):
    player = start(app, 2)
    player.go_to(4)
    app.workspace.cancel()
    app.settle()
    assert player.page.warning.text().startswith("Cancelled")
    app.click("Start this step again")
    assert app.workspace.analysis.table.name == "titanic.csv"


def test_on_a_small_projector_the_lesson_is_a_strip(app):
    player = start(app, 3, 5)
    theme.choose(presenting=True)
    app.window.resize(1024, 768)
    press(app, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    assert player.panel.width() == app.window.width() == 1024
    assert player.panel.place.text() == "Lesson 3, step 5 of 7"
    assert is_whole(app, player, "threshold") and app.host.height() > 450
    press(app, Qt.Key.Key_PageDown)
    assert player.index == 5
    press(app, Qt.Key.Key_L, Qt.KeyboardModifier.ControlModifier)
    assert not player.page.isVisible() and app.window.workbench.views.tabs.isVisible()
    assert app.window.status.isVisible()


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)])
def test_the_tallest_step_fits_a_projector_with_its_answer_under_its_question(app, size):
    theme.choose(presenting=True)
    app.window.resize(*size)
    player = start(app, 4, 6)
    press(app, Qt.Key.Key_PageDown)
    settled(app)
    assert is_whole(app, player, "coefficients") and not app.host.view.table.verticalScrollBar().maximum()
    assert player.page.verdict.text() == "It is 4." and len(app.host.view.table.cells.order) == 4
    assert player.page.outcome.y() > player.page.asking.y()


def test_a_tree_of_an_ensemble_fits_a_small_projector(app):
    theme.choose(presenting=True)
    app.window.resize(1024, 768)
    assert is_whole(app, start(app, 12), "tree")
    app.window.resize(1280, 720)
    app.settle()
    rivals = app.host.view.node.rivals
    assert rivals.viewport().height() >= 2 * rivals.rowHeight(0)


def test_a_clicker_shows_each_answer_before_it_goes_on(app):
    player = start(app, 3, 6)
    theme.choose(presenting=True)
    seen = []
    for _ in range(4):
        press(app, Qt.Key.Key_PageDown)
        settled(app)
        seen.append((player.lesson.path.name[:2], player.index + 1, player.page.outcome.isVisible()))
    assert seen == [("03", 6, True), ("03", 7, False), ("03", 7, True), ("04", 1, False)]


def test_the_sidebar_fits_into_a_lesson_without_widening_the_window(app):
    player = start(app, 3)
    for shown in (True, False):
        press(app, Qt.Key.Key_B, Qt.KeyboardModifier.ControlModifier)
        assert (app.sidebar.isVisible(), player.panel.strip, app.window.width()) == (shown, shown, 1280)
        assert app.window.workbench.views.tabs.isVisible()


@pytest.mark.parametrize("step", [2, 4])
def test_in_a_strip_the_task_and_its_reading_keep_to_one_line(app, step):
    theme.choose(presenting=True)
    app.window.resize(1024, 768)
    asking = start(app, 7, step - 1).page.asking
    press(app, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    for label in (asking.prompt, asking.reading):
        assert 0 < label.fontMetrics().horizontalAdvance(label.text()) <= label.width()
