"""The shortcuts through numba's compiler, which an upgrade of numba could break."""

import numba
import numpy as np

from engine.jit import bare_subroutine
from engine.jit_pipelines import ONE_PASS


def test_merged_subroutines_compile_once_and_run_inside_their_caller():
    @bare_subroutine
    def scaled(values, index, factor):
        return values[index] * factor

    @bare_subroutine
    def ends(values):
        return scaled(values, 0, 2) + scaled(values, -1, 3)

    caller = numba.njit(pipeline_class=ONE_PASS, _nrt=False)(lambda values: ends(values))
    assert caller(np.array([1.0, 5.0, 10.0])) == 32
    assert len(scaled.signatures) == 1
