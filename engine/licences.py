"""The licences of what Timberline is built with, read from the installed packages."""

import re
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Sequence
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

from engine import RESOURCES

# A bundle has no packages to read, so its build writes their licences to this file.
BUNDLED = RESOURCES.parent / "third-party-licences.txt"
KEPT = RESOURCES / "licences"  # those that come with no package

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_WIDTH = 80


def third_party_licences(more: Sequence[tuple[str, str]] = ()) -> str:
    """`more` are further titles and their texts."""
    if BUNDLED.exists():
        return BUNDLED.read_text(encoding="utf-8")
    sections = [
        ("Python", _joined(_python_licence_files())),
        *((f"{package.name} {package.version}", _licence_text(package)) for package in used_packages()),
        *((path.stem, _joined([path])) for path in sorted(KEPT.glob("*.txt"))),
        *more,
    ]
    return joined_sections("Contents: " + ", ".join(title for title, _ in sections) + ".", sections)


def joined_sections(opening: str, sections: Iterable[tuple[str, str]]) -> str:
    titled = (f"{title}\n{'=' * min(len(title), _WIDTH)}\n\n{text.strip()}" for title, text in sections)
    return "\n\n\n".join([opening, *titled])


def used_packages() -> list[Distribution]:
    """Our dependencies, and all that those require on this system."""
    project = tomllib.loads((RESOURCES.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    found: dict[str, Distribution] = {}
    waiting = list(project["dependencies"])
    while waiting:
        try:
            package = distribution(re.split(r"[^\w.-]", waiting.pop())[0])
        except PackageNotFoundError:
            continue  # required on another system only
        if found.setdefault(package.name.lower(), package) is package:
            waiting += [line for line in package.requires or () if "extra ==" not in line]
    return [found[name] for name in sorted(found)]


def _python_licence_files() -> list[Path]:
    """Windows keeps the file at the top of the installation, the others in the standard library."""
    return [
        path
        for home in (sysconfig.get_path("stdlib"), sys.base_prefix)
        for path in Path(home).glob("LICENSE*")
    ]


def _licence_text(package: Distribution) -> str:
    files = [
        Path(path.locate())
        for path in package.files or ()
        if path.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(str(path))
    ]
    declared = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
    return _joined(files) or "\n\n".join(declared)


def _joined(files: Iterable[Path]) -> str:
    return "\n\n".join(path.read_text(encoding="utf-8") for path in files)
