"""A user's texts: checking them, and the forms in which they are compared."""

import re
import unicodedata
from collections.abc import Mapping

import numpy as np

from lmgeom.errors import InputError

_SURROGATE = re.compile("[\ud800-\udfff]")
# Ligatures, the ellipsis, and wide or narrow forms. NFKC on everything would also turn 10² into 102.
_FORMS = re.compile("[\u2026\ufb00-\ufdff\ufe70-\ufefc\uff00-\uffef]+")
_PLAIN = str.maketrans(
    dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‘’‚‛‹›ʼ", "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\xad\u200b\u2060\ufeff", "")
)


def canonical(text: str) -> str:
    """Spaces around a cell, and how an accent was typed, are tokens to some models and never meant."""
    return unicodedata.normalize("NFC", text.strip())


def in_plain_typography(text: str) -> str:
    if not text.isascii():
        text = _FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text).translate(_PLAIN)
    return canonical(" ".join(text.split()))


def checked_texts(texts: object, name: str) -> list[str]:
    """A user's sequence of sentences as a list."""
    if hasattr(texts, "columns") or getattr(texts, "ndim", 1) != 1:
        raise InputError(
            f'{name} must be a list of sentences, not a table: give one column, as in df["text"]'
        )
    if isinstance(texts, str | bytes | Mapping | set | frozenset) or not hasattr(texts, "__iter__"):
        raise InputError(f"{name} must be a list of sentences, not a {type(texts).__name__}")
    listed = list(texts)
    for place, text in enumerate(listed):
        if not isinstance(text, str) or _SURROGATE.search(text):
            raise InputError(f"{name}[{place}] is {text!r}, not text. Write a missing sentence as ''.")
    return listed


def as_pairs(sentences_a: object, sentences_b: object) -> dict[str, np.ndarray]:
    """Two sequences as the columns of `read_pairs`."""
    first, second = checked_texts(sentences_a, "sentences_a"), checked_texts(sentences_b, "sentences_b")
    if len(first) != len(second):
        raise InputError(f"sentences_a has {len(first)} sentences but sentences_b has {len(second)}")
    sides = {"sentence1": np.array(first, object), "sentence2": np.array(second, object)}
    return {"row": np.arange(1, len(first) + 1), **sides}
