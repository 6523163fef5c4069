"""Real sentences for the benchmark."""

from itertools import islice
from pathlib import Path

import numpy as np

BERT, ROBERTA = "google-bert/bert-base-uncased", "FacebookAI/roberta-base"
DUMP = "wikipedia/enwiki-2006-head.xml.bz2"


def paws(data: Path, size: int = 8000, words: int | None = None) -> tuple[list[str], list[str]]:
    """Test pairs, in whole groups, so that a sample repeats its sentences as often as the split does.

    With `words`, each sentence is cut to that length, or those after it are added to reach it.
    """
    from lmgeom.readers.pair_groups import linked_groups
    from lmgeom.readers.pairs import read_pairs

    table = read_pairs(data / "paws" / "test.tsv")
    groups = linked_groups(table)
    order = np.argsort(np.random.default_rng(0).permutation(groups.max() + 1)[groups], kind="stable")
    first, second = (table[side].tolist() for side in ("sentence1", "sentence2"))
    chosen = np.sort(order[:size])
    if words is None:
        return [first[i] for i in chosen], [second[i] for i in chosen]
    first, second = (
        [" ".join(" ".join(side[i - 20 : i + 1][::-1] or side[:20]).split()[:words]) for i in chosen]
        for side in (first, second)
    )
    return first, second


def prose(data: Path, count: int) -> list:
    from collections import Counter

    from lmgeom.readers.corpus import Passage
    from lmgeom.readers.wikipedia import read_dump

    passages = (item for item in read_dump(data / DUMP, Counter()) if isinstance(item, Passage))
    return list(islice(passages, count))
