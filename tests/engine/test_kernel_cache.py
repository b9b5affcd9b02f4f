import llvmlite.binding
import numba
import pytest

from engine import kernel_cache


def double(number):
    return 2 * number


def fresh_kernel():
    """As a new start of the program would make it."""
    return kernel_cache.cached(numba.njit(double))


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "KERNELS", [])
    monkeypatch.setattr(kernel_cache, "SHIPPED", tmp_path / "generic")
    return tmp_path / "generic"


def test_shipped_code_is_found_after_a_move_and_on_another_system_version(shipped, monkeypatch):
    assert fresh_kernel()(2) == 4
    monkeypatch.setattr(kernel_cache, "SHIPPED", shipped.rename(shipped.with_name("déplacé")))
    monkeypatch.setattr("numba.core.codegen.CPUCodegen.magic_tuple", lambda _: ("arm64-apple-darwin99",))
    kernel = fresh_kernel()
    assert kernel(3) == 6
    assert kernel.stats.cache_hits and not kernel.stats.cache_misses


def test_a_bundle_never_writes_into_itself(shipped, monkeypatch):
    monkeypatch.setattr(kernel_cache, "BUNDLED", True)
    kernel = fresh_kernel()
    assert kernel(3) == 6
    assert kernel.stats.cache_misses and not shipped.exists()


def test_a_kernel_runs_where_it_cannot_be_kept(shipped, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr("os.makedirs", refuse)
    assert fresh_kernel()(3) == 6


@pytest.mark.parametrize(
    ("lacking", "expected"), [("", ["x86-64-v3", "generic"]), ("avx2", ["generic"]), ("bmi2", ["generic"])]
)
def test_fast_code_needs_every_feature_that_it_may_use(monkeypatch, lacking, expected):
    features = {name: name != lacking for name in ("avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe")}
    monkeypatch.setattr(llvmlite.binding, "get_host_cpu_features", lambda: features)
    assert kernel_cache.processors() == expected
