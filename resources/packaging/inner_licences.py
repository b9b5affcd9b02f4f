"""Rewrites, in resources/licences, the licences of code inside two wheels that do not carry them.

Run it on Debian after upgrading PySide6 or python-calamine:
`uv run --with spdx==2.5.1 python -m resources.packaging.inner_licences`
"""

import json
import re
import subprocess
import tempfile
from importlib.metadata import distribution
from pathlib import Path

from engine.licences import KEPT, joined_sections
from resources.packaging.notices import debian_notices

_QT_PACKAGES = ("libqt6core6", "libqt6svg6")  # each has the notice of a whole module of Qt


def _inside_qt(scratch: Path) -> str:
    subprocess.run(["apt-get", "download", *_QT_PACKAGES], cwd=scratch, check=True)
    archives = sorted(scratch.glob("*.deb"))
    for archive in archives:
        subprocess.run(["dpkg-deb", "--extract", archive, scratch], check=True)
    sources = " and ".join(" ".join(archive.name.split("_")[:2]) for archive in archives)
    notices = debian_notices(_QT_PACKAGES, scratch)
    return joined_sections(f"As Debian records them in {sources}.", notices)


def _inside_calamine() -> str:
    """The wheel names its Rust crates, their authors and their licences, whose standard texts are SPDX's."""
    package = distribution("python-calamine")
    listed = json.loads(package.read_text("sboms/python-calamine.cyclonedx.json") or "")["components"]
    lines, names = [], set()
    for crate in listed:
        if crate["scope"] == "required":
            terms = crate["licenses"][0]["expression"]
            authors = crate.get("author", f"the authors of {crate['name']}")
            lines.append(f"{crate['name']} {crate['version']}, copyright {authors}: {terms}")
            names |= set(re.findall(r"[\w.-]+", terms)) - {"AND", "OR"}
    texts = {"Unicode-3.0": KEPT / "ICU (used by Qt).txt"}  # newer than the package of texts
    standard = Path(str(distribution("spdx").locate_file("spdx/data")))
    return joined_sections(
        "\n".join([f"The crates of python-calamine {package.version}:", "", *lines]),
        [
            (name, texts.get(name, standard / f"{name}.txt").read_text(encoding="utf-8"))
            for name in sorted(names)
        ],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        inside = {"Qt": _inside_qt(Path(folder)), "python-calamine": _inside_calamine()}
    for name, text in inside.items():
        (KEPT / f"Code inside {name}.txt").write_text(text + "\n", encoding="utf-8")
