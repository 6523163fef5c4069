"""What the report says, for each shape that a run can take."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from lmgeom.readers.pairs import read_pairs
from lmgeom.report.views import published
from lmgeom.report.views.entities import search
from lmgeom.report.views.findings import run_findings
from lmgeom.report.views.paraphrase.plots import roc_points


def words(report):
    """The page's text, without its scripts and tags."""
    body = re.sub(r"<(script|style).*?</\1>", "", report.read_text(encoding="utf-8"), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<.*?>", " ", body)).split())


def test_findings_and_checks_follow_the_tables(make_report):
    report = make_report(paraphrase={}, entities={})
    auc = pd.read_parquet(report.with_name("paraphrase") / "parquet/metrics.parquet")[:7].set_index("method")[
        "value"
    ]
    assert auc.idxmax() == "fitted"
    text = words(report)
    for expected in (
        f"On binary, “fitted” has the highest AUC, {auc['fitted']:.3f}, against {auc['wmd']:.3f} for Word",
        "fitted: What fitted does.",
        f"The best with no fitted weights is “Anchored”, at {auc['anchored']:.3f}; the best with no labels",
        "is more than sampling noise",
        "WMD What WMD does.",
        "AUC The area under the receiver operating characteristic (ROC) curve",
        "AUC 10 pairs plain AUC 50 pairs",
        f"my_method & <i>co {auc['my_method & <i>co']:.4f} [",
        "Method AUC Average precision Accuracy F1",
        "Method Spearman's ρ Pearson's r",
        "10 pairs, with 95% intervals. Accuracy and F1 are at",
        "Intervals are missing: too few independent pairs",
        "try a multilingual one, such as FacebookAI/xlm-roberta-base",
        "On graded, methods keep the choices made on binary.",
        "75.0% of 3 entities and 25.0% of 3 ordinary words form a clean cluster.",
        "a mention finds its entity 60.0% [50.0, 70.0] of the time (9 mentions); character n-grams 40.0%",
        "three of 768 hold 80% of the variance",
        "entities are ahead by 50 points (95% interval 40 to 60). With equal",
        "neither kind is clearly ahead (words by up to 5 points, or entities by 15)",
        "other graded test 60 1 3 2 60",
        "fgw-absolute 200 99.5%",
        "mention: duplicate 1,234",
    ):
        assert expected in text
    for sentences in run_findings(report.parent, ["paraphrase", "entities"]).values():
        assert len(sentences) > 2
        assert all(sentence in text for sentence in sentences)
    assert not re.search(r"bundled example|0\.6546|69\.48|\bnan\b", text)


@pytest.mark.parametrize(
    ("studies", "present", "absent"),
    [
        ({"entities": {}}, "clean cluster", "Paraphrases"),
        ({"paraphrase": {"tuned": [], "datasets": ["graded"]}}, "the highest Spearman's ρ", "Chosen on dev"),
        ({"paraphrase": {"tuned": ["anchored"]}}, "Chosen on dev", "against POT"),
        ({"paraphrase": {"datasets": []}}, "On binary dev, “fitted” gives AUC 0.800.", "On test"),
        ({"paraphrase": {"tuned": [], "datasets": []}}, "Nothing was measured", "Entities"),
    ],
)
def test_a_part_of_a_run_is_reported(make_report, studies, present, absent):
    text = words(make_report(example=True, **studies))
    assert present in text
    assert absent not in text
    assert "support no conclusion" in text


def test_wikilinks_gets_the_published_figures(make_report):
    text = words(make_report(entities={"source": "wikilinks"}))
    assert "report 69.48% of entities and 28.85% of words" in text
    assert "(published: 82.83%)" in text


@pytest.mark.parametrize(
    ("model", "layer", "metric"), [("gpt2", 12, "euclidean"), ("b", 8, "euclidean"), ("b", 12, "cosine")]
)
def test_another_setting_gets_none(model, layer, metric):
    models = {"b": {"name": "google-bert/bert-base-uncased"}, "gpt2": {"name": "gpt2"}}
    record = {"config": {"entities": {"wikilinks": []}}, "models": models}
    assert published.entity_figures(record, "b", 12, "euclidean")
    assert not published.entity_figures(record, model, layer, metric)


def test_paws_is_known_by_its_content(make_report, real_data, tmp_path):
    pairs = read_pairs(real_data / "paws" / "test.tsv").drop(columns=["row", "id"])
    pairs[::-1].to_csv(tmp_path / "mine.csv", index=False)
    again = read_pairs(tmp_path / "mine.csv").astype({"label": int})
    report = make_report(paraphrase={"pairs": again, "datasets": ["mine"]})
    assert "the 2021 slides report 0.6546" in words(report)

    record = json.loads((report.with_name("paraphrase") / "provenance.json").read_bytes())
    assert not published.paraphrase_figures(record, "other", pairs)
    assert not published.paraphrase_figures(record, "bert-base-uncased", pairs[1:])
    assert not published.paraphrase_figures(
        record, "bert-base-uncased", pairs.assign(label=1 - pairs["label"])
    )
    vectors = [{"name": "a", "file": "x/glove.840B.300d.zip"}, {"name": "GloVe", "file": "glove.6B.txt"}]
    record["config"]["paraphrase"] = {"state": 8, "vectors": vectors}
    found = published.paraphrase_figures(record, "bert-base-uncased", pairs)
    assert found == {("a", "wmd"): 0.4910, ("a", "fgw-absolute"): 0.4978}


def test_many_strays_are_capped_fairly_and_the_page_says_so(make_report, monkeypatch):
    monkeypatch.setattr(search, "MOST_CLUSTERS", 2 * 10)
    monkeypatch.setattr(search, "MOST_STRAYS", 2 * 17)
    report = make_report(entities={"words": 20})
    assert "holds 10 of the 23 clusters" in words(report)
    assert "quotes 17 of the 880 strays" in words(report)
    held = re.search(r'data-draw="search">\s*<script.*?>(.*?)</script>', report.read_text(encoding="utf-8"))
    assert [len(record["quotes"]) for record in json.loads(held[1])] == [5, 5, 0, *[1] * 7]


@pytest.mark.parametrize("digits", [0, 1, 6])
def test_a_thinned_roc_curve_keeps_its_area(digits):
    random = np.random.default_rng(digits)
    labels = pd.Series(random.integers(2, size=8000))
    distances = (random.normal(size=8000) - labels).round(digits)
    false, true = roc_points(labels, distances)
    assert len(false) <= 400
    assert np.trapezoid(true, false) == pytest.approx(roc_auc_score(labels, -distances), abs=5e-4)
