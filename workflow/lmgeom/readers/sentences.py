"""Splitting a paragraph into sentences by rule, never inside a link."""

import re
from collections.abc import Iterator

# A link's text stands between these. XML forbids control characters, so no dump holds them.
LINK_START, LINK_END = "\x02", "\x03"
TEMPLATE = "\x05"  # stands for a template that may have shown words
MIN_WORDS = 4

_CLOSERS = "\"'”’»“)\\]」』）"
_OPENERS = "\"'“‘«„([¿¡" + LINK_START
_SPACED_STOPS = ".!?।؟۔։።"
_UNSPACED_STOPS = "。！？"
_BOUNDARY = re.compile(
    f"{LINK_START}[^{LINK_END}{_SPACED_STOPS}{_UNSPACED_STOPS}]*+[^{LINK_END}]++{LINK_END}"  # holds a stop
    f"(?P<stop_in_link>(?<=\\.{LINK_END}) )?"
    f"|[{_SPACED_STOPS}][{_CLOSERS}]*{TEMPLATE}*+ "
    f"|[{_UNSPACED_STOPS}](?![{_UNSPACED_STOPS}」』）])[”’]? ?"
)
_ENDING = re.compile(f"[{_SPACED_STOPS}{_UNSPACED_STOPS}][{_CLOSERS}{LINK_END}]*$")
_NEXT_WORD = re.compile(f"[{re.escape(_OPENERS)}]*(\\w*\\.?)")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}|(?:.*\W)?[^\W\d](?<![°'’].)")
_UNSPACED_SENTENCE = re.compile(f".{{{MIN_WORDS}}}[{_UNSPACED_STOPS}]")
_LONGEST_ABBREVIATION = 16

_ABBREVIATIONS = frozenset(
    re.findall(
        r"\w+",
        """Mr Mrs Ms Messrs Dr Drs Prof Rev Fr Sr Jr St Sts Ste Mt Mts Ft Pt Rt Hon Gen Col Lt Lieut Maj Capt
        Cpt Sgt Cpl Pvt Adm Brig Cmdr Gov Sen Rep Pres Mme Mlle Msgr Wm Chas Thos Geo Inc Ltd Co Corp Bros
        Dept Univ Ave Blvd Rd Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec No Nos Vol Vols Op Fig Ch Art
        Sec Ed Ph Cf Ca Matt Deut Ex Exod Lev Num Isa Jer Ps Cor Rom Sam Chr Chron Heb Gr Lat Ger Eng Hist
        no nos vol vols op fig ch chap ed eds pp vs cf ca viz al etc approx est esp incl lit fl pop trans pl
        st bzw vgl sog ggf geb gest Nr Bd Hl Jh Sra Dra av гг ул им св см тыс млн""",
    )
)
# After an abbreviation, only such a word shows that a new sentence has begun.
_SENTENCE_STARTERS = frozenset(
    re.findall(
        r"\w+",
        """A An The This That These Those There It Its He His She Her They Their We In On At As By For From
        With After Before During Since When While Although Though However But If Some Many Most Other Both
        Each All Such Thus Also Today Later Because Despite According Under Among Another One""",
    )
)
# These languages write "the 3rd" as "3.".
_ORDINAL_STOP_LANGUAGES = frozenset(
    {"bs", "cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv", "nb", "nn", "no", "sk", "sl", "sr", "tr"}
)


def split_sentences(paragraph: str, language: str) -> Iterator[str]:
    """Split text whose words are separated by single spaces. In doubt, two sentences stay together."""
    start = scanned = open_parentheses = 0
    balanced = paragraph.count("(") == paragraph.count(")") > 0
    for boundary in _BOUNDARY.finditer(paragraph):
        mark = boundary[0][0]
        if mark == LINK_START and not boundary["stop_in_link"]:
            continue
        stop, end = boundary.span()
        if balanced:
            open_parentheses += paragraph.count("(", scanned, end) - paragraph.count(")", scanned, end)
            scanned = end
        if open_parentheses <= 0 and (mark in _UNSPACED_STOPS or _ends_here(paragraph, stop, end, language)):
            yield _without_note(paragraph[start:end].rstrip())
            start = end
    if start < len(paragraph):
        yield _without_note(paragraph[start:])


def _without_note(sentence: str) -> str:
    """A template that clings to the final stop is a footnote: the sentence is over."""
    bare = sentence.rstrip(TEMPLATE)
    return bare if bare != sentence and ends_sentence(bare) else sentence


def ends_sentence(text: str) -> bool:
    return _ENDING.search(text[-8:]) is not None


def is_whole_sentence(text: str) -> bool:
    """Whether it has a sentence's start, length and end, unlike a caption, a citation or a list's lead-in."""
    if text.count(" ") < MIN_WORDS - 1 and not _UNSPACED_SENTENCE.search(text):
        return False
    first = text.lstrip(_OPENERS + "「『")[:1]
    return first.isalnum() and not first.islower() and ends_sentence(text)


def _ends_here(paragraph: str, stop: int, end: int, language: str) -> bool:
    following = _NEXT_WORD.match(paragraph, end)
    next_word = following[1] if following else ""
    if next_word[:1].islower() or next_word == ".":
        return False
    if paragraph[stop] == LINK_START:  # as in [[Washington, D.C.]]
        return next_word in _SENTENCE_STARTERS
    if paragraph[stop] != ".":
        return True
    word = paragraph[max(0, stop - _LONGEST_ABBREVIATION) : stop].rpartition(" ")[2].lstrip(_OPENERS)
    if word.isdigit():
        return len(word) > 2 or language not in _ORDINAL_STOP_LANGUAGES
    if not word or word.endswith(".") or word in _ABBREVIATIONS or _INITIALS.fullmatch(word):
        return next_word in _SENTENCE_STARTERS
    return True
