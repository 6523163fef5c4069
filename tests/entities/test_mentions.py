"""`mention_cohesion` and `lmgeom cohesion`, from a file to its clusters."""

import io
from functools import partial
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.neighbors import NearestCentroid
from transformers import AutoModel, AutoTokenizer
from typer.testing import CliRunner

import lmgeom
from lmgeom.cli import app
from lmgeom.entities.mentions import mention_cohesion
from lmgeom.entities.sample.words import ordinary_words
from lmgeom.errors import InputError
from tiny import EXAMPLE

MENTIONS = EXAMPLE / "mentions.tsv"


def read(file):
    return pd.read_csv(file, sep="\t", keep_default_na=False)


def test_cohesion_and_vectors_are_those_of_plain_transformers_and_scikit_learn(tiny_model):
    tokenizer, network = AutoTokenizer.from_pretrained(tiny_model), AutoModel.from_pretrained(tiny_model)
    labels, vectors = [], []
    for text, mention, entity, _ in read(MENTIONS).to_numpy():
        encoded = tokenizer(text, return_offsets_mapping=True)
        with torch.no_grad():
            states = network(torch.tensor([encoded.input_ids]), output_hidden_states=True).hidden_states
        span, offsets = (
            (text.index(mention), text.index(mention) + len(mention)),
            np.array(encoded.offset_mapping),
        )
        for start, end, label in [(*span, entity), *ordinary_words(text, [span])]:
            labels.append(label)
            vectors.append(states[1][0].numpy()[(offsets[:, 0] < end) & (offsets[:, 1] > start)].mean(axis=0))
    table, handed = lmgeom.mention_vectors(MENTIONS, tiny_model, layer=1)
    assert table[list(read(MENTIONS))].to_numpy().tolist() == read(MENTIONS).to_numpy().tolist()
    np.testing.assert_allclose(
        handed, [v for v, name in zip(vectors, labels, strict=True) if name != name.lower()], atol=1e-5
    )
    labels = pd.Series(labels)
    large = (labels.map(labels.value_counts()) >= 10).to_numpy()
    labels, vectors = labels[large].to_numpy(str), np.array(vectors, float)[large]
    stays = NearestCentroid().fit(vectors, labels).predict(vectors) == labels
    found = mention_cohesion(MENTIONS, tiny_model, layer=1, draws=1).clusters.set_index("cluster")
    assert found["cohesion"].to_dict() == pytest.approx(pd.Series(stays).groupby(labels).mean().to_dict())
    assert (found["kind"] == "entity").sum() == 25


def test_the_command_prints_clusters_and_writes_their_strays(tiny_model, tmp_path):
    arguments = [MENTIONS, "--model", tiny_model, "--layer", "0", "--min-size", "12", "--titles"]
    result = CliRunner().invoke(app, ["cohesion", *map(str, arguments), "--strays", str(tmp_path / "s.tsv")])
    clusters, strays = read(io.StringIO(result.stdout)), read(tmp_path / "s.tsv")
    assert list(clusters)[:4] == ["cluster", "kind", "size", "cohesion"]
    assert clusters["size"].min() == 12
    assert "word: cluster below min_size" in result.stderr
    written = strays[strays["condition"] == "written"]
    for column, rows in (("leave_one_out", written), ("cohesion", written[written["published"]])):
        lost = clusters["cluster"].map(rows["cluster"].value_counts()).fillna(0)
        np.testing.assert_allclose(clusters[column], 1 - lost / clusters["size"], atol=1e-9)
    assert all(row.sentence[row.start : row.end] == row.mention for row in strays.itertuples())
    clean = (clusters.query("kind == 'entity'")["cohesion"] == 1).mean()
    headlines = result.stderr.partition("hidden state 0, Euclidean distance:")[2]
    assert f"{clean:.1%} of 25 entities" in headlines
    assert "standardised" in headlines
    assert "character n-grams" in headlines
    assert clusters["title_cohesion"].mean() > clusters["cohesion"].mean()


