"""What a model cannot read: the characters of a text that its token ids do not tell apart from others.

They are those of unknown tokens, those that the tokenizer drops, marks that it strips, and exponents
that it joins to their number.
"""

import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import regex

from lmgeom.arrays import bounds_of
from lmgeom.encode.tokens import SPECIAL, Tokenizer, Tokens

NO_KNOWN_WORD, MOSTLY_UNREADABLE = "no known word", "mostly unreadable"
ADVICE = (
    "For text that this model cannot read, try a multilingual one, such as FacebookAI/xlm-roberta-base, "
    "or one that reads any bytes, such as FacebookAI/roberta-base."
)
# Tag characters are not invisible: they tell the flag of Scotland from that of Wales.
_INVISIBLE = regex.compile(r"(?![\U000e0020-\U000e007f])[\s\p{Cc}\p{Default_Ignorable_Code_Point}]")
_SMALL_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉"
# km² and H₂O mean the same with plain digits, but 10² does not.
_AFTER_NO_NUMBER = regex.compile(rf"(?<![\d{_SMALL_DIGITS}])[{_SMALL_DIGITS}]+")
_NOT_CONTENT = regex.compile(r"[\s\p{P}\p{Cc}\p{Default_Ignorable_Code_Point}]")
# After NFC, a combining mark of this block that stands alone shows stress.
_ACCENTED = regex.compile(r"[\p{Latin}\p{Greek}][\u0300-\u036f]+|[\u0300-\u036f]")
# A word of one short syllable is another with each accent: Vietnamese ma, má and mà, or French ou and où.
_SYLLABLE = regex.compile(r"(?i)[b-df-hj-np-tv-xđ]{0,3}(?:[aeiouy][^\P{M}\u0308]*){1,3}(?:[cmnpt]|ch|n[gh])?")


@dataclass(frozen=True)
class Unread:
    """For the few texts that have any: `tokens[text][position]` is what that token really stands for."""

    tokens: dict[int, dict[int, str]] = field(default_factory=dict)
    reasons: dict[int, str] = field(default_factory=dict)  # why a text cannot be scored at all

    @classmethod
    def find(cls, tokenizer: Tokenizer, texts: Sequence[str], tokens: Tokens) -> "Unread":
        is_word, is_unknown = tokens.words != SPECIAL, tokens.ids == tokenizer.unknown_id
        known, unknown = (np.diff(bounds_of(is_word & x)[tokens.bounds]) for x in (~is_unknown, is_unknown))
        unusual = [text for text, whole in enumerate(texts) if not whole.isascii()]
        lost = _lost_characters(tokenizer, set().union(*(texts[text] for text in unusual)))
        accents = {c for c in lost if _ACCENTED.fullmatch(unicodedata.normalize("NFD", c))}
        letters = lost - accents - set(_SMALL_DIGITS)
        unread = cls(reasons=dict.fromkeys(np.flatnonzero(known == 0).tolist(), NO_KNOWN_WORD))
        for text in sorted({*unusual, *np.flatnonzero(unknown).tolist()}):
            whole, part = texts[text], tokens.of(text)
            if not unknown[text] and lost.isdisjoint(whole):
                continue
            mattering = _without_mere_accents(whole, accents)
            places, missed = np.flatnonzero(is_word[part]), 0
            # A token answers for everything up to the next, and so for dropped characters too.
            starts, ends = tokens.spans[part][places].T.tolist()
            ends = map(max, ends, [*starts[1:], len(whole)])
            for place, start, end in zip(places.tolist(), [0, *starts[1:]], ends, strict=False):
                piece = whole[start:end]
                if is_unknown[part][place] or not lost.isdisjoint(mattering[start:end]):
                    unread.tokens.setdefault(text, {})[place] = _INVISIBLE.sub("", piece).lower()
                    gone = piece if is_unknown[part][place] else "".join(c for c in piece if c in letters)
                    missed += len(_NOT_CONTENT.sub("", gone))
            if 2 * missed > len(_NOT_CONTENT.sub("", whole)):
                unread.reasons.setdefault(text, MOSTLY_UNREADABLE)
        return unread

    @classmethod
    def from_dict(cls, stored: dict) -> "Unread":
        """From `vars(unread)` after JSON has made its keys text."""

        def numbered(items: dict) -> dict:
            return {int(key): numbered(x) if isinstance(x, dict) else x for key, x in items.items()}

        return cls(numbered(stored["tokens"]), numbered(stored["reasons"]))

    def tell_apart(self, text: int, vectors: np.ndarray) -> np.ndarray:
        """A text's token vectors, with each unread token's turned in a way that its characters decide.

        Tokens of the same characters keep their distance, and all others become about orthogonal to them.
        """
        if text in self.tokens:
            vectors = vectors.copy()
            for place, characters in self.tokens[text].items():
                vectors[place] *= _signs(characters, vectors.shape[1])
        return vectors

    def hidden_share(self, tokens: Tokens, pairs: np.ndarray) -> np.ndarray:
        """For each pair of texts, the token edits between them that the model misses, over the length."""
        from rapidfuzz.distance.Levenshtein import normalized_distance

        shares = np.zeros(len(pairs))
        for place in np.flatnonzero(np.isin(pairs, list(self.tokens)).any(axis=1)) if self.tokens else ():
            ids = {text: tokens.ids[tokens.of(text)].tolist() for text in pairs[place].tolist()}
            if len(ids) == 2:
                true = (
                    [self.tokens.get(text, {}).get(at, id) for at, id in enumerate(own)]
                    for text, own in ids.items()
                )
                shares[place] = max(0, normalized_distance(*true) - normalized_distance(*ids.values()))
        return shares


def _without_mere_accents(text: str, accents: set[str]) -> str:
    """Each is replaced by one character, so that positions hold. So are harmless small digits."""

    def blanked(found: regex.Match) -> str:
        matters = _SYLLABLE.fullmatch(unicodedata.normalize("NFD", found[0]))
        return found[0] if matters else "".join("_" if c in accents else c for c in found[0])

    return regex.sub(r"\w+", blanked, _AFTER_NO_NUMBER.sub(lambda found: " " * len(found[0]), text))


def _lost_characters(tokenizer: Tokenizer, characters: set[str]) -> set[str]:
    """Those that give the tokens of nothing at all, of their bare letter, or of a plain digit."""
    tried = sorted(c for c in characters if not c.isascii() and not _INVISIBLE.match(c))
    bare = [regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", c)) for c in tried]
    plainer = [unicodedata.normalize("NFKC" if rest in _SMALL_DIGITS else "NFC", rest) for rest in bare]
    tokens = tokenizer([*tried, *("" if rest == c else rest for c, rest in zip(tried, plainer, strict=True))])
    ids = np.split(tokens.ids, tokens.bounds[1:-1])
    return {c for place, c in enumerate(tried) if np.array_equal(ids[place], ids[len(tried) + place])}


@lru_cache(4096)
def _signs(characters: str, width: int) -> np.ndarray:
    signs = np.random.RandomState(zlib.crc32(characters.encode())).choice([-1, 1], width)  # a frozen stream
    return signs.astype(np.int8)
