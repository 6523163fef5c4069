"""Every source as one kind of table, a row a link, written and scanned in pieces of a fixed size."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lmgeom.errors import InputError
from lmgeom.files import StrPath, atomic, read_json, write_json
from lmgeom.frames import write_parquet
from lmgeom.readers.corpus import Passage, Redirect, composed
from lmgeom.readers.mentions import read_mentions

# `entity` is missing in the one row of a sentence without links, and "" where the source marks a word.
_SCHEMA = pa.schema(
    {"text": pa.string(), "start": pa.int32(), "end": pa.int32(), "entity": pa.string(), "type": pa.string()}
)
_ROWS_AT_ONCE = 50_000


def mention_links(path: StrPath, dropped: Counter[str]) -> pd.DataFrame:
    """The links of a mentions file. An entity needs its type in one row only."""
    mentions = read_mentions(path)
    dropped.update({f"mention: {reason}": count for reason, count in mentions.attrs["dropped"].items()})
    mentions["type"] = mentions["type"].astype(str).str.lower()
    typed = mentions[mentions["type"] != ""].drop_duplicates(["entity", "type"])
    if len(second := typed[typed.duplicated("entity")]):
        row, entity, kind = second[["row", "entity", "type"]].iloc[0]
        raise InputError(
            f"{path}, row {row}: {entity!r} is {kind!r} here but has another type before. "
            "Give it one type, or give the two entities different names."
        )
    spans = starmap(_tidied, mentions[["text", "start", "end"]].to_numpy())
    return pd.DataFrame(spans, columns=_SCHEMA.names[:3]).join(mentions[["entity", "type"]].map(composed))


def _tidied(text: str, start: int, end: int) -> tuple[str, int, int]:
    # A space at either end of a span would draw in the next word of a tokenizer that keeps spaces.
    start, end = end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
    if (whole := composed(text)) != text:  # accents stored in two ways must not make two clusters
        return whole, len(composed(text[:start])), len(composed(text[:end]))
    return text, start, end


def write_corpus(path: StrPath, folder: StrPath, layout: str, shard: int = 0, shards: int = 1) -> None:
    """Read a "mentions" file, a "wikilinks" shard, or one shard of the pages of a "dump"."""
    dropped: Counter[str] = Counter()
    redirects: list[Redirect] = []
    tables: Iterable[pd.DataFrame]
    if layout == "mentions":
        tables = [mention_links(path, dropped)]
    elif layout == "wikilinks":
        from lmgeom.readers.wikilinks import read_shard

        tables = _tables(read_shard(path, dropped), redirects)
    else:
        from lmgeom.readers.wikipedia import read_dump

        tables = _tables(read_dump(path, dropped, shard, shards), redirects)
    with atomic(folder) as draft:
        draft.mkdir()
        with pq.ParquetWriter(draft / "links.parquet", _SCHEMA, compression="zstd") as writer:
            for table in filter(len, tables):
                writer.write_table(pa.Table.from_pandas(table, _SCHEMA, nthreads=1), _ROWS_AT_ONCE)
        write_parquet(pd.DataFrame(redirects, columns=list(Redirect._fields)), draft / "redirects.parquet")
        write_json(dropped, draft / "dropped.json")


def _tables(records: Iterable[Passage | Redirect], redirects: list[Redirect]) -> Iterator[pd.DataFrame]:
    rows: list[tuple] = []
    for record in records:
        if isinstance(record, Redirect):
            redirects.append(record)
            continue
        rows += [(record.text, *link, "") for link in record.links] or [(record.text, 0, 0, None, "")]
        if len(rows) >= _ROWS_AT_ONCE:
            yield pd.DataFrame(rows, columns=_SCHEMA.names)
            rows = []
    yield pd.DataFrame(rows, columns=_SCHEMA.names)


class Corpus:
    """The folders that `write_corpus` wrote. Each iteration scans their links anew."""

    def __init__(self, folders: Sequence[StrPath]) -> None:
        self._folders = [Path(folder) for folder in folders]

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
