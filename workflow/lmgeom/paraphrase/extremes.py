"""The test pairs that a method ranks best and worst, each with its token alignment."""

import pandas as pd

from lmgeom.paraphrase.alignment import align
from lmgeom.paraphrase.evaluation.gold import gold_columns
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.sentences import Sentences

_EACH = 10
_COLUMNS = [
    *("verdict", "alike", "id", "gold", "distance", "closer", "sentence1", "sentence2"),
    *("tokens1", "tokens2", "links"),
]


def choose(gold: pd.Series, distances: pd.Series, each: int = _EACH) -> pd.DataFrame:
    """Both ends of the ranking, for pairs that are alike and for pairs that are not, the most extreme first.

    Graded pairs are alike in the top quarter of scores, and unlike in the bottom quarter.
    """
    alike = (gold >= gold.quantile(0.75)) & (gold > gold.min())
    unlike = (gold <= gold.quantile(0.25)) & ~alike
    parts = []
    for is_alike, members in ((True, alike), (False, unlike)):
        ranked = distances[members].dropna().sort_values(ascending=is_alike, kind="stable").index
        worst = min(each, len(ranked) // 2)
        ends = {"worst": ranked[::-1][:worst], "best": ranked[: min(each, len(ranked) - worst)]}
        parts += [pd.DataFrame({"verdict": end, "alike": is_alike}, rows) for end, rows in ends.items()]
    return pd.concat(parts)


def extremes(recipe: Recipe, test: Sentences, distances: pd.Series) -> pd.DataFrame:
    """A row a pair. `closer` is the share of scored pairs with a smaller distance; `links` as in `align`."""
    pairs = pd.DataFrame(test.table).reset_index(drop=True)
    pairs = pairs[["id", "sentence1", "sentence2"]].assign(
        gold=pairs[gold_columns(pairs, "test")[0]].astype(float),
        distance=distances,
        closer=(distances.rank(method="min") - 1) / distances.count(),
    )
    chosen, rows = choose(pairs["gold"], distances), []
    for row, pair in zip(chosen.index, pairs.loc[chosen.index].to_dict("records"), strict=True):
        found, pair = align(recipe, test, row), pair | chosen.loc[row].to_dict()
        links = found.links.to_dict("records")
        rows.append(pair | {"tokens1": found.tokens_a, "tokens2": found.tokens_b, "links": links})
    return pd.DataFrame(rows, columns=_COLUMNS).assign(method=recipe.method.label, title=recipe.method.title)
