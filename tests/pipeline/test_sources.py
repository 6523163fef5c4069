"""Which files a config's sources and models stand for."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from lmgeom.pipeline import fingerprints
from lmgeom.pipeline.config import complete
from lmgeom.pipeline.names import path_name
from lmgeom.pipeline.shared import SharedWork

ARCHIVE = {"url": "https://example.org/x.tar.gz", "checksum": f"md5:{'0' * 32}"}


def wildcards(file):
    return SimpleNamespace(key=Path(file).parent.name)


def test_members_of_one_archive_share_its_download(write):
    shared = SharedWork()
    members = [shared.source(ARCHIVE | {"member": f"{language}/dev.tsv"}, "") for language in ("de", "ja")]
    [download] = shared.take_sources()["downloads"]
    assert len(set(members)) == 2
    assert [shared.inputs(wildcards(member)) for member in members] == [{"archive": download}] * 2


def test_a_mirror_has_the_sources_checksum_or_its_own(write):
    own = {"url": "https://example.org/b", "checksum": f"md5:{'1' * 32}"}
    source = ARCHIVE | {"mirrors": ["https://example.org/a", own]}
    complete({"name": "run", "entities": {"mentions": source}})
    shared = SharedWork()
    mirrors = shared.settings(wildcards(shared.source(source, "")))["mirrors"]
    assert list(mirrors.values()) == [ARCHIVE["checksum"], ARCHIVE["checksum"], own["checksum"]]


@pytest.mark.parametrize(
    ("member", "kept"), [({}, "26bae5ff128a/x.tar.gz"), ({"member": "de/dev.tsv"}, "1036663ee2e0/dev.tsv")]
)
def test_what_version_0_1_downloaded_is_kept(write, member, kept):
    kept = f"results/_shared/download/{kept}"
    write({kept: ""})
    assert re.fullmatch(SharedWork().keys_to_download(), wildcards(kept).key)
    write({f"{kept}.json": ""})
    assert SharedWork().source(ARCHIVE | member, "") == kept
    assert not re.fullmatch(SharedWork().keys_to_download(), wildcards(kept).key)


def test_a_moved_project_keeps_its_keys_and_a_copy_follows_its_own_files(write, tmp_path):
    def keys(project):
        os.chdir(tmp_path / project)
        fingerprints._data_first_seen.cache_clear()
        shared = SharedWork()
        inputs = {"file": shared.source("a.tsv", ""), "model": shared.model({"name": "m", "revision": None})}
        return shared.add("unpack", inputs)

    write({"A/a.tsv": "", "A/m/modules.json": '[{"path": "pool"}]', "A/m/pool/config.json": "1"})
    shutil.copytree("A", "B")
    assert keys("A") == keys("B")
    write({"m/pool/config.json": "2"})
    assert keys("A") != keys("B")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("STS-B_2.0", "STS-B_2.0"),
        ("SugarCrepe++", "SugarCrepe++"),
        ("PAWS-X (de)", "PAWS-X_de"),
        ("../{a},'b'", "_a_b"),
        ("..", "_"),
        ("語" * 80, "語" * 33),
    ],
)
def test_any_name_gives_a_plain_part_of_a_path(name, expected):
    assert path_name(name) == expected


def test_on_windows_the_commands_load_and_the_workflow_is_refused():
    program = (
        "import sys; sys.modules.update(fcntl=None, resource=None); from lmgeom.cli import main; "
        "from lmgeom import process; process.sys = type(sys)('sys'); "
        "vars(process.sys).update(platform='win32', exit=sys.exit); main()"
    )
    result = subprocess.run([sys.executable, "-c", program, "run"], capture_output=True, text=True)
    assert result.stderr.startswith("Error: the lmgeom workflow runs on Linux and macOS")
