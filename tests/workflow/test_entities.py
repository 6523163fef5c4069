"""The entity study through Snakemake, with a tiny model."""

import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import quote

import pandas as pd
import pytest
import yaml

from lmgeom.entities.mentions import mention_cohesion
from lmgeom.errors import InputError
from lmgeom.pipeline.config import complete
from lmgeom.pipeline.entities import FIGURE_NAMES, TABLE_NAMES, EntityPlan
from lmgeom.pipeline.run import Run
from tiny import EXAMPLE, ROOT, awkward_mentions, snakemake, succeed
from wikilinks_writer import write_shard

MENTIONS = awkward_mentions()


def read(folder, name, run="run"):
    return pd.read_csv(folder / "results" / run / "entities" / f"{name}.tsv", sep="\t", keep_default_na=False)


def test_the_summary_follows_from_the_clusters(finished):
    summary, clusters = read(finished[0], "summary"), read(finished[0], "clusters")
    assert len(summary) == 3 * 3 * 2 * 4 * 2  # layers, metrics, conditions, measures, kinds
    assert set(clusters.query("kind == 'entity'")["size"]) == {11}
    main = summary.query("main and measure == 'published'").set_index(["condition", "kind"])
    assert set(main["layer"]) == {2}
    for kind, rows in clusters.groupby("kind"):
        assert main.loc["written", kind]["perfect"] == pytest.approx((rows["cohesion"] == 1).mean())
        assert main.loc["title", kind]["cohesion"] == pytest.approx(rows["title_cohesion"].mean())
        assert main.loc["written", kind]["vectors"] == rows["size"].sum()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_tables_and_figures_compile(finished, tmp_path):
    folder = shutil.copytree(finished[0] / "results" / "run", tmp_path / "run")
    body = [rf"\input{{tables/entities_{name}}}" for name in TABLE_NAMES]
    body += [rf"\par\includegraphics{{figures/entities_{name}}}" for name in FIGURE_NAMES]
    head = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (folder / "all.tex").write_text("\n".join([head, *body, r"\end{document}"]))
    result = subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=folder, capture_output=True)
    assert result.returncode == 0, result.stdout.decode()


def test_a_missing_layer_is_refused_before_any_heavy_job(tiny_model, tmp_path):
    entities = {"mentions": str(EXAMPLE / "mentions.tsv"), "layer": 3}
    result = snakemake(tmp_path, {"name": "run", "models": [tiny_model], "entities": entities}, cores=1)
    assert result.returncode
    assert "entities.layer: " in result.stdout
    assert "has hidden states 0 to 2, not 3" in result.stdout
    assert not (tmp_path / "results" / "_shared" / "read_corpus").exists()


def test_wikilinks_shards_go_from_a_download_to_the_tables(tiny_model, tmp_path):
    contexts = [
        (f"http://en.wikipedia.org/wiki/{quote(entity)}", *(part.strip() for part in text.partition(form)))
        for text, form, entity, _ in MENTIONS.to_numpy()
    ]
    write_shard(tmp_path / "01.gz", [contexts[:100], contexts[100:200]])
    write_shard(
        tmp_path / "02.gz", [contexts[190:], [("http://en.wikipedia.org/wiki/Rome", None, "Rome", None)]]
    )
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        shards = [{"url": f"http://127.0.0.1:{server.server_port}/{{01..02}}.gz"}]
        entities = {"wikilinks": shards, "other_layers": [], "metrics": ["cosine"], "titles": False}
        try:
            succeed(tmp_path, {"name": "run", "models": [tiny_model], "shards": 1, "entities": entities})
        finally:
            server.shutdown()
    dropped = read(tmp_path, "dropped").set_index("reason")["count"]
    assert (dropped["mention: duplicate"], dropped["context: absent"]) == (10, 1)
    assert "Entities &  & 25 & 300" in (tmp_path / "results/run/tables/entities_data.tex").read_text()

    # The command line, given the same sentences, finds the same clusters.
    rows = [(" ".join(filter(None, parts)), parts[1]) for _, *parts in contexts]
    own = pd.DataFrame(rows, columns=["text", "mention"]).assign(
        entity=MENTIONS["entity"].str.replace("_x_", "x")
    )
    own.to_csv(tmp_path / "own.csv", index=False)
    expected = mention_cohesion(tmp_path / "own.csv", tiny_model, metric="cosine").clusters
    found = pd.read_parquet(tmp_path / "results/run/entities/parquet/clusters.parquet")
    pd.testing.assert_frame_equal(found[expected.columns], expected, check_dtype=False)


def plan(**entities):
    return EntityPlan(Run(complete({"name": "run", "entities": entities})))


@pytest.mark.parametrize(
    ("entities", "message"),
    [
        ({"dump": "x"}, "exactly one of"),
        ({"min_sise": 5}, "did you mean `min_size`"),
        ({"layer": "first"}, "entities.layer: 'first' is not valid"),
        ({"max_mentions": 5}, "entities.max_mentions: must be at least"),
        ({"twice": ["gpt2"]}, "no model has the label 'gpt2'"),
        ({"types": ["missing.tsv"]}, "entities.types: there is no file"),
        ({"types": [{"url": "http://127.0.0.1/{9..1}"}]}, "must count upwards"),
    ],
)
def test_a_bad_config_is_refused_by_key(entities, message):
    with pytest.raises(InputError, match=message):
        plan(mentions=str(EXAMPLE / "mentions.tsv"), **entities)


def test_reading_twice_is_a_model_of_its_own():
    planned = plan(mentions=str(EXAMPLE / "mentions.tsv"), twice=["bert-base-uncased"])
    once, twice = (planned.encoded(SimpleNamespace(model=label)) for label in planned.models)
    assert list(planned.models) == ["bert-base-uncased", "bert-base-uncased+twice"]
    assert once["vectors"] != twice["vectors"]


@pytest.mark.parametrize(("name", "downloads"), [("paper", 109 + 3), ("wikipedia", 1 + 2)])
def test_the_shipped_configs_plan_their_downloads(name, downloads):
    config = yaml.safe_load((ROOT / "workflow" / "configs" / f"{name}.yaml").read_bytes())
    run = Run(complete(config | {"paraphrase": None}))
    EntityPlan(run)
    assert len(run.shared.take_sources()["downloads"]) == downloads
