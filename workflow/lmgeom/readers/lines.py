"""Cutting a file into lines, within limits that keep a wrong or swollen file from filling the memory."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from lmgeom.errors import InputError
from lmgeom.files import StrPath, is_standard_stream
from lmgeom.readers.compressed import open_bytes

MAX_LINE_BYTES = 4 << 20
MAX_BLANK_LINES = 2_000_000  # a spreadsheet may save all of its 1,048,576 rows
# Of a file that is held in memory:
MAX_LINES = 20_000_000
MAX_BYTES = 2 << 30
_BLOCK = 1 << 18
_FILLER = b' \t\r\v\f,;|"'


def source_name(path: StrPath) -> str:
    return "standard input" if is_standard_stream(path) else str(path)


def read_lines(path: StrPath) -> list[str]:
    """The texts of a file with one on each line, blank ones included. Only LF or CRLF ends a line."""
    source = source_name(path)
    with open_bytes(path) as stream:
        lines = text_lines(stream, source)
    return [line[:-1].removesuffix("\r") if line.endswith("\n") else line for line in lines]


def text_lines(stream: BinaryIO, source: StrPath, head: bytes = b"", *, cr: bool = False) -> list[str]:
    """All lines as text, with their ends. `head` has been read already; with `cr`, a lone CR ends a line."""
    blocks, size, count = [], 0, 0
    for block, lines_in_block in _counted_blocks(stream, source, head, cr):
        blocks.append(block)
        size, count = size + len(block), count + lines_in_block
        check_size(count, size, source)
    lines: list[str] = []
    blocks.reverse()
    while blocks:  # each is let go as it is decoded
        lines += _decoded(blocks.pop(), len(lines), source, cr)
    return lines


def bounded_lines(stream: BinaryIO, source: StrPath) -> Iterator[bytes]:
    """As iterating over the stream, for a file of any length that is not held in memory."""
    return chain.from_iterable(io.BytesIO(block) for block, _ in _counted_blocks(stream, source, b"", False))


def check_size(rows: int, size: int, source: StrPath) -> None:
    if rows > MAX_LINES or size > MAX_BYTES:
        raise InputError(
            f"{source} holds more than {MAX_LINES:,} rows or {MAX_BYTES >> 30} GiB, the most that is read "
            "into memory. Split it, or take a part."
        )


def too_long(source: StrPath, number: int) -> InputError:
    return InputError(
        f"{source}, row {number}: longer than the limit of {MAX_LINE_BYTES >> 20} MiB. "
        "Check that the file has a line break after each row, and shorten or split long texts."
    )


def too_blank(source: StrPath) -> InputError:
    return InputError(
        f"{source} has more than {MAX_BLANK_LINES:,} blank lines. Check the step that wrote it."
    )


def _counted_blocks(stream: BinaryIO, source: StrPath, head: bytes, cr: bool) -> Iterator[tuple[bytes, int]]:
    """Runs of whole lines, each with its number of line ends. Nothing here takes a step a line."""
    rest, count, blank = head, 0, 0
    while more := stream.read(_BLOCK):
        rest += more
        # A CR at the very end may be half of a CRLF.
        end = max(rest.rfind(b"\n"), rest.rfind(b"\r", 0, -1) if cr else -1) + 1
        block, rest = rest[:end], rest[end:]
        plain = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if cr and b"\r" in block else block
        if max(plain.find(b"\n"), len(rest)) > MAX_LINE_BYTES:
            raise too_long(source, count + 1)
        ends, filled = plain.count(b"\n"), len(plain.translate(None, _FILLER).split())
        count += ends
        blank += ends - filled if filled else max(ends, len(plain) // 32)  # a long one counts as several
        if blank > MAX_BLANK_LINES:
            raise too_blank(source)
        yield block, ends
    yield rest, 0


def _decoded(block: bytes, before: int, source: StrPath, cr: bool) -> Iterator[str]:
    for number, line in enumerate(block.splitlines(True) if cr else io.BytesIO(block), start=before + 1):
        try:
            if 0 in line:  # UTF-16 text in a Latin script is otherwise valid UTF-8
                raise UnicodeError("it holds a NUL byte")
            if line := line.removeprefix(codecs.BOM_UTF8):
                yield line.decode()
        except UnicodeError as error:
            raise InputError(
                f"{source}, row {number}: not UTF-8 text ({error}). Save the file as UTF-8 (in Excel, "
                '"CSV UTF-8"); if it is compressed, end its name in .gz, .bz2, .xz or .zip.'
            ) from error
