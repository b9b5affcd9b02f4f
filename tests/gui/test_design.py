"""What holds in every view: nothing cut off, and everything within reach of the keyboard."""

import pytest
import shiboken6
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidgetItem

from engine.glossary import term_for
from gui.text import shortened
from gui.theme import theme
from gui.widgets.case_editor import ValueField
from gui.widgets.controls import Picker, boxed, row
from gui.widgets.glossary import TermLink


def press(app, key):
    QTest.keyClick(QApplication.focusWidget(), key)
    app.settle()
    return QApplication.focusWidget()


@pytest.fixture
def titanic(app):
    app.window.activateWindow()
    app.wait_until(app.window.isActiveWindow)
    app.window.documents.open_sample("titanic")
    app.settle()
    return app


def test_a_stray_key_after_opening_changes_nothing(titanic):
    press(titanic, Qt.Key.Key_Down)
    assert titanic.workspace.choices.target == "survived" and titanic.workspace.history.count() == 0


def test_tab_goes_in_reading_order_and_changes_nothing(titanic):
    titanic.add("tree")  # its settings are made last
    view, steps = titanic.show("tuning"), titanic.workspace.history.count()
    titanic.sidebar.settings.remove.setFocus()
    names = []
    while (widget := press(titanic, Qt.Key.Key_Tab)) is not view.table:
        names.append(widget.accessibleName() or widget.text())
        assert len(names) < 100, "Tab never reaches the table"
    assert names[:7] == [
        "Complexity (cp)", "Prune", "Depth", "Rows to split", "More settings", "Views", "Setting to tune",
    ]  # fmt: skip
    assert titanic.workspace.history.count() == steps


def test_arrow_keys_work_a_row_of_choices(titanic):
    titanic.window.workbench.views.pages.buttons["tree"].setFocus()
    press(titanic, Qt.Key.Key_Right)
    assert titanic.workspace.view == "pick_split"


def test_automatic_settings_say_their_value(titanic):
    titanic.click("More settings")
    fields = titanic.sidebar.settings.form.fields
    assert fields["minsplit"].lineEdit().placeholderText() == "20 (automatic)"
    titanic.type(fields["minsplit"], "60")
    titanic.sidebar.settings.apply_edits()
    assert fields["minbucket"].lineEdit().placeholderText() == "20 (automatic)"
    titanic.workspace.set_params("Leaves", minsplit=None, minbucket=5)
    assert fields["minsplit"].lineEdit().placeholderText() == "15 (automatic)"


def test_the_lectures_sample_opens_on_its_matrix_and_names_its_source(app):
    app.window.documents.open_sample("threshold_example")
    app.settle()
    assert (
        app.workspace.view == "threshold" and "finds 75 of 115, with 19 false alarms" in app.host.view.caption
    )
    assert list(app.host.view.intervals["Sensitivity"].text().split(" to ")) == ["0.545", "0.749"]
    notes = app.show("data").notes.findChildren(type(app.host.caption))
    assert any(label.text().startswith("Source: Constructed") for label in notes)


def test_the_threshold_view_says_when_pooling_lowers_the_auc(titanic):
    titanic.workspace.set_params("A stump", depth=1)
    assert "The folds’ own AUCs average 0.76" in titanic.show("threshold").warning
    titanic.add("logistic")
    assert titanic.host.view.warning == ""


def test_a_projector_shows_all_tabs_columns_and_curves(titanic):
    for key in ("logistic", "lda", "knn", "baseline", "bayes"):
        titanic.add(key, name=f"A model of the kind that is called {key}" * (key == "bayes"))
    titanic.window.menus.appearance.sidebar.setChecked(False)
    theme.choose(presenting=True)
    titanic.window.resize(1024, 768)
    view, tabs = titanic.show("compare"), titanic.window.workbench.views.tabs
    titanic.settle()
    assert titanic.window.width() == 1024 and tabs.width() >= tabs.sizeHint().width()
    assert view.table.horizontalScrollBar().maximum() == 0
    assert view.table.viewport().height() % view.table.rowHeight(0) == 0
    assert view.roc.box.height() > 0.4 * view.roc.height()


