"""Candidates for selection: a head such as "1/9", a layer such as "5", or layers such as "5-12".

A candidate with several heads stands for the mean of their distances.
"""

import re
from collections.abc import Sequence

from lmgeom.encode.model import Model
from lmgeom.errors import InputError


def members(model: Model, candidate: str, setting: str = "heads") -> list[int]:
    """Its heads, as `Model.head_index` numbers them."""
    if not (found := re.fullmatch(r"(\d+)(?:-(\d+))?", candidate)):
        return [model.head_index(candidate, setting)]
    first, last = int(found[1]), int(found[2] or found[1])
    heads = range(len(model.head_labels(max(first - 1, 0))), len(model.head_labels(last)))
    if not (1 <= first <= last <= model.layers and heads):
        raise InputError(
            f"{setting}: {model.name} has heads in layers 1 to {model.layers}, not in {candidate}"
        )
    return list(heads)


def to_store(model: Model, candidates: Sequence[str] | None) -> list[int]:
    """The heads of these candidates and of the first layer that has any; for None, all."""
    heads = range(len(model.head_labels()))
    if candidates is None:
        return list(heads)
    listed = (members(model, candidate, "paraphrase.heads") for candidate in candidates)
    return sorted(set(heads[: model.heads]).union(*listed))


def in_order(model: Model, given: Sequence[str | int] | None) -> tuple[str, ...]:
    """The distinct candidates among those given, checked and spelt one way; or else every head."""
    labels = model.head_labels()
    if not labels:
        raise InputError(f"model {model.name!r} has no attention heads; use a method such as wmd or cosine")
    if given is None:
        return tuple(labels)
    if isinstance(given, str | int) or not len(given):
        raise InputError(f"heads must be a list such as ['1/9', '1/11'] or ['5-12'], not {given!r}")
    found = {tuple(members(model, str(candidate))): str(candidate) for candidate in given}
    return tuple(labels[heads[0]] if "/" in found[heads] else found[heads] for heads in sorted(found))
