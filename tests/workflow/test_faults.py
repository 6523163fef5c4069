"""Quick versions of `make test-faults`, and downloads that break off."""

import hashlib
import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

from faults import drafts, jobs, killed, small_disk
from tiny import EXAMPLE, planned_rules, small_config, snakemake, start, succeed, tables

BODY = (EXAMPLE / "dev.tsv").read_bytes()
READING = ("--until", "read_pairs")


class HalfwayHandler(BaseHTTPRequestHandler):
    """Sends the first half of the file, and the rest only once the server is `mended`."""

    def do_GET(self):
        first = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.requests.append(first)
        self.send_response(206 if first else 200)
        self.send_header("Content-Range", f"bytes {first}-{len(BODY) - 1}/{len(BODY)}")
        self.send_header("Content-Length", len(BODY) - first)
        self.end_headers()
        self.wfile.write(BODY[first : None if self.server.mended.is_set() else len(BODY) // 2])
        self.server.mended.wait(120)


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), HalfwayHandler) as server:
        server.requests, server.mended = [], threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.mended.set()
        server.shutdown()


def downloading(server, name="run", **source):
    source["url"] = f"http://127.0.0.1:{server.server_port}/dev.tsv"
    source["checksum"] = f"sha256:{hashlib.sha256(BODY).hexdigest()}"
    return {"name": name, "paraphrase": {"datasets": [{"name": "a", "test": source}], "methods": []}}


def is_half_down(folder):
    return any(part.stat().st_size == len(BODY) // 2 for part in folder.glob("results/**/*.part"))


def pairs_read(folder):
    return [len(pd.read_parquet(file)) for file in folder.glob("results/_shared/read_pairs/*/*.parquet")]


def test_a_killed_run_resumes_with_the_same_command(finished):
    folder, config = finished
    config = config | {"name": "killed", "shards": 1, "paraphrase": None}
    target = "results/killed/entities/summary.tsv"
    output, was_killed = killed(
        folder, config, lambda output: len(jobs(output)[1]) > 1 and drafts(folder), target
    )
    assert was_killed
    assert any((folder / ".snakemake" / "locks").iterdir())
    started, _ = jobs(succeed(folder, config, target, cores=3))
    assert not started & jobs(output)[1]
    assert tables(folder, "killed").items() < tables(folder).items()
    assert not drafts(folder)


def test_a_download_keeps_its_lock_resumes_after_a_kill_and_is_then_kept(server, tmp_path):
    def while_it_is_alive(_):
        if is_half_down(tmp_path):
            assert "Directory cannot be locked" in snakemake(tmp_path, downloading(server), *READING).stdout
            return True

    assert killed(tmp_path, downloading(server), while_it_is_alive, *READING)[1]
    assert not list(tmp_path.glob("results/**/dev.tsv"))
    server.mended.set()
    succeed(tmp_path, downloading(server), *READING)
    assert server.requests == [0, len(BODY) // 2 - 1]
    assert pairs_read(tmp_path) == [130]

    for record in tmp_path.glob(".snakemake/metadata/*"):  # as if conda had been used
        record.write_text(json.dumps(json.loads(record.read_text()) | {"software_stack_hash": "other"}))
    other = downloading(server, "other", mirrors=[f"http://127.0.0.1:{server.server_port}/copy.tsv"])
    assert planned_rules(tmp_path, other, *READING) == {"read_pairs"}


def test_a_file_edited_while_the_run_is_going_fails_its_job(server, tmp_path):
    config, file = downloading(server), tmp_path / "a{1}.tsv"
    config["paraphrase"]["datasets"].append({"name": "b", "test": "mine.tsv"})
    config["paraphrase"]["datasets"].append({"name": "c", "test": file.name})
    for name in ("mine.tsv", file.name):
        (tmp_path / name).write_bytes(BODY)
    with start(tmp_path, config, *READING, "--keep-going", "--prioritize", "download", cores=1) as run:
        while not is_half_down(tmp_path):
            assert run.poll() is None
            server.mended.wait(0.1)
        (tmp_path / "mine.tsv").write_bytes(BODY + b"x\ta\tb\t1\n")
        server.mended.set()
        output = run.communicate()[0]
    assert re.search("Provided resources: downloads=.*3(?s:.*)resources: .*downloads=1", output)
    assert "Error: mine.tsv changed while the run was going" in output
    assert pairs_read(tmp_path) == [130, 130]


def test_a_run_that_only_looks_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    dead = ".snakemake/lmgeom/processes/0-1-1"
    left = {dead: "results/_shared", ".snakemake/locks/0.output.lock": "results/_shared/x", "large.tsv": ""}
    for name, text in (left | {"results/run/notes.txt": "", "results/_shared/.partial-a/x": ""}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    os.utime(tmp_path / dead, (1, 1))
    os.truncate(tmp_path / "large.tsv", 2**24)

    def files():
        """Less those that any Snakemake writes."""
        found = (file for file in tmp_path.rglob("*") if file.is_file() and file.name != "run.yaml")
        snakemakes = {"log", "iocache", "snakemake"}
        return {file: file.stat().st_ctime_ns for file in found if snakemakes.isdisjoint(file.parts)}

    before = files()
    config = {"name": "run", "paraphrase": {"datasets": [{"name": "a", "test": "large.tsv"}], "methods": []}}
    for option in ("--dry-run", "--summary"):
        succeed(tmp_path, config, option)
        assert files() == before


def test_a_full_disk_is_an_error_and_leaves_no_file(tiny_model, tmp_path):
    rows = (f"{hashlib.sha512(str(n).encode()).hexdigest()}\tb\t{n % 2}\n" for n in range(5000))
    (tmp_path / "pairs.tsv").write_text("sentence1\tsentence2\tlabel\n" + "".join(rows))
    config, disk = small_config(tiny_model), tmp_path / "disk"
    config["paraphrase"]["datasets"] = [{"name": "a", "dev": str(tmp_path / "pairs.tsv")}]
    disk.mkdir()
    with small_disk(disk) as leave:
        leave(2**17)
        result = snakemake(disk, config, *READING)
        assert result.returncode
        assert "No space left on device" in result.stdout
        assert (pairs_read(disk), drafts(disk)) == ([], [])
        leave(2**24)
        succeed(disk, config, *READING)
        assert pairs_read(disk) == [5000]
