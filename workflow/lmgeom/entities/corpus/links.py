"""Every source as one kind of table, a row a link, written and scanned in pieces of a fixed size."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lmgeom.files import StrPath, atomic, read_json, write_json
from lmgeom.frames import write_parquet
from lmgeom.readers.corpus import Passage, Redirect, composed
from lmgeom.readers.documents import Annotated
from lmgeom.readers.expressions import DATE, NAME, PRONOUN, is_date, is_pronoun
from lmgeom.readers.formats import format_of
from lmgeom.readers.kinds import expecting
from lmgeom.readers.mentions import read_mentions
from lmgeom.readers.span_lists import read_span_lists

TYPE_SEPARATOR = "\x1f"  # between the types of one mention
# `entity` is missing in a sentence without links and for an unlinked span; "" where the source marks a word.
_SCHEMA = pa.schema(
    {"text": pa.string(), "start": pa.int32(), "end": pa.int32()}
    | dict.fromkeys(["entity", "type", "expression"], pa.string())
)
_ROWS_AT_ONCE = 50_000
Record = Passage | Annotated | Redirect


def mention_links(path: StrPath, dropped: Counter[str]) -> pd.DataFrame:
    """The links of a mentions table. An entity needs its type in one row only."""
    mentions = read_mentions(path)
    dropped.update({f"mention: {reason}": count for reason, count in mentions.attrs["dropped"].items()})
    mentions["type"] = mentions["type"].astype(str).str.lower()
    spans = list(starmap(_tidied, mentions[["text", "start", "end"]].to_numpy()))
    links = pd.DataFrame(spans, columns=_SCHEMA.names[:3]).join(mentions[["entity", "type"]].map(composed))
    links["expression"] = [
        PRONOUN if is_pronoun(text[start:end], entity) else NAME
        for (text, start, end), entity in zip(spans, links["entity"].tolist(), strict=True)
    ]
    return links


def _tidied(text: str, start: int, end: int) -> tuple[str, int, int]:
    # A space at either end of a span would draw in the next word of a tokenizer that keeps spaces.
    start, end = end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
    if (whole := composed(text)) != text:  # accents stored in two ways must not make two clusters
        return whole, len(composed(text[:start])), len(composed(text[:end]))
    return text, start, end


def write_corpus(path: StrPath, folder: StrPath, layout: str, shard: int = 0, shards: int = 1) -> None:
    """Read a "wikilinks" shard, one shard of the pages of a "dump", or "mentions" in any format."""
    dropped: Counter[str] = Counter()
    redirects: list[Redirect] = []
    layout = format_of(path) if layout == "mentions" else layout
    tables: Iterable[pd.DataFrame]
    if layout == "table":
        tables = [mention_links(path, dropped)]
    else:
        tables = _tables(_records(path, layout, dropped, shard, shards), redirects)
    with expecting(layout, path), atomic(folder) as draft:
        draft.mkdir()
        with pq.ParquetWriter(draft / "links.parquet", _SCHEMA, compression="zstd") as writer:
            for table in filter(len, tables):
                writer.write_table(pa.Table.from_pandas(table, _SCHEMA, nthreads=1), _ROWS_AT_ONCE)
        write_parquet(pd.DataFrame(redirects, columns=list(Redirect._fields)), draft / "redirects.parquet")
        write_json(dropped, draft / "dropped.json")
        write_json(layout, draft / "format.json")


def _records(path: StrPath, layout: str, dropped: Counter[str], shard: int, shards: int) -> Iterable[Record]:
    """Parsers are imported as they are needed: each takes time, and only one environment has them."""
    if layout == "wikilinks":
        from lmgeom.readers.wikilinks import read_shard

        return read_shard(path, dropped)
    if layout == "dump":
        from lmgeom.readers.wikipedia import read_dump

        return read_dump(path, dropped, shard, shards)
    if layout == "conllu":
        from lmgeom.readers.conllu import read_conllu

        return read_conllu(path, dropped)
    if layout == "nif":
        from lmgeom.readers.nif import read_nif

        return read_nif(path, dropped)
    return read_span_lists(path, dropped)


def _tables(records: Iterable[Record], redirects: list[Redirect]) -> Iterator[pd.DataFrame]:
    rows: list[tuple] = []
    for record in records:
        if isinstance(record, Redirect):
            redirects.append(record)
            continue
        rows += _rows(record) or [(composed(record.text), 0, 0, None, "", NAME)]
        if len(rows) >= _ROWS_AT_ONCE:
            yield pd.DataFrame(rows, columns=_SCHEMA.names)
            rows = []
    yield pd.DataFrame(rows, columns=_SCHEMA.names)


def _rows(record: Passage | Annotated) -> list[tuple]:
    if isinstance(record, Passage):
        return [(record.text, *link, "", DATE if is_date(link.entity) else NAME) for link in record.links]
    return [
        (*_tidied(record.text, start, end), entity and composed(entity), composed(kinds.lower()), expression)
        for start, end, entity, types, expression in record.mentions
        for kinds in [TYPE_SEPARATOR.join(types)]
    ]


class Corpus:
    """The folders that `write_corpus` wrote. Each iteration scans their links anew."""

    def __init__(self, folders: Sequence[StrPath]) -> None:
        self._folders = [Path(folder) for folder in folders]
        self.formats = {read_json(folder / "format.json") for folder in self._folders}
        self.wiki_titles = self.formats.isdisjoint({"table", "spans"})  # or names as their author spelt them

    def __iter__(self) -> Iterator[pd.DataFrame]:
        for folder in self._folders:
            with pq.ParquetFile(folder / "links.parquet") as file:
                for group in range(file.num_row_groups):
                    yield file.read_row_group(group, use_threads=False).to_pandas(use_threads=False)

    def redirects(self) -> Iterator[Redirect]:
        for folder in self._folders:
            table = pd.read_parquet(folder / "redirects.parquet")
            yield from map(Redirect, table["source"], table["target"])

    def dropped(self) -> Counter[str]:
        return sum((Counter(read_json(folder / "dropped.json")) for folder in self._folders), Counter())
