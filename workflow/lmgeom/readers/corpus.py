"""What every corpus reader yields, and the one spelling of a Wikipedia title."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote

from lmgeom.errors import InputError
from lmgeom.files import StrPath

MAX_RECORD_BYTES = 8 << 20  # Wikipedia refuses a page of over 2 MiB, before XML's escapes


class Link(NamedTuple):
    """`text[start:end]` mentions `entity`, a normalised title that may still be a redirect."""

    start: int
    end: int
    entity: str


class Passage(NamedTuple):
    text: str
    links: list[Link]


class Redirect(NamedTuple):
    source: str
    target: str


class BoundedRecords:
    """A stream for a parser that holds a record whole. It refuses one that would fill the memory."""

    def __init__(self, stream: BinaryIO, path: StrPath, record: str) -> None:
        self._stream, self._path, self._record = stream, path, record
        self._position = self._record_start = 0

    def next_record(self) -> None:
        self._record_start = self._position

    def read(self, size: int = MAX_RECORD_BYTES, /) -> bytes:
        content = self._stream.read(min(size, MAX_RECORD_BYTES))
        self._position += len(content)
        if self._position - self._record_start > MAX_RECORD_BYTES:
            raise InputError(
                f"{self._path}: the {self._record} near byte {self._record_start:,} is longer than the limit "
                f"of {MAX_RECORD_BYTES >> 20} MiB. Remove it, or get the file again."
            )
        return content


# Every wiki accepts these English names, whatever its own are.
CANONICAL_NAMESPACES = frozenset(
    {"media", "special", "talk", "wp"}
    | {
        name + suffix
        for name in (
            *("user", "project", "wikipedia", "file", "image", "mediawiki", "template"),
            *("help", "category", "portal", "book", "draft", "module"),
        )
        for suffix in ("", " talk")
    }
)
LANGUAGE_PREFIX = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]+)*|simple):(?! )")
_SISTER_PROJECT = re.compile(
    r"[bcdmnqsvw]|wikt|wiktionary|commons|meta"
    r"|wiki(?:books|data|news|quote|source|species|versity|voyage|media)"
)
IMPOSSIBLE_IN_TITLE = re.compile(r"[\x00-\x1f<>\[\]{}|\ufffd]")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")


def composed(text: str) -> str:
    """One spelling, NFC, for an é that may be one character or two."""
    return unicodedata.normalize("NFC", text)


def normalise_title(title: str) -> str:
    """Spell a link target or the tail of an address as Wikipedia spells the page's title.

    `new_York%20City#History` gives `New York City`; a bare `#fragment` gives the empty string.
    """
    title = unquote(title).partition("#")[0].replace("_", " ")
    if not title.isascii():
        title = composed(_DIRECTION_MARKS.sub("", title))
    title = " ".join(title.split())
    # Not upper(), which would change Georgian letters; and "ß" must not become two letters.
    first = title[:1].title()
    return first + title[1:] if len(first) == 1 else title


def title_prefix(title: str) -> str:
    """The lower-cased text before the first colon, which may name a namespace; else the empty string."""
    prefix, colon, _ = title.partition(":")
    return prefix.replace("_", " ").strip().lower() if colon else ""


def names_article(title: str, namespaces: Container[str] = CANONICAL_NAMESPACES) -> bool:
    """Whether a title, as a link writes it, points neither into a namespace nor to another wiki."""
    prefix = title_prefix(title)
    return not prefix or not (
        prefix in namespaces or _SISTER_PROJECT.fullmatch(prefix) or LANGUAGE_PREFIX.match(title)
    )


def commonest_types(votes: Mapping[tuple[str, str], int], dropped: Counter[str]) -> dict[str, str]:
    """Each entity's type, from how often it was given each. A tie goes to the type that more entities have,
    and then by the alphabet."""
    holders, types = Counter(kind for _, kind in votes), dict[str, str]()
    for entity, kind in sorted(votes, key=lambda vote: (-votes[vote], -holders[vote[1]], vote[1])):
        types.setdefault(entity, kind)
    if several := sum(count > 1 for count in Counter(entity for entity, _ in votes).values()):
        dropped["type: the rarer ones of an entity with several"] += several
    return types


def resolve_redirects(redirects: Iterable[Redirect], dropped: Counter[str] | None = None) -> dict[str, str]:
    """Map each redirect's title to the end of its chain, for use as `resolved.get(title, title)`.

    A title whose chain never ends is left out, and counted in `dropped`.
    """
    pending = dict(redirects)
    resolved: dict[str, str] = {}
    endless: set[str] = set()
    while pending:
        source, title = pending.popitem()
        chain = {source}
        while title in pending:
            chain.add(title)
            title = pending.pop(title)
        if title in chain or title in endless:
            endless |= chain
        else:
            resolved.update(dict.fromkeys(chain, resolved.get(title, title)))
    if endless and dropped is not None:
        dropped["redirect: cycle"] += len(endless)
    return resolved
