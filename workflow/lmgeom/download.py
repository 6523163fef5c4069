"""Verified, resumable downloads from a list of mirrors."""

import hashlib
import re
import shutil
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3

from lmgeom import __version__
from lmgeom.archives import check_whole
from lmgeom.errors import InputError
from lmgeom.files import StrPath, in_units
from lmgeom.progress import bar

TIMEOUT_SECONDS = 60.0
PAUSES_SECONDS = (1, 2, 4, 8, 15, 30, 60, 60)  # before each new try that follows one which got no further
_FIRST_PAUSES = 3  # these are spent on each mirror in turn, before the longer ones on any
_LONGEST_WAIT_SECONDS = 3600
_BLOCK = 1 << 20
_HEADERS = {"User-Agent": f"lmgeom/{__version__}", "Accept-Encoding": "identity"}
_CHECKSUM = re.compile(r"sha256:[0-9a-f]{64}|md5:[0-9a-f]{32}")
_WEB_PAGE = re.compile(
    rb"(\xef\xbb\xbf)?(?:\s|<\?xml[^>]*>|<!--.*?-->)*+"
    rb"<(!doctype html|html|head|body|title|meta|script|h1|div)\b",
    re.IGNORECASE | re.DOTALL,
)
_NETWORK_FAULTS = (
    requests.ConnectionError,
    requests.Timeout,
    urllib3.exceptions.ProtocolError,
    urllib3.exceptions.TimeoutError,
    urllib3.exceptions.SSLError,
)


class _MirrorFailed(Exception):
    """This mirror will not give the file."""


class _Stalled(Exception):
    """This mirror gets no further for now."""


class _TryAgain(Exception):
    """This request failed, but the next may not."""


def fetch(mirrors: Mapping[str, str | None], target: StrPath, *, is_archive: bool = False) -> dict[str, Any]:
    """Download to `target` from the first mirror that works; return its `url`, `sha256` and `size`.

    `mirrors` gives each address its checksum: "sha256:...", "md5:..." or None. After a failure, what
    can be resumed is kept beside `target`.
    """
    target = Path(target)
    transfers = [_Transfer(url, target, checksum, is_archive) for url, checksum in mirrors.items()]
    target.parent.mkdir(parents=True, exist_ok=True)
    failures = {}
    turns = [(transfer, _FIRST_PAUSES) for transfer in transfers]
    while turns:
        transfer, pauses = turns.pop(0)
        try:
            record = transfer.run(pauses)
        except (_MirrorFailed, _Stalled) as failure:
            failures[transfer.url] = failure
            # Minutes would not help a machine that has no network, or a host that is gone.
            if isinstance(failure, _Stalled) and pauses == _FIRST_PAUSES and transfer.has_answered:
                turns.append((transfer, len(PAUSES_SECONDS)))
        else:
            transfer.part.replace(target)
            for other in transfers:
                other.discard()
            return record
    for transfer in transfers:
        if not transfer.can_resume():
            transfer.discard()
    kept = "Run again to go on from where it stopped. " * any(map(_Transfer.can_resume, transfers))
    raise InputError(
        f"Could not download {target.name}:\n"
        + "".join(f"  {url}: {failure}\n" for url, failure in failures.items())
        + f"{kept}You can also get the file another way, and give `path:` in the config instead of `url:`."
    )


def announced_size(url: str) -> int | None:
    """The file's bytes, if its server tells. One that cannot be reached raises an OSError."""
    response = requests.head(url, headers=_HEADERS, allow_redirects=True, timeout=5)
    size = response.headers.get("Content-Length", "")
    return int(size) if response.ok and size.isdecimal() else None


