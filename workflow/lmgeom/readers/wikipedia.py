"""MediaWiki XML dumps of any year and language, streamed a page at a time."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, iterparse

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.readers.compressed import open_bytes
from lmgeom.readers.corpus import BoundedRecords, Passage, Redirect, normalise_title
from lmgeom.readers.dump_parts import can_split, open_part
from lmgeom.readers.wikitext import WikitextReader

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# Old dumps mark a redirect only in its text: #REDIRECT, or a capitalised word of the wiki's language.
_REDIRECT = re.compile(r"\s*#((?i: ?redirect)\w*|[^\W\da-z]+)[\s:]*\[\[:?([^\[\]|]*)")


def read_dump(
    path: StrPath, dropped: Counter[str], shard: int = 0, shards: int = 1
) -> Iterator[Passage | Redirect]:
    """Yield the prose sentences and redirects of one shard of the pages, counted from 0.

    What is left out is counted in `dropped` by reason; the shards' counts add up to the whole dump's.
    """
    if not 0 <= shard < shards:
        raise InputError(f"shard must be from 0 to shards - 1, got shard {shard} of {shards}.")
    is_split = shards > 1 and can_split(path)  # or else every shard unpacks it all, and takes its turn
    wiki = None
    namespaces: dict[int, str] = {}
    pages = 0
    for language, element in _sections(
        path, open_part(path, shard, shards) if is_split else open_bytes(path)
    ):
        if element.tag.endswith("siteinfo"):
            entries = element.iterfind(".//{*}namespace")
            namespaces = {int(entry.attrib["key"]): entry.text or "" for entry in entries}
            continue
        wiki = wiki or WikitextReader(namespaces, language, dropped)
        if is_split or pages % shards == shard:
            yield from _read_page(element, wiki, dropped)
        pages += 1


def _read_page(page: Element, wiki: WikitextReader, dropped: Counter[str]) -> Iterator[Passage | Redirect]:
    title = page.findtext("{*}title", "")
    namespace = page.findtext("{*}ns")
    text = page.findtext("{*}revision/{*}text", "")
    if not (wiki.is_article(title) if namespace is None else namespace == "0"):
        dropped["page: not an article"] += 1
    elif (target := _redirect_target(page, text)) is not None:
        if normalise_title(target) and wiki.is_article(target):
            yield Redirect(normalise_title(title), normalise_title(target))
        else:
            dropped["redirect: not to an article"] += 1
    elif not text:
        dropped["page: no text"] += 1
    else:
        yield from wiki.passages(text)


def _redirect_target(page: Element, text: str) -> str | None:
    element = page.find("{*}redirect")
    if element is not None and "title" in element.attrib:
        return element.attrib["title"]
    if element is None and page.find("{*}ns") is not None:  # a schema that marks every redirect
        return None
    written = _REDIRECT.match(text)
    return written[2] if written else None


def _sections(path: StrPath, opened: AbstractContextManager[BinaryIO]) -> Iterator[tuple[str, Element]]:
    """Yield the wiki's language with <siteinfo>, then with each <page>, holding its last revision only."""
    with opened as stream:
        bounded = BoundedRecords(stream, path, "page")
        events = iterparse(bounded, ("start", "end"))
        try:
            _, root = next(events)
            schema = root.tag.removesuffix("mediawiki")
            if schema == root.tag:
                raise InputError(f"{path} is XML but not a MediaWiki dump. Give a pages-articles file.")
            language = root.get(_XML_LANG, "en")
            page_tag, site_tag, revision_tag = (schema + name for name in ("page", "siteinfo", "revision"))
            page, revision = root, None
            for event, element in events:
                if event == "start":
                    if element.tag == page_tag:
                        page, revision = element, None
                elif element.tag == revision_tag:
                    if revision is not None:
                        page.remove(revision)
                    revision = element
                    bounded.next_record()
                elif element.tag in (page_tag, site_tag):
                    yield language, element
                    root.clear()
                    bounded.next_record()
        except ParseError as error:
            raise InputError(
                f"{path} is cut short or is not a MediaWiki XML dump ({error}). "
                "Download the pages-articles file again."
            ) from error
