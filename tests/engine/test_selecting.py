import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.selecting import largest


@given(st.lists(st.sampled_from([0.0, 1.0, 2.0, -3.5, math.inf, math.nan]), max_size=12), st.integers(0, 13))
def test_the_largest_few_head_the_full_order_with_ties_by_position_and_nan_last(values, count):
    order = sorted(range(len(values)), key=lambda at: math.inf if math.isnan(values[at]) else -values[at])
    assert largest(np.array(values), count).tolist() == order[:count]
