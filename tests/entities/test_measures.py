"""The measures against brute force, on made-up vectors."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from lmgeom.entities.measures.destinations import destinations
from lmgeom.entities.measures.shared_names import by_ambiguity, shared_names
from lmgeom.entities.measures.size_matching import draw_members, match_sizes
from lmgeom.entities.sample.tables import Sample
from lmgeom.entities.summaries.clusters import score_clusters
from lmgeom.entities.summaries.intervals import estimates, gaps
from lmgeom.entities.summaries.strays import list_strays
from lmgeom.entities.vectors import centroids as centroids_module
from lmgeom.entities.vectors.assignment import assign_members
from lmgeom.entities.vectors.centroids import find_centroids
from lmgeom.errors import InputError


def made_up(entity_sizes, word_sizes, seed=0, noise=1.0):
    """Every cluster is drawn alike. A mention's title is another point of its cluster."""
    rng, sizes, entities = np.random.default_rng(seed), [*entity_sizes, *word_sizes], len(entity_sizes)
    codes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    written = np.arange(len(codes))
    title = np.where(codes < entities, written + len(codes), written)
    points = rng.normal(size=(len(sizes), 12))[np.tile(codes, 2)]
    points = (points + noise * rng.normal(size=points.shape)).astype(np.float32)
    clusters = pd.DataFrame({"cluster": [f"c{number}" for number in range(len(sizes))]})
    clusters["kind"] = np.where(clusters.index < entities, "entity", "word")
    clusters["type"] = np.where(clusters.index < entities, np.resize(["person", "place"], len(sizes)), "")
    sample = Sample(
        pd.DataFrame({"text": [f"name{code // 2} {span}" for span, code in enumerate(np.tile(codes, 2))]}),
        pd.DataFrame({"text": range(len(points)), "start": 0, "end": 5, "expression": "name"}),
        pd.DataFrame({"written": written, "title": title, "cluster": codes}),
        clusters,
        Counter(),
    )
    return sample, points


def brute_force(points, codes, metric, leave_out, written=None):
    points, labels, nearest = points.astype(float), np.unique(codes), []
    if metric == "standardised":
        written = points if written is None else written.astype(float)
        points, metric = (points - written.mean(axis=0)) / written.std(axis=0), "cosine"
    for row, point in enumerate(points):
        others = (np.arange(len(points)) != row) | (not leave_out)
        centroids = [points[others & (codes == label)].mean(axis=0) for label in labels]
        nearest.append(labels[cdist([point], centroids, metric).argmin()])
    return np.array(nearest)


def assigned(sample, points, metric="euclidean", shards=1):
    arguments = sample, points.__getitem__, find_centroids(sample, points.__getitem__), metric, "cpu"
    parts = [assign_members(*arguments, (shard, shards)) for shard in range(shards)]
    return replace(parts[0], nearest=pd.concat(part.nearest for part in parts).sort_index())


def matched(sample, points, size, draws, metric="euclidean"):
    return pd.concat(
        match_sizes(sample, points.__getitem__, [metric], size, 0, n, "cpu") for n in range(draws)
    )


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "standardised"])
@pytest.mark.parametrize(
    "sizes", [([4, 9, 2, 20], [3, 30, 8, 5, 12]), ([6], [7]), ([5, 8, 3], []), ([4], [])]
)
@pytest.mark.parametrize("shards", [1, 3])
def test_every_member_goes_where_brute_force_sends_it(metric, sizes, shards, monkeypatch):
    monkeypatch.setattr(centroids_module, "_MEMBERS_AT_ONCE", 16)
    sample, points = made_up(*sizes, noise=1.5)
    nearest, written = assigned(sample, points, metric, shards).nearest, points[: len(sample.members)]
    for condition in sample.conditions:
        arguments = points[sample.members[condition]], sample.members["cluster"].to_numpy(), metric
        assert nearest[condition, "published"].tolist() == brute_force(*arguments, False, written).tolist()
        assert nearest[condition, "leave_one_out"].tolist() == brute_force(*arguments, True, written).tolist()


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "standardised"])
def test_controls_cut_every_cluster_and_recompute_the_centroids(metric):
    sample, points = made_up([3, 9, 20, 5], [4, 30, 8, 5, 12, 40], noise=1.5)
    scores = matched(sample, points, 5, 2, metric).set_index(["draw", "measure", "condition"]).sort_index()
    for draw in range(2):
        for measure, members in draw_members(sample, 5, 0, draw):
            codes = members["cluster"].to_numpy()
            clusters, sizes = np.unique(codes, return_counts=True)
            assert set(sizes) == {5}
            assert ((clusters < 4).sum(), (clusters >= 4).sum()) == (3, 3 if measure == "balanced" else 5)
            for condition in sample.conditions:
                stays = (
                    brute_force(points[members[condition]], codes, metric, True, points[members["written"]])
                    == codes
                )
                found = scores.loc[draw, measure, condition].set_index("cluster")["cohesion"]
                assert found.to_dict() == pytest.approx(pd.Series(stays).groupby(codes).mean().to_dict())


