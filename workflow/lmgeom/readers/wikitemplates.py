"""What a template shows inside a sentence.

A dump holds a template's call and not its result, so the commonest are known by name. Any other may have
shown words, wherever it stands.
"""

import re
from collections.abc import Callable

from lmgeom.readers.wikifrench import french_expander

Arguments = dict[str, str]  # those without a name are "1", "2" and so on

_NAME = re.compile(r"\s*(#tag:\w+|formatnum(?=:)|[^|]*)", re.IGNORECASE)
_ARGUMENT = re.compile(r"\|(?:([^|=\[<]*)=)?((?:\[\[[^\[\]]*\]\]|[^|])*)")

# Footnotes, editors' tags and boxes, which are no part of a sentence.
_NOTES = re.compile(
    r"""sfn[mp]?|efn(?:2|-\w+)?|refn(?:est)?|\#tag:ref|rp|ref(?:\ label|\ harvard)?|note\ label|[hi]note
    |fact|cit(?:e|ation)\ ?needed|clarify|dubious|(?:according\ to|by)\ whom|failed\ verification|dead\ link
    |(?:better\ source|page|full\ citation)\ needed|anchor|clear|main|see\ ?also|further|short\ description
    |(?:infobox|基礎情報).*|(?:taxo|species|chem)box|要曖昧さ回避|出典無効|リンク切れ""",
    re.VERBOSE,
)
# Names so short that other wikis use them for something else.
_LOCAL_NOTES = {
    "en": {"r", "cn", "fn", "gr", "rf", "rn", "an", "mn", "note", "when", "who", "which"},
    "ja": {"r"},
    "fr": {",", "note", "refsou", "référence souhaitée", "refins", "lien brisé", "ancre", "article détaillé"},
}
# Editors' tags that may enclose the words in doubt.
_DOUBTS = re.compile(r"(?:要出典|要検証|疑問点|独自研究|いつ|誰2?)(?:範囲)?|refnec|référence nécessaire")
_CHARACTERS = {
    **dict.fromkeys(["snd", "spnd", "sndash", "spaced ndash", "spaced en dash"], "&nbsp;– "),
    "ndash": "–",
    "en dash": "–",
    "mdash": "—",
    "em dash": "—",
    "nbsp": "&nbsp;",
    "okina": "ʻ",
    "'": "&#39;",
    "'s": "&#39;s",
    "=": "&#61;",
}
# Templates of one argument, and the wikitext around it.
_WRAPPERS = {
    **dict.fromkeys(["nowrap", "nobr", "small", "smaller", "em", "sic", "ipa", "ipa2", "unicode"], "{}"),
    **dict.fromkeys(["polytonic", "iast", "arabdin", "jis2004フォント"], "{}"),
    "sup": "<sup>{}</sup>",
    "sub": "<sub>{}</sub>",
    "circa": "c. {}",
}
_JAPANESE_LANGUAGE_TAGS = {"de", "el", "en", "es", "fr", "it", "la", "nl", "pt", "ru", "zh"}

_NUMBER = r"[-−]?\d[\d,.]*"
_UNITS = {
    **{unit: unit for unit in "mm cm m km in ft yd mi nmi ha g kg t oz lb km/h mph kW MW hp".split()},  # noqa: SIM905
    "m2": "m²",
    "km2": "km²",
    "m3": "m³",
    "sqft": "sq ft",
    "sqmi": "sq mi",
    "acre": "acres",
    "C": "°C",
    "F": "°F",
    "°C": "°C",
    "°F": "°F",
}
_QUANTITY = re.compile(
    rf"({_NUMBER}(?:\|(?:to|and|or|by|-|–)\|{_NUMBER})?)\|([^|]+)((?:\|{_NUMBER}\|(?:in|oz|lb))?)(?:\|.*)?"
)


def template_name(call: str) -> str:
    """`call` is what stands between the double braces."""
    name = _NAME.match(call)
    return " ".join(name[1].replace("_", " ").lower().split()) if name else ""


def is_note(name: str, language: str) -> bool:
    return name in _LOCAL_NOTES.get(language, ()) or _NOTES.fullmatch(name) is not None


def expander(name: str, language: str) -> Callable[[Arguments], str | None] | None:
    """For a known template, the function that gives its wikitext, or None for arguments it doesn't know."""
    if name in _CHARACTERS:
        return lambda _: _CHARACTERS[name]
    if name in _WRAPPERS:
        return lambda given: _WRAPPERS[name].format(given["1"]) if len(_in_order(given)) == 1 else None
    if name.startswith("lang-") or (language == "ja" and name in _JAPANESE_LANGUAGE_TAGS):
        return lambda given: ", ".join(_in_order(given)) or None
    if _DOUBTS.fullmatch(name):
        return lambda given: given.get("1") or ("" if given.keys() <= {"date", "title"} else None)
    if language == "fr" and name == "lien":
        return _french_link_abroad
    if language == "fr" and (french := french_expander(name)):
        return lambda given: french(_in_order(given))
    return _EXPANDERS.get(name)


def arguments(call: str) -> Arguments:
    """Those that are not empty."""
    given, count = {}, 0
    for argument in _ARGUMENT.finditer(re.sub(r"(?i)^\s*formatnum:", "|", call)):
        count += argument[1] is None
        given[str(count) if argument[1] is None else argument[1].strip()] = argument[2].replace("\n", " ")
    return {key: value for key, value in given.items() if value.strip()}


def _in_order(given: Arguments) -> list[str]:
    return [given[key].strip() for key in sorted(filter(str.isdecimal, given))]


def _link_abroad(given: Arguments) -> str | None:
    """A link to an article that only other languages have yet. An older form names the language first."""
    title = given.get("2" if re.fullmatch(r"[a-z]{2,3}", given.get("1", "")) else "1")
    return title and f"[[{title}|{given.get('label') or given.get('lt') or title}]]"


def _french_link_abroad(given: Arguments) -> str | None:
    title = given.get("fr") or given.get("1") or given.get("trad")
    return title and f"[[{title}|{given.get('texte') or title}]]"


def _glossed(given: Arguments, frame: str, comma: str) -> str | None:
    term, *glosses = _in_order(given) or [""]
    return (frame.format(term, comma.join(glosses)) if glosses else term) or None


def _quantity(given: Arguments) -> str | None:
    """As it was given, without its conversion."""
    found = _QUANTITY.fullmatch("|".join(_in_order(given)))
    adds_words = given.get("adj") in ("mid", "pre") or given.get("disp") in ("preunit", "x")
    if not found or found[2] not in _UNITS or adds_words:
        return None
    return re.sub(r"\|[-–]\|", "–", f"{found[1]}|{_UNITS[found[2]]}{found[3]}").replace("|", " ")


def _as_of(given: Arguments) -> str | None:
    return f"{'as' if 'lc' in given else 'As'} of {given['1']}" if given.keys() - {"lc"} == {"1"} else None


_EXPANDERS: dict[str, Callable[[Arguments], str | None]] = {
    **dict.fromkeys(["仮リンク", "ill", "ill2", "illm", "interlanguage link"], _link_abroad),
    **dict.fromkeys(["convert", "cvt"], _quantity),
    **dict.fromkeys(["読み仮名", "読み仮名 ruby不使用"], lambda given: _glossed(given, "{}（{}）", "、")),
    "nihongo": lambda given: _glossed(given, "{} ({})", ", "),
    "lang": lambda given: given.get("2") or given.get("text"),
    "transl": lambda given: given.get("3") or given.get("2"),
    "formatnum": lambda given: given.get("1"),
    "as of": _as_of,
}
