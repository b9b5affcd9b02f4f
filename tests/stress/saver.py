"""A program: the app saves and autosaves, each time with a higher seed, until it is killed."""

import sys
from itertools import count
from pathlib import Path

from engine.folds import Validation
from gui.application import start
from tests.gui.driver import Driver

if __name__ == "__main__":
    path = Path(sys.argv[1])
    app = Driver(start(None))
    app.open(path)
    keeper = app.window.documents.keeper
    for seed in count(app.workspace.analysis.validation.seed + 1):
        app.workspace.change("Change seed", validation=Validation(seed=seed))
        keeper.autosave()
        keeper.save()
        keeper.wait_for_save()
        print(seed, flush=True)
