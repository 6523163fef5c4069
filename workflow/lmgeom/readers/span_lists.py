"""JSON Lines documents, each a `text` with a list of spans, as ELEVANT, doccano and spaCy write them."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.readers.documents import NO_ENTITY, Annotated, Mention, Span, checked, in_sentences
from lmgeom.readers.expressions import DATE, DATE_TYPES, DESCRIPTION, NAME, PRONOUN, is_pronoun
from lmgeom.readers.lines import read_lines

LISTS = ("spans", "labels", "entities", "ents", "mentions", "label")
_IDS = ("entity_id", "kb_id", "wikidata_id", "entity")
_UNLINKED = {"", "-1", "<nil>", "--nme--", "unknown", "quantity"}  # in any case


def read_span_lists(path: StrPath, dropped: Counter[str]) -> Iterator[Annotated]:
    """A span's entity is its id, such as `kb_id`; in a file with no ids, its `label`."""
    documents = list(_documents(path, dropped))
    listed = [(place, text, span) for place, text, spans in documents for span in spans]
    given = [
        Span(place, text, s["start"], s["end"], _field(s, "text", "mention")) for place, text, s in listed
    ]
    has_ids = any(key in span for _, _, span in listed for key in _IDS)
    names: dict[str, str] = {}
    for (_, _, span), (start, end) in zip(listed, checked(given), strict=True):
        span.update(start=start, end=end)
        if not _is_unlinked(name := _field(span, "name")):
            names.setdefault(_field(span, *_IDS), name)
    annotated = (
        Annotated(text, [_mention(text, span, has_ids, names) for span in _outermost(spans, dropped)])
        for _, text, spans in documents
    )
    return in_sentences(annotated, dropped)


def _documents(path: StrPath, dropped: Counter[str]) -> Iterator[tuple[str, str, list[dict]]]:
    for row, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        place = f"{path}, row {row}"
        try:
            record = json.loads(line)
            text = record["text"] + ""
            spans = [_as_object(span) for span in next(filter(None, map(record.get, LISTS)), ())]
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            raise InputError(
                f'{place}: not a whole document such as {{"text": "In Rome.", "spans": [{{"start": 3, '
                '"end": 7, "entity": "Rome"}]}. Check that the file is not cut short, and correct the row.'
            ) from error
        if record.get("answer") in ("reject", "ignore"):
            dropped["document: not accepted by its annotator"] += 1
        else:
            yield place, text, spans


def _as_object(span: Any) -> dict:
    """With `start` and `end`, whatever the tool calls them."""
    if isinstance(span, list):
        start, end, label = span
        span = {"label": label}
    elif "span" in span:
        start, end = span["span"]
    else:
        start, end = (span[f"{edge}_offset" if "start_offset" in span else edge] for edge in ("start", "end"))
    return span | {"start": _whole(start), "end": _whole(end)}


def _whole(offset: Any) -> Any:
    """3.0, as pandas writes it, and "3" are 3."""
    digits = str(offset).removesuffix(".0")
    return int(digits) if digits.isdecimal() else offset


def _field(span: dict, *keys: str) -> str:
    return next((str(span[key]).strip() for key in keys if span.get(key) is not None), "")


def _outermost(spans: list[dict], dropped: Counter[str]) -> list[dict]:
    """ELEVANT lists a mention's parts as its children. One that names the same entity is no new mention."""
    entities = {_field(span, "id"): _field(span, *_IDS) for span in spans if "id" in span}
    kept = [span for span in spans if entities.get(_field(span, "parent")) != _field(span, *_IDS)]
    dropped["mention: part of another of its entity"] += len(spans) - len(kept)
    return kept


def _is_unlinked(name: str) -> bool:
    return name in NO_ENTITY or name.lower() in _UNLINKED


def _mention(text: str, span: dict, has_ids: bool, names: dict[str, str]) -> Mention:
    entity = _field(span, *_IDS) if has_ids else _field(span, "label")
    types = span.get("type") or (has_ids and span.get("label")) or []
    types = tuple(map(str, types) if isinstance(types, list) else str(types).split("|"))
    start, end = span["start"], span["end"]
    if entity in ("DATE", "DATETIME") or not DATE_TYPES.isdisjoint(map(str.lower, types)):
        return Mention(start, end, text[start:end].strip(), types, DATE)
    if _is_unlinked(entity):
        return Mention(start, end, None)
    if has_ids and names.get(entity, entity) != entity:
        entity = f"{names[entity]} ({entity})"
    if is_pronoun(text[start:end].strip(), entity):
        return Mention(start, end, entity, types, PRONOUN)
    return Mention(start, end, entity, types, DESCRIPTION if span.get("coref") is True else NAME)
