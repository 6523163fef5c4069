import bz2
import html
import itertools
import tracemalloc
from collections import Counter
from xml.etree.ElementTree import iterparse
from xml.sax.saxutils import escape

import mwparserfromhell
import pytest

from lmgeom.errors import InputError
from lmgeom.readers.corpus import Link, Passage, Redirect, normalise_title
from lmgeom.readers.wikipedia import read_dump


def page(title, *revisions, extra=""):
    texts = "".join(f"<revision><text>{escape(text)}</text></revision>" for text in revisions)
    return f"<page><title>{title}</title>{extra}{texts}</page>\n"


def dump(pages, version="0.3", language="en", namespaces=()):
    names = "".join(f'<namespace key="{key}">{name}</namespace>' for key, name in namespaces)
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{version}/" xml:lang="{language}">\n'
        f'<siteinfo><namespaces><namespace key="0"/>{names}</namespaces></siteinfo>\n'
        f"{''.join(pages)}</mediawiki>"
    ).encode()


def read(path, content, **sharding):
    path.write_bytes(content)
    dropped = Counter()
    return list(read_dump(path, dropped, **sharding)), dropped


def test_old_schema(tmp_path):
    pages = [
        page("Big Apple", "#redirect: [[new_York#Names]] {{R}}"),
        page("Sandbox", "#REDIRECT [[Wikipedia:Sandbox]]"),
        page("Portal:Art", "This is not an article."),
        page("2001: A Film", "This was an early draft.", "It is set in [[space]]. It has no end."),
    ]
    records, dropped = read(tmp_path / "d.xml.bz2", bz2.compress(dump(pages, namespaces=[(100, "Portal")])))
    assert records == [
        Redirect("Big Apple", "New York"),
        Passage("It is set in space.", [Link(13, 18, "Space")]),
        Passage("It has no end.", []),
    ]
    assert dropped == {"page: not an article": 1, "redirect: not to an article": 1}


def test_current_schema_in_german(tmp_path):
    text = (
        "[[Datei:K.djvu|mini|Das ist der Dom.]][[Bild:K.JPG|Das ist er auch.]]\n"
        "Am 3. Mai sah [[Benutzer:X|er]] zwei [[Fu]]ßbälle.\n[[Kategorie:Ort]]"
    )
    pages = [
        page("Cöln", "#WEITERLEITUNG [[Köln]]", extra='<ns>0</ns><redirect title="Köln"/>'),
        page("Benutzer:X", "Das ist kein guter Artikel.", extra="<ns>2</ns>"),
        page("Köln", text, extra="<ns>0</ns>"),
    ]
    content = dump(pages, "0.11", "de", [(2, "Benutzer"), (6, "Datei"), (14, "Kategorie")])
    records, dropped = read(tmp_path / "d.xml", content)
    assert records == [
        Redirect("Cöln", "Köln"),
        Passage("Am 3. Mai sah er zwei Fußbälle.", [Link(22, 30, "Fu")]),
    ]
    assert dropped == {"page: not an article": 1, "link: not to an article": 1}


def test_shards_partition_pages_and_counts(tmp_path):
    content = dump(page(f"P{n}", f"This is page [[{n}]].\n* item") for n in range(10))
    whole, dropped = read(tmp_path / "d.xml", content)
    parts = [read(tmp_path / "d.xml", content, shard=shard, shards=3) for shard in range(3)]
    assert [record for records, _ in parts for record in records] == whole
    assert all(records for records, _ in parts)
    assert sum((counts for _, counts in parts), Counter()) == dropped == {"line: list": 10}
    with pytest.raises(InputError, match="shard 3 of 3"):
        read(tmp_path / "d.xml", content, shard=3, shards=3)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.xml", dump([page("A", "It is so here.")])[:-12], r"d\.xml is cut short.*line 4, column 0"),
        ("d.xml.bz2", bz2.compress(dump([]))[:-5], r"d\.xml\.bz2 is truncated or corrupt after \d+"),
        ("d.xml", b"<html><body>Not found</body></html>", "not a MediaWiki dump"),
        ("d.xml", b"", "line 1, column 0"),
    ],
)
def test_damaged_dumps(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / name, content)


@pytest.mark.parametrize("filler", ["word ", "\n"])
def test_a_swollen_page_is_refused_before_it_is_read(tmp_path, filler):
    content = dump([page("A", "It is so here."), page("B", filler * (10**7 // len(filler)))])
    with pytest.raises(InputError, match="longer than the limit of 8 MiB"):
        read(tmp_path / "d.xml", content)


def test_memory_is_flat(tmp_path):
    def peak(pages):
        (tmp_path / "d.xml").write_bytes(dump([page("A", "It is so here.\n*" + "x" * 1000)] * pages))
        tracemalloc.start()
        assert sum(1 for _ in read_dump(tmp_path / "d.xml", Counter())) == pages
        _, size = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return size

    assert peak(200) * 1.5 > peak(2000)


def test_real_pages_agree_with_mwparserfromhell(tmp_path, real_data):
    with bz2.open(real_data / "wikipedia" / "enwiki-2006-head.xml.bz2") as stream:
        texts = (element.text or "" for _, element in iterparse(stream) if element.tag.endswith("}text"))
        articles = list(itertools.islice((text for text in texts if len(text) > 2000), 25))
    counts = Counter()
    for text in articles:
        parsed = mwparserfromhell.parse(text, skip_style_tags=True)
        shown = "".join(parsed.strip_code().replace("'", "").split())
        labels = {}
        for link in parsed.filter_wikilinks():
            label = (link.text or link.title).strip_code().replace("'", "")
            labels.setdefault(normalise_title(html.unescape(str(link.title))), []).append(
                "".join(label.split())
            )
        passages, _ = read(tmp_path / "d.xml", dump([page("A", text)]))
        for sentence, links in passages:
            counts["sentences"] += 1
            counts["same text"] += "".join(sentence.replace("'", "").split()) in shown
            for start, end, entity in links:
                mention = "".join(sentence[start:end].replace("'", "").split())
                counts["links"] += 1
                counts["same link"] += mention.startswith(tuple(labels[entity]))
    assert counts["sentences"] > 2000
    # The reference keeps the text of footnotes, and writes superscripts as plain digits.
    assert counts["same text"] > 0.99 * counts["sentences"]
    assert counts["same link"] == counts["links"]
