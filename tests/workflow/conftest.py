"""One finished run of both studies with a tiny model, which the tests here only read or add runs beside."""

import re
import shutil
from xml.sax.saxutils import escape

import numpy as np
import pytest

from lmgeom.pipeline.layout import BRIEF
from own_files import save_own_files
from tiny import EXAMPLE, awkward_mentions, succeed

# Each job leaves the processor time of its other threads, which no load on the machine can change.
WATCH_THREADS = """
import atexit, os, sys, time

@atexit.register
def record():
    job = getattr(sys.modules["__main__"], "snakemake", None)
    if hasattr(job, "rule"):
        with open(f"watch/{job.rule}-{os.getpid()}.txt", "w") as file:
            print(job.threads, time.thread_time(), time.process_time() - time.thread_time(), file=file)

os._exit = lambda status, leave=os._exit: (record(), leave(status))  # how a forked job ends
"""


def paraphrase_study(folder):
    save_own_files(folder)
    shutil.copy(EXAMPLE / "test.tsv", folder / "held-out.tsv")
    with open(folder / "held-out.tsv", "a") as file:
        file.write("x\t\tA blank partner.\t1\n" + (EXAMPLE / "dev.tsv").read_text().splitlines()[1] + "\n")
    words = [". . .", *sorted(set(re.findall("[a-z]+", (EXAMPLE / "dev.tsv").read_text().lower())))]
    vectors = np.random.default_rng(0).normal(size=(len(words), 5))
    (folder / "v.txt").write_text(
        "".join(f"{w} {' '.join(map(str, v))}\n" for w, v in zip(words, vectors, strict=True))
    )
    return {
        "datasets": [{"name": "my_set", "dev": str(EXAMPLE / "dev.tsv"), "test": "held-out.tsv"}],
        "vectors": [{"name": "mine", "file": "v.txt"}],
        "methods": ["fgw", "wsmd", "anchored", "fitted", "sif"],
        "own": [
            {"name": "my overlap++", "function": "mine.py:overlap"},
            {"name": "Drift", "method": "drift.py:Drift", "options": {"power": 0.5}},
        ],
        "losses": ["absolute"],
        "alphas": [0.5, 0.99],
        "resamples": 50,
        "audit": 20,
    }


def entity_study(folder):
    """On a dump in which each of the example's sentences is a page."""
    mentions = awkward_mentions()
    texts = [text.replace(form, f"[[{entity}|{form}]]", 1) for text, form, entity, _ in mentions.to_numpy()]
    pages = (
        f"<page><title>P{number}</title><ns>0</ns><revision><text>{escape(text)}</text></revision></page>"
        for number, text in enumerate(texts)
    )
    (folder / "dump.xml").write_text(f"<mediawiki>{''.join(pages)}</mediawiki>", encoding="utf-8")
    mentions[["entity", "type"]].drop_duplicates().to_csv(folder / "types.csv", index=False)
    return {"dump": "dump.xml", "types": ["types.csv"], "max_mentions": 11, "draws": 2}


@pytest.fixture(scope="session")
def finished(tiny_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    model = shutil.copytree(tiny_model, folder / "tiny")
    studies = {"paraphrase": paraphrase_study(folder), "entities": entity_study(folder)}
    config = {"name": "run", "models": [str(model)], **studies}
    (folder / "watch").mkdir()
    (folder / "watch" / "sitecustomize.py").write_text(WATCH_THREADS)
    shown = succeed(folder, config, wrapper=["env", f"PYTHONPATH={folder / 'watch'}", f"{BRIEF}=1"])
    (folder / "shown.txt").write_text(shown, encoding="utf-8")
    return folder, config
