"""Drawing clusters from a corpus.

Every choice takes the lowest seeded hashes of the sentences or names themselves. So it does not depend
on their order or on how the corpus was sharded, and only what has been chosen so far is held in memory.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lmgeom.entities.corpus.catalogue import Catalogue
from lmgeom.entities.sample.tables import WRITTEN, Sample, no_entities
from lmgeom.entities.sample.titles import with_titles
from lmgeom.entities.sample.words import ordinary_words

_MENTION = ["entity", "rank", "start", "end"]


@dataclass(frozen=True)
class Sampling:
    """The config's keys of the same names."""

    min_size: int = 10
    max_entities: int | None = None
    max_mentions: int | None = None
    max_occurrences: int | None = None
    extra_sentences: int = 0
    titles: bool = False
    seed: int = 0

    def rank(self, texts: Iterable[str]) -> np.ndarray:
        key = f"{self.seed % 16**16:016x}"
        return pd.util.hash_array(np.array(texts, object), hash_key=key, categorize=False)


def draw_sample(
    corpus: Iterable[pd.DataFrame],
    sampling: Sampling,
    dropped: Counter[str],
    catalogue: Catalogue | None = None,
    accept_words: Callable[[list[str]], np.ndarray] | None = None,
) -> Sample:
    """`corpus` yields tables of links, and is scanned three times. `accept_words` may veto some words."""
    catalogue, dropped = catalogue or Catalogue(), dropped.copy()
    own_types: dict[str, str] = {}

    def scan() -> Iterator[pd.DataFrame]:
        for links in corpus:
            own_types.update(links.loc[links["type"] != "", ["entity", "type"]].to_numpy().tolist())
            entities = [catalogue.redirects.get(entity, entity) for entity in links["entity"].tolist()]
            yield links.drop(columns="type").assign(entity=pd.Series(entities, links.index, object))

    entities = _choose_entities(scan(), sampling, catalogue, dropped)
    mentions, ranks = _choose_sentences(scan(), entities, sampling, dropped)
    pieces = (links.assign(rank=sampling.rank(links["text"])) for links in scan())
    links = pd.concat([piece[(piece["entity"] == "") | _among(piece["rank"], ranks)] for piece in pieces])
    links = links.sort_values(["rank", "text", "start", "end", "entity"]).drop_duplicates()
    links["text"], texts = pd.factorize(links["text"])

    mentions = links.merge(mentions[_MENTION])
    types = own_types if catalogue.types is None else catalogue.types
    sample = _assemble(texts.tolist(), mentions, _words(texts.tolist(), links), types)
    codes, is_word, unwanted = sample.members["cluster"], ~sample.is_mention, {}
    if accept_words:
        unwanted["several subwords"] = is_word & ~accept_words(sample.clusters["cluster"].tolist())[codes]
    if sampling.max_occurrences:
        surplus = codes.groupby(codes).cumcount().to_numpy() >= sampling.max_occurrences
        unwanted["beyond max_occurrences"] = is_word & surplus
    sample.dropped.update(dropped)
    sample = sample.without(unwanted, sampling.min_size)
    return with_titles(sample) if sampling.titles else sample


def _choose_entities(
    corpus: Iterable[pd.DataFrame], sampling: Sampling, catalogue: Catalogue, dropped: Counter[str]
) -> set[str]:
    counts: Counter[str] = Counter()
    for links in corpus:
        for entity, count in Counter(filter(None, links["entity"].dropna())).items():
            if catalogue.types is None or entity in catalogue.types:
                counts[entity] += count
            else:
                dropped["mention: entity not among the types"] += count
    frequent = sorted(entity for entity, count in counts.items() if count >= sampling.min_size)
    chosen = {frequent[place] for place in np.argsort(sampling.rank(frequent))[: sampling.max_entities]}
    for entity in counts.keys() - chosen:
        reason = "cluster below min_size" if counts[entity] < sampling.min_size else "beyond max_entities"
        dropped[f"mention: {reason}"] += counts[entity]
    if not chosen:
        raise no_entities(sampling.min_size, dropped)
    return chosen


def _choose_sentences(
    corpus: Iterable[pd.DataFrame], entities: set[str], sampling: Sampling, dropped: Counter[str]
) -> tuple[pd.DataFrame, np.ndarray]:
    """The chosen mentions, and the sorted ranks of their sentences and of the extra ones."""
    pieces: list[pd.DataFrame] = []
    extra, total = np.empty(0, np.uint64), 0

    def merged() -> pd.DataFrame:
        distinct = pd.concat(pieces).groupby(_MENTION, as_index=False)["copies"].sum()
        return distinct.groupby("entity").head(sampling.max_mentions) if sampling.max_mentions else distinct

    for links in corpus:
        links = links.assign(rank=sampling.rank(links["text"]), copies=1)
        extra = np.union1d(extra, links["rank"])[: sampling.extra_sentences]
        pieces.append(links.loc[[entity in entities for entity in links["entity"]], [*_MENTION, "copies"]])
        total += len(pieces[-1])
        if sum(map(len, pieces)) > 2 * len(pieces[0]):  # merging only as they double keeps the time linear
            pieces = [merged()]
    mentions = merged()
    dropped["mention: duplicate"] += int(mentions["copies"].sum()) - len(mentions)
    dropped["mention: beyond max_mentions"] += total - int(mentions["copies"].sum())
    return mentions, np.union1d(extra, mentions["rank"])


def _among(values: pd.Series, ordered: np.ndarray) -> np.ndarray:
    return ordered[np.searchsorted(ordered[:-1], values.to_numpy())] == values.to_numpy()


def _words(texts: list[str], links: pd.DataFrame) -> pd.DataFrame:
    """The `text`, `start`, `end` and `word` of the words that the source marks or, if none, of all."""
    marked = links.loc[links["entity"] == "", ["text", "start", "end"]]
    if len(marked):
        spellings = [texts[text][start:end].lower() for text, start, end in marked.to_numpy().tolist()]
        return marked.assign(word=pd.Categorical(spellings))
    linked: list[list[tuple[int, int]]] = [[] for _ in texts]
    for text, start, end in links[["text", "start", "end"]].to_numpy().tolist():
        linked[text].append((start, end))
    rows, codes = array("q"), dict[str, int]()
    for text, sentence in enumerate(texts):
        for start, end, word in ordinary_words(sentence, linked[text]):
            rows.extend((text, start, end, codes.setdefault(word, len(codes))))
    words = pd.DataFrame(np.array(rows).reshape(-1, 4), columns=["text", "start", "end", "word"])
    spelled = pd.Categorical.from_codes(words["word"], list(codes))
    return words.assign(word=spelled.reorder_categories(sorted(codes)))


def _assemble(texts: list[str], mentions: pd.DataFrame, words: pd.DataFrame, types: Mapping) -> Sample:
    mentions["cluster"], names = pd.factorize(mentions["entity"], sort=True)
    words["cluster"] = words["word"].cat.codes.astype(int) + len(names)
    clusters = [(name, "entity", types.get(name, "")) for name in names]
    clusters += [(word, "word", "") for word in words["word"].cat.categories]
    columns = ["text", "start", "end", "cluster"]
    spans = pd.concat([mentions[columns], words[columns]]).astype(int).sort_values(columns, ignore_index=True)
    members = pd.DataFrame({"cluster": spans.pop("cluster"), WRITTEN: spans.index})
    described = pd.DataFrame(clusters, columns=["cluster", "kind", "type"])
    return Sample(pd.DataFrame({"text": texts}), spans, members, described, Counter())