def test_every_term_on_screen_is_in_the_glossary(titanic):
    titanic.add("forest", trees=5)
    for key in ("tree", "threshold", "calibration", "growth", "bootstrap", "votes", "importance", "compare"):
        titanic.show(key)
    terms = {link.term for link in titanic.window.findChildren(TermLink)}
    assert len(terms) > 20 and [term for term in terms if term_for(term) is None] == []


def test_the_tab_key_wraps_no_layout_item(app):
    """Such a wrapper outlives its item, and is then taken for whatever Qt puts at that address."""

    def wrapped():
        return sum(isinstance(each, QWidgetItem) for each in shiboken6.getAllValidWrappers())

    app.open("iris")
    app.sidebar.question.target.setFocus()
    before = wrapped()
    QTest.keyClick(app.sidebar.question.target, Qt.Key.Key_Tab)
    assert app.window.focusWidget() is app.sidebar.question.positive
    assert wrapped() == before


def test_a_shortened_condition_keeps_what_tells_it_from_the_next(app):
    metrics, name = QFontMetrics(theme.font()), "Type of insurance held on the day of admission"
    for answer in (" = private", " = none", " ≥ 9.5"):
        short = shortened(name + answer, metrics, 150)
        assert short.startswith("Type of") and short.endswith("…" + answer)
        assert metrics.horizontalAdvance(short) <= 150
    assert shortened("sex = " + name, metrics, 150).startswith("sex = Type of")
    assert shortened(name + " < -0.504712", metrics, 95).endswith("… < -0.504712")
    assert shortened("sex = male", metrics, 150) == "sex = male"
    assert len({shortened(f"total_intl_{end}", metrics, 70) for end in ("calls", "charge", "minutes")}) == 3


def test_missing_values_are_counted_in_the_rows_that_the_filters_keep(titanic):
    table = titanic.show("data").columns.table
    assert table.texts()[3] == ["age", "Number", "Predictor", "263"]
    titanic.click("Filter…")
    asked = QApplication.activeModalWidget()
    titanic.pick(asked.column, "age")
    titanic.type(asked.value, "18")
    assert table.texts()[3][-1] == "0"


def test_a_small_value_in_a_case_shows_its_exponent(app, tmp_path):
    path = tmp_path / "doses.csv"
    path.write_text("dose,ill\n-0.00009233470948,yes\n1.5,no\n2.5,no\n", encoding="utf-8")
    app.open(path, "ill")
    field = app.show("predict").findChild(ValueField).input
    assert field.text() == "-9.2335e-05" and field.value == -0.00009233470948
    assert field.fontMetrics().horizontalAdvance(field.text()) < field.lineEdit().width()


def test_an_error_rate_reads_the_same_in_every_view(titanic):
    assert {line[0]: line[-1] for line in titanic.show("threshold").metrics.texts()}["Error rate"] == "21.8%"
    titanic.add("forest", trees=5)
    assert titanic.show("growth").table.texts()[1][:3] == ["Tree", "1", "21.8%"]
    titanic.workspace.select(0)
    assert {line[0]: line[2] for line in titanic.show("tuning").table.texts()}["0.01"] == "21.85%"


def test_the_keyboard_marks_a_box_on_the_map(app):
    app.open("iris")
    plot = app.show("map").panels[0].plot
    for key in [Qt.Key.Key_Left, Qt.Key.Key_Down] * 60:  # into the corner, where the setosas are
        QTest.keyClick(plot, key)
    for key in [Qt.Key.Key_Right] * (round(plot.box.width()) // 30) + [Qt.Key.Key_Up] * 60:
        QApplication.sendEvent(plot, QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.ShiftModifier))
    QTest.keyRelease(plot, Qt.Key.Key_Shift)
    app.settle()
    assert sorted(app.workspace.marks.row_ids) == list(range(50))


