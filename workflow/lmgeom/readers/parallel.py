"""Parallel files: a text on each line of the first, and its references on the same line of the others."""

import re
from collections.abc import Sequence

import pandas as pd

from lmgeom.errors import InputError
from lmgeom.files import StrPath, is_standard_stream
from lmgeom.readers.kinds import PAIRS_START
from lmgeom.readers.lines import read_lines, source_name


def read_texts(path: StrPath) -> list[str]:
    """A text on each line. A table's rows would pass for texts, so its header is refused."""
    lines = read_lines(path)
    if lines and re.match(PAIRS_START, lines[0][:1000]):
        raise InputError(
            f"{source_name(path)} is a table of pairs, not a text on each line. "
            "Give it alone to `lmgeom score`."
        )
    return lines


def require_texts(texts: list[str], path: StrPath) -> None:
    if not texts:
        raise InputError(f"{source_name(path)} is empty. Check the step that wrote it.")


def read_parallel(paths: Sequence[StrPath]) -> pd.DataFrame:
    """As `read_pairs`: every text with its first reference, then every text with its second, and so on."""
    if sum(map(is_standard_stream, paths)) > 1:
        raise InputError("only one of the files can be standard input")
    texts, *references = map(read_texts, paths)
    require_texts(texts, paths[0])
    for path, lines in zip(paths[1:], references, strict=True):
        if len(lines) != len(texts):
            raise InputError(
                f"{source_name(paths[0])} has {len(texts):,} lines, but {source_name(path)} has "
                f"{len(lines):,}. Parallel files need a line for every text, blank where there is none."
            )
    rows = range(1, len(texts) + 1)
    columns = {"row": rows, "id": list(map(str, rows)), "sentence1": texts}
    return pd.concat(
        [pd.DataFrame(columns | {"sentence2": lines}) for lines in references], ignore_index=True
    )
