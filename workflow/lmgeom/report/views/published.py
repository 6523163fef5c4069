"""The two studies' published figures, for runs that measure the same thing on the same data."""

import hashlib
import re
from pathlib import PurePosixPath

import pandas as pd

from lmgeom.paraphrase.names import CONTEXTUAL, is_published_model
from lmgeom.report.views.paraphrase.results import ParaphraseResults

# `content_digest` of the test split of PAWS-Wiki Labeled (Final)
_PAWS_TEST = "43676b6873198416"
# Table 1 of Yamagiwa, Yokoi and Shimodaira (2021). Static vectors are known by their file's name.
_HIDDEN_STATE_0 = {"wmd": 0.5732, "fgw-absolute": 0.6546}
_STATIC = {
    r"google.?news": {"wmd": 0.4897, "fgw-absolute": 0.5164},
    r"glove.840b": {"wmd": 0.4910, "fgw-absolute": 0.4978},
    r"crawl.300d.2m(?!.subword)": {"wmd": 0.4928, "fgw-absolute": 0.4986},
}
# Table 2 of Sakata, Yokoi, Heinzerling and Inui (2023)
_PERFECT = {
    ("title", "entity"): 0.8283,
    ("written", "entity"): 0.6948,
    ("title", "word"): 0.2885,
    ("written", "word"): 0.2885,
}


def content_digest(pairs: pd.DataFrame) -> str:
    """The same for the same labelled pairs, whatever their order, quoting, spacing or file format."""
    rows = pairs[["sentence1", "sentence2", "label"]].itertuples(index=False)
    lines = sorted(re.sub(r"[^\w|]", "", f"{a}|{b}|{label:g}") for a, b, label in rows)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


def paraphrase_figures(provenance: dict, model: str, pairs: pd.DataFrame) -> dict[tuple[str, str], float]:
    """The published AUC by (vectors, method); empty unless these are the slides' pairs and model."""
    if not (is_bert(provenance, model) and "label" in pairs and content_digest(pairs) == _PAWS_TEST):
        return {}
    settings = provenance["config"]["paraphrase"]
    found = {CONTEXTUAL: _HIDDEN_STATE_0} if settings["state"] == 0 else {}
    for vectors in settings["vectors"]:
        name = _file_name(vectors.get("file", ""))
        found[vectors["name"]] = next((aucs for known, aucs in _STATIC.items() if re.search(known, name)), {})
    return {(vectors, method): auc for vectors, aucs in found.items() for method, auc in aucs.items()}


def with_published(results: ParaphraseResults, provenance: dict) -> pd.DataFrame:
    """The metrics, with the column `published`."""
    metrics = results.metrics.assign(published=float("nan"))
    for (model, _), rows in metrics.groupby(["model", "dataset"], sort=False):
        if known := paraphrase_figures(provenance, model, results.distances(rows)):
            figures = [known.get((row.vectors, row.method)) for row in rows.itertuples()]
            metrics.loc[rows.index, "published"] = pd.Series(figures, rows.index, float)
    return metrics


def entity_figures(provenance: dict, model: str, layer: int, metric: str) -> dict[tuple[str, str], float]:
    """The published share of perfect clusters by (condition, kind); empty off the paper's setting."""
    same = "wikilinks" in provenance["config"]["entities"] and (layer, metric) == (12, "euclidean")
    return _PERFECT if same and is_bert(provenance, model) else {}


def is_bert(provenance: dict, model: str) -> bool:
    return model in provenance["models"] and is_published_model(provenance["models"][model]["name"])


def _file_name(source: str | dict) -> str:
    if isinstance(source, dict):
        source = source.get("member") or source.get("url") or source.get("path") or ""
    return PurePosixPath(str(source)).name.lower()
