"""A file of the wrong kind is told what it looks like, and where it belongs."""

import bz2
from itertools import product

import pytest

from lmgeom.cli.workflow import _check_configs
from lmgeom.entities.corpus.links import write_corpus
from lmgeom.errors import InputError
from lmgeom.paraphrase import scorer_file
from lmgeom.pipeline.config import complete
from lmgeom.readers.entity_types import read_types
from lmgeom.readers.pairs import read_pairs
from lmgeom.readers.parallel import read_parallel
from lmgeom.readers.vectors import read_vectors
from tiny import EXAMPLE, ROOT
from wikilinks_writer import write_shard

DUMP = (
    b"<mediawiki>\n<page><title>P</title><ns>0</ns><revision><text>It is [[so]].</text></revision></page>\n"
)
FILES = {
    "pairs.tsv": ("sentence pairs", (EXAMPLE / "dev.tsv").read_bytes()),
    "pairs.jsonl": ("sentence pairs", b'{"id": 1, "sentence1": "a", "sentence2": "b", "label": 1}\n'),
    "sts.csv": ("sentence pairs", b"main-news\tMSRpar\t2012test\t0001\t4.400\tIt is.\tSo it is.\n"),
    "lines.txt": ("a text on each line", b"It rained, and we left.\nWho knew?\n"),
    "glove.txt": ("word vectors", b"the 0.1 -0.2 0.3\nof 0.4 0.5 0.6\n"),
    "fasttext.vec": ("word vectors", b"2 3\nthe 0.1 -0.2 0.3\nof 0.4 0.5 0.6\n"),
    "scorer.json": ("a scorer", b'{\n "format": "lmgeom scorer",\n "version": 1\n}\n'),
    "config.yaml": ("a workflow's config", (ROOT / "config.yaml").read_bytes()),
    "mentions.tsv": ("a table of entity mentions", (EXAMPLE / "mentions.tsv").read_bytes()),
    "types.csv": ("entities' types", b"entity,type\nRome,location\n"),
    "dump.xml.bz2": ("a MediaWiki dump", bz2.compress(DUMP + b"</mediawiki>")),
    "gum.conllu": ("a CoNLL-U corpus", b"# text = Hi\n1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\n\n"),
    "001.gz": ("a Wikilinks shard", None),
}


def corpus(layout):
    return lambda path: write_corpus(path, path.with_name("corpus"), layout)


# Each reader, and the kinds that it rightly takes.
READERS = {
    "pairs": (read_pairs, ["pairs"]),
    "vectors": (lambda path: read_vectors(path, None), ["vectors"]),
    "scorer": (scorer_file.load, ["scorer"]),
    "types": (read_types, ["types", "mentions"]),
    "mentions": (corpus("mentions"), ["mentions", "dump", "corpus"]),
    "dump": (corpus("dump"), ["dump"]),
    "wikilinks": (corpus("wikilinks"), ["Wikilinks"]),
}
WRONG = [(r, f) for r, f in product(READERS, FILES) if not any(own in FILES[f][0] for own in READERS[r][1])]


@pytest.mark.parametrize(("reader", "name"), WRONG)
def test_a_file_of_another_kind_is_named_as_such(tmp_path, reader, name):
    looks, content = FILES[name]
    if content:
        (tmp_path / name).write_bytes(content)
    else:
        write_shard(tmp_path / name, [[("http://en.wikipedia.org/wiki/Rome", "In", "Rome", "today")]])
    with pytest.raises(InputError, match=f"{name} looks like {looks}.*(Give|Run|List) it"):
        READERS[reader][0](tmp_path / name)


def test_a_broken_file_of_the_right_kind_gets_no_guess(tmp_path):
    (tmp_path / "p.tsv").write_text("sentence1\tsentence2\tlabel\na\tb\tmaybe\n")
    with pytest.raises(InputError, match="maybe") as error:
        read_pairs(tmp_path / "p.tsv")
    assert "looks like" not in str(error.value)


@pytest.mark.parametrize("header", ["sentence1\tsentence2", "pair_ID,sentence_A,sentence_B"])
def test_a_table_of_pairs_is_never_taken_for_lines(tmp_path, header):
    (tmp_path / "a.txt").write_text("Compare sentence1 with sentence2.\nb\n")
    (tmp_path / "table").write_text(f"{header}\nrow\n")
    assert len(read_parallel([tmp_path / "a.txt"] * 2)) == 2
    with pytest.raises(InputError, match="table is a table of pairs"):
        read_parallel([tmp_path / "a.txt", tmp_path / "table"])


def test_a_scorer_is_no_config():
    with pytest.raises(InputError, match=r"is a scorer file.*--scorer"):
        complete({"format": "lmgeom scorer", "version": 2})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--configfile=gone.yaml", "no config file gone.yaml"),
        ("--cores 2 --configfile a.yaml paraphrase", "no config file paraphrase.*target"),
        ("--configfile a.yaml p.tsv -n", "p.tsv looks like sentence pairs"),
    ],
)
def test_every_config_of_a_run_is_checked(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.yaml").write_text("name: a")
    (tmp_path / "p.tsv").write_text("sentence1\tsentence2\na\tb\n")
    with pytest.raises(InputError, match=message):
        _check_configs(arguments.split())
