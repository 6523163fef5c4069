"""A method with every choice made, and the distances that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lmgeom.encode.identity import Identity
from lmgeom.encode.model import Model
from lmgeom.paraphrase.fitting.statistics import Statistics
from lmgeom.paraphrase.fitting.unrelated import Floor
from lmgeom.paraphrase.heads import in_order
from lmgeom.paraphrase.method import HeadMethod, Method
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.terms import Terms, compute

_ROUND_OFF = 1e-6


@dataclass(frozen=True)
class Recipe:
    """What a scorer file holds. In a draft, `heads` are the candidates, and there are no `alphas` yet."""

    method: Method
    model: str | None = None  # a hub name, or where its folder was
    revision: str | None = None
    identity: Identity | None = None
    vectors: str | None = None
    vector_sample: dict[str, list[float]] = field(default_factory=dict)  # see `StaticVectors.sample`
    lowercase: bool = True  # text is lower-cased before it is looked up in `vectors`
    origin: str = ""  # in words, where the choices come from
    heads: tuple[str, ...] = ()
    alphas: tuple[float, ...] = ()  # one for each head; the distances at these are averaged
    learnt: dict = field(default_factory=dict)  # whatever else the method learnt, as JSON
    floor: Floor | None = None
    dev: dict = field(default_factory=dict)  # how it did on the pairs that chose it
    statistics: Statistics = field(default_factory=Statistics)

    @classmethod
    def draft(cls, method: Method, model: Model | None, heads: Sequence[str] | None = None) -> "Recipe":
        """With no choice made: `heads`, or else all the model's, are the candidates."""
        if model is None:
            return cls(method)
        candidates = in_order(model, heads) if isinstance(method, HeadMethod) else ()
        return cls(method.for_model(model.name), model.name, model.revision, model.identity, heads=candidates)

    @classmethod
    def unfitted(cls, method: Method, model: Model | None) -> "Recipe":
        draft = cls.draft(method, model)
        return draft.method.preset(draft, model)

    def distances(self, sentences: Sentences) -> np.ndarray:
        """Each pair's, or NaN where `table` gives a reason."""
        return self._settle(compute(self, sentences), sentences)[0]

    def table(self, sentences: Sentences) -> pd.DataFrame:
        """A row a pair: `distance`, the method's own columns, `reason`, `converged` and `unread`."""
        terms = compute(self, sentences)
        distance, reason = self._settle(terms, sentences)
        unread = np.zeros(len(sentences.texts), np.int32)
        if self.method.static and sentences.static:
            unread = sentences.static.unread
        elif self.method.uses_model:
            unread[list(sentences.unread.tokens)] = list(map(len, sentences.unread.tokens.values()))
        return pd.DataFrame(
            {"distance": distance, **self.method.columns(terms, distance, self), "reason": reason.tolist()}
            | {"converged": terms["capped"] == 0, "unread": unread[sentences.pairs].sum(axis=1)}
        )

    def choices(self) -> str:
        """As the slides write them: layer/head/α."""
        if not self.alphas:
            return f"weights over {len(self.heads)} heads" if self.heads else ""
        if len(self.heads) > 5 and len(set(self.alphas)) == 1:
            return f"{len(self.heads)} heads, α {self.alphas[0]:g}"
        heads = (head if "/" in head else f"{head}/all" for head in self.heads)
        return " ".join(f"{head}/{alpha:g}" for head, alpha in zip(heads, self.alphas, strict=True))

    def _settle(self, terms: Terms, sentences: Sentences) -> tuple[np.ndarray, np.ndarray]:
        """The distances and reasons, with what holds for every method."""
        pairs, reason = sentences.pairs, terms["reason"]
        if (reason != "").all():
            return np.full(len(pairs), np.nan), reason
        distance = np.where(pairs[:, 0] == pairs[:, 1], 0.0, self.method.distance(terms, self))
        if self.floor:
            distance = self.floor.applied(distance, sentences)
        if sentences.tokens is not None and sentences.unread.tokens and self.method.uses_model:
            zero = np.flatnonzero((np.abs(distance) < _ROUND_OFF) & (reason == ""))
            reason = reason.astype(object)
            reason[zero[sentences.unread.hidden_share(sentences.tokens, pairs[zero]) > 0]] = (
                "unread difference"
            )
        return np.where(reason != "", np.nan, distance), reason
