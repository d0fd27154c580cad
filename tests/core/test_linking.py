import gc

import numba
import numpy as np
import pytest

from arena.jit.kernels import helper, kernel


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))


def test_a_helper_is_compiled_once_for_all_constants_and_serves_other_callers():
    @helper
    def scaled(value, factor):
        return max(value, 0) * factor

    assert kernel(lambda value: scaled(value, 2) + scaled(value, 3))(5) == 25
    assert len(scaled.signatures) == 1
    assert numba.njit(lambda value: scaled(value, value))(7) == 49
    assert scaled(-1, 4) == 0


def test_a_helper_that_needs_python_objects_finds_them(capsys):
    @helper
    def announce(value):
        print("the value is", value)

    kernel(lambda value: announce(value))(3)
    assert capsys.readouterr().out == "the value is 3\n"


def test_a_failed_compile_leaves_numba_and_the_collector_as_they_were():
    with pytest.raises(numba.TypingError):
        kernel(lambda value: value + "text")(1)
    assert gc.isenabled()
    plain = numba.njit(lambda size: np.ones(size).sum())
    assert plain(4) == 4
    assert type(plain.overloads[plain.signatures[0]].library).__module__.startswith("numba")
