"""The parts of a build that can be checked without one. `./dev self-test` checks the result."""

import configparser
import os
import plistlib
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest
from PySide6.QtGui import QImage

import main
from engine import RESOURCES
from engine.licences import third_party_licences
from resources.packaging import systems
from tests.support import data_path


def test_commands_run_with_no_standard_output(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main.main(["inspect", str(data_path("iris"))]) == 0
    assert main.main(["inspect", str(tmp_path / "absent.csv")]) == 2
    sys.stdout.close()
    sys.stderr.close()


def test_messages_are_utf_8_whatever_the_code_page():
    command = [sys.executable, main.__file__, "λ", "x"]
    ended = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert "no command “λ”" in ended.stderr.decode()


@pytest.mark.parametrize(
    "words",
    ["PYTHON SOFTWARE FOUNDATION LICENSE", "GNU LESSER GENERAL", "GNU GENERAL", "Phosphor Icons", "joblib"],
)
def test_licences_cover_python_qt_the_icons_and_indirect_dependencies(words):
    assert words in third_party_licences()


def test_licences_cover_the_code_inside_qt_and_inside_the_installed_workbook_reader():
    """After an upgrade, run resources/packaging/inner_licences.py."""
    text = third_party_licences()
    assert "The FreeType Project LICENSE" in text and "3rdparty/pcre2" in text
    assert f"The crates of python-calamine {version('python-calamine')}:" in text
    assert "Johann Tuffe" in text


def test_a_build_compiles_every_kernel():
    program = """
import importlib, pkgutil, engine, engine.kernel_cache, engine.warm_up, engine.progress
engine.warm_up.warm_up_all(engine.progress.Progress())
for module in pkgutil.walk_packages(engine.__path__, "engine."):
    importlib.import_module(module.name)
print([kernel.__name__ for kernel in engine.kernel_cache.KERNELS if not kernel.signatures])
"""
    missed = subprocess.check_output([sys.executable, "-c", program], cwd=RESOURCES.parent, text=True)
    assert missed.strip() == "[]"


def test_licences_leave_out_the_developers_tools():
    contents = third_party_licences().splitlines()[0]
    assert "numba" in contents and "pytest" not in contents


@pytest.mark.parametrize(("system", "size"), [("windows", 256), ("macos", 1024)])
def test_the_icon_is_the_logo(monkeypatch, tmp_path, system, size):
    monkeypatch.setattr(systems, "_SYSTEM", system)
    image = QImage(systems.icon(tmp_path))
    assert image.width() == size
    assert image.pixelColor(size // 8, size // 4).name() == "#17694f"


def test_the_mac_app_owns_projects_and_opens_tables():
    plist = plistlib.loads(plistlib.dumps(systems.mac_details()["info_plist"]))
    project, table = plist["CFBundleDocumentTypes"]
    (declared,) = plist["UTExportedTypeDeclarations"]
    assert project["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == ["timberline"]
    assert {"csv", "xlsx"} <= set(table["CFBundleTypeExtensions"])


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
def test_the_menu_entry_quotes_an_awkward_folder(tmp_path):
    folder = shutil.copytree(RESOURCES / "packaging" / "linux", tmp_path / "é & $5")
    shutil.copy(RESOURCES / "icons" / "timberline.svg", folder)
    subprocess.run(
        [folder / "add-to-menu.sh"], env={**os.environ, "XDG_DATA_HOME": str(tmp_path)}, check=True
    )
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(tmp_path / "applications" / "timberline.desktop", encoding="utf-8")
    assert entry["Desktop Entry"]["Exec"] == rf'"{tmp_path}/é & \\$5/timberline" %f'
