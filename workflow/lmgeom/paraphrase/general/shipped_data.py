"""The pairs that the shipped scorer is fitted on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from lmgeom.paraphrase.general.contrasts import read_contrasts

_RESTRICTED = ("MSRpar", "MSRvid")  # the parts of STS-B under Microsoft Research's terms


def fitting_sets(
    published: Mapping[str, pd.DataFrame], contrasts: Sequence[Path], left_out: Path
) -> dict[str, pd.DataFrame]:
    """Tables whose names differ only in brackets are joined. `left_out` lists ids of PAWS."""
    parts = defaultdict(list)
    for name, pairs in published.items():
        kind, wanted = name.partition(" (")[0], (pairs["sentence1"] != "") & (pairs["sentence2"] != "")
        if kind == "PAWS":
            wanted &= ~pairs["id"].isin(left_out.read_text().split())
        if kind == "STS-B":
            wanted &= ~pairs["file"].isin(_RESTRICTED)
        parts[kind].append(pairs[wanted])
    parts["model-written contrasts"] = list(map(read_contrasts, contrasts))
    return {
        kind: pd.concat(tables, ignore_index=True).assign(row=lambda joined: joined.index + 1)
        for kind, tables in parts.items()
    }
