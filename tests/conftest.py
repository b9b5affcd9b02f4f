import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def one_signature_a_kernel():
    """A bundle ships what the self-test compiles. Any other signature would compile on a user's computer."""
    yield
    from engine.kernel_cache import KERNELS

    assert not {kernel.__name__: kernel.signatures for kernel in KERNELS if len(kernel.signatures) > 1}
