"""The entity study's results in a few sentences."""

import pandas as pd

from lmgeom.report.views.entities.name_findings import beyond_spelling
from lmgeom.report.views.entities.results import KINDS, METRICS, EntityResults, where


def findings(results: EntityResults, published: dict[tuple[str, str], float]) -> list[str]:
    """The headline comes first."""
    summary = results.main("summary", measure="published")
    written = where(summary, condition="written")
    shares = (
        f"{row.perfect:.1%} of {row.clusters:,} {KINDS[row.kind].lower()}" for row in written.itertuples()
    )
    sentences = [
        f"{' and '.join(shares)} form a clean cluster.",
        "In a clean cluster, every vector's nearest centroid is its own: "
        f"the published measure, here by {METRICS[results.metric]}.",
    ]
    if published:
        entities, words = (published["written", kind] for kind in KINDS)
        sentences.append(
            f"On their own sample of Wikilinks, Sakata et al. (2023) report {entities:.2%} of entities "
            f"and {words:.2%} of words."
        )
    for row in where(summary, condition="title", kind="entity").itertuples():
        beside = f" (published: {published['title', 'entity']:.2%})" if published else ""
        sentences.append(
            f"With each mention replaced by its title, {row.perfect:.1%} of entities are clean{beside}."
        )
    return sentences + _gap(results) + _spelling(results) + beyond_spelling(results)


def _gap(results: EntityResults) -> list[str]:
    gaps = results.main("gaps", condition="written").set_index("measure")
    if not {"published", "balanced"} <= set(gaps.index):
        return []
    return [
        f"By the published measure, {_lead(gaps.loc['published'])}. With equal cluster sizes, as many words "
        f"as entities, and no member pulling its own centroid, {_lead(gaps.loc['balanced'])}."
    ]


def _lead(gap: pd.Series) -> str:
    points, low, high = (100 * gap[f"perfect{end}"] for end in ("", "_low", "_high"))
    if low > 0:
        return f"entities are ahead by {points:.0f} points (95% interval {low:.0f} to {high:.0f})"
    if high < 0:
        return f"words are ahead by {-points:.0f} points (95% interval {-high:.0f} to {-low:.0f})"
    return f"neither kind is clearly ahead (words by up to {abs(low):.0f} points, or entities by {high:.0f})"


def _spelling(results: EntityResults) -> list[str]:
    rows = results.everything("summary", condition="written", measure="published", kind="entity")
    curve = where(rows, model=results.model, metric=results.metric).set_index("layer")["perfect"]
    if 0 not in curve.index or len(curve) < 2:
        return []
    return [f"At hidden state 0, which has seen no context, {curve[0]:.1%} of entities are clean."]