def test_a_gap_made_by_size_alone_does_not_survive_matching():
    sample, points = made_up([10] * 150, [80] * 150, noise=0.55)
    scores = score_clusters(assigned(sample, points), matched(sample, points, 10, 3))
    gap = gaps(estimates(scores.query("condition == 'written'"), ["measure", "kind"]), ["measure"])
    gap = gap.set_index("measure")
    assert gap.loc["published", "perfect_low"] > 0.3
    assert gap.loc["size_matched", "perfect_low"] < 0 < gap.loc["size_matched", "perfect_high"]


def test_a_matched_size_above_every_entity_is_refused():
    with pytest.raises(InputError, match="matched_size: no entity has 7 mentions"):
        matched(*made_up([5, 6], [9]), 7, 1)


def test_intervals_are_wilsons_students_and_newcombes():
    perfect = np.repeat([1.0, 0.0, 1.0, 0.0], [56, 14, 48, 32])
    scores = pd.DataFrame({"perfect": perfect, "cohesion": np.maximum(perfect, np.linspace(0, 0.9, 150))})
    table = estimates(scores.assign(kind=["entity"] * 70 + ["word"] * 80, run=0), ["run", "kind"])
    wilson = stats.binomtest(56, 70).proportion_ci(method="wilson")
    student = stats.ttest_1samp(scores["cohesion"][:70], 0).confidence_interval()
    assert table.loc[0, ["perfect_low", "perfect_high"]].tolist() == pytest.approx(tuple(wilson))
    assert table.loc[0, ["cohesion_low", "cohesion_high"]].tolist() == pytest.approx(tuple(student))
    other = stats.binomtest(48, 80).proportion_ci(method="wilson")
    expected = [
        0.2 - np.hypot(0.8 - wilson.low, other.high - 0.6),
        0.2 + np.hypot(wilson.high - 0.8, 0.6 - other.low),
    ]
    assert gaps(table, ["run"]).loc[0, ["perfect_low", "perfect_high"]].tolist() == pytest.approx(expected)


def test_strays_and_their_destinations_agree_with_brute_force():
    sample, points = made_up([8] * 5, [10] * 7, noise=2)
    found, codes = assigned(sample, points), sample.members["cluster"].to_numpy()
    nearest = brute_force(points[: len(codes)], codes, "euclidean", True)
    strays = list_strays(found).query("condition == 'written'")
    assert sorted(strays[["sentence", "cluster", "taken_by"]].to_numpy().tolist()) == sorted(
        [f"name{own // 2} {member}", f"c{own}", f"c{taker}"]
        for member, (own, taker) in enumerate(zip(codes, nearest, strict=True))
        if own != taker
    )
    row = destinations(found).set_index(["condition", "measure", "category"])
    row = row.loc["written", "leave_one_out", "person"]
    landed = strays.query("type == 'person'")["taken_by_type"]
    assert (row["same"], row["other"]) == ((landed == "person").sum(), (landed != "person").sum())
    assert row["chance"] == (12 - 3) / 3


def test_a_shared_name_is_resolved_among_its_entities_by_leave_one_out():
    sample, points = made_up([4, 12, 6], [9], noise=3)
    codes, table = sample.codes, shared_names(assigned(sample, points))
    nearest = brute_force(points[: len(codes)], codes, "euclidean", True)
    both = codes < 2
    among = brute_force(points[: len(codes)][both], codes[both], "euclidean", True) == codes[both]
    assert table.to_numpy().tolist() == [
        [
            "name0",
            2,
            16,
            0.75,
            among.mean(),
            (nearest == codes)[both].mean(),
            pytest.approx(stats.entropy([4, 12], base=2)),
            "name",
        ]
    ]


def test_shared_names_are_pooled_by_their_ambiguity():
    shared = pd.DataFrame(
        {"mentions": [20, 10, 30, 8], "entropy": [0.3, 1 - 1e-12, 1.5, 2], "entities": [2, 2, 3, 4]}
    )
    shared = shared.assign(among_namesakes=[1, 0.5, 0.9, 0.25], commonest=0.5, among_all=0.1)
    found = by_ambiguity(shared.assign(expression=["name"] * 3 + ["pronoun"])).set_index("group")
    assert found["accuracy"].to_dict() == pytest.approx(
        {"all": 52 / 60, "low": 1, "high": 0.8, "pronoun": 0.25}
    )
    assert found.loc["high", ["lead", "chance"]].tolist() == pytest.approx([0.3, 15 / 40])
