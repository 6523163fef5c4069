"""The columns of a pairs file: ours, those of published data sets, and a user's own choice."""

import re
from collections.abc import Collection, Mapping

from lmgeom.errors import InputError
from lmgeom.readers.columns import ColumnSpec, plain_name

NAMES = ("id", "sentence1", "sentence2", "label", "score", "group", "category")

# Published data sets, known by their names for the two sentences, with our names for their other columns.
_PUBLISHED = {
    ("#1string", "#2string"): {"quality": "label"},  # MRPC
    ("question1", "question2"): {"isduplicate": "label"},  # QQP
    ("sentencea", "sentenceb"): {  # SICK
        "pairid": "id",
        "relatednessscore": "score",
        "entailmentjudgment": "category",
        "entailmentlabel": "category",
    },
}
STSB_ROW = re.compile(r"([^\t]*\t){3}\d+\t\d([.,]\d+)?\t[^\t]*\t")


class _PairSpec(ColumnSpec):
    def spellings(self, header: Collection[str]) -> dict[str, str]:
        ours = {name: name for name in NAMES if name in header}
        for (first, second), others in _PUBLISHED.items():
            if first in header and second in header and "sentence1" not in ours.values():
                published = {first: "sentence1", second: "sentence2", **others}
                if "relatednessscore" in others and "relatednessscore" in header:
                    ours.pop("label", None)  # SICK's export numbers the entailment classes there
                    published["label"] = "category"
                for theirs, name in published.items():
                    if theirs in header and name not in ours.values():
                        ours[theirs] = name
        if {"label", "score"} & self.chosen.keys():  # what a user names as the gold has no rival
            return {theirs: name for theirs, name in ours.items() if name not in ("label", "score")}
        return ours


def pair_spec(columns: Mapping[str, str | int] | None, sentences: bool = True) -> ColumnSpec:
    """`columns` maps our names to the file's, or to positions counted from 1."""
    if not isinstance(columns, Mapping | None):
        raise InputError(f"columns must be a mapping such as {{'sentence1': 'hyp'}}, not {columns!r}")
    chosen: dict[str, str | int] = {}
    for key, choice in (columns or {}).items():
        name = plain_name(str(key))
        if name not in NAMES:
            raise InputError(
                f"columns: {key!r} is not one of {', '.join(NAMES)}. The file's own name comes second."
            )
        if not (choice.strip() if isinstance(choice, str) else type(choice) is int and choice >= 1):
            raise InputError(f"columns: {name} is {choice!r}. Give a column's name, or its position from 1.")
        chosen[name] = choice
    if "sentence1" in chosen and chosen["sentence1"] == chosen.get("sentence2"):
        raise InputError(
            f"columns: sentence1 and sentence2 are both {chosen['sentence1']!r}. Name two columns."
        )
    return _PairSpec(
        required=[["sentence1", "sentence2"], *([] if sentences else [["label"], ["score"]])],
        optional=["row", *NAMES],  # `row` is never read, but no other column may take its name
        headerless=_stsb_names,
        chosen=chosen,
        keep_others=True,
        remedy="Say which they are with `columns` (--columns sentence1=NAME,sentence2=NAME), "
        "by position from 1 if the file has no header.",
    )


def _stsb_names(first_line: str) -> list[str] | None:
    # The benchmark's own numbers start again in each source file, so they don't identify a pair.
    names = ["genre", "file", "year", "number", "score", "sentence1", "sentence2"]
    return names if STSB_ROW.match(first_line) else None
