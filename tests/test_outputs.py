import bz2
import gzip
import io
import lzma
import os
import resource
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lmgeom.cli import app
from lmgeom.cli.options import model_folder
from lmgeom.errors import InputError
from lmgeom.outputs import check_outputs, write_output
from lmgeom.readers.compressed import read_bytes


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An input with aliases, and a model whose files link into a cache."""
    monkeypatch.chdir(tmp_path)
    for name in ("model", "cache", "pooling"):
        Path(name).mkdir()
    for name in ("in.tsv", "old.tsv", "cache/blob", "pooling/config.json"):
        Path(name).write_bytes(b"before")
    os.link("in.tsv", "hard.tsv")
    links = {"soft.tsv": "in.tsv", "model/weights": "../cache/blob", "model/1_Pooling": "../pooling"}
    links |= {"alias": "model", "model/again": ".", "dangling": "new.tsv", "loop": "loop"}
    for name, target in links.items():
        os.symlink(target, name)


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    "output",
    [
        *("in.tsv", "hard.tsv", "soft.tsv", "cache/../in.tsv", "absent/../in.tsv"),
        *("model/weights", "cache/blob", "alias/new/x", "pooling/config.json"),
    ],
)
def test_no_alias_of_an_input_is_an_output(output):
    with pytest.raises(InputError, match="would overwrite"):
        check_outputs([None, output], [None, "in.tsv", Path("model")])


def test_standard_streams_are_compared_too(monkeypatch):
    with open("in.tsv") as reading, open("old.tsv", "a") as appending:
        monkeypatch.setattr(sys, "stdin", reading)
        monkeypatch.setattr(sys, "stdout", appending)
        for output, source in [("in.tsv", "-"), (None, "old.tsv")]:
            with pytest.raises(InputError, match="would overwrite"):
                check_outputs([output], [source])
        check_outputs(["-", None], ["-"])


@pytest.mark.parametrize("outputs", [("in.tsv", "hard.tsv"), ("new.tsv", "dangling"), ("-", "-")])
def test_two_outputs_must_differ(outputs):
    with pytest.raises(InputError, match="are the same"):
        check_outputs(outputs, [])


@pytest.mark.parametrize("output", ["cache", "old.tsv/x", "loop", "x" * 300])
def test_an_unwritable_place_is_found_first(output):
    with pytest.raises(InputError, match="Cannot write"):
        check_outputs([output], [])


def test_the_guard_accepts_the_rest_and_changes_nothing():
    os.mkfifo("fifo")
    before = sorted(os.listdir())
    check_outputs(["old.tsv", "a/b/c.tsv", "fifo", "dangling", None, "-"], ["in.tsv", "model", "hub/name"])
    assert sorted(os.listdir()) == before


def test_cohesion_guards_its_model_before_any_work():
    arguments = ["cohesion", "in.tsv", "--model", "model", "--strays", "cache/blob"]
    with pytest.raises(InputError, match="would overwrite"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_a_named_models_folder_is_in_the_hubs_cache():
    from huggingface_hub.file_download import repo_folder_name

    assert model_folder("a/b").name == repo_folder_name(repo_id="a/b", repo_type="model")


@pytest.mark.parametrize(("name", "behind"), [("soft.tsv", "hard.tsv"), ("dangling", "new.tsv")])
def test_links_are_written_through(name, behind):
    write_output(b"new", name)
    assert Path(name).is_symlink()
    assert Path(behind).read_bytes() == b"new"


def test_the_mode_is_kept():
    os.chmod("old.tsv", 0o600)
    write_output(b"new", "old.tsv")
    assert (os.stat("old.tsv").st_mode & 0o777, Path("old.tsv").read_bytes()) == (0o600, b"new")


def test_a_fifo_is_written_to():
    os.mkfifo("fifo")
    with open(os.open("fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_output(b"new", "fifo")
        assert reader.read() == b"new"


@pytest.mark.parametrize(
    ("name", "unpack"),
    [
        ("a/x.GZ", gzip.decompress),
        ("x.bz2", bz2.decompress),
        ("x.xz", lzma.decompress),
        ("x.tsv.zip", lambda packed: zipfile.ZipFile(io.BytesIO(packed)).read("x.tsv")),
    ],
)
def test_compressed_by_name_and_read_back(name, unpack):
    write_output(b"new", name)
    assert unpack(Path(name).read_bytes()) == read_bytes(name) == b"new"
    with pytest.raises(InputError, match="more than 2 bytes"):
        read_bytes(name, limit=2)


@pytest.mark.parametrize("name", ["old.tsv", "hard.tsv"])
def test_a_failed_write_leaves_the_file_as_it_was(name):
    before = sorted(os.listdir())
    with pytest.raises(InputError, match=f"Cannot write {name}"), files_limited_to(100):
        write_output(bytes(200), name)
    assert (Path(name).read_bytes(), sorted(os.listdir())) == (b"before", before)


@pytest.mark.parametrize("buffering", [0, -1])
def test_a_short_write_to_standard_output_is_an_error(monkeypatch, buffering):
    with io.TextIOWrapper(open("out", "wb", buffering=buffering)) as stream:
        monkeypatch.setattr(sys, "stdout", stream)
        with pytest.raises(InputError, match="Cannot write standard output"), files_limited_to(100):
            write_output(bytes(200), None)


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    script = "from lmgeom.outputs import write_output; write_output(b'new', '-')"
    result = subprocess.run([sys.executable, "-c", script], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")
