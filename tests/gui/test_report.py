import html
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from engine import __version__
from engine.evaluation.summary import headline
from engine.evaluation.text import metric_text
from engine.project.opening import open_project
from engine.run import Spec
from gui.report import markup
from gui.report.command import write_report
from main import main
from tests.gui.dialogs import answering, choose, file_menu
from tests.projects.make import FOLDER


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
    text = html.unescape(page)
    metric, value = headline(project.runs[0].on(project.partition), 0)
    assert re.search(f">{metric}</td><td[^>]*>{metric_text(metric.lower(), value)}<", text)
    for fact in (
        str(project.prepared.account),
        "The seed is 1.",
        f"Timberline {__version__}",
        "(cp): 0.01",
        "1) root",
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


def test_a_long_line_of_a_printout_keeps_its_leaf_mark_and_whole_numbers():
    line = markup.printout(" 4) x < 2 50 9 a (" + "0.1234567 " * 10 + "0.1234567) *")
    assert line.endswith("0.1234567 … *</pre>")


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
