"""The title condition, in which every mention of an entity is spelt alike."""

import re

import numpy as np
import pandas as pd

from lmgeom.entities.sample.tables import TITLE, WRITTEN, Sample
from lmgeom.errors import InputError

_QUALIFIER = re.compile(r"(?<=\S)\s+\([^()]*\)$")


def title_of(entity: str) -> str:
    """The name that stands for every mention in the title condition: `Georgia (country)` gives `Georgia`."""
    return _QUALIFIER.sub("", entity.replace("_", " "))


def with_titles(sample: Sample) -> Sample:
    """Each mention is replaced in a copy of its own, so that its context is that of the written one."""
    members = sample.members.assign(**{TITLE: sample.members[WRITTEN]})
    titles = sample.clusters["cluster"].iloc[sample.mentions["cluster"]].map(title_of).to_numpy(object)
    written = sample.mentions[["sentence", "start", "end", "mention"]].assign(title=titles)
    _refuse_identifiers(written)
    changed = written[written["mention"] != written["title"]]
    texts = {text: place for place, text in enumerate(sample.texts["text"])}
    rows = [
        (texts.setdefault(sentence[:start] + title + sentence[end:], len(texts)), start, start + len(title))
        for sentence, start, end, _, title in changed.itertuples(index=False)
    ]
    members.loc[changed.index, TITLE] = len(sample.spans) + np.arange(len(rows))
    added = pd.DataFrame(rows, columns=["text", "start", "end"], dtype=int)
    spans = pd.concat([sample.spans, added], ignore_index=True)
    return Sample(pd.DataFrame({"text": list(texts)}), spans, members, sample.clusters, sample.dropped)


def _refuse_identifiers(written: pd.DataFrame) -> None:
    """Names such as Q42 would cluster perfectly, and say nothing about the entity."""
    forms, titles = (written[column].str.casefold() for column in ("mention", "title"))
    alike = [form in title or title in form for form, title in zip(forms, titles, strict=True)]
    if pd.Series(alike, written.index).groupby(titles).any().mean() < 0.1:
        raise InputError(
            f"The entities' names, such as {written['title'].iloc[0]!r}, are unlike their mentions, so they "
            "can't stand in for them. Set `titles: false` (on the command line, leave out --titles)."
        )
