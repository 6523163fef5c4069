"""One pair's alignment for the terminal: the words that add most to the distance."""

from unicodedata import east_asian_width

import numpy as np

from lmgeom.paraphrase.alignment import Alignment

_MOST_ROWS = 12
_LEAST_SHARE = 0.02
_BAR = 20


def text_width(token: str) -> int:
    return len(token) + sum(east_asian_width(char) in "WF" for char in token)


def alignment_text(alignment: Alignment) -> str:
    links, total = alignment.links.sort_values("share", ascending=False, kind="stable"), alignment.distance
    # Special tokens, and the -1 of no partner, stand for no text.
    in_a, in_b = ([*tokens, ""] for tokens in (alignment.tokens_a, alignment.tokens_b))
    has_text = [bool(in_a[a] or in_b[b]) for a, b in zip(links["a"], links["b"], strict=True)]
    shown = links[(links["share"] > max(_LEAST_SHARE * total, 0)) & np.array(has_text, bool)][:_MOST_ROWS]
    rows = [("first", "second", "adds", "why")]
    for link in shown.itertuples():
        first, second = _token(alignment.tokens_a, link.a), _token(alignment.tokens_b, link.b)
        why = "another context" if link.matched and first.lower() == second.lower() else "another word"
        why = "no partner" if min(link.a, link.b) < 0 else why
        rows.append(
            (first, second, f"{link.share:.3f}", f"{why:<16}{'#' * round(_BAR * link.share / total)}")
        )
    if len(shown) and (rest := total - shown["share"].sum()) >= 5e-4:
        rows.append(("(the rest)", "", f"{rest:.3f}", ""))
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(cell + " " * (n - text_width(cell)) for cell, n in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join([f"distance {total:.4f}", *(map(str.rstrip, lines) if len(shown) else ())])


def _token(tokens: list[str], place: int) -> str:
    """Control characters would act on the terminal."""
    return "-" if place < 0 else "".join(filter(str.isprintable, tokens[place])) or "·"
