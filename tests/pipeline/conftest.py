from pathlib import Path

import pytest

from lmgeom.pipeline import fingerprints


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Works in an empty folder, and returns a function that writes files there."""
    monkeypatch.chdir(tmp_path)
    fingerprints._data_first_seen.cache_clear()
    fingerprints.PLANNED_FILES.clear()

    def write(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        return list(map(Path, files))

    return write
