import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.ticks import round_ticks


@pytest.mark.parametrize(
    ("low", "high", "texts"),
    [
        (-0.03, 1.03, "0 0.2 0.4 0.6 0.8 1.0"),
        (0.1, 0.3, "0.10 0.15 0.20 0.25 0.30"),
        (1990, 2020, "1990 1995 2000 2005 2010 2015 2020"),
        (-1e6, 2e6, "-1,000,000 -500,000 0 500,000 1,000,000 1,500,000 2,000,000"),
        (0, 2.2e-9, "0 5.0e-10 1.0e-09 1.5e-09 2.0e-09"),
        (5, 5, ""),
        (-1.7e308, 1.7e308, ""),
    ],
)
def test_round_ticks(low, high, texts):
    assert " ".join(text for _, text in round_ticks(low, high, 6)) == texts


@settings(derandomize=True, max_examples=200)
@given(st.floats(-1e300, 1e300), st.floats(-1e300, 1e300))
def test_ticks_are_few_and_each_text_is_its_value(one, other):
    ticks = round_ticks(min(one, other), max(one, other), 8)
    assert len({text for _, text in ticks}) == len(ticks) <= 9
    for value, text in ticks:
        assert float(text.replace(",", "")) == pytest.approx(value, rel=1e-13, abs=0)
