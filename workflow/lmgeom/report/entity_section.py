"""The entity study's part of the HTML report."""

from pathlib import Path

import pandas as pd

from lmgeom.report import entity_controls, entity_tables
from lmgeom.report.entity_charts import by_layer, by_measure, cluster_map
from lmgeom.report.entity_results import KINDS, EntityResults, where
from lmgeom.report.entity_search import searchable
from lmgeom.report.published import entity_figures
from lmgeom.report.views.table import Table


def section(folder: Path, provenance: dict) -> dict:
    """What `entities.html` shows. The findings are about the first model."""
    results = EntityResults(folder / "parquet")
    published = entity_figures(provenance, results.model, results.layer, results.metric)
    return {
        "findings": findings(results, published),
        "setting": results.setting,
        "summary": by_measure(results, published),
        "layers": by_layer(results),
        "comparison": entity_controls.models(results) if len(results.models) > 1 else None,
        "ambiguous": entity_controls.ambiguous(results),
        "models": {model: _of_model(EntityResults(folder / "parquet", model)) for model in results.models},
        "dropped": _dropped(results),
    }


def _of_model(results: EntityResults) -> dict:
    return {
        "controls": entity_controls.controls(results),
        "breakdowns": entity_controls.breakdowns(results),
        "destinations": entity_tables.destinations(results),
        "map": cluster_map(results),
        "search": searchable(results),
    }


def findings(results: EntityResults, published: dict[tuple[str, str], float]) -> list[str]:
    """The headline comes first."""
    summary = results.main("summary", measure="published")
    written = where(summary, {"condition": "written"})
    shares = (
        f"{row.perfect:.1%} of {row.clusters:,} {KINDS[row.kind].lower()}" for row in written.itertuples()
    )
    sentences = [
        f"{' and '.join(shares)} form a clean cluster.",
        "In a clean cluster, every vector's nearest centroid is its own.",
    ]
    if published:
        entities, words = (published["written", kind] for kind in KINDS)
        sentences.append(
            f"On their own sample of Wikilinks, Sakata et al. (2023) report {entities:.2%} of entities "
            f"and {words:.2%} of words."
        )
    for row in where(summary, {"condition": "title", "kind": "entity"}).itertuples():
        beside = f" (published: {published['title', 'entity']:.2%})" if published else ""
        sentences.append(
            f"With each mention replaced by its title, {row.perfect:.1%} of entities are clean{beside}."
        )
    return sentences + _gap(results) + _spelling(results)


def _gap(results: EntityResults) -> list[str]:
    gaps = results.main("gaps", condition="written").set_index("measure")
    if not {"published", "balanced"} <= set(gaps.index):
        return []
    last = gaps.loc["balanced"]
    low, high = last["perfect_low"], last["perfect_high"]
    verdict = (
        "entities are ahead" if low > 0 else "words are ahead" if high < 0 else "no clear difference is left"
    )
    return [
        f"With equal cluster sizes, as many words as entities, and no member pulling its own centroid, "
        f"{verdict}: the entities' lead goes from {_points(gaps.at['published', 'perfect'])} to "
        f"{_points(last['perfect'])} points (95% interval {_points(low)} to {_points(high)})."
    ]


def _spelling(results: EntityResults) -> list[str]:
    key = {"model": results.model, "metric": results.metric, "condition": "written", "measure": "published"}
    curve = where(results.everything("summary"), key | {"kind": "entity"}).set_index("layer")["perfect"]
    if 0 not in curve.index or len(curve) < 2:
        return []
    return [
        f"At hidden state 0, which knows only spelling and position, {curve[0]:.1%} of entities are clean."
    ]


def _points(share: float) -> str:
    return str(round(100 * share)).replace("-", "−")


def _dropped(results: EntityResults) -> Table:
    rows = results.everything("dropped")
    cells = pd.DataFrame({"Model": rows["model"], "Reason": rows["reason"], "Records": rows["count"]})
    caption = "Records left out of the entity study, from reading to tokenizing."
    return Table(cells, caption if len(cells) else f"{caption} There are none.", {"Records": ",d"})
