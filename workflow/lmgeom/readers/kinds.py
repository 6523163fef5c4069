"""Telling a user what a file that would not read looks like, and where such a file belongs."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.readers.compressed import open_bytes
from lmgeom.readers.formats import format_of
from lmgeom.readers.pair_columns import STSB_ROW

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_CORPUS = "Give it to `lmgeom cohesion`, or as `entities.mentions` in a config"
_PLACES = {
    "pairs": "sentence pairs. Give it to `lmgeom score` or `fit`, or under `paraphrase.datasets` in a config",
    "vectors": "word vectors. Give it as --vectors, or as the `file` of `paraphrase.vectors` in a config",
    "scorer": "a scorer that `lmgeom fit` wrote. Give it as --scorer, or to PairScorer.load",
    "config": "a workflow's config. Run it with `lmgeom run --configfile`",
    "mentions": f"a table of entity mentions. {_CORPUS}",
    "conllu": f"a CoNLL-U corpus. {_CORPUS}",
    "nif": f"a NIF corpus. {_CORPUS}",
    "spans": f"a corpus of texts with spans. {_CORPUS}",
    "dump": "a MediaWiki dump. Give it to `lmgeom cohesion`, or as `entities.dump` in a config",
    "wikilinks": "a Wikilinks shard. List it under `entities.wikilinks` in a config",
    "types": "entities' types. Give it as --types, or list it under `entities.types` in a config",
    "lines": "a text on each line. Give it to `lmgeom score` with a second such file, or to `lmgeom nearest`",
}


def _header_with(*names: str) -> str:
    """A table's first line, or the first record of JSON Lines, that has each of these fields."""
    return r"(?i)\A" + "".join(rf"""(?=(?:.*[\t,;{{])? *"?(?:{name})"? *(?:[\t,;:\r]|$))""" for name in names)


PAIRS_START = (
    _header_with("sentence[ _]?[1a]|question1|#1 string", "sentence[ _]?[2b]|question2|#2 string")
    + rf"|\A{STSB_ROW.pattern}"
)
_STARTS = {
    "scorer": r'\A\s*\{[^{]*"format"\s*:\s*"lmgeom scorer"',
    "config": r"^(?:paraphrase|entities):\s*(?:[{#]|$)",
    "pairs": PAIRS_START,
    "mentions": _header_with("text|sentence", "entity|target_word"),
    "types": _header_with("entity", "type") + r"|\A(?:#.*\n)*<\S+> <\S+#type> <http://dbpedia",
    "vectors": r"\A\d+ \d+ *\r?\n\S+ |\A\S+(?: -?\d+\.\d+(?:[eE][-+]?\d+)?){2,} *\r?$",
    "wikilinks": r"\A\x08\x00\x01[\s\S]{4}\x0b\x00\x02",  # Thrift: a document's number, and then its address
    "lines": r"\A(?:\w(?:[^\t\n,;|]|[,;] )*[.!?]\r?\n){2}",
}


def kind_of(path: StrPath) -> str | None:
    """A guess from how the file starts. It only ever words a message."""
    try:
        if not Path(path).is_file():  # a pipe has been read already
            return None
        with open_bytes(path) as stream:
            head = stream.read(1 << 14).removeprefix(b"\xef\xbb\xbf").decode("latin-1")
        found = next((kind for kind, start in _STARTS.items() if re.search(start, head, re.MULTILINE)), None)
        return found or format_of(path)
    except (InputError, OSError, TypeError):
        return None


def misplaced(path: StrPath, expected: str) -> str | None:
    kind = kind_of(path)
    return f"{path} looks like {_PLACES[kind]}." if kind != expected and kind in _PLACES else None


@contextmanager
def expecting(kind: str, *paths: StrPath) -> Iterator[None]:
    """Add to an InputError what each file looks like, if that is another kind."""
    try:
        yield
    except InputError as error:
        if hints := list(filter(None, (misplaced(path, kind) for path in paths if str(path) in str(error)))):
            raise InputError("\n".join([str(error), *hints])) from error
        raise


def reads(kind: str) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """`expecting`, for a function that is given its files by position."""

    def decorate(reader: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        @wraps(reader)
        def read(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
            with expecting(kind, *(path for path in arguments if isinstance(path, str | Path))):
                return reader(*arguments, **options)

        return read

    return decorate
