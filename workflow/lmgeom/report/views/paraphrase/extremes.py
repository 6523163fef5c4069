"""A method's best and worst pairs, with the links between their tokens."""

import numpy as np
import pandas as pd

_LEAST_SCALE = 0.2  # so that harmless changes in attention stay blue
_CASES = {
    ("worst", True): "Worst: alike, but placed far apart",
    ("worst", False): "Worst: unlike, but placed close",
    ("best", True): "Best: alike, and placed close",
    ("best", False): "Best: unlike, and placed far apart",
}


def cases(extremes: pd.DataFrame) -> dict | None:
    found = {}
    for (verdict, alike), name in _CASES.items():
        rows = extremes[(extremes["verdict"] == verdict) & (extremes["alike"] == alike)]
        if len(rows):
            found[name] = [
                pair | {"links": list(map(_link, pair["links"]))} for pair in rows.to_dict("records")
            ]
    if not found:
        return None
    changes = [link[5] for pairs in found.values() for pair in pairs for link in pair["links"] if link[4]]
    scale = max(_LEAST_SCALE, round(np.quantile(changes or [0], 0.98), 2))  # one colour scale for all pairs
    return {"method": extremes["title"].iloc[0], "cases": found, "scale": scale}


def _link(link: dict) -> list:
    change = link["structure"] / link["mass"] if link["mass"] else 0
    figures = [round(link["mass"], 5), round(link["cost"], 3), link["matched"], round(change, 3)]
    return [link["a"], link["b"], *figures]
