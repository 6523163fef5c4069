import hashlib
import os

from lmgeom import checksums
from lmgeom.checksums import file_digest


def test_a_large_files_checksum_is_remembered_once_released_and_follows_its_bytes(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(checksums.memos, "held", True)
    file = tmp_path / "large"
    file.write_bytes(bytes(2**24))
    assert file_digest(file) == hashlib.sha256(bytes(2**24)).hexdigest()
    assert not (tmp_path / "cache").exists()

    checksums.memos.save()
    with monkeypatch.context() as patch:
        patch.delattr(checksums, "_sha256")
        assert file_digest(file) == hashlib.sha256(bytes(2**24)).hexdigest()

    before = file.stat()
    file.write_bytes(b"x" * 2**24)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file_digest(file) == hashlib.sha256(b"x" * 2**24).hexdigest()
