import bz2
import gzip
import io
import lzma
import random
import zipfile

import pytest

from lmgeom.errors import InputError
from lmgeom.readers.compressed import open_bytes
from lmgeom.readers.vectors import FAST_GZIP

CONTENT = random.Random(0).randbytes(20_000) + b"\nlast line\n"


def zipped(content, names=("data.txt",)):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, content)
    return buffer.getvalue()


PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress, ".zip": zipped}


def read(path, content, *inflater):
    path.write_bytes(content)
    with open_bytes(path, *inflater) as stream:
        return b"".join(stream)


@pytest.mark.parametrize(("suffix", "pack"), [(".txt", bytes), (".GZ", gzip.compress), *PACKERS.items()])
def test_gives_the_content(tmp_path, suffix, pack):
    assert read(tmp_path / f"a{suffix}", pack(CONTENT)) == CONTENT


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz"])
def test_reads_every_stream_of_a_multistream_file(tmp_path, suffix):
    assert read(tmp_path / f"a{suffix}", PACKERS[suffix](CONTENT) * 2) == CONTENT * 2


@pytest.mark.parametrize("suffix", PACKERS)
@pytest.mark.parametrize("damage", ["cut", "overwritten", "not compressed"])
def test_damage_names_the_file(tmp_path, suffix, damage):
    packed = PACKERS[suffix](CONTENT)
    broken = {
        "cut": packed[:9000],
        "overwritten": packed[:9000] + bytes(50) + packed[9050:],
        "not compressed": CONTENT,
    }
    with pytest.raises(InputError, match=rf"a\{suffix} is (truncated or corrupt after|not a whole)"):
        read(tmp_path / f"a{suffix}", broken[damage])


def test_the_fast_gzip_gives_the_content_or_names_the_damage(tmp_path):
    content = b" ".join(b"%d" % number**2 for number in range(3000))
    path, packed = tmp_path / "a.gz", gzip.compress(content)
    assert read(path, packed * 2 + bytes(512), FAST_GZIP) == content * 2
    for place in [1, *range(10, len(packed), 37), len(packed) - 1]:
        for broken in (packed[:place], packed[:place] + bytes([packed[place] ^ 255]) + packed[place + 1 :]):
            with pytest.raises(InputError, match=r"a\.gz is truncated or corrupt"):
                read(path, broken, FAST_GZIP)


def test_position_counts_the_bytes_that_were_readable(tmp_path):
    with pytest.raises(InputError, match=f"after {len(CONTENT):,} unpacked bytes"):
        read(tmp_path / "a.gz", gzip.compress(CONTENT)[:-4])


@pytest.mark.parametrize("name", ["absent.txt", "absent.gz", "absent.zip", ""])
def test_missing_file_or_folder(tmp_path, name):
    with pytest.raises(InputError, match="Cannot read"), open_bytes(tmp_path / name):
        pass


def test_zip_must_hold_one_file(tmp_path):
    assert read(tmp_path / "a.zip", zipped(b"x", ["d/", "d/a", "__MACOSX/d/._a"])) == b"x"
    with pytest.raises(InputError, match=r"holds 2 files \(a, b\)"):
        read(tmp_path / "a.zip", zipped(b"x", ["a", "b"]))


def test_errors_of_the_caller_are_not_blamed_on_the_file(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(CONTENT))
    with pytest.raises(OSError, match="disk full"), open_bytes(tmp_path / "a.gz"):
        raise OSError("disk full")
