"""What the measures beyond spelling found, in a few sentences."""

from typing import Any

from lmgeom.report.views.entities.results import EntityResults, where

_FEW_DIMENSIONS = 20


def beyond_spelling(results: EntityResults) -> list[str]:
    """A measure that had nothing to judge says nothing."""
    parts = (_expressions, _standardised, _ruled, _unseen, _shared, _subspace)
    return [sentence for part in parts for sentence in part(results)]


def ruled_layers(results: EntityResults) -> list[str]:
    """For each model, every hidden state in which a few dimensions rule the distance."""
    return [
        f"{model}: three dimensions hold {rows['share'].min():.0%} or more of the variance at hidden "
        f"state{'s' * (len(rows) > 1)} {', '.join(map(str, rows['layer']))}. They rule the distances there."
        for model, rows in results.everything("dominance", ruled=True).groupby("model", sort=False)
    ]


def _expressions(results: EntityResults) -> list[str]:
    counts = results.main("clusters", kind="entity")[["size", "pronouns", "descriptions"]].sum()
    if not counts[1:].any():
        return []
    return [
        "Of the {:,} mentions, {:,} are pronouns and {:,} descriptions; ".format(*counts)
        + "the figures for names leave them out."
    ]


def _standardised(results: EntityResults) -> list[str]:
    rows = results.at_main_layers("summary", model=results.model, condition="written", kind="entity")
    cohesion = where(rows, measure="leave_one_out").set_index("metric")["cohesion"]
    other = results.metric != "standardised" and "standardised" in cohesion
    beside = f", and {cohesion['standardised']:.1%} under the standardised metric" if other else ""
    return [f"Entities' mean leave-one-out cohesion is {cohesion[results.metric]:.1%}{beside}."]


def _ruled(results: EntityResults) -> list[str]:
    return [
        f"A few dimensions rule the plain distances of {row.model} at hidden state {row.layer}: three of "
        f"{row.width:,} hold {row.share:.0%} of the variance. Go by the standardised metric."
        for row in results.at_main_layers("dominance", ruled=True).itertuples()
    ]


def _unseen(results: EntityResults) -> list[str]:
    openings = {
        "all": "Under a name that its centroid does not hold",
        "unlike": "Under a name unlike all others",
    }
    return [
        f"{opening}, a mention finds its entity {_share(row)} of the time ({row.mentions:,} mentions); "
        f"character n-grams {row.ngrams:.1%}, chance {row.chance:.1%}."
        for group, opening in openings.items()
        for row in results.main("unseen", group=group).itertuples()
    ]


def _shared(results: EntityResults) -> list[str]:
    return [
        f"Among the entities that share a name, it finds its own {_share(row)} of the time "
        f"({row.mentions:,} mentions); guessing the commonest, {row.commonest:.1%}."
        for row in results.main("shared", group="all").itertuples()
    ]


def _subspace(results: EntityResults) -> list[str]:
    rows = results.at_main_layers("subspace", model=results.model, names="seen")
    few = where(rows[rows["dimensions"] <= _FEW_DIMENSIONS], projection="discriminant")[-1:]
    return [
        f"In {row.dimensions} discriminant dimension{'s' * (row.dimensions > 1)}, fitted on other entities, "
        f"{_share(row)} of names find their entity; in all {whole.dimensions:,}, {whole.accuracy:.1%}."
        for row in few.itertuples()
        for whole in where(rows, projection="whole").itertuples()
    ]


def _share(row: Any) -> str:
    return f"{row.accuracy:.1%} [{100 * row.accuracy_low:.1f}, {100 * row.accuracy_high:.1f}]"