def test_the_keyboard_picks_a_residual(app):
    app.open("concrete")
    view, scored = app.show("residuals"), app.workspace.predictions
    worst = abs(scored.truth - scored.scores).argmax()
    plot = view.residuals
    aim = plot.pixel(scored.scores[worst], scored.truth[worst] - scored.scores[worst])
    away = aim - plot.pixel(*plot.box.viewRect().center().toTuple())
    for pixels, back, forth in (
        (away.x(), Qt.Key.Key_Left, Qt.Key.Key_Right),
        (away.y(), Qt.Key.Key_Up, Qt.Key.Key_Down),
    ):
        for _ in range(round(abs(pixels) / 10)):
            QTest.keyClick(plot, back if pixels < 0 else forth)
    QTest.keyClick(plot, Qt.Key.Key_Space)
    assert worst in app.workspace.marks.row_ids and view.drawer.isVisible()


def test_a_large_window_gives_the_tree_and_its_panel_more_room(titanic):
    view = titanic.show("tree")
    size, width = view.canvas.camera.scale.size, view.panel.width()
    titanic.window.resize(1920, 1080)
    titanic.settle()
    assert view.canvas.camera.scale.size > 1.25 * size and view.panel.width() > 1.25 * width


def test_an_odds_ratio_near_1_keeps_its_digits(app, tmp_path):
    path = tmp_path / "incomes.csv"
    # One in four buys at the lower income and three in four at the higher: 9 times the odds for 1,000,000.
    path.write_text("income,buys\n" + "0,no\n1000000,yes\n" * 9 + "0,yes\n1000000,no\n" * 3, encoding="utf-8")
    app.open(path, "buys")
    app.add("logistic")
    assert app.show("coefficients").table.texts()[2][5] == f"{9**1e-6:.8g}" == "1.0000022"


def test_the_cards_stay_put_from_page_to_page(titanic):
    titanic.show("tree")
    top = titanic.host.y()
    titanic.show("threshold")
    assert titanic.host.y() == top


def test_marks_can_be_cleared_from_any_view(titanic):
    assert not titanic.window.status.unmark.isVisible()
    matrix = titanic.show("threshold").matrix
    QTest.mouseClick(matrix, Qt.MouseButton.LeftButton, pos=matrix.cell_rect((0, 1)).center().toPoint())
    assert "97 rows marked" in titanic.show("map").caption
    titanic.click("Unmark 97 rows")
    assert "marked" not in titanic.host.view.caption and not titanic.window.status.unmark.isVisible()
    assert not titanic.show("threshold").drawer.isVisible()


def test_the_cp_table_keeps_its_chosen_row_in_sight(app):
    app.open("concrete")
    table = app.show("tree").pruning.table
    for height in (560, 900, 620):
        app.window.resize(1280, height)
        app.settle()
        assert table.viewport().rect().contains(table.visualRect(table.currentIndex()))


def test_a_picker_takes_spare_room_for_long_names_and_gives_it_up_first(application):
    long, short = (
        Picker("a", {0: "A name that is far too long for the usual width"}),
        Picker("b", {0: "Refit"}),
    )
    bar = boxed(row(long, short, None))
    bar.resize(900, 40)
    bar.show()
    assert long.width() > long.fontMetrics().horizontalAdvance(long.currentText()) + 35
    bar.resize(250, 40)
    assert short.width() == short.sizeHint().width() and long.width() < 200
    bar.hide()


def test_a_button_does_not_stay_lit_after_its_menu_closes(app):
    app.open("kyphosis")
    add = app.sidebar.models.add
    add.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    add.menu().popup(app.window.pos())
    QTest.keyClick(add.menu(), Qt.Key.Key_Escape)
    assert not add.underMouse()


def test_the_plots_stay_still_when_the_caption_gets_shorter_during_a_drag(app):
    app.open("kyphosis")
    view = app.show("threshold")
    view.say("Many words. " * 30)
    app.settle()
    height = view.height()
    on_curve = view.roc.mapTo(app.window, view.roc.pixel(0.5, 0.9))
    QTest.mousePress(app.window.windowHandle(), Qt.MouseButton.LeftButton, pos=on_curve)
    app.settle()
    assert "Many" not in view.caption and view.height() == height
    QTest.mouseRelease(app.window.windowHandle(), Qt.MouseButton.LeftButton, pos=on_curve)
    app.settle()
    assert view.height() > height
