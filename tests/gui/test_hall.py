import logging
import sys

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine import __version__
from engine.evaluation.text import TITLES
from engine.glossary import search, term_for, terms
from engine.models.parameters import Hidden
from engine.models.registry import learners
from engine.run import BALANCE, CALIBRATE, Partition
from gui.about import About
from gui.appearance import remembered_appearance
from gui.colours import DARK
from gui.faults import Faults, log_path
from gui.theme import theme
from gui.widgets.controls import Label, ShortLabel
from gui.widgets.glossary import Glossary, TermLabel

CTRL = Qt.KeyboardModifier.ControlModifier


def press(app, key, modifier=Qt.KeyboardModifier.NoModifier):
    app.window.activateWindow()
    app.wait_until(app.window.isActiveWindow)
    QTest.keyClick(app.window.focusWidget() or app.window, key, modifier)
    app.settle()


def test_every_metric_and_parameter_has_a_term():
    parameters = [BALANCE, CALIBRATE, *(p for method in learners() for p in method.parameters)]
    assert [p.name for p in parameters if not isinstance(p, Hidden) and not term_for(p.name)] == []
    for key, title in TITLES.items():
        assert term_for(title) is terms()[key]
        assert terms()[key].formula and terms()[key].r and terms()[key].sklearn


def test_search_puts_names_before_mentions():
    assert search("recall")[0].key == "sensitivity"
    assert search("max_depth")[0].key == "depth"
    assert search("zzz") == []


def test_a_setting_leads_to_its_term_by_click_and_by_f1(app):
    app.open("iris")
    app.click(next(label for label in app.sidebar.findChildren(TermLabel) if label.link.term == "cp"))
    glossary = app.window.findChild(Glossary)
    assert glossary.isVisible()
    assert glossary.title.text() == "Complexity parameter"
    glossary.close()
    app.sidebar.settings.form.fields["depth"].setFocus()
    press(app, Qt.Key.Key_F1)
    assert glossary.facts["In scikit-learn"].text() == "max_depth"


def test_presentation_mode_comes_and_goes_by_keys(app):
    app.open("iris")
    normal = app.host.caption.fontMetrics().height()
    press(app, Qt.Key.Key_F5)
    assert app.window.isFullScreen()
    assert not app.sidebar.isVisible()
    assert app.window.workbench.views.model.isVisible()
    assert app.host.caption.fontMetrics().height() > 1.2 * normal
    press(app, Qt.Key.Key_Escape)
    assert not app.window.isFullScreen()
    assert app.sidebar.isVisible()
    assert app.host.caption.fontMetrics().height() == normal


def test_presented_type_grows_with_the_screen(app):
    theme.choose(presenting=True)
    sizes = []
    for screen in ((1920, 1080), (1920, 1200), (1024, 768)):
        theme.present_on(QSize(*screen))
        sizes.append(theme.px(100))
    assert sizes == [150, 150, 130]


def on_a_projector(app, width=1024, height=768):
    theme.choose(presenting=True)
    app.window.menus.appearance.sidebar.setChecked(False)
    app.window.resize(width, height)
    app.settle()


def test_on_a_small_projector_the_samples_keep_their_titles(app):
    on_a_projector(app)
    for tile in app.window.start_page.tiles.values():
        title = next(each for each in tile.findChildren(Label) if each.text() == tile.accessibleName())
        assert title.width() >= title.sizeHint().width()


def test_on_a_small_projector_a_trees_title_says_which_it_is(app):
    app.open("titanic")
    app.add("bagging", trees=100)
    on_a_projector(app)
    title = app.show("tree").card.findChild(ShortLabel)
    assert title.within(title.width() + 1) == "Tree 1 of 100"
    app.click("Hide or show the side panel")
    assert app.host.caption.text().endswith("to predict “survived”.")


def test_in_a_low_plot_small_leaves_show_and_no_name_lies_on_a_bar(app):
    app.open("titanic")
    on_a_projector(app, 1280, 660)
    app.workspace.set_partition(Partition.TRAINING)
    plot = app.show("threshold").scores
    bars = [each for each in plot.drawn if isinstance(each, pg.BarGraphItem)]
    heights = [abs(plot.pixel(0, h).y() - plot.pixel(0, 0).y()) for h in bars[1].opts["height"]]
    assert len(heights) == 4 and min(heights) >= 2
    for name in (each for each in plot.drawn if isinstance(each, pg.TextItem)):
        middle = plot.mapFromScene(name.sceneBoundingRect().center()).y()
        assert abs(middle - plot.pixel(0, 0).y()) > max(heights) + theme.px(5)


def test_the_magnifier_sets_the_one_se_line_clear_of_the_lowest_point(app):
    app.open("titanic")
    on_a_projector(app, 1280, 660)
    plot, cps = app.show("tree").pruning.plot, app.workspace.run.model.cp_table
    app.click("Magnify the valley")
    assert plot.pixel(0, cps.xerror.min()).y() - plot.pixel(0, cps.one_se_limit).y() > 15


def test_coefficients_fit_a_low_projector(app):
    app.open("iris")
    app.add("logistic")
    on_a_projector(app, 1280, 640)
    view = app.show("coefficients")
    assert view.warning and view.height() == view.height_in_sight


def test_a_title_that_is_pointed_at_stays_bold(app):
    app.open("iris")
    title = app.show("tree").pruning.findChild(ShortLabel)
    weight = title.font().weight()
    for kind in (QEvent.Type.Enter, QEvent.Type.Leave):
        QApplication.sendEvent(title, QEvent(kind))
        assert (title.font().weight(), title.font().underline()) == (weight, kind == QEvent.Type.Enter)


def test_text_size_and_colours_are_remembered(app):
    press(app, Qt.Key.Key_Equal, CTRL)
    view_menu = app.window.menuBar().actions()[2].menu()
    next(action for action in view_menu.actions() if action.text() == "&Dark").trigger()
    assert theme.colours is DARK
    assert remembered_appearance() == ("dark", 1.1)


def test_about_gives_version_credits_and_licences(app):
    about = About(app.window)
    assert __version__ in about.name.text()
    assert "Fisher (1936)" in about.pages.widget(0).toPlainText()
    licences = about.pages.widget(1).toPlainText()
    for mention in ("NumPy Developers", "llvmlite", "LGPL", "Open Font License"):
        assert mention in licences


def test_an_unexpected_error_is_logged_and_saving_is_offered(app, monkeypatch, caplog):
    app.open("iris")
    saved = []
    monkeypatch.setattr(app.window.documents, "save", lambda: saved.append(True), raising=False)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    faults = Faults(app.window)
    sys.excepthook(KeyError, KeyError("lost"), None)
    logging.getLogger("timberline").removeHandler(faults.handler)
    faults.handler.close()
    caplog.clear()
    app.settle()
    assert "KeyError: 'lost'" in log_path().read_text(encoding="utf-8")
    app.click("Save my work…", within=faults.dialog)
    assert saved
