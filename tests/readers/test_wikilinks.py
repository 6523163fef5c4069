import ast
import random
import re
from collections import Counter

import pytest

from lmgeom.errors import InputError
from lmgeom.readers.corpus import Link, Passage
from lmgeom.readers.wikilinks import read_shard
from wikilinks_writer import write_shard

WIKI = "http://en.wikipedia.org/wiki/"
PARIS = (WIKI + "Paris", "We went to", "Paris", "in May.")


def read(tmp_path, *items):
    write_shard(tmp_path / "001.gz", items)
    dropped = Counter()
    return list(read_shard(tmp_path / "001.gz", dropped)), dropped


def test_span_is_the_middle_even_where_the_name_occurs_earlier(tmp_path):
    passages, dropped = read(tmp_path, [(WIKI + "Paris,_Texas", "Not Paris but", "Paris", "it was")], [])
    assert passages == [Passage("Not Paris but Paris it was", [Link(14, 19, "Paris, Texas")])]
    assert not dropped


def test_context_on_one_side_is_enough(tmp_path):
    passages, _ = read(
        tmp_path, [(WIKI + "Oslo", "", "Oslo", "is cold"), (WIKI + "Oslo", "in ", " Oslo", "")]
    )
    assert passages == [
        Passage("Oslo is cold", [Link(0, 4, "Oslo")]),
        Passage("in Oslo", [Link(3, 7, "Oslo")]),
    ]


def test_garbled_text_is_repaired_and_the_span_follows(tmp_path):
    parts = ("He didn’t say “café” &amp;\xa0", "Zürich’s", "old town — 5 €")
    garbled = [part.encode().decode("cp1252", errors="replace") for part in parts]
    [(text, [link])], _ = read(tmp_path, [(WIKI + "Z%C3%BCrich", *garbled)])
    assert text == "He didn’t say “café” & Zürich’s old town — 5 €"
    assert (text[link.start : link.end], link.entity) == ("Zürich’s", "Zürich")


@pytest.mark.parametrize(
    ("address", "entity"),
    [
        (WIKI + "new_York#History", "New York"),
        ("https://EN.wikipedia.org//wiki//AC/DC?oldid=1", "AC/DC"),
        ("http://en.m.wikipedia.org/wiki/C++", "C++"),
        ("http://en.wikipedia.org/w/index.php?title=New+York&oldid=1", "New York"),
        (WIKI + "CSI:_Miami", "CSI: Miami"),
        (WIKI + "Who%3F", "Who?"),
    ],
)
def test_addresses(tmp_path, address, entity):
    [passage], _ = read(tmp_path, [(address, *PARIS[1:])])
    assert passage.links[0].entity == entity


@pytest.mark.parametrize(
    ("mention", "reason"),
    [
        (PARIS, "context: duplicate"),
        ((WIKI + "paris#Top", "We  went to ", "Paris", "in May."), "context: duplicate"),
        ((WIKI + "Oslo", None, "Oslo", None), "context: absent"),
        ((WIKI + "Oslo", "", "Oslo", " "), "context: empty"),
        ((WIKI + "Oslo", "a", "", "b"), "context: empty"),
        ((WIKI + "Oslo", b"\xff", "Oslo", "b"), "context: not UTF-8"),
        ((WIKI + "Oslo", "see", WIKI + "Oslo", "b"), "context: the link's text is an address"),
        (("http://fr.wikipedia.org/wiki/Paris", *PARIS[1:]), "address: not English Wikipedia"),
        (("http://en.wikipedia.org.example.org/wiki/Paris", *PARIS[1:]), "address: not English Wikipedia"),
        ((WIKI + "File%3AParis.jpg", *PARIS[1:]), "address: not an article"),
        ((WIKI + "User_talk:Paris", *PARIS[1:]), "address: not an article"),
        ((WIKI + "fr:Paris", *PARIS[1:]), "address: not an article"),
        (("http://en.wikipedia.org", *PARIS[1:]), "address: not an article"),
        ((WIKI + "Caf%E9", *PARIS[1:]), "address: malformed"),
    ],
)
def test_dropped_mentions_are_counted(tmp_path, mention, reason):
    passages, dropped = read(tmp_path, [PARIS], [mention])
    assert [passage.text for passage in passages] == ["We went to Paris in May."]
    assert dropped == {reason: 1}


def test_records_larger_than_the_read_buffer(tmp_path):
    items = [[(WIKI + f"E{n}", "word " * (n * 37), f"e{n}", "end")] for n in range(100)]
    passages, _ = read(tmp_path, *items)
    assert [text[link.start : link.end] for text, [link] in passages] == [f"e{n}" for n in range(100)]


def test_every_cut_inside_a_record_names_it(tmp_path):
    path = tmp_path / "001"
    write_shard(path, [[PARIS]])
    first = path.stat().st_size
    write_shard(path, [[PARIS], [PARIS]])
    whole = path.read_bytes()
    for size in range(first + 1, len(whole)):
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match="001 is truncated or corrupt in record 2"):
            list(read_shard(path, Counter()))


def test_a_swollen_context_is_dropped_and_a_swollen_record_refused(tmp_path):
    passages, dropped = read(tmp_path, [PARIS, (WIKI + "Oslo", "é " * 10**5, "Oslo", "")])
    assert (len(passages), dropped) == (1, {"context: too long": 1})
    with pytest.raises(InputError, match="longer than the limit of 8 MiB"):
        read(tmp_path, [(WIKI + "Oslo", " " * 10**7, "Oslo", "")])


def test_cut_gzip(tmp_path):
    path = tmp_path / "001.gz"
    write_shard(path, [[PARIS]] * 50)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=r"001\.gz is truncated or corrupt after [\d,]+"):
        list(read_shard(path, Counter()))


def test_damaged_bytes_raise_no_other_error(tmp_path):
    path = tmp_path / "001"
    write_shard(path, [[PARIS]] * 3)
    whole, chance, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        path.write_bytes(damaged)
        try:
            list(read_shard(path, Counter()))
        except InputError:
            refused += 1
    assert refused > 50


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"URL\thttp://example.org\nMENTION\tParis\t5\t" + WIKI.encode() + b"Paris\n", "Google's original"),
        (b"<html>Not found</html>", "not a Wikilinks Thrift shard"),
        (b"", "is empty"),
    ],
)
def test_other_files_are_explained(tmp_path, content, message):
    (tmp_path / "data").write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_shard(tmp_path / "data", Counter()))


def test_real_contexts(tmp_path, real_data):
    lines = (real_data / "wikilinks" / "umass-three-contexts.txt").read_text().splitlines()
    values = [[ast.literal_eval(value) for value in re.findall(r"b'[^']*'", line)] for line in lines if line]
    pairs = zip(values[::2], values[1::2], strict=True)
    passages, _ = read(tmp_path, [(url, left, middle, right) for (middle, right, left), [url] in pairs])
    mentions = [text[link.start : link.end] for text, [link] in passages]
    assert mentions == ["Graphic designers", "JavaScript", "Graphic design"]
    assert "typically don’t get" in passages[1].text
    assert "The term “web designer” means different things" in passages[1].text
