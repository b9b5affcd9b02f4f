"""The third-party licences of a bundle, with those of the system libraries that it takes along."""

import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from engine.licences import BUNDLED, third_party_licences

_SYSTEM_FOLDERS = re.compile(r"(/usr)?/lib(64)?/(?!python)")
_COMMON_LICENCE = re.compile(r"/usr/share/common-licenses/[\w.+-]*\w")


def write(binaries: list[tuple[str, str, str]], folder: Path) -> Path:
    libraries = [Path(source) for _, source, _ in binaries if _SYSTEM_FOLDERS.match(source)]
    path = folder / BUNDLED.name
    more = debian_notices(_owners(libraries)) if sys.platform == "linux" else []
    path.write_text(third_party_licences(more), encoding="utf-8")
    return path


def _owners(libraries: list[Path]) -> list[str]:
    patterns = [f"*/{library.parent.name}/{library.name}" for library in libraries]
    owners = subprocess.check_output(["dpkg-query", "--search", *patterns], text=True)
    return sorted({line.split(":")[0] for line in owners.splitlines() if not line.startswith("diversion")})


def debian_notices(packages: Sequence[str], root: Path = Path("/")) -> list[tuple[str, str]]:
    """Of packages that are installed, or unpacked in `root`."""
    notices = {
        name: (root / "usr/share/doc" / name / "copyright").read_text(encoding="utf-8") for name in packages
    }
    # Debian's notices only point to the longer licences.
    cited = {Path(path) for path in _COMMON_LICENCE.findall("\n".join(notices.values()))}
    return [
        *notices.items(),
        *((path.name, path.read_text(encoding="utf-8")) for path in sorted(cited) if path.exists()),
    ]
