"""Which figures are printed in bold."""

import pandas as pd

from lmgeom.paraphrase.names import CHANCE, SIGNIFICANCE
from lmgeom.report.views.paraphrase.results import ParaphraseResults, rank

BOLD_NOTE = (
    "Bold marks the best of a block and of those above it, and whatever ties with that best (paired tests at "
    "5%, with Bonferroni's correction), but nothing that may be chance."
)


def leaders(results: ParaphraseResults, rows: pd.DataFrame, digits: int = 4) -> list:
    """The index of those of `rows`, which are metrics of one data set, to print in bold.

    A method competes with its own block, and with those that take less from the labels.
    """
    rows, found = rows.dropna(subset="value"), []
    ranks = rows["block"].map(rank)
    tops = {place: rows.loc[rows["value"][ranks <= place].idxmax()] for place in set(ranks)}
    for index, row in rows.iterrows():
        top, rivals = tops[ranks[index]], (ranks <= ranks[index]).sum() - 1
        prints_alike = f"{row['value']:.{digits}f}" == f"{top['value']:.{digits}f}"
        if (ties(results, row, top, rivals) or prints_alike) and above_chance(row, digits):
            found.append(index)
    return found


def ties(results: ParaphraseResults, row: pd.Series, top: pd.Series, rivals: int) -> bool:
    return results.comparison(row, top)["p"] * rivals >= SIGNIFICANCE


def above_chance(row: pd.Series, digits: int = 4) -> bool:
    """Both the figure as printed and its interval, if it has one."""
    chance = CHANCE[row["metric"]]
    return round(row["value"], digits) > chance and not row["low"] <= chance
