"""A user's corpus, read for one call of the API."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from lmgeom.entities.corpus.catalogue import Catalogue, read_catalogue
from lmgeom.entities.corpus.links import Corpus, write_corpus
from lmgeom.errors import InputError
from lmgeom.files import StrPath, is_standard_stream
from lmgeom.readers.compressed import open_bytes
from lmgeom.readers.lines import check_size, source_name

Paths = StrPath | Sequence[StrPath]


@contextmanager
def open_corpus(paths: Paths, types: Paths | None) -> Iterator[tuple[Corpus, Catalogue, Counter[str]]]:
    """The corpus, what is known of its entities, and what reading left out."""
    if not (files := _listed(paths)):
        raise InputError("path is an empty list. Give at least one file.")
    with tempfile.TemporaryDirectory(prefix="lmgeom-") as scratch:
        folders = [Path(scratch, str(number)) for number in range(len(files))]
        for file, folder in zip(files, folders, strict=True):
            _read(file, folder)
        corpus = Corpus(folders)
        dropped = corpus.dropped()
        catalogue = read_catalogue(_listed(types or []), [], corpus.redirects(), corpus.wiki_titles, dropped)
        yield corpus, catalogue, dropped


def _listed(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | PathLike) else list(paths)


def _read(file: StrPath, folder: Path) -> None:
    if not is_standard_stream(file) and (Path(file).is_file() or not Path(file).exists()):
        return write_corpus(file, folder, "mentions")
    copy = folder.with_name(f"input{folder.name}")  # its start is read twice, which a pipe does not allow
    with open_bytes(file) as stream, copy.open("wb") as target:
        while target.write(stream.read(1 << 20)):
            check_size(0, target.tell(), source_name(file))
    try:
        write_corpus(copy, folder, "mentions")
    except InputError as error:
        raise InputError(str(error).replace(str(copy), source_name(file))) from None
