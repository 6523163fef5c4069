"""The clusters to measure, and where their members stand in the text."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from lmgeom.errors import InputError
from lmgeom.files import StrPath, atomic, read_json, write_json
from lmgeom.frames import write_parquet

WRITTEN, TITLE = "written", "title"
_TABLES = ("texts", "spans", "members", "clusters")


@dataclass(frozen=True)
class Sample:
    """Four tables, which refer to each other's rows by position."""

    texts: pd.DataFrame  # text; each is distinct
    spans: pd.DataFrame  # text, start, end, and a mention's expression as written
    members: pd.DataFrame  # cluster, and for each condition the span that stands for the member
    clusters: pd.DataFrame  # cluster (its name), kind, type; the entities come first
    dropped: Counter[str]

    @property
    def conditions(self) -> list[str]:
        return [condition for condition in (WRITTEN, TITLE) if condition in self.members]

    @property
    def entity_count(self) -> int:
        return int((self.clusters["kind"] == "entity").sum())

    @property
    def codes(self) -> np.ndarray:
        """Each member's cluster."""
        return self.members["cluster"].to_numpy()

    @property
    def is_mention(self) -> np.ndarray:
        """Which members belong to an entity."""
        return self.codes < self.entity_count

    @property
    def categories(self) -> pd.Series:
        """Each cluster's type or, without one, its kind."""
        return self.clusters["type"].where(self.clusters["type"] != "", self.clusters["kind"])

    @cached_property
    def mentions(self) -> pd.DataFrame:
        """The entities' members, each quoted as written, with its `expression`."""
        members = self.members[self.is_mention]
        spans = members[WRITTEN].to_numpy()
        quoted = self.quote(spans).assign(expression=self.spans["expression"].iloc[spans].to_numpy(object))
        return members.join(quoted.set_index(members.index))

    def quote(self, spans: np.ndarray) -> pd.DataFrame:
        """The `sentence`, `start`, `end` and `mention` of some spans."""
        text, start, end = (self.spans[column].to_numpy()[spans] for column in ("text", "start", "end"))
        sentences = self.texts["text"].to_numpy(object)[text]
        mentions = [sentence[a:b] for sentence, a, b in zip(sentences, start, end, strict=True)]
        return pd.DataFrame({"sentence": sentences, "start": start, "end": end, "mention": mentions})

    def without(self, unwanted: dict[str, np.ndarray], min_size: int) -> "Sample":
        """Drop the members marked under each reason, then the clusters and spans left short or unused."""
        dropped, codes, is_mention = self.dropped.copy(), self.codes, self.is_mention
        keep = np.ones(len(codes), bool)

        def drop(reason: str, marked: np.ndarray) -> None:
            dropped[f"mention: {reason}"] += int((keep & marked & is_mention).sum())
            dropped[f"word: {reason}"] += int((keep & marked & ~is_mention).sum())
            keep[marked] = False

        for reason, marked in unwanted.items():
            drop(reason, marked)
        sizes = np.bincount(codes[keep], minlength=len(self.clusters))
        drop("cluster below min_size", sizes[codes] < min_size)
        if not is_mention[keep].any():
            raise no_entities(min_size, +dropped)

        clusters, codes = np.unique(codes[keep], return_inverse=True)
        used, places = np.unique(self.members.loc[keep, self.conditions].to_numpy(), return_inverse=True)
        members = pd.DataFrame(places.reshape(len(codes), -1), columns=self.conditions).assign(cluster=codes)
        spans = self.spans.iloc[used].reset_index(drop=True)
        texts, spans["text"] = np.unique(spans["text"], return_inverse=True)
        return Sample(
            self.texts.iloc[texts].reset_index(drop=True),
            spans,
            members,
            self.clusters.iloc[clusters].reset_index(drop=True),
            +dropped,
        )

    def save(self, folder: StrPath) -> None:
        with atomic(folder) as draft:
            for table in _TABLES:
                write_parquet(getattr(self, table), draft / f"{table}.parquet")
            write_json(dict(sorted(self.dropped.items())), draft / "dropped.json")

    @classmethod
    def load(cls, folder: StrPath) -> "Sample":
        tables = {table: pd.read_parquet(Path(folder, f"{table}.parquet")) for table in _TABLES}
        return cls(**tables, dropped=Counter(read_json(Path(folder, "dropped.json"))))


def name_of(mention: str) -> str:
    """Mentions that differ only in case or spacing have one name."""
    return " ".join(mention.casefold().split())


def no_entities(min_size: int, dropped: Counter[str]) -> InputError:
    reasons = "; ".join(f"{count:,} × {why}" for why, count in sorted(dropped.items()) if "mention: " in why)
    return InputError(
        f"No entity has {min_size} usable mentions ({reasons or 'there are no mentions'}). "
        "Lower min_size (--min-size on the command line), or give more mentions."
    )
