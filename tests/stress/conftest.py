import pytest

from engine.models.registry import learners
from tests.gui.conftest import app, application  # noqa: F401
from tests.stress.faults import Faults
from tests.stress.tour import SMALL


@pytest.fixture(autouse=True)
def small_models(monkeypatch):
    """Also those that a view adds or tunes by itself."""
    for parameter in (p for method in learners() for p in method.parameters if p.name in SMALL):
        monkeypatch.setitem(vars(parameter), "default", SMALL[parameter.name])
        monkeypatch.setitem(vars(parameter), "tuning", (parameter.low, SMALL[parameter.name]))


@pytest.fixture
def faults(application):  # noqa: F811
    """Every different fault is gathered, so that one long run tells of them all."""
    with Faults() as found:
        yield found
