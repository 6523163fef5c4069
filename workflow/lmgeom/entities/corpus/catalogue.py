"""Entities' types and redirects, brought to the spelling of a corpus."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from lmgeom.files import StrPath
from lmgeom.readers.corpus import Redirect, normalise_title, resolve_redirects
from lmgeom.readers.entity_types import read_redirects, read_types


@dataclass(frozen=True)
class Catalogue:
    """What is known about entities from outside the text. With `types`, only those listed are measured.

    A redirect passes on no type: a singer's name may well lead to her band.
    """

    types: Mapping[str, str] | None = None
    redirects: Mapping[str, str] = field(default_factory=dict)


def read_catalogue(
    type_files: Sequence[StrPath],
    redirect_files: Sequence[StrPath],
    own_redirects: Iterable[Redirect],
    wiki_titles: bool,
    dropped: Counter[str],
) -> Catalogue:
    """With `wiki_titles`, the corpus spells entities as Wikipedia does; else as its author did."""
    # Of two redirects from one title, the later wins: the corpus's own, and among them always the same.
    listed = chain(*map(read_redirects, redirect_files), sorted(own_redirects))
    redirects = resolve_redirects(listed, dropped)
    if not type_files:
        return Catalogue(None, redirects)
    table = read_types(*type_files, dropped=dropped)
    names = map(normalise_title, table["entity"]) if wiki_titles else table["entity"]
    return Catalogue(dict(zip(names, table["type"], strict=True)), redirects)
