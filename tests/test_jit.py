import numba

from lmgeom.native.jit import compiled


def test_code_runs_uncached_where_no_folder_can_be_written(monkeypatch):
    def read_only(*_, **__):
        raise PermissionError

    def double(number):
        return 2 * number

    monkeypatch.setattr(numba.core.caching.os, "makedirs", read_only)
    assert compiled(double)(21) == 42
