"""Drawing clusters from a corpus.

Every choice takes the lowest seeded hashes of the sentences or names themselves. So it does not depend
on their order or on how the corpus was sharded, and only what has been chosen so far is held in memory.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
import pandas as pd

from lmgeom.entities.corpus.catalogue import Catalogue
from lmgeom.entities.corpus.links import TYPE_SEPARATOR
from lmgeom.entities.sample.segmenters import segmenters
from lmgeom.entities.sample.tables import WRITTEN, Sample, name_of, no_entities
from lmgeom.entities.sample.titles import with_titles
from lmgeom.entities.sample.words import ordinary_words
from lmgeom.errors import InputError
from lmgeom.readers.corpus import commonest_types
from lmgeom.readers.expressions import DATE, MEASURED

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
    max_per_name: int | None = None
    expressions: Sequence[str] = MEASURED

    def __post_init__(self) -> None:
        check_count("min_size", self.min_size, 1)
        check_count("seed", self.seed, 0)
        for cap, least in {"max_entities": 1, "max_mentions": self.min_size, "max_per_name": 1}.items():
            if getattr(self, cap) is not None:
                check_count(cap, getattr(self, cap), least)
        if not self.expressions or not set(self.expressions) <= {*MEASURED, DATE}:
            known = ", ".join([*MEASURED, DATE])
            raise InputError(f"expressions must be a list of some of {known}, not {self.expressions!r}")

    def rank(self, texts: Iterable[str]) -> np.ndarray:
        key = f"{self.seed % 16**16:016x}"
        return pd.util.hash_array(np.array(texts, object), hash_key=key, categorize=False)


def check_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def draw_sample(
    corpus: Iterable[pd.DataFrame],
    sampling: Sampling,
    dropped: Counter[str],
    catalogue: Catalogue | None = None,
    accept_words: Callable[[list[str]], np.ndarray] | None = None,
) -> Sample:
    """`corpus` yields tables of links, and is scanned three times. `accept_words` may veto some words."""
    dropped = dropped.copy()
    links, types = choose_links(corpus, sampling, dropped, catalogue or Catalogue())
    links = links.sort_values(["rank", "text", "start", "end", "entity", "expression"])
    links = links.drop_duplicates(["text", "start", "end", "entity"])
    links["text"], texts = pd.factorize(links["text"])
    sample = _assemble(texts.tolist(), links[links["chosen"]].copy(), _words(texts.tolist(), links), types)
    codes, is_word, unwanted = sample.members["cluster"], ~sample.is_mention, {}
    if accept_words:
        unwanted["several subwords"] = is_word & ~accept_words(sample.clusters["cluster"].tolist())[codes]
    if sampling.max_occurrences:
        surplus = codes.groupby(codes).cumcount().to_numpy() >= sampling.max_occurrences
        unwanted["beyond max_occurrences"] = is_word & surplus
    sample.dropped.update(dropped)
    sample = sample.without(unwanted, sampling.min_size)
    return with_titles(sample) if sampling.titles else sample


def choose_links(
    corpus: Iterable[pd.DataFrame], sampling: Sampling, dropped: Counter[str], catalogue: Catalogue
) -> tuple[pd.DataFrame, Mapping[str, str]]:
    """The links of the sentences drawn, in the corpus's order, with the mentions marked as `chosen`; and
    the entities' types."""
    votes: Counter[tuple[str, str]] = Counter()
    wanted = {*sampling.expressions, *([] if catalogue.types is None else [DATE])}  # a list of types decides

    def scan(counting: bool = False) -> Iterator[pd.DataFrame]:
        for links in corpus:
            named = [catalogue.redirects.get(entity, entity) for entity in links["entity"].tolist()]
            entities = pd.Series(named, links.index, object)
            unwanted = ~links["expression"].isin(wanted) & entities.notna() & (entities != "")
            if counting:
                dropped.update(f"mention: a {kind}" for kind in links.loc[unwanted, "expression"].tolist())
                for entity, kinds in links.loc[
                    ~unwanted & (links["type"] != ""), ["entity", "type"]
                ].to_numpy():
                    votes.update((entity, kind) for kind in kinds.split(TYPE_SEPARATOR))
            yield links.drop(columns="type").assign(entity=entities.mask(unwanted, None))

    entities = _choose_entities(scan(counting=True), sampling, catalogue, dropped)
    mentions, ranks = _choose_sentences(scan(), entities, sampling, dropped)
    pieces = (links.assign(rank=sampling.rank(links["text"])) for links in scan())
    kept = (piece[(piece["entity"] == "") | _among(piece["rank"], ranks)] for piece in pieces)
    links = pd.concat(kept, ignore_index=True)
    links["chosen"] = links.index.isin(links[_MENTION].reset_index().merge(mentions[_MENTION])["index"])
    if catalogue.types is not None:
        return links, catalogue.types
    return links, commonest_types({vote: n for vote, n in votes.items() if vote[0] in entities}, dropped)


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
        distinct = pd.concat(pieces).groupby([*_MENTION, "name"], as_index=False)["copies"].sum()
        if sampling.max_per_name:
            distinct = distinct.groupby(["entity", "name"]).head(sampling.max_per_name)
        return distinct.groupby("entity").head(sampling.max_mentions) if sampling.max_mentions else distinct

    for links in corpus:
        links = links.assign(rank=sampling.rank(links["text"]), copies=1)
        extra = np.union1d(extra, links["rank"])[: sampling.extra_sentences]
        links = links.loc[[entity in entities for entity in links["entity"]]]
        spans = links[["text", "start", "end"]].to_numpy()
        names = [name_of(text[start:end]) for text, start, end in spans] if sampling.max_per_name else ""
        pieces.append(links[[*_MENTION, "copies"]].assign(name=names))
        total += len(pieces[-1])
        if sum(map(len, pieces)) > 2 * len(pieces[0]):  # merging only as they double keeps the time linear
            pieces = [merged()]
    mentions = merged()
    dropped["mention: duplicate"] += int(mentions["copies"].sum()) - len(mentions)
    caps = "max_per_name or max_mentions" if sampling.max_per_name else "max_mentions"
    dropped[f"mention: beyond {caps}"] += total - int(mentions["copies"].sum())
    if sampling.max_per_name:  # so that the sentences of entities with too few names are not encoded
        short = mentions.groupby("entity")["copies"].transform("size") < sampling.min_size
        dropped["mention: cluster below min_size"] += int(short.sum())
        if short.all():
            raise no_entities(sampling.min_size, +dropped)
        mentions = mentions[~short]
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
    for text, (sentence, segmenter) in enumerate(zip(texts, segmenters(texts), strict=True)):
        for start, end, word in ordinary_words(sentence, linked[text], segmenter):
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
    spans = pd.concat([mentions[[*columns, "expression"]], words[columns].assign(expression="")])
    spans = spans.astype(dict.fromkeys(columns, int) | {"expression": "category"})
    spans = spans.sort_values(columns, ignore_index=True)
    members = pd.DataFrame({"cluster": spans.pop("cluster"), WRITTEN: spans.index})
    described = pd.DataFrame(clusters, columns=["cluster", "kind", "type"])
    return Sample(pd.DataFrame({"text": texts}), spans, members, described, Counter())
