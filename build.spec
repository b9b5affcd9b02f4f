# The app for Windows, macOS or Linux, and its download archive. Run `./dev build`; see docs/install.md.

import sys
from pathlib import Path

ROOT, WORK, DIST = Path(SPECPATH), Path(workpath), Path(DISTPATH)
sys.path.insert(0, str(ROOT))

from resources.packaging import contents, kernels, notices, systems

analysis = Analysis(
    [str(ROOT / "main.py")],
    hiddenimports=contents.hidden_modules(),
    excludes=contents.UNUSED_MODULES,
    datas=[*contents.resources(), (kernels.compile_all(WORK / "kernels"), "kernels")],
    optimize=2,  # without their docstrings, the libraries are smaller and load sooner
)
binaries = contents.needed_binaries(analysis.binaries, WORK / "stripped")
datas = contents.needed_datas(analysis.datas, binaries)
licences = notices.write(binaries, WORK)
datas.append((licences.name, str(licences), "DATA"))

icon = systems.icon(WORK)
modules = PYZ(analysis.pure)
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, upx=False, icon=icon, **options)
    for options in systems.programs()
]
folder = COLLECT(*programs, binaries, datas, upx=False, name="timberline")
if sys.platform == "darwin":
    BUNDLE(folder, name="Timberline.app", icon=icon, **systems.mac_details())
systems.archive(DIST, licences)
