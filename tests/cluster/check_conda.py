"""`make test-conda`: the workflow from a Python that holds only Snakemake."""

import json
from io import BytesIO

import pandas as pd

from tiny import succeed, tables


def assert_same_tables(found, expected):
    """Printed tables agree byte for byte. Full results may differ by the rounding of another BLAS."""
    assert found.keys() == expected.keys()
    for name in found:
        if name.startswith("tables/"):
            assert found[name] == expected[name], name
        else:
            ours, theirs = (pd.read_csv(BytesIO(run[name]), sep="\t") for run in (found, expected))
            pd.testing.assert_frame_equal(ours, theirs, atol=1e-5, obj=name)


def test_conda_gives_the_tables_that_pip_gives(undisturbed, trials, tmp_path):
    config, expected = undisturbed
    succeed(tmp_path, config, "--use-conda", python=trials / "bare" / "bin" / "python")
    versions = json.loads((tmp_path / "results/run/paraphrase/provenance.json").read_bytes())["versions"]
    assert [found[:4] for found in versions["python"].split(", ")] == ["3.11", "3.12"]  # one for each env
    assert_same_tables(tables(tmp_path), expected)