def test_awkward_mentions_are_measured_or_counted(tiny_model, tmp_path):
    rows = [(f"{'city ' * 100 * n}Rome {n}", "Rome", "=1+1") for n in range(3)]
    rows += [(f"{n} 東京", "東京", "NA") for n in range(2)]
    rows += [("x \u200b", "\u200b", "NA"), ("york " * 70 + "!", "york " * 69 + "york", "NA")]
    pd.DataFrame(rows, columns=["text", "mention", "entity"]).to_csv(tmp_path / "m.csv", index=False)
    result = mention_cohesion(tmp_path / "m.csv", tiny_model, min_size=2)
    found = result.clusters.query("kind == 'entity'")[["cluster", "size", "unknown", "windowed"]]
    assert found.to_numpy().tolist() == [["=1+1", 3, 0, 2], ["NA", 2, 2, 0]]
    assert (
        result.dropped["mention: no subword"]
        == result.dropped["mention: longer than the model's window"]
        == 1
    )
    table, vectors = lmgeom.mention_vectors(tmp_path / "m.csv", tiny_model, "all")
    assert table["problem"].tolist() == [""] * 5 + ["no subword", "longer than the model's window"]
    assert vectors.shape == (7, 3, 16)
    assert np.isnan(vectors).any(axis=(1, 2)).tolist() == [False] * 5 + [True] * 2


def test_a_dump_comes_through_a_pipe_and_loses_its_dates(tiny_model):
    text = " ".join(
        f"In [[1990]] he saw [[{town}]] for {n} days." for town in ("Rome", "Oslo") for n in range(30)
    )
    dump = f"<mediawiki><page><title>A</title><revision><text>{text}</text></revision></page></mediawiki>"
    result = CliRunner().invoke(app, ["cohesion", "-", "--model", tiny_model], input=dump)
    entities = read(io.StringIO(result.stdout)).query("kind == 'entity'")
    assert entities[["cluster", "size"]].to_numpy().tolist() == [["Oslo", 20], ["Rome", 20]]
    assert "60 × mention: a date" in result.stderr


def test_composed_and_decomposed_accents_give_the_same_clusters(tiny_model, tmp_path):
    rows = [(f"Né {n} café ", name, " が 한 crème", name) for n in range(4) for name in ("Zoë", "Åre")]

    def measure(*forms):
        spelt = [list(map(partial(normalize, forms[n // 2 % len(forms)]), row)) for n, row in enumerate(rows)]
        spans = [(a + name + b, len(a), len(a + name), entity) for a, name, b, entity in spelt]
        pd.DataFrame(spans, columns=["text", "start", "end", "entity"]).to_csv(
            tmp_path / "m.csv", index=False
        )
        return mention_cohesion(tmp_path / "m.csv", tiny_model, min_size=4, draws=1)

    composed, mixed = measure("NFC"), measure("NFD", "NFC")
    assert set(mixed.clusters["cluster"]) == {"Zoë", "Åre", "café", "한", "crème"}
    pd.testing.assert_frame_equal(mixed.clusters, composed.clusters)
    pd.testing.assert_frame_equal(mixed.strays, composed.strays)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layer": 3}, "layer: .* has hidden states 0 to 2, not 3"),
        ({"layer": -1}, "hidden states 0 to 2"),
        ({"min_size": 1}, "min_size must be"),
        ({"min_size": 13}, "No entity has 13"),
        ({"metric": "manhattan"}, "metric must be"),
        ({"max_mentions": 9}, "max_mentions must be a whole number of at least 10"),
        ({"expressions": "name"}, "expressions must be a list"),
    ],
)
def test_bad_options_are_refused(tiny_model, options, message):
    with pytest.raises(InputError, match=message):
        mention_cohesion(MENTIONS, tiny_model, **options)


def test_the_command_never_writes_over_its_input(tmp_path):
    file = tmp_path / "mentions.tsv"
    file.write_bytes(MENTIONS.read_bytes())
    result = CliRunner().invoke(app, ["cohesion", str(file), "--strays", str(file)])
    assert "would overwrite" in str(result.exception)
    assert file.read_bytes() == MENTIONS.read_bytes()
