"""The entity study's results in a few sentences."""

from lmgeom.report.views.entities.results import KINDS, EntityResults, where


def findings(results: EntityResults, published: dict[tuple[str, str], float]) -> list[str]:
    """The headline comes first."""
    summary = results.main("summary", measure="published")
    written = where(summary, condition="written")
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
    for row in where(summary, condition="title", kind="entity").itertuples():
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
    rows = results.everything("summary", condition="written", measure="published", kind="entity")
    curve = where(rows, model=results.model, metric=results.metric).set_index("layer")["perfect"]
    if 0 not in curve.index or len(curve) < 2:
        return []
    return [
        f"At hidden state 0, which knows only spelling and position, {curve[0]:.1%} of entities are clean."
    ]


def _points(share: float) -> str:
    return str(round(100 * share)).replace("-", "−")
