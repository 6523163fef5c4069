"""Static word vectors: word2vec binary, GloVe text and fastText .vec, told apart by content."""

import codecs
import io
import re
import struct
from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, takewhile
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np
from isal import igzip, isal_zlib
from numpy.typing import NDArray

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.readers.compressed import Inflater, open_bytes
from lmgeom.readers.kinds import reads
from lmgeom.readers.lines import MAX_BLANK_LINES, MAX_LINE_BYTES, too_blank, too_long

MAX_WIDTH = 65_536
# Unpacking is nearly all of the work. isal's annotations take its error class for an instance.
FAST_GZIP = Inflater(igzip.open, cast(type[Exception], isal_zlib.error))
_BLOCK = 1 << 18
_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})\s*")
_NUMBER = re.compile(rb"[-+]?((\d++\.?\d*+|\.\d++)(e[-+]?\d++)?|nan|inf(inity)?)", re.IGNORECASE)
_BLANK_LINES = re.compile(rb"\s*\n")
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f\xf8-\xff]")
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_GET_AGAIN = "The file is cut short or damaged: download or export it again."

Row = tuple[int, bytes, bytes]  # number in the file, token, little-endian float32 values


@dataclass
class _Search:
    """The words to find in a file, and those met on the way that are not UTF-8."""

    path: Path
    wanted: set[bytes] | None
    undecodable: dict[bytes, int] = field(default_factory=dict)  # with their row numbers
    rows: int = 0

    def decodes(self, token: bytes, number: int) -> bool:
        try:
            # Lenient at the end, where the word2vec tool cuts long words in the middle of a character.
            codecs.utf_8_decode(token, "strict", False)
        except UnicodeDecodeError:
            self.undecodable.setdefault(token, number)
            return False
        return True

    def check_count(self, rows: int, promised: int | None) -> None:
        self.rows = rows
        if promised is not None and rows != promised:
            raise InputError(
                f"{self.path} ends after {rows:,} vectors, but its header says {promised:,}. {_GET_AGAIN}"
            )

    def check_encoding(self, found: Container[bytes]) -> None:
        """A stray word does no harm. Refuse a file in another encoding, whose words would go unfound."""
        for token, number in self.undecodable.items():
            as_latin = token.decode("cp1252", errors="replace").encode()
            if 2 * len(self.undecodable) > self.rows or (
                as_latin in (self.wanted or ()) and as_latin not in found
            ):
                raise InputError(
                    f"{self.path}, row {number}: the word {token[:40]!r} is not UTF-8. Export the vectors as "
                    "UTF-8, and check that the header gives their true width."
                )


@reads("vectors")
def read_vectors(path: StrPath, words: Collection[str] | None) -> tuple[list[str], NDArray[np.float32]]:
    """The tokens among `words` (None for all) in the file's order, and their vectors as rows.

    The first of duplicate tokens wins. Every row's length is checked; only kept rows' numbers are parsed.
    """
    if isinstance(words, str):
        raise InputError(f"words is the single string {words!r}. Give a list or set of words.")
    path = Path(path)
    wanted = None if words is None else {word.encode(errors="surrogatepass") for word in words}
    search = _Search(path, wanted)
    row_of: dict[bytes, int] = {}
    values = bytearray()
    with open_bytes(path, FAST_GZIP) as stream:
        width, rows = _open_rows(stream, search)
        for number, token, vector in rows:
            if row_of.setdefault(token, number) == number:
                values += vector
    search.check_encoding(row_of)
    tokens = [token.decode(errors="backslashreplace") for token in row_of]
    vectors = np.frombuffer(values, dtype="<f4").reshape(len(tokens), width)
    finite = np.isfinite(vectors).all(axis=1)
    if not finite.all():
        index = int(finite.argmin())
        raise InputError(
            f"{path}, row {list(row_of.values())[index]}: the vector of {tokens[index]!r} holds NaN or "
            "infinity. Remove that word, or export the vectors again."
        )
    return tokens, vectors


def _open_rows(stream: BinaryIO, search: _Search) -> tuple[int, Iterator[Row]]:
    path, read_line = search.path, partial(stream.readline, MAX_LINE_BYTES + 1)
    head = stream.read(_BLOCK) + read_line()
    _refuse_other_formats(head, path)
    head = head.removeprefix(codecs.BOM_UTF8)
    first, rest = _first_line(head)
    if header := _HEADER.fullmatch(first):
        count, width = int(header[1]), int(header[2])
    else:
        count, width = None, _count_numbers(first)
    if not 0 < width <= MAX_WIDTH or b"\r" in first.rstrip():
        raise InputError(
            f"{path} starts with {first[:60].decode(errors='replace')!r}, not with a word and 1 to "
            f"{MAX_WIDTH:,} numbers or a `count width` header, on a line ending in LF or CRLF. Give a "
            "word2vec binary, GloVe text or fastText .vec file; if compressed, end its name in .gz, .bz2, "
            ".xz or .zip."
        )
    if count is not None and _is_binary(rest, width):
        return width, _binary_rows(rest, stream, width, count, search)
    body = head if count is None else rest
    first_number = head.count(b"\n", 0, len(head) - len(body)) + 1
    return width, _text_rows(
        chain(io.BytesIO(body), iter(read_line, b"")), first_number, width, count, search
    )


