"""What a run says before, during and after its jobs."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from faults import small_disk
from lmgeom.files import in_units, size_on_disk
from lmgeom.pipeline.layout import BRIEF
from tiny import EXAMPLE, snakemake, succeed

READING = ("--until", "read_pairs")


def test_a_brief_run_shows_stages_and_ends_with_the_findings(finished):
    folder, shown = finished[0], (finished[0] / "shown.txt").read_text(encoding="utf-8")
    findings = (folder / "results/run/findings.txt").read_text(encoding="utf-8")
    assert len(shown.splitlines()) < 60
    assert re.search(r"Encoding: (\d+) of \1 jobs done", shown)
    assert not re.search(r"[0-9a-f]{12}|\r|\x1b", shown)
    assert "my_set" in findings
    assert shown.endswith(f"{findings}\nReport: {folder}/results/run/report.html\n")
    assert "rule sweep:" in (folder / re.search(r"\S+\.snakemake\.log", shown)[0]).read_text()


def test_plain_snakemake_ends_with_the_same_summary_even_with_nothing_to_do(finished):
    shown = (finished[0] / "shown.txt").read_text(encoding="utf-8")
    output = succeed(*finished)
    assert "Nothing to be done" in output
    assert output.endswith(shown[shown.index("\nParaphrase") :])


def test_one_study_alone_ends_with_its_findings_and_where_the_tables_are(finished):
    run = finished[0] / "results/run"
    findings = (run / "findings.txt").read_text(encoding="utf-8").partition("\nEntities\n")[0]
    assert "Your method “my overlap++” has AUC" in findings
    assert "Your method “Drift” has AUC" in findings
    ending = f"\n{findings}\nResults: {run}/paraphrase\nTables for a paper: {run}/tables\n"
    assert succeed(*finished, "paraphrase").endswith(ending)


@pytest.fixture
def served(tmp_path):
    """The address of a folder that holds dev.tsv."""
    (tmp_path / "served").mkdir()
    (tmp_path / "served/dev.tsv").write_bytes((EXAMPLE / "dev.tsv").read_bytes())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def downloading(served, *names):
    datasets = [{"name": name, "test": {"url": f"{served}/{name}.tsv"}} for name in names]
    return {"name": "run", "paraphrase": {"datasets": datasets, "methods": []}}


def test_a_dead_address_stops_only_what_needs_it(served, tmp_path):
    config, first = downloading(served, "gone", "dev"), ("--prioritize", "download")
    result = snakemake(tmp_path, config, *READING, *first, cores=1, wrapper=["env", f"{BRIEF}=1"])
    assert result.returncode
    assert len(list(tmp_path.glob("results/_shared/read_pairs/*/pairs.parquet"))) == 1
    size = in_units(size_on_disk(EXAMPLE / "dev.tsv"))
    assert f"Files to download: 2 ({size}, and 1 of unknown size)" in result.stdout
    assert len(result.stdout.splitlines()) < 15
    ending = (
        r"`paraphrase.datasets: gone: test` is missing.*HTTP 404.*give `path:`.*2 of 4 jobs not done[^\n]*\n$"
    )
    assert re.search(ending, result.stdout, re.DOTALL), result.stdout


def test_at_most_three_files_are_fetched_at_once(served, tmp_path):
    output = snakemake(tmp_path, downloading(served, "gone"), *READING, cores=8).stdout
    assert re.search(r"Provided resources: downloads=\D*3\b", output)
    assert re.search(r"rule download:\n(    .*\n)*?    resources: .*downloads=1", output)


def test_downloads_that_the_disk_cannot_hold_are_refused_at_once(served, tmp_path):
    (tmp_path / "served/large.tsv").write_bytes(bytes(5_000_000))
    (disk := tmp_path / "disk").mkdir()
    with small_disk(disk) as leave:
        leave(2**21)
        result = snakemake(disk, downloading(served, "large"), *READING)
        assert result.returncode
        assert re.search(
            r"Error: The downloads need 5.0 MB, .* has 2.\d MB free.*lmgeom clean", result.stdout
        )
        assert not (disk / "results/_shared/download").exists()
