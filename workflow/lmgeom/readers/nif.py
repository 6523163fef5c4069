"""NIF in Turtle or N-Triples: texts, and phrases that point into them and at an entity."""

import re
from collections import Counter
from collections.abc import Iterator

from rdflib import RDF, Graph, Namespace
from rdflib.term import Node

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.readers.compressed import read_bytes
from lmgeom.readers.corpus import normalise_title
from lmgeom.readers.documents import NO_ENTITY, Annotated, Mention, Span, checked, in_sentences
from lmgeom.readers.expressions import DATE, NAME, PRONOUN, is_date, is_pronoun

MAX_BYTES = 256 << 20  # a graph takes some twenty times its file's size in memory
_NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
_ITS = Namespace("http://www.w3.org/2005/11/its/rdf#")
_TITLE = re.compile(r"https?://(?:[\w-]+\.)*(?:dbpedia\.org/resource|wikipedia\.org/wiki)/(.+)")


def read_nif(path: StrPath, dropped: Counter[str]) -> Iterator[Annotated]:
    """An entity of DBpedia or Wikipedia is named by its title, and any other by its address."""
    graph, content = Graph(), read_bytes(path, MAX_BYTES)
    try:
        graph.parse(data=content.decode("utf-8-sig"), format="turtle", publicID="file:///")
    except Exception as error:  # the parser has many kinds, IndexError among them
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"{path} is not whole Turtle in UTF-8 ({cause}). Get or export it again.") from error
    texts = sorted(graph.subject_objects(_NIF.isString), key=lambda pair: _in_order(pair[0]))
    documents = {context: Annotated(str(text), []) for context, text in texts}
    linked = set(graph.subjects(_ITS.taIdentRef))
    if not linked:
        raise InputError(f"{path} links no phrase by itsrdf:taIdentRef. Give a NIF corpus that does.")
    phrases, spans, homes = sorted(linked | set(graph.subjects(RDF.type, _NIF.Phrase)), key=_in_order), [], []
    for phrase in phrases:
        place, context = f"{path}, <{phrase}>", graph.value(phrase, _NIF.referenceContext)
        if context not in documents:
            raise InputError(f"{place}: its nif:referenceContext has no nif:isString. Add the text.")
        homes.append(documents[context])
        text = homes[-1].text
        start, end = (_index(graph, phrase, edge) for edge in (_NIF.beginIndex, _NIF.endIndex))
        quoted = str(graph.value(phrase, _NIF.anchorOf) or "").strip()
        # A context may be one sentence of a document, from whose start all its offsets count.
        origin = _index(graph, context, _NIF.beginIndex)
        if origin and start is not None and end is not None and start >= origin:
            fits = quoted and text[start:end].strip() == quoted
            start, end = (start, end) if fits else (start - origin, end - origin)
        spans.append(Span(place, text, start, end, quoted))
    for phrase, (text, mentions), (start, end) in zip(phrases, homes, checked(spans), strict=True):
        mentions.append(_mention(graph, phrase, text, start, end))
    return in_sentences(documents.values(), dropped)


def _in_order(node: Node) -> str:
    """A graph has no order of its own: `doc2` comes before `doc10`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), str(node))


def _index(graph: Graph, node: Node, edge: Node) -> int | None:
    digits = str(graph.value(node, edge))
    return int(digits) if digits.isdecimal() else None


def _mention(graph: Graph, phrase: Node, text: str, start: int, end: int) -> Mention:
    links = map(str, graph.objects(phrase, _ITS.taIdentRef))
    addresses = sorted(link for link in links if re.split("[/#]", link)[-1] not in NO_ENTITY)
    titles = [normalise_title(found[1]) for found in map(_TITLE.fullmatch, addresses) if found]
    entity = next(iter(titles + addresses), None)
    types = sorted(re.split("[/#]", str(kind))[-1] for kind in graph.objects(phrase, _ITS.taClassRef))
    expression = PRONOUN if is_pronoun(text[start:end].strip(), entity or "") else NAME
    if titles and is_date(titles[0]):
        expression = DATE
    return Mention(start, end, entity, tuple(types), expression)
