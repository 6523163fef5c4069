"""A dump's shards hold each page once, and a multistream dump is unpacked about once in all."""

import bz2
from collections import Counter

import pytest

from lmgeom.errors import InputError
from lmgeom.readers import dump_parts
from lmgeom.readers.wikipedia import read_dump

HEADER = b'<mediawiki xml:lang="en"><siteinfo><namespace key="14">Kind</namespace></siteinfo>\n'
PAGES = [
    f"<page><title>{'Kind:' * (n % 9 == 0)}P{n}</title><revision>"
    f"<comment>&lt;page&gt;</comment><text>This is [[page]] {n**7}.</text></revision></page>\n".encode()
    for n in range(120)
]
WHOLE = HEADER + b"".join(PAGES) + b"</mediawiki>\n"
AS_WIKIMEDIA = [HEADER, *(b"".join(PAGES[n : n + 3]) for n in range(0, 120, 3)), b"</mediawiki>\n"]


def packed(pieces):
    return b"".join(map(bz2.compress, pieces))


def read(path, shards):
    dropped = Counter()
    return [record for shard in range(shards) for record in read_dump(path, dropped, shard, shards)], dropped


@pytest.mark.parametrize("shards", [2, 7, 150])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.xml", WHOLE),
        ("d.xml.bz2", packed(AS_WIKIMEDIA)),
        ("d.xml.bz2", packed(WHOLE[n : n + 97] for n in range(0, len(WHOLE), 97))),  # as pbzip2: cut anywhere
    ],
    ids=["plain", "multistream", "cut anywhere"],
)
def test_the_shards_add_up_to_the_whole(tmp_path, monkeypatch, name, content, shards):
    monkeypatch.setattr(dump_parts, "_BLOCK", 61)
    (path := tmp_path / name).write_bytes(content)
    assert dump_parts.can_split(path)
    records, dropped = read(path, 1)
    assert (len(records), dropped["page: not an article"]) == (106, 14)
    assert read(path, shards) == (records, dropped)


def test_each_shard_unpacks_little_but_its_own_streams(tmp_path, monkeypatch):
    (path := tmp_path / "d.xml.bz2").write_bytes(packed(AS_WIKIMEDIA))
    opened, one_stream = [], dump_parts._one_stream
    monkeypatch.setattr(dump_parts, "_one_stream", lambda *given: opened.append(1) or one_stream(*given))
    read(path, 4)
    assert len(AS_WIKIMEDIA) <= len(opened) <= len(AS_WIKIMEDIA) + 4 * 5


def test_a_single_stream_is_shared_out_by_pages(tmp_path):
    (path := tmp_path / "d.xml.bz2").write_bytes(packed([WHOLE]))
    assert not dump_parts.can_split(path)
    assert sorted(read(path, 3)[0]) == sorted(read(path, 1)[0])


@pytest.mark.parametrize("damage", ["last stream lost", "cut", "a stream's start", "a stream's middle"])
def test_damage_is_never_taken_for_a_parts_end(tmp_path, damage):
    before, after = packed(AS_WIKIMEDIA[:20]), packed(AS_WIKIMEDIA[20:])
    (path := tmp_path / "d.xml.bz2").write_bytes(
        {
            "last stream lost": packed(AS_WIKIMEDIA[:-1]),
            "cut": before + after[:-200],
            "a stream's start": before + b"XX" + after[2:],
            "a stream's middle": before + after[:50] + bytes(9) + after[59:],
        }[damage]
    )
    with pytest.raises(InputError, match="Download"):
        read(path, 5)
