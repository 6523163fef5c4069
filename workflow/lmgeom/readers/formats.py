"""Telling a corpus's format from how it starts."""

import codecs
import re
from pathlib import Path

from lmgeom.files import StrPath
from lmgeom.readers.compressed import open_bytes
from lmgeom.readers.span_lists import LISTS

_HEAD_BYTES = 1 << 20
_COMMENTS = r"(?:\s*+#.*+\n)*+\s*+"
_KEY = r'(?<!\\)"(?:{})"\s*:\s*'
_STARTS = {
    "dump": re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<mediawiki\b"),
    "nif": re.compile(
        rf"{_COMMENTS}(?:@prefix\s|@base\s|(?i:prefix)\s+[\w.-]*:\s*<|<\w+:[^\s<>]+>\s+(?:<|a\s))"
    ),
    "conllu": re.compile(rf"{_COMMENTS}[01](?:[-.]\d+)?(?:\t[^\t\n]*){{9}}"),
}
_SUFFIXES = {".conllu": "conllu", ".ttl": "nif", ".nt": "nif", ".nif": "nif"}
_LIST_OF_SPANS = re.compile(_KEY.format("|".join(LISTS)) + r"\[\s*[\[{]")
_ROW_A_MENTION = re.compile(r"\s*\{[^\[\n]*?" + _KEY.format("(?i:entity|target_word)"))


def format_of(path: StrPath) -> str:
    """`dump`, `nif`, `conllu`, `spans` or `table`."""
    with open_bytes(path) as stream:
        head = stream.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8).decode(errors="replace")
    for name, start in _STARTS.items():
        if start.match(head):
            return name
    if head.lstrip().startswith("{") and _LIST_OF_SPANS.search(head) and not _ROW_A_MENTION.match(head):
        return "spans"
    # A damaged file then gets its own reader's message.
    return next((_SUFFIXES[suffix] for suffix in Path(path).suffixes if suffix in _SUFFIXES), "table")
