"""Small, made-up result tables, laid out as a run leaves them."""

from itertools import product

import pandas as pd
import pytest

from lmgeom.files import write_json
from lmgeom.frames import write_parquet
from lmgeom.paraphrase.evaluation.gathering import gather
from lmgeom.report.html.page import write_report
from made_up import described, evaluated, labelled_pairs

HOSTILE = "</script><script>window.hacked=1</script><b>$x$ &amp; %{y}"
MODELS = ["bert-base-uncased", "other"]
HOSTILE_METHOD = "my_method & <i>co"
SKILL = {
    "edit": 0.6,
    "wmd": 0.2,
    "default": 0.9,
    "fgw-absolute": 0.5,
    "anchored": 2.5,
    "fitted": 4,
    HOSTILE_METHOD: 0.4,
}
TUNED = ["fgw-absolute", "anchored", "fitted"]
MEASURES = ["published", "leave_one_out", "size_matched", "balanced"]


def write_provenance(folder, settings):
    record = {
        "config": {"name": "run", "seed": 7, "precision": "float32", folder.name: settings},
        "inputs": {HOSTILE: "abc123"},
        "models": {model: {"name": model, "revision": None} for model in MODELS},
        "versions": {"numpy": "2.1"},
        "precisions": ["float32"],
        "devices": ["cpu"],
        "stages": {"encode": {"jobs": 2, "seconds": 1.5, "peak_mb": 300}},
    }
    write_json(record, folder / "provenance.json")


def write_paraphrase(run, tuned=TUNED, datasets=("binary", "graded"), pairs=None, state=0, vectors=()):
    folder, methods = run / "paraphrase", ("edit", "wmd", "default", HOSTILE_METHOD, *tuned)
    if pairs is None:
        pairs = labelled_pairs(60).assign(category=[HOSTILE] * 10 + ["plain"] * 50)
    sets = {name: pairs.rename(columns={"label": "score"} if name == "graded" else {}) for name in datasets}
    parts = evaluated(
        sets, MODELS, {name: SKILL[name] for name in methods}, "binary" if tuned else "", folder
    )
    for model, dataset in product(MODELS, datasets):
        links = [
            {"a": a, "b": 3 - a, "mass": 0.5, "cost": 0.1, "matched": a == 1, "structure": 0.2}
            for a in (1, 2)
        ]
        extremes = pd.DataFrame(
            {"verdict": verdict, "alike": True, "id": f"{verdict}{number}", "gold": 1.0, "distance": 0.5}
            | {"closer": 0.9, "sentence1": HOSTILE, "sentence2": "b", "title": "default", "links": links}
            | {"tokens1": ["", "<i>", "$"], "tokens2": ["", "$", "<i>"]}
            for verdict, number in product(["worst", "best"], [1, 2])
        )
        write_parquet(extremes, folder / "extremes" / model / f"{dataset}.parquet")
    keys = [
        {"model": model, "dataset": "binary", "vectors": "contextual", "metric": "auc"} | described(method)
        for model, method in product(MODELS, tuned)
    ]
    chosen = {"choice": "2/3/0.9", "pairs": 40, "unscored": 0, "capped": 0, "cross_validated": 0.6}
    selection = [key | chosen | {"value": 0.6 + SKILL[key["method"]] / 20} for key in keys]
    heads = [
        key | {"candidate": f"{layer}/{head}", "alpha": alpha, "value": layer / 10 + head / 100 + alpha / 2}
        for key, layer, head, alpha in product(keys, [1, 2], [1, 2, 3], [0.5, 0.9])
    ]
    audit = [
        {"sweep": name, "problems": 200, "agree": 0.995, "largest_gap": 1e-3}
        for name in tuned
        if "fgw" in name
    ]
    others = {"selection": selection, "heads": heads, "audit": audit}
    gather(parts | {name: [pd.DataFrame(rows)] if rows else [] for name, rows in others.items()}, folder)
    write_provenance(folder, {"state": state, "vectors": list(vectors), "own": []})


def write_entities(run, source="mentions", words=3):
    def share(value, name="perfect"):
        return {name: value, f"{name}_low": value - 0.1, f"{name}_high": value + 0.1}

    names = [("Zürich", "entity", "place"), (HOSTILE, "entity", HOSTILE), ("Ada", "entity", "person")]
    names += [(f"word{number}", "word", "") for number in range(words)]
    clusters = [{"cluster": name, "kind": kind, "type": category} for name, kind, category in names]
    quote = {"sentence": f"😀 Near the lake {HOSTILE}", "start": 7, "end": 15, "mention": "the lake"}
    taken = {"taken_by": HOSTILE, "taken_by_kind": "entity", "condition": "written"}
    keys = [{"condition": c, "measure": m} for c, m in product(["written", "title"], MEASURES)]
    counted = [
        key | {"kind": kind, "clusters": 3, "vectors": 30} | share(value) | share(value, "cohesion")
        for key, (kind, value) in product(keys, {"entity": 0.75, "word": 0.25}.items())
    ]
    scores = {"size": 50, "cohesion": 0.5, "leave_one_out": 0.2, "pronouns": 0, "descriptions": 0}
    judged = {"group": "all", "mentions": 9, "chance": 0.2} | share(0.6, "accuracy")
    tables = {
        "summary": [row | {"layer": layer, "main": layer == 12} for row in counted for layer in (0, 12)],
        "gaps": [key | share(0.5 if key["measure"] == "published" else 0.05) for key in keys],
        "purity": [row | {"f1": 0.9} for row in counted],
        "breakdowns": [row | {"by": "size", "group": "10–19"} for row in counted],
        "destinations": [
            row | {"category": HOSTILE, "same": 2, "other": 3, "chance": 4.0} for row in counted
        ],
        "ambiguous": [
            {"mentions": 9, "commonest": 0.5, "among_namesakes": 0.7, "among_all": 0.6, "expression": "name"}
        ],
        "unseen": [judged | share(0.4, "ngrams")],
        "shared": [judged | share(0.5, "commonest")],
        "subspace": [judged | {"projection": "discriminant", "dimensions": 20, "names": "seen"}],
        "dominance": [{"width": 768, "ruled": True} | share(0.8, "share")],
        "agreement": [{"other_model": m, "other_layer": 12} | share(0.3, "agreement") for m in MODELS],
        "clusters": [cluster | scores for cluster in clusters],
        "strays": [row | quote | taken for row in clusters if row["cluster"] != "Ada" for _ in range(40)],
        "map": [row | quote | {"x": x, "y": x, "stray": x == 1} for x, row in enumerate(clusters[:3])],
        "dropped": [{"reason": "mention: duplicate", "count": 1234}],
    }
    for name, rows in tables.items():
        rows = [{"model": m, "layer": 12, "metric": "euclidean"} | row for m in MODELS for row in rows]
        write_parquet(
            pd.DataFrame(rows).eval("depth = layer / 12"), run / "entities" / "parquet" / f"{name}.parquet"
        )
    write_provenance(run / "entities", {source: "somewhere"})


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def make_report(tmp_path_factory):
    """Each keyword names a study, and holds the options of its writer. Returns the page's path."""

    def make(example=False, **studies):
        run = tmp_path_factory.mktemp("run")
        for study, options in studies.items():
            {"paraphrase": write_paraphrase, "entities": write_entities}[study](run, **options)
        write_report(run, dict.fromkeys(studies, example), run / "report.html")
        return run / "report.html"

    return make
