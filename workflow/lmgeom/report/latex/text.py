"""A user's text, as LaTeX that prints it."""

import re
import unicodedata

# XeLaTeX and LuaLaTeX define \Umathchar and can print any script; pdflatex would stop.
IF_UNICODE = r"\ifdefined\Umathchar"
_SYMBOLS = {
    **{char: "\\" + char for char in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    # After a row's end, LaTeX takes these for options; two hyphens or "!`" would be ligatures.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "-": "-{}",
    "`": r"\`{}",
    "α": r"$\alpha$",
    "ρ": r"$\rho$",
    "Δ": r"$\Delta$",
    "×": r"$\times$",
    "−": "$-$",
    "±": r"$\pm$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "†": r"$\dagger$",
    **{char: char for char in "ßøØæÆœŒłŁı–—‘’“”…°£§"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)


def escape(text: str) -> str:
    """LaTeX that prints `text` and compiles under pdflatex with no package beyond booktabs."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return re.sub(r"-\{\}(?!-)", "-", "".join(map(_escape_character, text)))


def _escape_character(char: str) -> str:
    if char in _SYMBOLS:
        return _SYMBOLS[char]
    if char.isascii() and char.isprintable():
        return char
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return rf"\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    code_point = rf"{{[}}U+{ord(char):04X}{{]}}\allowbreak{{}}"
    if not char.isprintable():
        return code_point
    # Chinese and Japanese have no spaces at which a line could end.
    gap = r"\allowbreak" * (char.isalpha() and unicodedata.east_asian_width(char) == "W")
    return rf"{IF_UNICODE} {char}{gap}\else{code_point}\fi{{}}"


def beyond_pdflatex(latex: str) -> str:
    """The characters of some escaped text that pdflatex prints as code points."""
    return "".join(re.findall(r"\\Umathchar (.)", latex))
