"""A page's wikitext as plain sentences that know where their links are.

Each link's text is fenced by two control characters while the text around it is cleaned and split,
so its offsets are read off at the end and never searched for.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from lmgeom.readers.corpus import (
    CANONICAL_NAMESPACES,
    IMPOSSIBLE_IN_TITLE,
    LANGUAGE_PREFIX,
    Link,
    Passage,
    composed,
    names_article,
    normalise_title,
    title_prefix,
)
from lmgeom.readers.sentences import LINK_END, LINK_START, TEMPLATE, is_whole_sentence, split_sentences
from lmgeom.readers.wikiblocks import GAP, SILENT, file_link_pattern, paragraphs

MAX_SENTENCE_CHARACTERS = 1000
_FILE_NAMESPACE, _CATEGORY_NAMESPACE = 6, 14

# Letters that join the link before them, as in [[bus]]es: small Latin, Greek, Cyrillic and Armenian ones.
_TRAIL = "".join(letter for letter in map(chr, range(0x590)) if letter.islower())
_LINK = re.compile(rf"\[\[([^\[\]|]*)(?:\|([^\[\]]*))?\]\]([{_TRAIL}]*)")
_EXTERNAL_LINK = re.compile(rf"\[(?:https?:|ftp:)?//[^\s\[\]{LINK_START}]*+ *+([^\[\]]*)\]")
_EMPHASIS = re.compile(r"''+")
_APOSTROPHE_AND_ITALIC = re.compile(r"(?<![ '])'''(?=s\b)|(?<=\b\w)'''(?=\w)")
_SCRIPT = re.compile(r"<(su[pb])>([^<>]*)</\1>", re.IGNORECASE)
_SCRIPT_DIGITS = {
    "sup": str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
    "sub": str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋"),
}
_STYLE_TAG = re.compile(
    r"</?(?:b|i|u|em|strong|span|font|small|big|tt|code|var|cite|abbr|bdi|noinclude|onlyinclude)\b"
    rf"[^<>{LINK_START}{LINK_END}]*>",
    re.IGNORECASE,
)
_CHARACTER_REFERENCE = re.compile(r"&(?:\w{1,32}|#\w{1,8});")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\ufeff]")
# A footnote leaves no space before punctuation, and one after it.
_SPACED_SILENT = re.compile(rf" {SILENT}[ {SILENT}]*([.,;:)]?)|(?<=[.,;]){SILENT}++(?=[\w{LINK_START}])")
_TYPED_FOOTNOTE = re.compile(r"\[(?<=[.,;\"”)].)\d{1,3}\]|\[(?<=[.!?] .)\d{1,3}\]")
_LEFTOVER_MARKUP = re.compile(r"\{|\}|\||<|>|\\|\[\[|\]\]|==|://|&#?\w+;|\( ?[,;)]")


class WikitextReader:
    """Reads the pages of one wiki, given its namespaces by number and its language code."""

    def __init__(self, namespaces: Mapping[int, str], language: str, dropped: Counter[str]) -> None:
        names = {number: name.lower() for number, name in namespaces.items() if name}
        self._namespaces = CANONICAL_NAMESPACES | set(names.values())
        self._categories = {"category", names.get(_CATEGORY_NAMESPACE, "category")}
        self._file_link = file_link_pattern({"file", "image", names.get(_FILE_NAMESPACE, "file")})
        self._language = language
        self._dropped = dropped

    def is_article(self, title: str) -> bool:
        return names_article(title, self._namespaces)

    def passages(self, wikitext: str) -> Iterator[Passage]:
        for paragraph in paragraphs(wikitext, self._file_link, self._language, self._dropped):
            text, entities = self._plain_text(paragraph)
            used = 0
            for sentence in split_sentences(text, self._language):
                first, used = used, used + sentence.count(LINK_START)
                if fault := _fault(sentence):
                    self._dropped[fault] += 1
                else:
                    yield _passage(sentence, entities[first:used])

    def _plain_text(self, paragraph: str) -> tuple[str, list[str]]:
        """The paragraph as shown, with its links fenced, and their entities in order."""
        entities: list[str] = []

        def fence(link: re.Match[str]) -> str:
            target, label, trail = link.groups()
            target = _unescape(target).strip()
            is_article = True
            if ":" in target:
                if title_prefix(target) in self._categories or (not label and LANGUAGE_PREFIX.match(target)):
                    return SILENT + trail
                target = target.removeprefix(":")
                is_article = self.is_article(target)
            entity = normalise_title(target)
            if not entity or not is_article or IMPOSSIBLE_IN_TITLE.search(entity):
                self._dropped["link: not to an article"] += 1
                return label + trail if label else GAP
            entities.append(entity)
            return f"{LINK_START}{label or link[1].strip().removeprefix(':')}{trail}{LINK_END}"

        text = _EXTERNAL_LINK.sub(lambda link: link[1] or SILENT, _LINK.sub(fence, paragraph))
        text = _strip_emphasis(text)
        if "<" in text:
            text = _SCRIPT.sub(_script, _STYLE_TAG.sub("", text))
        text = _unescape(text)
        text = _single_spaced(text if text.isascii() else composed(_INVISIBLE.sub("", text)))
        if SILENT in text:
            text = _SPACED_SILENT.sub(lambda gap: gap[1] or " ", text).replace(SILENT, "").strip()
        text = _single_spaced(_TYPED_FOOTNOTE.sub("", text))
        text = text.replace(LINK_START + " ", " " + LINK_START).replace(" " + LINK_END, LINK_END + " ")
        return _single_spaced(text), entities


def _single_spaced(text: str) -> str:
    if text.isascii() and "  " not in text and "\t" not in text and "\n" not in text and "\r" not in text:
        return text.strip()  # the usual case, and much faster
    return " ".join(text.split())


def _strip_emphasis(text: str) -> str:
    if "''" not in text:
        return text
    marks = [len(run) for run in _EMPHASIS.findall(text)]
    # An unpaired bold mark is an apostrophe beside an italic one, as in ''Time'''s or l'''amour''.
    if sum(length > 2 for length in marks) % 2:
        text = _APOSTROPHE_AND_ITALIC.sub("&#39;", text, count=1)
    return _EMPHASIS.sub(lambda run: "'" if len(run[0]) == 4 else "", text)


def _unescape(text: str) -> str:
    # html.unescape alone would also read the "&para" of "&parallel", which MediaWiki does not.
    return _CHARACTER_REFERENCE.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def _script(tag: re.Match[str]) -> str:
    """Keep 10<sup>6</sup> from becoming 106."""
    content = _unescape(tag[2])
    if content.isalpha() and len(content) > 1:
        return content
    if not content.strip("0123456789+-−" + SILENT):
        return content.translate(_SCRIPT_DIGITS[tag[1].lower()])
    return GAP + "".join(mark for mark in content if mark in LINK_START + LINK_END)


def _fault(sentence: str) -> str | None:
    if TEMPLATE in sentence or GAP in sentence:
        return "sentence: holds a template or formula"
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        return "sentence: too long"
    if _LEFTOVER_MARKUP.search(sentence):
        return "sentence: leftover markup"
    if not is_whole_sentence(sentence):
        return "sentence: fragment"
    return None


def _passage(sentence: str, entities: list[str]) -> Passage:
    if not entities:
        return Passage(sentence, [])
    pieces = sentence.replace(LINK_END, LINK_START).split(LINK_START)
    links = []
    end = 0
    for before, label, entity in zip(pieces[:-1:2], pieces[1::2], entities, strict=True):
        start = end + len(before)
        end = start + len(label)
        if label:
            links.append(Link(start, end, entity))
    return Passage("".join(pieces), links)
