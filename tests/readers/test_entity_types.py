import bz2
from collections import Counter

import pytest

from lmgeom.errors import InputError
from lmgeom.readers.corpus import Redirect
from lmgeom.readers.entity_types import read_redirects, read_types

RESOURCE, ONTOLOGY = "http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"


def is_a(name, kind):
    return f"<{RESOURCE}{name}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{ONTOLOGY}{kind}> .\n"


def write(path, text):
    path.write_bytes(bz2.compress(text.encode()) if path.suffix == ".bz2" else text.encode())
    return path


def as_dict(frame):
    assert list(frame.columns) == ["entity", "type"]
    assert frame["entity"].is_unique
    return dict(zip(frame["entity"], frame["type"], strict=True))


def test_table_keeps_entities_as_written(tmp_path):
    text = "\ufeffType;Entity\r\nPerson;bell_hooks\r\nPLACE;NA\r\n\r\nperson;bell_hooks\r\n;Untyped\r\n"
    assert as_dict(read_types(write(tmp_path / "t.csv", text))) == {"bell_hooks": "person", "NA": "place"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("entity\ttype\n\tplace\n", "row 2: the entity is blank"),
        ("name\tkind\nParis\tplace\n", "needs the columns entity, type"),
        (is_a("Paris", "Place") + is_a("Oslo", "Place")[:-9], "row 2: not a whole triple"),
        (is_a("Paris", "Film"), "no DBpedia Person or Place"),
        (is_a("Paris", "Place").replace("/resource/", "/page/"), "row 1: .* not a DBpedia resource"),
    ],
)
def test_bad_types(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_types(write(tmp_path / "types", text))


@pytest.mark.parametrize(("filler", "message"), [("x", "row 2: longer than"), ("\n", "blank lines")])
def test_a_swollen_file_is_refused(tmp_path, filler, message):
    with pytest.raises(InputError, match=message):
        read_types(write(tmp_path / "types.nt", is_a("Paris", "Place") + filler * 10**7))


def test_dbpedia_files_are_read_together(tmp_path):
    transitive = [is_a("Ren\\u00E9_Descartes", "Person"), is_a("Paris", "Agent"), is_a("Both", "Person")]
    direct = [is_a("%22A%22/Zürich", "Place"), is_a("Both", "Place"), is_a("Paris__1", "Person")]
    dropped = Counter()
    types = read_types(
        write(tmp_path / "transitive.ttl.bz2", "# started\n" + "".join(transitive) + "# completed\n"),
        write(tmp_path / "direct.nt", "".join(direct) + f'<{RESOURCE}A> <{ONTOLOGY}name> "A > b"@en .\n'),
        dropped=dropped,
    )
    assert as_dict(types) == {"René Descartes": "person", '"A"/Zürich': "place"}
    assert dropped == {"type: both person and place": 1}


@pytest.mark.parametrize(
    "text",
    [
        f"# started\n<{RESOURCE}Big_Apple> <{ONTOLOGY}wikiPageRedirects> <{RESOURCE}New_York_City> .\n",
        "source,target\nbig_Apple,New York City#Names\n",
    ],
)
def test_redirects(tmp_path, text):
    assert list(read_redirects(write(tmp_path / "r.bz2", text))) == [Redirect("Big Apple", "New York City")]


@pytest.mark.parametrize(
    ("text", "message"),
    [("source,target\nA,\n", "row 2: a redirect needs"), (is_a("Paris", "Place"), "no DBpedia redirects")],
)
def test_bad_redirects(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        list(read_redirects(write(tmp_path / "redirects", text)))


def test_real_types(real_data):
    types = read_types(real_data / "wikipedia" / "entity-types.tsv")
    assert Counter(types["type"]) == {"person": 1756, "place": 1020}


def test_an_entity_with_several_types_takes_its_commonest(tmp_path):
    rows = "Paris place, Paris person, Paris person, Bath place, Bath article, Oslo place"
    text = "entity\ttype\n" + rows.replace(", ", "\n").replace(" ", "\t")
    found = read_types(write(tmp_path / "t.tsv", text), dropped=(dropped := Counter()))
    assert as_dict(found) == {"Paris": "person", "Bath": "place", "Oslo": "place"}
    assert dropped == {"type: the rarer ones of an entity with several": 2}
