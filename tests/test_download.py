import gzip
import hashlib
import io
import random
import subprocess
import sys
import tarfile
import threading
import time
import zipfile
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lmgeom import __version__, download
from lmgeom.archives import extract
from lmgeom.errors import InputError

DATA = random.Random(0).randbytes(100_000)
OTHER = random.Random(1).randbytes(100_000)
SHA256 = hashlib.sha256(DATA).hexdigest()


def fetch(urls, target, checksum=None, **options):
    return download.fetch(dict.fromkeys(urls, checksum), target, **options)


class Clock:
    """Stands for the `time` module, and sleeps in no time."""

    def __init__(self):
        self.pauses = []

    def monotonic(self):
        return sum(self.pauses)

    def sleep(self, seconds):
        self.pauses.append(seconds)


class Handler(BaseHTTPRequestHandler):
    """Answers with the path's replies in turn, repeating the last."""

    def do_GET(self):
        replies = self.server.replies[self.path]
        self.reply(**(replies.pop(0) if len(replies) > 1 else replies[0]))

    def reply(self, body=DATA, status=200, cut=None, ranges=True, etag=True, hang=False, headers=()):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if ranges else 0
        self.server.starts.append(start)
        self.server.agent = self.headers["User-Agent"]
        self.send_response(206 if start and status == 200 else status)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        if etag:
            self.send_header("ETag", f'"{hash(body)}"')
        for header in [("Content-Length", len(body[start:])), *headers]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body[start:cut])
        if hang:
            self.server.finished.wait(30)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.starts, self.finished = {}, [], threading.Event()

    def url(self, *replies, suffix=""):
        path = f"/{len(self.replies)}{suffix}"
        self.replies[path] = list(replies)
        return f"http://127.0.0.1:{self.server_port}{path}"


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(download, "time", Clock())
    return download.time


@pytest.fixture
def server(monkeypatch, clock):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.finished.set()
        server.shutdown()


@pytest.fixture
def target(tmp_path):
    return tmp_path / "downloads" / "data.bin"


def files_beside(target):
    return {path.name: path.read_bytes() for path in target.parent.iterdir()}


@pytest.mark.parametrize("checksum", [None, f"sha256:{SHA256}", f"MD5:{hashlib.md5(DATA).hexdigest()}"])
def test_download_gives_the_file_and_its_record(server, target, capsys, checksum):
    url = server.url({"status": 302, "body": b"", "headers": [("Location", server.url({}))]})
    assert fetch([url], target, checksum=checksum) == {"url": url, "sha256": SHA256, "size": len(DATA)}
    assert files_beside(target) == {"data.bin": DATA}
    assert server.agent == f"lmgeom/{__version__}"
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("replies", "checksum", "starts"),
    [
        ([*({"cut": n} for n in (10, 20, 30, 40)), {"status": 503}, {}], None, [0, 9, 19, 29, 39, 39]),
        ([{"cut": 50}, {"ranges": False}], None, [0, 0]),
        ([{"cut": 50}, {"status": 416}, {}], None, [0, 49, 0]),
        ([{"cut": 50, "body": OTHER}, {}], None, [0, 49, 0]),
        ([{"cut": 50, "body": OTHER, "etag": False}, {"etag": False}], None, [0, 0]),
        ([{"cut": 50, "body": OTHER, "etag": False}, {"etag": False}], f"sha256:{SHA256}", [0, 49, 0]),
    ],
    ids=["cuts", "range ignored", "range refused", "changed", "changed unannounced", "caught by checksum"],
)
def test_cut_transfers_resume_only_when_safe(server, target, replies, checksum, starts):
    fetch([server.url(*replies)], target, checksum=checksum)
    assert files_beside(target) == {"data.bin": DATA}
    assert server.starts == starts


def test_stalled_transfer_times_out_and_resumes(server, target, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.5)
    fetch([server.url({"cut": 50, "hang": True}, {})], target)
    assert (target.read_bytes(), server.starts[-1]) == (DATA, 49)


def test_resumes_after_the_process_is_killed(server, target):
    url = server.url({"cut": 60_000, "hang": True}, {})
    code = "import sys; from lmgeom.download import fetch; fetch({sys.argv[1]: None}, sys.argv[2])"
    with subprocess.Popen([sys.executable, "-c", code, url, target]) as process:
        while process.poll() is None and 60_000 not in [p.stat().st_size for p in target.parent.glob("*")]:
            time.sleep(0.02)
        process.kill()
    assert all(name.endswith(".part") for name in files_beside(target))
    fetch([url], target)
    assert (files_beside(target), server.starts) == ({"data.bin": DATA}, [0, 59_999])


@pytest.mark.parametrize(
    ("reply", "checksum", "reason"),
    [
        ({"status": 404}, None, "HTTP 404"),
        ({"status": 500}, None, "HTTP 500"),
        ({"body": b"\n<!-- x --><!DOCTYPE HTML><p>Quota exceeded"}, None, "sent a web page"),
        ({"body": b""}, None, "sent an empty file"),
        ({"body": OTHER}, f"sha256:{SHA256}", "wrong checksum"),
        ({"cut": 50}, None, "cut short at 50 bytes"),
        ({"cut": 50, "ranges": False}, None, "cut short at 50 bytes"),
    ],
)
def test_bad_mirror_gives_way_to_the_next_then_to_an_error(server, target, reply, checksum, reason):
    bad, good = server.url(reply), server.url({})
    with pytest.raises(InputError, match=rf"data\.bin:\n  {bad}: {reason}.*\n  typo: .*\n.*`path:`"):
        fetch([bad, "typo"], target, checksum=checksum)
    assert not target.exists()
    assert bool(files_beside(target)) == ("cut" in reply)
    assert fetch([bad, good], target, checksum=checksum)["url"] == good
    assert files_beside(target) == {"data.bin": DATA}