def _first_line(text: bytes) -> tuple[bytes, bytes]:
    """The first line that is not blank, with its indent, which may be its word; and what follows it."""
    blank = _BLANK_LINES.match(text)
    first, _, rest = text[blank.end() if blank else 0 :].partition(b"\n")
    return first, rest


def _refuse_other_formats(head: bytes, path: Path) -> None:
    if not head.strip():
        raise InputError(f"{path} is empty. {_GET_AGAIN}")
    # Models from before fastText had a magic number start with two small 32-bit integers.
    if head.startswith(_FASTTEXT_MAGIC) or head[2:4] + head[5:8] == bytes(5):
        raise InputError(
            f"{path} is a fastText model, not a table of word vectors. Give the .vec file published or "
            "written beside it."
        )
    if re.match(rb"\x80[\x02-\x05]", head):
        raise InputError(
            f"{path} is a pickle, such as gensim's own format, which can run code and is never loaded. "
            "Export the vectors with gensim's save_word2vec_format."
        )
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and 0 in head:
        raise InputError(f"{path} is UTF-16 text. Save it as UTF-8.")


def _count_numbers(line: bytes) -> int:
    """How many numbers end a line, past its word. A line may begin with a space that is its word."""
    fields = line.rsplit(None, MAX_WIDTH + 1)[0 if line[:1].isspace() else 1 :]
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, reversed(fields)))


def _is_binary(body: bytes, width: int) -> bool:
    if _count_numbers(_first_line(body)[0]) >= max(width, 2):
        return False
    return bool(_NOT_TEXT.search(body[:4096])) or not body.partition(b" ")[2][:4].isascii()


def _binary_rows(block: bytes, stream: BinaryIO, width: int, count: int, search: _Search) -> Iterator[Row]:
    size, wanted = 4 * width, search.wanted
    number, kept = 0, 0
    while True:
        start, limit = kept, max(len(block) - size - 1, 0)
        more = stream.read(_BLOCK)
        while (space := block.find(32, start, limit + (not more))) >= 0:
            number += 1
            token = block[start:space].lstrip(b"\n")  # some writers end each vector with a line break
            if not token and block[space + 1] == 32 and not _is_misread(block[space + 2 : space + 2 + size]):
                token, space = b" ", space + 1
            is_text = token.isascii() or search.decodes(token, number)
            if not is_text and _is_misread(block[max(start - size, 0) : start]):  # the last word held a space
                raise _not_a_row(f"{width} binary", number - 1, search.path)
            start = space + 1 + size
            if wanted is None or token in wanted:
                yield number, token, block[space + 1 : start]
        if not more or len(block) - start > size + _BLOCK:
            break
        kept = min(start, size)
        block = block[start - kept :] + more
    if block[start:].strip() or start > len(block):
        raise _not_a_row(f"{width} binary", number + 1, search.path)
    search.check_count(number, count)


def _is_misread(vector: bytes) -> bool:
    """Floats that are read from the wrong byte on have sizes that no trained vector holds."""
    sizes = np.abs(np.frombuffer(vector, "<f4", len(vector) // 4))
    return not ((sizes == 0) | ((sizes > 1e-18) & (sizes < 1e15))).all()


def _text_rows(
    lines: Iterable[bytes], first: int, width: int, count: int | None, search: _Search
) -> Iterator[Row]:
    pack, path, wanted = struct.Struct(f"<{width}f").pack, search.path, search.wanted
    found, number, line = 0, first, b""
    for number, line in enumerate(lines, start=first):
        if len(line) > MAX_LINE_BYTES:
            raise too_long(path, number)
        row = line.rstrip()
        if not row:
            if number - found > MAX_BLANK_LINES:
                raise too_blank(path)
            continue
        found += 1
        token = row[: row.find(32)] if row.count(32) == width else _irregular_token(row, width, number, path)
        if not token.isascii():
            search.decodes(token, number)
        if wanted is None or token in wanted:
            try:
                vector = pack(*map(float, row[len(token) :].split()))
            except (ValueError, OverflowError, struct.error) as error:
                raise _not_a_row(width, number, path) from error
            yield number, token, vector
    if line[-1:].strip() and _last_number_is_cut(line.split()[-width:]):
        raise InputError(
            f"{path}, row {number}: the file seems to stop in the middle of a number. Download it again or, "
            "if it is whole, end it with a line break."
        )
    search.check_count(found, count)


def _irregular_token(row: bytes, width: int, number: int, path: Path) -> bytes:
    """The token of a row with tabs, padding or spaces in the token: all before the last `width` fields."""
    token, *fields = row.rsplit(None, width)
    if len(fields) == width - 1 and row[:1].isspace():
        token, fields = row[: len(row) - len(row.lstrip()) - 1], [token, *fields]
    if len(fields) != width or not _NUMBER.fullmatch(fields[0]):
        raise _not_a_row(width, number, path)
    # "Apollo 11" is a token, but "Apollo 0.11" is a row with a number too many.
    if _count_numbers(token) and not token.split()[-1].isdigit():
        raise _not_a_row(width, number, path)
    return token


def _not_a_row(width: int | str, number: int, path: Path) -> InputError:
    return InputError(f"{path}, row {number}: not a word and {width} numbers, like 0.25. {_GET_AGAIN}")


def _last_number_is_cut(fields: list[bytes]) -> bool:
    """Whether a last row without a line break ends in fewer decimals than its writer otherwise printed."""
    *others, last = (len(field.partition(b".")[2]) for field in fields)
    return max(others, default=0) >= 4 and last < min(others)
