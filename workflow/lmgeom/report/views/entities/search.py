"""The clusters and strays that the report's search holds: a fair part of them, when there are many."""

import numpy as np
import pandas as pd

from lmgeom.report.views.entities.results import EntityResults, in_context

MOST_CLUSTERS, MOST_STRAYS = 20_000, 16_000  # in one report, shared among its models
_STRAYS_EACH, _TAKERS, _REACH = 30, 3, 80
_KEY, _TAKER = ["cluster", "kind"], ["place", "taken_by", "taken_by_kind"]


def searchable(results: EntityResults) -> dict:
    """A record for each cluster kept, entities first and then by strays; and how much was left out."""
    clusters, strays = results.main("clusters"), results.main("strays", condition="written")
    clusters = clusters.join(strays.groupby(_KEY).size().rename("strays"), on=_KEY).fillna({"strays": 0})
    kept = clusters.sort_values(["kind", "strays"], ascending=[True, False], kind="stable")
    kept = kept[: MOST_CLUSTERS // len(results.models)].reset_index(drop=True)
    theirs = strays.merge(kept[_KEY].reset_index(names="place"))
    quoted = _fair_part(theirs, MOST_STRAYS // len(results.models))

    columns = kept[[*_KEY, "type", "size", "cohesion", "leave_one_out", "strays"]].astype({"strays": int})
    records = [row | {"takers": [], "quotes": []} for row in columns.round(4).to_dict("records")]
    takers = theirs.groupby(_TAKER).size().sort_values(ascending=False, kind="stable")
    for (place, *taker), count in takers.groupby("place").head(_TAKERS).items():
        records[place]["takers"].append([*taker, count])
    for (place, *taker), parts in zip(quoted[_TAKER].to_numpy(), in_context(quoted, _REACH), strict=True):
        records[place]["quotes"].append([*parts, *taker])
    return {"records": records, "clusters": len(clusters), "quoted": len(quoted), "strays": len(strays)}


def _fair_part(strays: pd.DataFrame, room: int) -> pd.DataFrame:
    """Clusters take turns, and an entity gets fifteen for each one of a word's."""
    turn = strays.groupby("place").cumcount()
    wait = (turn * np.where(strays["kind"] == "entity", 1, 15))[turn < _STRAYS_EACH]
    order = strays.assign(wait=wait).dropna(subset="wait").sort_values(["wait", "place"], kind="stable")
    return order[:room].sort_index()
