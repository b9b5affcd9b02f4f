import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QColor, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication

from gui.colours import DARK, LIGHT
from gui.theme import theme
from gui.widgets.card import Card
from tests.gui.dialogs import answering, choose, file_menu


def card_of(view, title):
    return next(card for card in view.findChildren(Card) if card.title == title)


def saved(app, card, kind, path):
    with answering(path):
        choose(card.export_menu, f"Save as {kind}")
    app.settle()
    return path


def share_of(image, colour):
    pixels = np.frombuffer(image.convertToFormat(QImage.Format.Format_RGB32).constBits().tobytes(), np.uint32)
    return (pixels == QColor(colour).rgb()).mean()


def svg_texts(path):
    """Those outside the plot's clipped area."""
    return [text.text for text in ElementTree.parse(path).findall("./{*}g/{*}g/{*}text")]


def test_a_figure_leaves_a_dark_window_in_paper_colours_with_its_legend(app, tmp_path):
    (tmp_path / "a.csv").write_text(
        "x,y\n" + "".join(f"{n},{'<=5&' if n % 7 < 3 else 'b'}\n" for n in range(90))
    )
    theme.choose("dark")
    app.open(tmp_path / "a.csv")
    card = card_of(app.show("threshold"), "Scores by class")
    choose(card.export_menu, "Copy the figure")
    image = QGuiApplication.clipboard().image()
    assert image.width() > 2.9 * card.content.width()
    assert share_of(image, "white") > 0.5
    assert share_of(image, LIGHT.classes[0]) > 0.001
    assert share_of(image, DARK.classes[0]) == share_of(image, DARK.surface) == 0
    assert QImage(str(saved(app, card, "PNG", tmp_path / "f.png"))).size() == image.size()
    assert {"Scores by class", "Truly <=5&", "Truly b"} <= set(
        svg_texts(saved(app, card, "SVG", tmp_path / "f.svg"))
    )
    drawing = (tmp_path / "f.svg").read_text(encoding="utf-8")
    assert ("non-scaling" in drawing, drawing.count("clip-path="), "#010203" in drawing) == (False, 1, False)
    pdf = saved(app, card, "PDF", tmp_path / "f.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/Subtype /Image" not in pdf
    assert theme.colours is DARK


def test_a_tree_is_saved_whole(app, tmp_path):
    app.open("spam")
    app.workspace.set_params("Grow", cp=0.002)
    card = next(card for card in app.show("tree").findChildren(Card) if hasattr(card.content, "paint_whole"))
    texts = svg_texts(saved(app, card, "SVG", tmp_path / "tree.svg"))
    tree, names = app.workspace.run.model.tree, app.workspace.run.data.schema.names
    for variable in set(tree.variable[~tree.is_leaf]):
        assert any(names[variable] in text for text in texts if text)


@pytest.mark.parametrize(("view", "title"), [("threshold", "Confusion matrix"), ("compare", "Models")])
def test_a_table_copies_and_saves_with_formulas_as_text(app, tmp_path, view, title):
    (tmp_path / "a.csv").write_text("x,y\n" + "".join(f"{n},{'=A1' if n < 30 else 'b'}\n" for n in range(90)))
    app.open(tmp_path / "a.csv")
    app.add("baseline", "=B2")
    card = card_of(app.show(view), title)
    choose(card.export_menu, "Copy the table")
    copied = QGuiApplication.clipboard().mimeData()
    text = saved(app, card, "CSV", tmp_path / "t.csv").read_text(encoding="utf-8-sig")
    assert "<table>" in copied.html()
    assert text.replace('"', "") == copied.text().replace("\t", ",")
    assert re.search("=A1|=B2", text) and not re.search("(^|,)=", text, re.MULTILINE)


def test_the_code_is_shown_and_saved_with_its_data(app, tmp_path):
    app.open("kyphosis")
    choose(file_menu(app.window), "Show the code")
    app.settle()
    dialog = QApplication.activeModalWidget()
    assert "rpart(Kyphosis ~ ." in dialog.code.toPlainText()
    app.click("Python (scikit-learn)", dialog)
    shown = dialog.code.toPlainText()
    with answering(tmp_path, beside=dialog):
        app.click("Save with the data…", dialog)
    assert (tmp_path / "kyphosis code" / "analysis.py").read_text(encoding="utf-8") == shown
    assert len((tmp_path / "kyphosis code" / "data.csv").read_text(encoding="utf-8").splitlines()) == 82


def test_a_title_keeps_a_name_that_reads_like_an_instruction(app, tmp_path):
    app.open("iris")
    card = card_of(app.show("threshold"), "Scores by class")
    card.set_title("Split: press < 3")
    assert "Split: press < 3" in svg_texts(saved(app, card, "SVG", tmp_path / "f.svg"))
