"""What differs between Windows, macOS and Linux: the programs, their icon and details, and the archive."""

import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from engine import RESOURCES, __version__
from engine.data.options import FILE_SUFFIXES
from engine.project import SUFFIX

_SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
_LOGO = RESOURCES / "icons" / "timberline.svg"
_IDENTIFIER = "app.timberline"


def programs() -> list[dict[str, Any]]:
    """A windowed program on Windows cannot print, so there the commands get a twin with a console."""
    if _SYSTEM != "windows":
        return [{"name": "timberline", "console": _SYSTEM == "linux"}]
    return [
        {"name": name, "console": console, "version": _windows_details(name)}
        for name, console in (("Timberline", False), ("timberline-cli", True))
    ]


def icon(folder: Path) -> str | None:
    if _SYSTEM == "linux":
        return None  # the desktop entry names it
    name, size = ("timberline.ico", 256) if _SYSTEM == "windows" else ("timberline.icns", 1024)
    logo = QImageReader(str(_LOGO))
    logo.setScaledSize(QSize(size, size))
    if not logo.read().save(str(folder / name)):
        raise SystemExit(f"Could not make {name}: {logo.errorString()}")
    return str(folder / name)


def _windows_details(name: str) -> object:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, re.findall(r"\d+", __version__)[:3]), 0)
    texts = {
        "ProductName": "Timberline",
        "FileDescription": "Timberline",
        "ProductVersion": __version__,
        "FileVersion": __version__,
        "OriginalFilename": f"{name}.exe",
    }
    table = info.StringTable("080904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarStruct("Translation", [0x0809, 0x04B0])  # British English, Unicode
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), info.VarFileInfo([language])]
    )


def mac_details() -> dict[str, Any]:
    project_type = f"{_IDENTIFIER}.project"
    project = {"CFBundleTypeName": "Timberline project", "LSItemContentTypes": [project_type]}
    table = {"CFBundleTypeName": "Table", "CFBundleTypeExtensions": [each[1:] for each in FILE_SUFFIXES]}
    plist = {
        "CFBundleVersion": __version__,
        "LSMinimumSystemVersion": "14.4",  # Qt's
        "LSApplicationCategoryType": "public.app-category.education",
        "CFBundleDocumentTypes": [
            {**project, "CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner"},
            {**table, "CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate"},
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": project_type,
                "UTTypeDescription": "Timberline project",
                "UTTypeConformsTo": ["public.data"],
                "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX[1:]]},
            }
        ],
    }
    return {"bundle_identifier": _IDENTIFIER, "version": __version__, "info_plist": plist}


def archive(dist: Path, licences: Path) -> None:
    name = f"timberline-{__version__}-{_SYSTEM}-{platform.machine().lower()}"
    if _SYSTEM == "macos":  # ditto keeps the links and the signature
        subprocess.run(
            ["ditto", "-ck", "--keepParent", "Timberline.app", f"{name}.zip"], cwd=dist, check=True
        )
        return
    shutil.copy(licences, dist / "timberline")
    if _SYSTEM == "windows":
        shutil.make_archive(str(dist / name), "zip", dist, "timberline")
        return
    for path in (_LOGO, *(RESOURCES / "packaging" / "linux").iterdir()):
        shutil.copy(path, dist / "timberline")
    tar = ["tar", "--owner=0", "--group=0", "--use-compress-program=xz -1 -T0", "-cf", f"{name}.tar.xz"]
    subprocess.run([*tar, "timberline"], cwd=dist, check=True)
