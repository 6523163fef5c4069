"""Made-up pairs and scores, in the form that the workflow hands to its evaluation."""

import numpy as np
import pandas as pd

from lmgeom.frames import write_parquet
from lmgeom.paraphrase.evaluation.gathering import gather
from lmgeom.paraphrase.evaluation.results import Evaluation
from lmgeom.report.views.paraphrase.results import ParaphraseResults

_TITLES = {"wmd": "WMD", "anchored": "Anchored", "fgw-absolute": "FGW, absolute loss"}


def labelled_pairs(size):
    """They share no sentence, and every other one is a paraphrase."""
    rows = pd.Series(range(size))
    texts = {side: side[-1] + " " + rows.astype(str) for side in ("sentence1", "sentence2")}
    return pd.DataFrame({"row": rows + 2, **texts, "label": rows % 2})


def described(method):
    selected = method.startswith(("fgw", "wsmd", "default", "anchored"))
    block = "fitted" if method in ("fitted", "general") else "selected" if selected else "no labels"
    title = _TITLES.get(method, method)
    return {"method": method, "title": title, "about": f"What {title} does.", "block": block}


def scores(distances, model="m", dataset="d"):
    """From each method's distances."""
    return pd.concat(
        pd.DataFrame({"model": model, "dataset": dataset, "vectors": "contextual", "distance": values})
        .assign(
            **described(method),
            uses_model=method != "edit",
            note=f"layer {len(model)}" * (method == "BERTScore"),
        )
        .assign(reason=np.where(np.isnan(values), "mostly unreadable", ""), converged=True, unread=0)
        for method, values in distances.items()
    )


def results_of(folder, pairs, distances, resamples=200):
    evaluation = Evaluation(pairs, scores(distances), None, resamples, 0)
    parts = {"metrics": [evaluation.metrics("")], "breakdown": [evaluation.breakdown()]}
    gather(parts | {"comparisons": [evaluation.comparisons()]}, folder)
    return ParaphraseResults(folder / "parquet")


def evaluated(sets, models, skills, tuned_on, folder):
    """The parts for `gather`. WMD leaves one pair unscored, two capped and three partly unread."""
    parts = {"metrics": [], "breakdown": [], "comparisons": []}
    for dataset, pairs in sets.items():
        gold, by_model = pairs["label" if "label" in pairs else "score"].to_numpy(float), {}
        for place, model in enumerate(models):
            noise = [
                np.random.default_rng([place * (name != "edit"), *(name + dataset).encode()])
                for name in skills
            ]
            distances = {
                name: random.normal(size=len(gold)) - skill * gold
                for random, (name, skill) in zip(noise, skills.items(), strict=True)
            }
            distances["wmd"][-1] = np.nan
            own = by_model[model] = scores(distances, model, dataset)
            own["converged"], own["unread"] = (own.index > 1) | (own["method"] != "wmd"), 1 * (own.index < 3)
            evaluation = Evaluation(pairs, own, (pairs, own), 50, 0)
            parts["metrics"].append(evaluation.metrics(tuned_on).assign(dataset_path=dataset))
            parts["breakdown"].append(evaluation.breakdown())
            write_parquet(evaluation.distances(), folder / "work" / model / dataset / "distances.parquet")
        together = pd.concat(by_model.values())
        parts["comparisons"].append(Evaluation(pairs, together, (pairs, together), 50, 0).comparisons())
    return parts
