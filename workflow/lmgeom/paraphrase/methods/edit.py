from __future__ import annotations

from typing import TYPE_CHECKING

from lmgeom.paraphrase.method import Method

if TYPE_CHECKING:
    from lmgeom.paraphrase.batch import Batch

_SCRIPTS = ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan")
_UNSPACED = "".join(rf"\p{{{script}}}" for script in _SCRIPTS) + r"\u3001-\u303f\u30fc\uff01-\uff0f\uff1f"
_WORD = rf"[{_UNSPACED}]\p{{M}}*|[^\s{_UNSPACED}]+"


class Edit(Method):
    """The words to insert, delete or replace to turn one sentence into the other, over the longer length.

    In scripts that are written without spaces, each character counts as a word.
    """

    title = "Word edit distance"
    baseline = 1

    def terms(self, batch: Batch) -> dict:
        import regex
        from rapidfuzz.distance import Levenshtein

        texts = map(str.lower, batch.texts)
        words = [text.split() if text.isascii() else regex.findall(_WORD, text) for text in texts]
        return {
            "word": [Levenshtein.normalized_distance(words[a], words[b]) for a, b in batch.pairs.tolist()]
        }
