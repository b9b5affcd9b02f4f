import html
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from engine import __version__
from engine.evaluation.summary import headline
from engine.evaluation.text import metric_text
from engine.project.description import model_account, rule_rows
from engine.project.opening import open_project
from engine.run import Spec
from engine.trees.chart import chart_of
from gui.report import markup
from gui.report.command import write_report
from gui.report.listing import listing_of
from gui.report.paging import paged
from gui.report.strips import Strip
from gui.widgets.rows_table import RowsTable
from main import main
from tests.gui.dialogs import answering, choose, file_menu
from tests.projects.make import FOLDER
from tests.support import dataset, fit


def kept(name, *ids):
    project = open_project(FOLDER / __version__ / f"{name}.timberline")
    pairs = [(e, run) for e, run in zip(project.analysis.models, project.runs, strict=True) if e.id in ids]
    models, runs = zip(*pairs, strict=True)
    return replace(
        project, analysis=replace(project.analysis, models=models), runs=runs, selected=models[0].id
    )


@pytest.mark.parametrize("name", ["three_classes", "numbers"])
def test_the_web_page_stands_alone_and_has_the_facts(app, tmp_path, name):
    project = kept(name, 0)
    write_report(project, tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert {source[:22] for source in re.findall('(?:src|href)="(.*?)"', page)} == {"data:image/png;base64,"}
    text = html.unescape(page).replace("\xa0", " ")
    metric, value = headline(project.runs[0].on(project.partition), 0)
    assert re.search(f">{metric}</td><td[^>]*>{metric_text(metric.lower(), value)}<", text)
    for fact in (
        str(project.prepared.account),
        "The seed is 1.",
        f"Timberline {__version__}",
        "(cp): 0.01",
        "1) root",
        "If all of these hold",
        "One-standard-error rule",
    ):
        assert fact in text


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_the_pdf_has_every_section_and_ends_no_page_on_a_heading(app, tmp_path):
    project = kept("two_classes", 0, 2, 5)
    write_report(project, tmp_path / "r.pdf")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "r.pdf", "-"], encoding="utf-8")
    sections = ["Data", "Method", "The models compared", *(entry.name for entry in project.analysis.models)]
    sections.append("Terms")
    assert re.findall(r"^\W*\d\. (.*)", text, re.MULTILINE) == sections
    figures = re.findall(r"Figure (\d+):", text)
    assert "(1 − specificity)" in text  # in a figure
    assert text.count("DeLong’s interval for the AUC.") == 1
    assert len(figures) > 5 and figures == [str(n + 1) for n in range(len(figures))]
    for page in text.split("\f")[:-1]:
        *_, last, footer = filter(None, map(str.strip, page.splitlines()))
        assert "Page " in footer and not re.match(
            r"\d\. |How well|What it has|The model as|\* denotes|CP ", last
        )


@pytest.mark.skipif(not shutil.which("pdfimages"), reason="needs poppler")
def test_the_pdfs_figures_are_vectors_with_names_in_full(app, tmp_path):
    name = "Temperature at the inversion base"
    rows = "".join(f"{n - 9}.5,{n % 7},{n // 9}.5\n" for n in range(200))
    (tmp_path / "a.csv").write_text(f"{name},day,ozone\n" + rows, encoding="utf-8")
    app.open(tmp_path / "a.csv")
    app.workspace.remove_model()
    app.add("forest", trees=5)
    write_report(app.workspace.snapshot(), tmp_path / "r.pdf")
    assert len(subprocess.check_output(["pdfimages", "-list", tmp_path / "r.pdf"]).splitlines()) == 2
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "r.pdf", "-"], encoding="utf-8")
    figure = text.partition("By splits")[2].partition("Figure")[0]
    assert all(word in figure for word in name.split()) and "…" not in figure
    assert "-9.5 to 190.5" in text
    assert "(m): 1 (automatic)" in text and re.search(r"RMSE +Root mean squared error\. The typical", text)


