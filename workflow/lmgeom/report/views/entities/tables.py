"""Tables 1 to 5 of Sakata et al. (NLP 2023), and what was left out of them."""

import pandas as pd

from lmgeom.report.views.entities.controls import ambiguous, breakdowns, controls, models
from lmgeom.report.views.entities.name_tables import agreement, metrics, shared, subspace, unseen
from lmgeom.report.views.entities.results import KINDS, EntityResults
from lmgeom.report.views.table import Table, best

_EXAMPLES, _TAKERS, _CHARACTERS = 6, 3, 60


def data(results: EntityResults) -> Table:
    groups = results.main("clusters").groupby(["kind", "type"], as_index=False)["size"].agg(["size", "sum"])
    cells = groups.replace({"kind": KINDS}).set_axis(["Kind", "Type", "Clusters", "Vectors"], axis=1)
    caption = "The clusters measured. A vector is one mention or occurrence in its sentence."
    return Table(cells, caption, dict.fromkeys(["Clusters", "Vectors"], ",d"), grouped=["Kind"])


def cohesion(results: EntityResults) -> Table:
    rows = results.main("summary", measure="published")
    shares = rows.pivot(index="kind", columns="condition", values="perfect").sort_index(axis=1) * 100
    shares = shares.rename(columns={"title": "Context varies", "written": "Context and surface vary"})
    cells = shares.rename(index=KINDS).reset_index(names="Kind")
    caption = f"Clusters with 100% cohesion, in per cent ({_by(results)})."
    return Table(cells, caption, dict.fromkeys(shares.columns, ".2f"), best(cells, shares.columns, digits=2))


def context_strays(results: EntityResults) -> Table:
    has_titles = "title_cohesion" in results.everything("clusters")
    strays = results.main(
        "strays", kind="entity", published=True, condition="title" if has_titles else "written"
    )
    rows = [(_labelled(*entity), _takers(group)) for entity, group in _largest(strays, ["cluster", "type"])]
    form = "replaced by its title" if has_titles else "as written"
    caption = f"The entities that lose most mentions to other clusters, with each mention {form}"
    caption += f" ({_by(results)})."
    cells = pd.DataFrame(rows, columns=["Entity", "Mixes with"])
    return Table(cells, _noting_none(caption, cells), wrap={"Entity": 0.34, "Mixes with": 0.56})


def surface_strays(results: EntityResults) -> Table:
    strays = results.main("strays", kind="entity", published=True)
    strays = strays[(strays["condition"] == "written") & ~strays["member"].duplicated(keep=False)]
    groups = _largest(strays, ["cluster", "type", "mention"])
    rows = [(_labelled(name, kind), _short(form), _takers(group)) for (name, kind, form), group in groups]
    caption = (
        "The surface forms that most often stray where the entity's title, in the same sentence, does not"
    )
    if "title_cohesion" not in results.everything("clusters"):
        caption = "The surface forms that most often stray"
    caption += f" ({_by(results)})."
    cells = pd.DataFrame(rows, columns=["Entity", "As written", "Mixes with"])
    wrap = {"Entity": 0.29, "As written": 0.23, "Mixes with": 0.4}
    return Table(cells, _noting_none(caption, cells), wrap=wrap)


def destinations(results: EntityResults) -> Table:
    rows = results.main("destinations", kind="entity", condition="written", measure="published")
    lines = [
        (category, same + other, _ratio(same, other), f"1 : {chance:.2f}")
        for category, same, other, chance in rows[["category", "same", "other", "chance"]].to_numpy()
    ]
    cells = pd.DataFrame(lines, columns=["Category", "Strays", "Same : other category", "By chance"])
    caption = (
        f"Where stray mentions land, as written ({_by(results)}). Ordinary words are a category of their own."
    )
    formats = {"Strays": ",d", "Same : other category": "", "By chance": ""}
    return Table(cells, caption, formats)


def dropped(results: EntityResults) -> Table:
    rows = results.everything("dropped")
    cells = pd.DataFrame({"Model": rows["model"], "Reason": rows["reason"], "Records": rows["count"]})
    caption = "Records left out of the entity study, from reading to tokenizing."
    return Table(cells, _noting_none(caption, cells), {"Records": ",d"})


def _by(results: EntityResults) -> str:
    return f"published measure; {results.setting}"


def _ratio(same: int, other: int) -> str | None:
    return f"1 : {other / same:.2f}" if same else f"0 : {other}" if other else None


def _largest(strays: pd.DataFrame, by: list[str]) -> list[tuple[tuple, pd.DataFrame]]:
    return sorted(strays.groupby(by), key=lambda group: -len(group[1]))[:_EXAMPLES]


def _takers(strays: pd.DataFrame) -> str:
    groups = _largest(strays, ["taken_by", "taken_by_type", "taken_by_kind"])[:_TAKERS]
    return ", ".join(_labelled(name, kind or fallback) for (name, kind, fallback), _ in groups)


def _labelled(name: str, category: str) -> str:
    return f"{_short(name)} [{category}]" if category else _short(name)


def _short(text: str) -> str:
    return text if len(text) <= _CHARACTERS else text[: _CHARACTERS - 1] + "…"


def _noting_none(caption: str, cells: pd.DataFrame) -> str:
    return caption if len(cells) else f"{caption} There are none."


_PUBLISHED = data, cohesion, context_strays, surface_strays, destinations
_BEYOND_SPELLING = unseen, shared, metrics, subspace, agreement
TABLES = {
    make.__name__: make for make in (*_PUBLISHED, controls, breakdowns, ambiguous, models, *_BEYOND_SPELLING)
}
