"""Entities' types and redirects, from a two-column table or DBpedia's N-Triples."""

import codecs
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

import pandas as pd

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.readers.columns import ColumnSpec
from lmgeom.readers.compressed import open_bytes
from lmgeom.readers.corpus import Redirect, commonest_types, composed, normalise_title
from lmgeom.readers.kinds import reads
from lmgeom.readers.lines import bounded_lines
from lmgeom.readers.tables import read_table

_IS_A = b"http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_REDIRECTS_TO = b"http://dbpedia.org/ontology/wikiPageRedirects"
_TYPES = {b"http://dbpedia.org/ontology/Person": "person", b"http://dbpedia.org/ontology/Place": "place"}
_TRIPLE = re.compile(rb'\s*(?:<([^>]*)>|_:\S+)\s*<([^>]*)>\s*(?:<([^>]*)>|".*"\S*|_:\S+)\s*\.\s*(?:#.*\s*)?')
_TRIPLE_START = re.compile(rb"\s*<https?://[^>]*>\s*<https?://")
_CODE_POINT = re.compile(r"\\u([0-9A-Fa-f]{4})|\\U([0-9A-Fa-f]{8})")


@reads("types")
def read_types(*paths: StrPath, dropped: Counter[str] | None = None) -> pd.DataFrame:
    """One row per entity, with the columns `entity` and `type`, from one file or several read together.

    An entity that tables give several types takes its commonest. One that DBpedia calls both a person and
    a place is left out, as an error of that source. Both are counted in `dropped`.
    """
    dropped = Counter() if dropped is None else dropped
    votes: Counter[tuple[str, str]] = Counter()
    types: dict[str, str] = {}
    ambiguous: set[str] = set()
    for path in paths:
        if _holds_triples(path):
            for entity, kind in _dbpedia_types(path):
                if types.setdefault(entity, kind) != kind:
                    ambiguous.add(entity)
            continue
        table = read_table(path, ColumnSpec([("entity", "type")]))
        for index, (entity, kind) in enumerate(zip(table.cells["entity"], table.cells["type"], strict=True)):
            entity, kind = composed(entity.strip()), kind.strip().lower()
            if not kind:
                continue
            if not entity:
                raise table.error(index, "the entity is blank. Name it, or remove the row.")
            votes[entity, kind] += 1
    for entity in ambiguous:
        del types[entity]
    if ambiguous:
        dropped["type: both person and place"] += len(ambiguous)
    commonest = commonest_types(votes, dropped)
    types |= {entity: commonest[entity] for entity, _ in votes}
    return pd.DataFrame({"entity": list(types), "type": list(types.values())})


def read_redirects(path: StrPath) -> Iterator[Redirect]:
    """Yield each redirect with both titles normalised. A table has the columns `source` and `target`."""
    if _holds_triples(path):
        for number, source, target in _triples(path, _REDIRECTS_TO, "redirects", None):
            yield Redirect(_title(source, path, number), _title(target, path, number))
        return
    table = read_table(path, ColumnSpec([("source", "target")]))
    for index, titles in enumerate(zip(table.cells["source"], table.cells["target"], strict=True)):
        redirect = Redirect(*map(normalise_title, titles))
        if not all(redirect):
            raise table.error(index, "a redirect needs a source and a target. Fill in or remove the row.")
        yield redirect


def _dbpedia_types(path: StrPath) -> Iterator[tuple[str, str]]:
    for number, resource, kind in _triples(path, _IS_A, "Person or Place types", _TYPES):
        # DBpedia names the things it finds inside a page Page__1; no title has two underscores in a row.
        if b"__" not in resource:
            yield _title(resource, path, number), _TYPES[kind]


def _statements(path: StrPath) -> Iterator[tuple[int, bytes]]:
    with open_bytes(path) as stream:
        for number, line in enumerate(bounded_lines(stream, path), start=1):
            line = line.removeprefix(codecs.BOM_UTF8).strip()
            if line and not line.startswith(b"#"):
                yield number, line


def _holds_triples(path: StrPath) -> bool:
    _, first = next(_statements(path), (0, b""))
    return _TRIPLE_START.match(first) is not None or not {".nt", ".ttl"}.isdisjoint(Path(path).suffixes)


def _triples(
    path: StrPath, predicate: bytes, wanted: str, objects: Collection[bytes] | None
) -> Iterator[tuple[int, bytes, bytes]]:
    """Yield the line number, subject and object of the triples that join two resources by `predicate`."""
    found = False
    for number, line in _statements(path):
        triple = _TRIPLE.fullmatch(line)
        if triple is None:
            raise InputError(
                f"{path}, row {number}: not a whole triple. Check that the file is not cut short, "
                "and that it is N-Triples in UTF-8, with one triple on each line."
            )
        subject, verb, value = triple.groups()
        if verb == predicate and subject and value and (objects is None or value in objects):
            found = True
            yield number, subject, value
    if not found:
        raise InputError(f"{path} holds no DBpedia {wanted}. Check that it is the right file.")


def _title(resource: bytes, path: StrPath, number: int) -> str:
    try:
        _, name = resource.decode().split("/resource/", 1)
        return normalise_title(_CODE_POINT.sub(lambda code: chr(int(code[1] or code[2], 16)), name))
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"{path}, row {number}: {resource[:200]!r} is not a DBpedia resource in UTF-8. "
            "Give DBpedia's file as it was downloaded, or a table."
        ) from error