BUSY = {"status": 503}
NOTICE = {"body": b"<html>Back soon", "ranges": False, "headers": [("Content-Type", "text/html")]}


def test_an_outage_of_minutes_near_the_end_costs_no_bytes(server, target, clock):
    fetch([server.url({"cut": 99_000}, *[BUSY] * 7, {})], target)
    assert (target.read_bytes(), set(server.starts), sum(clock.pauses)) == (DATA, {0, 98_999}, 120)


@pytest.mark.parametrize(("failure", "seconds"), [(BUSY, 180), (NOTICE, 180), ({"status": 403}, 0)])
def test_the_part_is_kept_for_the_next_run(server, target, clock, failure, seconds):
    url = server.url({"cut": 99_000}, failure)
    with pytest.raises(InputError, match="go on from where it stopped"):
        fetch([url], target)
    assert sum(clock.pauses) == seconds
    server.replies["/0"], server.starts = [{}], []
    fetch([url], target)
    assert (files_beside(target), server.starts) == ({"data.bin": DATA}, [98_999])


@pytest.mark.parametrize(
    ("told", "seconds"), [("8", 8), ("900", 900), ("a date", 100), ("soon", 1), ("0", 1)]
)
def test_a_server_is_left_alone_for_as_long_as_it_asks(server, target, clock, told, seconds):
    told = formatdate(time.time() + 100, usegmt=True) if told == "a date" else told
    fetch([server.url({"status": 429, "headers": [("Retry-After", told)]}, {})], target)
    assert clock.pauses == [pytest.approx(seconds, rel=0.1)]


def test_a_wait_of_hours_is_refused(server, target, clock):
    with pytest.raises(InputError, match="wait of over 2 h"):
        fetch([server.url(BUSY | {"headers": [("Retry-After", "8000")]})], target)
    assert clock.pauses == []


def test_a_busy_mirror_delays_the_next_by_seconds(server, target, clock):
    fetch([server.url(BUSY), server.url({})], target)
    assert sum(clock.pauses) == 7


def test_a_host_that_never_answers_is_given_up_in_seconds(server, target, clock, monkeypatch):
    monkeypatch.setattr(Handler, "do_GET", lambda _: None)
    with pytest.raises(InputError, match="without response"):
        fetch([server.url({})], target)
    assert sum(clock.pauses) == 7


def test_each_mirror_has_its_own_checksum(server, target):
    mirrors = {server.url({"status": 403}): f"md5:{'0' * 32}", server.url({}): f"sha256:{SHA256}"}
    assert download.fetch(mirrors, target)["sha256"] == SHA256


def test_xml_dump_is_not_a_web_page(server, target):
    dump = b'<?xml version="1.0"?>\n<mediawiki><page><title>A</title>'
    assert fetch([server.url({"body": dump})], target)["size"] == len(dump)


@pytest.mark.parametrize("suffix", [".gz", ".tsv"])
def test_content_encoding_never_changes_the_file(server, target, suffix):
    packed = gzip.compress(DATA)
    reply = {"body": packed, "headers": [("Content-Encoding", "gzip")]}
    fetch([server.url(reply | {"cut": 5000}, reply, suffix=suffix)], target)
    assert target.read_bytes() == (packed if suffix == ".gz" else DATA)


def test_bad_arguments_are_refused_before_any_request(server, target):
    with pytest.raises(InputError, match="sha256:HEX"):
        fetch([server.url({})], target, checksum=SHA256)
    assert server.starts == []


@pytest.fixture(params=["zip", "tar.gz"])
def archive(request):
    buffer, members = io.BytesIO(), {"../outside": b"x", "./final/dev.tsv": DATA}
    if request.param == "zip":
        with zipfile.ZipFile(buffer, "w") as packer:
            for name, content in members.items():
                packer.writestr(name, content)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as packer:
            for name, content in members.items():
                info = tarfile.TarInfo(name)
                info.size = len(content)
                packer.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def test_a_broken_archive_gives_way_and_only_the_member_is_unpacked(server, target, archive):
    mirrors = [server.url({"body": body}) for body in (OTHER, archive[:50_000], archive)]
    assert fetch(mirrors, target, is_archive=True)["url"] == mirrors[-1]
    extract(target, "final/dev.tsv", target.with_name("member"))
    assert files_beside(target) == {"data.bin": archive, "member": DATA}
    assert list(target.parent.parent.iterdir()) == [target.parent]


def test_extract_refuses_a_wrong_member_and_damage(tmp_path, target, archive):
    path = tmp_path / "archive"
    path.write_bytes(archive)
    with pytest.raises(InputError, match=r"no member 'dev\.tsv'.*final/dev\.tsv"):
        extract(path, "dev.tsv", target)
    for damaged in archive[:50_000], archive[:50_000] + bytes(9) + archive[50_009:]:
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="not a whole zip or tar"):
            extract(path, "final/dev.tsv", target)
    assert files_beside(target) == {}
