"""Distances that lmgeom does not compute: from a user's function, or from a column of the data."""

from collections.abc import Mapping, Set

import numpy as np
import pandas as pd

from lmgeom.errors import InputError
from lmgeom.paraphrase.own import load_object
from lmgeom.readers.pairs import column_numbers


def own_scores(pairs: pd.DataFrame, entry: dict, source: str) -> pd.DataFrame:
    """A table like `Recipe.table`'s, for one of the config's `own` entries."""
    whole = ((pairs["sentence1"].str.strip() != "") & (pairs["sentence2"].str.strip() != "")).to_numpy()
    values = np.full(len(pairs), np.nan)
    if "column" in entry:
        values[whole] = column_numbers(pairs, entry["column"], source)[whole]
    elif whole.any():
        values[whole] = _call(entry["function"], pairs[whole])
    return pd.DataFrame(
        {
            "distance": -values if entry["higher_is_closer"] else values,
            "reason": np.where(whole, np.where(np.isnan(values), "no value", ""), "empty sentence"),
            "converged": True,
            "unread": 0,
        }
    )


def _call(reference: str, pairs: pd.DataFrame) -> np.ndarray:
    function = load_object(reference)
    if not callable(function) or isinstance(function, type):
        raise InputError(
            f"{reference} must be a function of two lists of sentences; name a class as `method`"
        )
    result = function(pairs["sentence1"].tolist(), pairs["sentence2"].tolist())
    if isinstance(result, Mapping | Set | str):
        raise InputError(f"{reference} must return a list of numbers, not a {type(result).__name__}")
    try:
        values = np.array(result.tolist() if hasattr(result, "tolist") else list(result), np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{reference} must return a number for each pair ({error})") from error
    if values.shape != (len(pairs),):
        raise InputError(
            f"{reference} got {len(pairs):,} pairs, but returned an array of shape {values.shape}"
        )
    if np.isinf(values).any():
        row = pairs["row"].iloc[np.isinf(values).argmax()]
        raise InputError(f"{reference} gave infinity for row {row}; return NaN for a pair with no distance")
    return values
