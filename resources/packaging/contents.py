"""What goes into a bundle, and what stays out."""

import re
import subprocess
import sys
from pathlib import Path, PurePath

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_submodules

from engine import RESOURCES
from gui.widgets.icons import font_files

Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the source and the kind

_UNUSED_QT = (
    "Concurrent", "DBus", "Designer", "Help", "Network", "PrintSupport", "Qml", "Quick", "QuickControls2",
    "QuickWidgets", "Sql", "SvgWidgets", "Test", "UiTools", "Xml",
)  # fmt: skip
# Libraries import these only if they are there, or for work that we never ask of them.
UNUSED_MODULES = [
    *(f"PySide6.Qt{name}" for name in _UNUSED_QT),
    "_pytest", "_ssl", "curses", "hypothesis", "mypy", "numba.cuda", "numba.pycc", "numba.testing",
    "numba.tests", "odf", "openpyxl", "pygments", "pytest", "qtawesome", "readline", "rich", "setuptools",
    "sqlite3", "ssl", "tkinter", "yaml",
]  # fmt: skip

# Linux runs on X11, or on Wayland through XWayland. Nothing is drawn with OpenGL.
_USED_QT_PLUGIN = re.compile(
    r"q(windows|cocoa|xcb|offscreen|svg|svgicon|xdgdesktopportal)\.|(compose|ibus)platforminputcontext"
)
_UNUSED_DATA = re.compile(
    r"/translations/|/tests?/|^sklearn/datasets/|\.(pyx|pxd|pxi|pyi|tp|h|c|cpp|build|lib)$"
)
# Qt links to these. PyInstaller leaves them out for the sake of graphics drivers, which we never load.
_LINUX_BASICS = re.compile(r"lib(EGL|GL|GLX|GLdispatch|xcb)\.so")


def hidden_modules() -> list[str]:
    """PyInstaller cannot follow imports by name, as of learners, views and commands, or those made from C."""
    ours = [name for package in ("engine", "gui") for name in collect_submodules(package, on_error="raise")]
    return [*ours, "numba._devicearray"]


def resources() -> list[tuple[Path, str]]:
    wanted = [path for path in RESOURCES.iterdir() if path.name not in ("packaging", "licences")]
    ours = [(path, f"resources/{path.name}" if path.is_dir() else "resources") for path in wanted]
    return [*ours, *((path, "qtawesome/fonts") for path in font_files())]


def needed_binaries(found: list[Entry], scratch: Path) -> list[Entry]:
    """Python's extensions, the Qt plugins in use, and the libraries that those link to."""
    found = [entry for entry in found if not _is_unused_qt_part(PurePath(entry[0]))]
    if sys.platform != "linux":
        return found
    roots = [entry for entry in found if not _is_linked_library(entry)]
    linked = {name: path for _, source, _ in roots for name, path in get_imports(source)}
    kept = [entry for entry in found if entry in roots or PurePath(entry[0]).name in linked]
    kept += [(name, path, "BINARY") for name, path in linked.items() if _LINUX_BASICS.match(name)]
    return [_stripped(entry, scratch) for entry in kept]


def needed_datas(found: list[Entry], binaries: list[Entry]) -> list[Entry]:
    names = {name for name, _, _ in binaries}

    def is_needed(name: str, source: str, kind: str) -> bool:
        if kind == "SYMLINK" and sys.platform == "linux":
            return source in names
        return not _UNUSED_DATA.search(PurePath(name).as_posix())

    return [entry for entry in found if is_needed(*entry)]


def _is_unused_qt_part(name: PurePath) -> bool:
    is_plugin = name.parts[0] == "PySide6" and "plugins" in name.parts
    return name.name == "opengl32sw.dll" or (is_plugin and not _USED_QT_PLUGIN.search(name.name))


def _is_linked_library(entry: Entry) -> bool:
    """One of Qt's or the system's, which is there only because something else needs it."""
    name = PurePath(entry[0])
    in_place = name.parent.as_posix() in (".", "PySide6/Qt/lib")
    return entry[2] == "BINARY" and in_place and not name.name.startswith("libpython")


def _stripped(entry: Entry, scratch: Path) -> Entry:
    """Only LLVM, and a Python that was never stripped: `strip` can break a library that has been patched."""
    name, source, kind = entry
    is_full_python = re.search("libpython|lib-dynload", name) and b".debug_info" in Path(source).read_bytes()
    if not (is_full_python or "libllvmlite" in name):
        return entry
    scratch.mkdir(exist_ok=True)
    copy = scratch / PurePath(name).name
    subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return name, str(copy), kind
