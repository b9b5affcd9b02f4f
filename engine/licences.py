"""The licences of what Timberline is built with, read from the installed packages."""

import re
from importlib.metadata import Distribution, PackageNotFoundError, distribution

from engine import RESOURCES

_USED = (
    "charset-normalizer", "numba", "numpy", "pandas", "platformdirs", "pyqtgraph", "pyside6-essentials",
    "python-calamine", "qtawesome", "scikit-learn", "scipy",
)  # fmt: skip
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def used_packages() -> list[Distribution]:
    """Ours to begin with, and all that those require on this system."""
    found: dict[str, Distribution] = {}
    waiting = list(_USED)
    while waiting:
        try:
            package = distribution(waiting.pop())
        except PackageNotFoundError:
            continue  # required on another system only
        if found.setdefault(package.name.lower(), package) is package:
            required = [line for line in package.requires or () if "extra ==" not in line]
            waiting += [re.split(r"[^\w.-]", line)[0] for line in required]
    return [found[name] for name in sorted(found)]


def third_party_licences() -> str:
    sections = [(f"{package.name} {package.version}", _licence_text(package)) for package in used_packages()]
    sections += [
        (path.stem, path.read_text(encoding="utf-8")) for path in sorted((RESOURCES / "licences").iterdir())
    ]
    contents = "Timberline is built with " + ", ".join(title for title, _ in sections) + "."
    return "\n\n\n".join(
        [contents, *(f"{title}\n{'=' * len(title)}\n\n{text.strip()}" for title, text in sections)]
    )


def _licence_text(package: Distribution) -> str:
    files = [
        path
        for path in package.files or ()
        if path.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(str(path))
    ]
    declared = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
    return "\n\n".join([path.read_text(encoding="utf-8") for path in files] or declared)
