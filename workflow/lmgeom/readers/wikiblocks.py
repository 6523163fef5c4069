"""Cutting a page's wikitext down to its paragraphs of prose.

Every pattern stops at the next bracket of its own kind, so unbalanced markup costs linear time.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise

from lmgeom.readers.sentences import TEMPLATE, ends_sentence
from lmgeom.readers.wikitemplates import arguments, expander, is_note, template_name

# What stood where something was cut out. XML forbids control characters, so no dump holds them.
SILENT = "\x04"  # it showed nothing in the sentence: a footnote, an image
GAP = "\x06"  # it showed something that is not text: a formula

_UNSEEN = " \t" + SILENT + TEMPLATE
_LONGEST_CALL, _MOST_NESTED = 2000, 20

_SILENT_TAGS = "ref|references|includeonly|templatestyles|section|indicator"
_GAP_TAGS = "math|chem|ce|hiero|score|source|syntaxhighlight"
_BLOCK_TAGS = "gallery|imagemap|timeline|graph|mapframe|templatedata|inputbox|poem|pre|h[1-6]"
_OPAQUE_START = re.compile(
    rf"<!--|<(?:(?P<silent>{_SILENT_TAGS})|(?P<gap>{_GAP_TAGS})|(?P<block>{_BLOCK_TAGS})|(?P<literal>nowiki))"
    r"(?:[\s/][^<>]*)?>",
    re.IGNORECASE | re.ASCII,
)
_PUNCTUATION = re.compile(r"[^\w\s&#;]")
_TEMPLATE_BRACES = re.compile(r"\{\{(?P<open>)|\}\}")  # a literal first character makes the scan fast
_TABLE_BRACES = re.compile(r"\n[ \t:\x04\x05]*(?:(?P<open>\{\|)|\|\})")
_HTML_BLOCK = re.compile(r"<(?:/|(?P<open>))(?:table|ul|ol|dl|center)\b[^<>]*>", re.IGNORECASE)
_HTML_BREAK = re.compile(r"</?(?:br|p|div|blockquote|hr)\b[^<>]*>", re.IGNORECASE)
_BEHAVIOUR_SWITCH = re.compile(r"__[A-Z]+__")
_LINE_KINDS = {
    "=": "line: heading",
    **dict.fromkeys("*#;:", "line: list"),
    **dict.fromkeys("|!{}", "line: table"),
    **dict.fromkeys(" \t", "line: preformatted"),
}


def file_link_pattern(file_namespaces: set[str]) -> re.Pattern[str]:
    """Matches an embedded file with its caption, or to the end of the line if it is never closed."""
    names = "|".join(map(re.escape, sorted(file_namespaces)))
    # A wiki's older names for the namespace are not in its dump, but the file's extension tells.
    alias = r"[^\[\]|:\n]{1,20}+:[^\[\]|\n]*\.(?:jpe?g|png|gif|svg|tiff?|og[gv]|webm)(?= *[|\]])"
    caption = r"[^\[\]]*(?:(?:\[\[[^\[\]]*\]\]|\[[^\[\]]*\])[^\[\]]*)*"
    return re.compile(rf"\[\[(?: *(?:{names}) *:|{alias})(?:{caption}\]\]|.*)", re.IGNORECASE)


def paragraphs(
    wikitext: str, file_link: re.Pattern[str], language: str, dropped: Counter[str]
) -> Iterator[str]:
    """Yield each paragraph, with its inline markup still in place."""

    def drop_block(_: str) -> str:
        dropped["block: table or HTML list"] += 1
        return "\n\n" + SILENT

    text = _expand_templates("\n" + _cut_opaque(wikitext), language)
    text = _replace_nested(_replace_nested(text, _TABLE_BRACES, drop_block), _HTML_BLOCK, drop_block)
    text = _BEHAVIOUR_SWITCH.sub(SILENT, file_link.sub(SILENT, text))
    lines: list[str] = []
    for line in [*text.split("\n"), ""]:
        # A template on a line of its own is a box or a notice, unless a sentence is under way.
        is_prose = line.strip(_UNSEEN) or (
            lines and TEMPLATE in line and not ends_sentence(lines[-1].rstrip(_UNSEEN))
        )
        if is_prose and not line.startswith("----"):
            kind = _LINE_KINDS.get(line[0])
            if kind is None:
                lines.append(line)
                continue
            dropped[kind] += 1
        if lines:
            yield from _HTML_BREAK.split(" ".join(lines))
            lines = []


def _expand_templates(text: str, language: str) -> str:
    def shown(template: str) -> str:
        call = template[2:-2]
        name = template_name(call)
        if is_note(name, language):
            return SILENT
        expand = expander(name, language)
        if expand is None or len(call) > _LONGEST_CALL or call.count("{{") > _MOST_NESTED:
            return TEMPLATE
        words = expand(arguments(_expand_templates(call, language)))
        return TEMPLATE if words is None else words or SILENT

    return _replace_nested(text, _TEMPLATE_BRACES, shown)


def _cut_opaque(text: str) -> str:
    """Cut comments, and the tags whose content is not wikitext."""
    kept: list[str] = []
    never_closed: set[str] = set()
    position = 0
    while opening := _OPAQUE_START.search(text, position):
        kept.append(text[position : opening.start()])
        position = opening.end()
        kind = opening.lastgroup
        if kind is None:
            end = text.find("-->", position)
            position = len(text) if end < 0 else end + len("-->")
            continue
        if opening[0].endswith("/>"):
            kept.append(SILENT)
            continue
        name = opening[kind].lower()
        closing = None if name in never_closed else re.compile(rf"(?i)</{name}\s*>").search(text, position)
        if closing is None:
            never_closed.add(name)
            kept.append(opening[0])
            continue
        if kind == "literal":
            content = text[position : closing.start()]
            kept.append(SILENT + _PUNCTUATION.sub(lambda mark: f"&#{ord(mark[0])};", content))
        else:
            kept.append({"silent": SILENT, "gap": GAP, "block": "\n\n" + SILENT}[kind])
        position = closing.end()
    return "".join([*kept, text[position:]])


def _replace_nested(text: str, brackets: re.Pattern[str], replace: Callable[[str], str]) -> str:
    """Replace each outermost matched pair of brackets; those without a partner stay."""
    starts: list[int] = []
    spans: list[tuple[int, int]] = []
    for bracket in brackets.finditer(text):
        if bracket["open"] is not None:
            starts.append(bracket.start())
        elif starts:
            start = starts.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, bracket.end()))
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    pieces = [text[start:end] for start, end in pairwise(edges)]
    pieces[1::2] = map(replace, pieces[1::2])
    return "".join(pieces)
