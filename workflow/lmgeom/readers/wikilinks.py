"""Shards of the UMass Wikilinks corpus with contexts (Singh et al. 2012): back-to-back Thrift structs."""

import hashlib
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import ftfy
import thriftpy2
from thriftpy2.protocol import TCyBinaryProtocol
from thriftpy2.protocol.cybin import ProtocolError  # type: ignore[attr-defined]
from thriftpy2.thrift import TException
from thriftpy2.transport import TCyBufferedTransport, TTransportException

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.readers.compressed import open_bytes
from lmgeom.readers.corpus import (
    IMPOSSIBLE_IN_TITLE,
    BoundedRecords,
    Link,
    Passage,
    names_article,
    normalise_title,
)

# Only the fields in use: Thrift skips the others. `right` does come before `middle`.
_SCHEMA = thriftpy2.load_fp(
    io.StringIO("""
        struct Context { 1: binary left, 2: binary right, 3: binary middle }
        struct Mention { 1: binary wiki_url, 4: optional Context context }
        struct WikiLinkItem { 5: list<Mention> mentions }
    """),
    module_name="wikilinks_thrift",
)
_LONGEST_CONTEXT = 2**15  # bytes; the corpus has 25 tokens a side
_DOC_ID_TYPE, _DOC_ID_FIELD = b"\x08", b"\x00\x01"

_ENGLISH_WIKIPEDIA = re.compile(
    r"(?i:(?:https?:)?/*(?:(?:www\.)?(?:en\.)?(?:m\.)?wikipedia\.org(?::\d+)?"
    r"|secure\.wikimedia\.org/+wikipedia/+en))(?P<path>/.*|$)"
)
_PAGE = re.compile(r"/+wiki/+([^?#]*)|/+w/+index\.php\?(?:[^#]*&)?title=([^&#]*)")
_BARE_ADDRESS = re.compile(r"https?://|wikipedia\.org/", re.IGNORECASE)
_REPAIRS = ftfy.TextFixerConfig(
    unescape_html=True, uncurl_quotes=False, fix_character_width=False, explain=False
)


def read_shard(path: StrPath, dropped: Counter[str]) -> Iterator[Passage]:
    """Yield each distinct context once, with its one link. What is left out is counted in `dropped`."""
    seen: set[bytes] = set()
    for mention in _mentions(path):
        passage = _passage(mention)
        if isinstance(passage, str):
            dropped[passage] += 1
        elif (digest := hashlib.blake2b(repr(passage).encode(), digest_size=16).digest()) in seen:
            dropped["context: duplicate"] += 1
        else:
            seen.add(digest)
            yield passage


def _passage(mention: Any) -> Passage | str:
    """The mention in its context, or the reason for dropping it."""
    address = _ENGLISH_WIKIPEDIA.match((mention.wiki_url or b"").decode(errors="replace").strip())
    if address is None:
        return "address: not English Wikipedia"
    page = _PAGE.match(address["path"])
    title = (page[1] or (page[2] or "").replace("+", " ")) if page else ""
    entity = normalise_title(title)
    if entity in ("", "Main Page") or not names_article(unquote(title)):
        return "address: not an article"
    if IMPOSSIBLE_IN_TITLE.search(entity):
        return "address: malformed"

    context = mention.context
    if context is None:
        return "context: absent"
    parts = [part or b"" for part in (context.left, context.middle, context.right)]
    if sum(map(len, parts)) > _LONGEST_CONTEXT:
        return "context: too long"
    try:
        # Each part is repaired alone and the span measured afterwards, so no repair can move it.
        left, middle, right = map(_repair, parts)
    except UnicodeDecodeError:
        return "context: not UTF-8"
    if not middle or not (left or right):
        return "context: empty"
    if _BARE_ADDRESS.search(middle):
        return "context: the link's text is an address"
    start = len(left) + 1 if left else 0
    return Passage(f"{left} {middle} {right}".strip(), [Link(start, start + len(middle), entity)])


def _repair(raw: bytes) -> str:
    text = raw.decode()
    if not (text.isascii() and text.isprintable()) or "&" in text:
        # cp1252 has no character for the last byte of ”, so the corpus lost it and ftfy cannot tell.
        text = ftfy.fix_text(text.replace("â€\ufffd", "â€\x9d"), _REPAIRS)
    return " ".join(text.split())


def _mentions(path: StrPath) -> Iterator[Any]:
    with open_bytes(path) as stream:
        bounded = BoundedRecords(stream, path, "record")
        transport = TCyBufferedTransport(bounded)
        protocol = TCyBinaryProtocol(transport)
        for record in itertools.count(1):
            bounded.next_record()
            # A shard has no count. Reading each record's first field here tells the end from a cut.
            try:
                head = transport.read(1)
            except TTransportException:
                if record == 1:
                    raise InputError(f"{path} is empty. Download the shard again.") from None
                return
            item = _SCHEMA.WikiLinkItem()
            try:
                head += transport.read(6)
                if not head.startswith(_DOC_ID_TYPE + _DOC_ID_FIELD):
                    raise _not_a_record(path, record, head)
                protocol.read_struct(item)
            except (TException, ProtocolError, RecursionError, SystemError, MemoryError) as error:
                # The last two are how the compiled protocol reports an impossible string length.
                raise _damaged(path, record) from error
            yield from item.mentions or ()


def _not_a_record(path: StrPath, record: int, head: bytes) -> InputError:
    if record > 1:
        return _damaged(path, record)
    if head.startswith((b"URL\t", b"MENTION", b"TOKEN\t")):
        return InputError(
            f"{path} is from Google's original Wikilinks release, which lists links without their contexts. "
            "Give the UMass context-only shards (001.gz to 109.gz), or a Wikipedia dump."
        )
    return InputError(
        f"{path} is not a Wikilinks Thrift shard: it starts with {head!r}. "
        "Give a UMass context-only shard, with its name ending in .gz if it is compressed."
    )


def _damaged(path: StrPath, record: int) -> InputError:
    return InputError(f"{path} is truncated or corrupt in record {record:,}. Download the shard again.")
