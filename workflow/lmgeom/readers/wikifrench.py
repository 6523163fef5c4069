"""The templates in which the French Wikipedia writes its numbers, dates, centuries and quotations."""

import re
from collections.abc import Callable

_MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre".split()  # noqa: SIM905
_ORDINAL = re.compile(r"(\d+|[ivxlc]+)?(e|er|re|es|ers|res)( siècle)?")
_CENTURY = re.compile(r"(-?)s(2?)-?")
_ROMAN = re.compile(r"[IVXL]+")
_NUMBER = re.compile(r"[-−]?\d[\d,. ]*")
_POWERS = {"2": "²", "3": "³", "-1": "⁻¹", "-2": "⁻²", "-3": "⁻³"}
_ABBREVIATIONS = {"av jc": "av. J.-C.", "avjc": "av. J.-C.", "ap jc": "apr. J.-C.", "apjc": "apr. J.-C."}
_ABBREVIATIONS |= {"etc": "etc.", "etc.": "etc.", "mme": "Mme", "mlle": "Mlle", "dr": "Dr", "mgr": "Mgr"}
_FRAMES = {"citation": "« {} »", '"': "« {} »", "n°": "n° {}", "numéro": "n° {}", "euro": "{} €"}
_FRAMES |= dict.fromkeys(["abréviation", "abréviation discrète", "abrd", "pc", "petites capitales"], "{}")
_FRAMES |= dict.fromkeys(["anglais", "latin", "grec ancien", "rom", "rom-maj"], "{}") | {"incise": "— {} —"}

Values = list[str]  # a call's unnamed arguments that are not empty


def french_expander(name: str) -> Callable[[Values], str | None] | None:
    if name in _ABBREVIATIONS:
        return lambda values: None if values else _ABBREVIATIONS[name]
    if name in _FRAMES:
        return lambda values: _FRAMES[name].format(values[0]) if values else None
    if ordinal := _ORDINAL.fullmatch(name):
        shown = (ordinal[1] or "").upper() + ordinal[2] + (ordinal[3] or "")
        return lambda values: " ".join([shown, *values[:1]])
    if century := _CENTURY.fullmatch(name):
        return lambda values: _centuries(values, 1 + bool(century[2]), bool(century[1]))
    return _EXPANDERS.get(name)


def _centuries(values: Values, count: int, before_christ: bool) -> str | None:
    numbers = [value + ("er" if value == "I" else "e") for value in values if _ROMAN.fullmatch(value)]
    if len(numbers) != count:
        return None
    return f"{' et '.join(numbers)} siècle{'s' * (count - 1)}{' av. J.-C.' * before_christ}"


def _date(values: Values) -> str | None:
    """Day, month and year, of which any may be missing. What follows them only chooses a link."""
    parts = re.split(r"[\s/]+", " ".join(values).lower())
    if iso := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", parts[0]):
        parts = [iso[3], iso[2], iso[1]]
    if len(parts) > 2 and parts[1].isdecimal() and 1 <= int(parts[1]) <= 12:
        parts[1] = _MONTHS[int(parts[1]) - 1]
    month = "|".join(_MONTHS)
    date = re.match(
        rf"0?((?:(?:\d\d?|1er) )?(?:{month})(?: \d{{1,4}})?|\d{{3,4}})(?: (?!-)|$)", " ".join(parts)
    )
    return date and re.sub("^1 ", "1er ", date[1])


def _quantity(values: Values) -> str | None:
    if not values or not _NUMBER.match(values[0]):
        return None
    number, *rest = values
    if any(_NUMBER.fullmatch(part) and part not in _POWERS for part in rest):
        return None
    units = "".join(_POWERS.get(part, f" {part}") for part in rest)
    return re.sub(r"(?<=\d)\.(?=\d)", ",", number) + re.sub(r"(?<=m)[23]$", lambda m: _POWERS[m[0]], units)


_EXPANDERS: dict[str, Callable[[Values], str | None]] = {
    **dict.fromkeys(["date", "date-", "date de naissance", "date de décès", "date de mort"], _date),
    **dict.fromkeys(["unité", "nombre", "nb", "nbr"], _quantity),
    "langue": lambda values: values[-1] if len(values) > 1 else None,
    "citation étrangère": lambda values: f"« {values[-1]} »" if values else None,
}