class _Transfer:
    """One mirror's bytes in a .part file, beside a note of which version of the file they belong to."""

    def __init__(self, url: str, target: Path, checksum: str | None, is_archive: bool) -> None:
        if checksum is not None and not _CHECKSUM.fullmatch(checksum := checksum.strip().lower()):
            raise InputError(
                f"The checksum of {target.name} must be sha256:HEX or md5:HEX, not {checksum!r}."
            )
        self.url, self._name, self._checksum, self._is_archive = url, target.name, checksum, is_archive
        stem = f"{target.name}.{hashlib.sha256(url.encode()).hexdigest()[:8]}"
        self.part = target.with_name(f"{stem}.part")
        self._version = target.with_name(f"{stem}.version.part")
        self._resumed = self.has_answered = False
        self._stalls, self._not_before = 0, 0.0

    def can_resume(self) -> bool:
        return self._version.exists()

    def discard(self) -> None:
        self._version.unlink(missing_ok=True)
        self.part.unlink(missing_ok=True)

    def run(self, pauses: int) -> dict[str, Any]:
        self._complete(pauses)
        if (flaw := self._flaw()) and self._resumed:  # the earlier bytes may be at fault, not the mirror
            self.discard()
            self._complete(pauses)
            flaw = self._flaw()
        if flaw:
            self.discard()
            raise _MirrorFailed(flaw)
        return {"url": self.url, "sha256": self._digest("sha256"), "size": self._size()}

    def _size(self) -> int:
        return self.part.stat().st_size if self.part.exists() else 0

    def _digest(self, algorithm: str) -> str:
        with self.part.open("rb") as stream:
            return hashlib.file_digest(
                stream, lambda: hashlib.new(algorithm, usedforsecurity=False)
            ).hexdigest()

    def _flaw(self) -> str | None:
        with self.part.open("rb") as stream:
            head = stream.read(4096)
        if not head or _WEB_PAGE.match(head):
            return "sent a web page, not the file" if head else "sent an empty file"
        if self._checksum:
            algorithm, _, expected = self._checksum.partition(":")
            found = self._digest(algorithm)
            return None if found == expected else f"wrong checksum: {algorithm} is {found}, not {expected}"
        try:
            if self._is_archive:
                check_whole(self.part)
        except InputError:
            return "sent no whole zip or tar archive"
        return None

    def _complete(self, pauses: int) -> None:
        """Request the rest, until `pauses` tries in a row have got no further than any before them."""
        furthest = self._size()
        while True:
            if (wait := self._not_before - time.monotonic()) > 0:
                print(f"{self.url}: trying again in {wait:.0f} s", file=sys.stderr)
                time.sleep(wait)
            try:
                return self._request_rest()
            except (_TryAgain, *_NETWORK_FAULTS) as fault:
                if self._size() > furthest:
                    furthest, self._stalls = self._size(), 0
                    continue
                if self._stalls < len(PAUSES_SECONDS):
                    self._wait_at_least(PAUSES_SECONDS[self._stalls])
                self._stalls += 1
                if self._stalls > min(pauses, len(PAUSES_SECONDS)):
                    progress = f"cut short at {furthest:,} bytes: " if furthest else ""
                    raise _Stalled(progress + _root_cause(fault)) from fault
            except (requests.RequestException, urllib3.exceptions.HTTPError) as fault:
                raise _MirrorFailed(_root_cause(fault)) from fault

    def _wait_at_least(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _request_rest(self) -> None:
        # Asking for the last byte again keeps the range valid when the part is already whole.
        start = max(self._size() - 1, 0) if self.can_resume() else 0
        headers = _HEADERS | ({"Range": f"bytes={start}-"} if start else {})
        with requests.get(self.url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            self.has_answered = True
            status = f"HTTP {response.status_code} {response.reason}"
            if response.status_code in (408, 429) or response.status_code >= 500:
                if (told := _retry_after(response)) > _LONGEST_WAIT_SECONDS:
                    raise _MirrorFailed(f"{status}, and asks for a wait of over {told // 3600:.0f} h")
                self._wait_at_least(told)
                raise _TryAgain(status)
            if response.status_code == 200:
                if start and self._is_notice(response):
                    raise _TryAgain("sent a web page, not the file")
                self._write(response, 0, self._begin(response))
            elif not start or response.status_code not in (206, 416):
                raise _MirrorFailed(status)
            elif response.status_code == 206 and (total := self._total_if_continued(response, start)):
                self._write(response, start, total)
            else:
                self.discard()
                raise _TryAgain(f"could not resume ({status})")

    def _is_notice(self, response: requests.Response) -> bool:
        """Whether a web page has taken the place of the file that is half here, as during maintenance."""
        same_file = _version(response, response.raw.length_remaining) == self._version.read_bytes()
        return not same_file and response.headers.get("Content-Type", "").startswith("text/html")

    def _begin(self, response: requests.Response) -> int | None:
        """Start afresh, allowing a later resume only if a changed file would be noticed."""
        self.discard()
        total = None if self._is_encoded(response) else response.raw.length_remaining
        if total and (self._checksum or "ETag" in response.headers or "Last-Modified" in response.headers):
            self._version.write_bytes(_version(response, total))
        return total

    def _total_if_continued(self, response: requests.Response, start: int) -> int | None:
        span = re.fullmatch(rf"bytes {start}-\d+/(\d+)", response.headers.get("Content-Range", ""))
        same_file = span and _version(response, int(span[1])) == self._version.read_bytes()
        return int(span[1]) if span and same_file else None

    def _is_encoded(self, response: requests.Response) -> bool:
        """Whether the file was compressed in transit. Some servers say so of a .gz, which must stay one."""
        names = (self._name, urlsplit(self.url).path, urlsplit(response.url).path)
        is_gzip_file = any(name.lower().endswith((".gz", ".tgz")) for name in names)
        return not is_gzip_file and response.headers.get("Content-Encoding") in ("gzip", "x-gzip", "deflate")

    def _write(self, response: requests.Response, start: int, total: int | None) -> None:
        if total and total - start > (free := shutil.disk_usage(self.part.parent).free):
            raise _MirrorFailed(f"needs {in_units(total - start)}, and the disk has {in_units(free)} free")
        self._resumed = start > 0
        decode = self._is_encoded(response)
        with (
            self.part.open("ab") as stream,
            bar(self._name, "B", initial=start, total=total, unit_scale=True) as progress,
        ):
            stream.truncate(start)
            while block := response.raw.read1(_BLOCK, decode_content=decode):
                stream.write(block)
                stream.flush()
                progress.update(len(block))
        if total is not None and self._size() != total:
            raise _TryAgain(f"expected {total:,} bytes")


def _version(response: requests.Response, total: int) -> bytes:
    return f"{total} {response.headers.get('ETag')} {response.headers.get('Last-Modified')}".encode()


def _retry_after(response: requests.Response) -> float:
    """The seconds that a server asks to be left alone for, as a number or a date."""
    with suppress(urllib3.exceptions.InvalidHeader):
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0


def _root_cause(fault: BaseException) -> str:
    """The network libraries wrap a plain reason, such as "Connection refused", in several layers."""
    while inner := fault.__cause__ or fault.__context__:
        fault = inner
    return str(fault)