def test_the_window_writes_a_report_with_no_display_and_keeps_users_text_as_text(app, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text(
        "<i>x,<b>y\n" + "".join(f"{n},{'<=5&' if n < 30 else 'b'}\n" for n in range(90))
    )
    app.open(tmp_path / "a.csv")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with answering(tmp_path / "report"):
        choose(file_menu(app.window), "Save a report as HTML")
    app.settle()
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Predicting &lt;b&gt;y" in page and "“&lt;=5&amp;” 30 (33.3%)" in page
    assert "<b>" not in page and "<i>" not in page


def test_a_matrix_gets_room_by_its_own_classes(app, tmp_path):
    (tmp_path / "a.csv").write_text("x,k\n" + "".join(f"{n}.5,c{n // 20}\n" for n in range(220)))
    app.open(tmp_path / "a.csv")
    app.show("threshold")  # one class against the rest
    write_report(app.workspace.snapshot(), tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    eleven, two = map(int, re.findall(r'alt="Confusion matrix" width="(\d+)"', page))
    assert two <= markup.PAGE_WIDTH / 3 and markup.PAGE_WIDTH / 2 < eleven < 0.7 * markup.PAGE_WIDTH


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_results_are_listed_whole_and_once_with_a_header_on_each_page(app, tmp_path):
    names = ["Survived the whole of the long voyage", "Did not survive the long voyage"]
    rows = "".join(f"port {n % 70:02},{names[n % 3 == 0]}\n" for n in range(420))
    (tmp_path / "a.csv").write_text("from,fate\n" + rows)
    app.open(tmp_path / "a.csv")
    app.workspace.remove_model()
    app.add("logistic")
    write_report(app.workspace.snapshot(), tmp_path / "r.pdf")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "r.pdf", "-"], encoding="utf-8")
    assert re.findall(r"from = port (\d\d)  ", text) == [f"{n:02}" for n in range(1, 70)]
    assert all(re.search("Term +Estimate", page) for page in text.split("\f") if "from = port 6" in page)
    assert "…" not in text and "Only the first" not in text


def test_a_sample_of_the_data_says_that_it_is_one(app):
    table = RowsTable()
    table.set_rows(list("abcdefghijklm"), [["1"] * 13] * 61)
    listing = listing_of("Rows", table)
    assert (len(listing.rows), len(listing.rows[0])) == (61, 12)
    assert (
        listing.note == "Only the first 60 of 61 rows are listed. Only the first 12 of 13 columns are listed."
    )


def test_the_rules_are_those_of_rparts_tree():
    data = dataset("iris")
    assert rule_rows(chart_of(fit("tree", data).tree, data))[1:] == [
        ["2", "Petal.Length < 2.45", "setosa", "50", "100%"],
        ["6", "Petal.Length ≥ 2.45; Petal.Width < 1.75", "versicolor", "54", "91%"],
        ["7", "Petal.Length ≥ 2.45; Petal.Width ≥ 1.75", "virginica", "46", "98%"],
    ]


def test_a_very_long_printout_says_that_it_stops_and_keeps_its_cp_table(monkeypatch):
    project = kept("numbers", 0)
    printout = "node\n" * 1002 + "\nCP"
    monkeypatch.setattr(type(project.runs[0].model), "summary_text", lambda *_: printout)
    expected = "node\n" * 1000 + "Only the first 1,000 of 1,002 lines are listed.\n\nCP"
    assert model_account(project, project.runs[0]).printout == expected


def test_a_long_line_of_a_printout_is_whole():
    line = " 4) x 50 9 a (" + "0.1234567 " * 20 + "0.1234567) *"
    assert f">{line}</pre>" in markup.printout(line)


@pytest.mark.parametrize(
    ("text_height", "order", "scale"),
    [(40, ["tpclr"], 1), (58, ["tpc", "lr"], 0.925), (70, ["tlr", "pc"], 1), (85, ["t", "pclr"], 1)],
)
def test_a_figure_shrinks_or_waits_rather_than_leave_a_page_half_empty(text_height, order, scale):
    strips = {
        Strip(0, text_height): "t",
        Strip(0, 40, leads_on=True, is_picture=True): "p",
        Strip(0, 5, is_caption=True): "c",
        Strip(0, 5, leads_on=True, level=markup.LABEL): "l",
        Strip(0, 10): "r",
    }
    pages = paged(strips, 100)
    assert ["".join(strips[each.strip] for each in page) for page in pages] == order
    assert min(each.scale for page in pages for each in page) == pytest.approx(scale)


def test_times_line_up_as_numbers():
    assert '<td align="right" class="number">0.147 s<' in markup.table([["", "Fit"], ["Tree", "0.147 s"]])


def test_another_ending_is_refused(tmp_path, capsys):
    assert main(["report", "a.timberline", "--output", str(tmp_path / "r.docx")]) == 2
    assert "must end in .pdf or .html" in capsys.readouterr().err


def test_a_model_saved_unfitted_is_fitted_and_one_that_cannot_be_says_why(app, tmp_path):
    project = kept("numbers", 0)
    analysis = project.analysis.with_model(Spec("logistic"))
    notes = write_report(
        replace(project, analysis=analysis, runs=(None, None), view="gone"), tmp_path / "r.html"
    )
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "1) root" in page and "could not be fitted and tested. Logistic regression cannot predict" in page
    assert [note.split(":")[0] for note in notes] == ["Logistic regression"]
