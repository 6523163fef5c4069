from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from lmgeom.paraphrase.method import WordMethod
from lmgeom.paraphrase.options import Unit, Within

if TYPE_CHECKING:
    import numpy as np

    from lmgeom.encode.model import Model
    from lmgeom.paraphrase.batch import Batch
    from lmgeom.paraphrase.recipe import Recipe
    from lmgeom.paraphrase.sentences import Sentences

_MOST_WORDS = 5000  # a rarer word's weight is close to an unseen one's
Smoothing = Annotated[float, Within(1e-9), "The a of a word's weight, a / (a + its share of the text)."]


class SIF(WordMethod):
    """Smooth inverse frequency (Arora, Liang and Ma 2017): the cosine of weighted mean vectors.

    The word shares, and the common direction that is removed, come from dev's text without its labels.
    """

    takes_static = True

    unit: Unit = False
    smoothing: Smoothing = 1e-3

    def preset(self, draft: Recipe, model: Model | None) -> Recipe:
        from lmgeom.paraphrase.fitting.statistics import english_frequencies

        origin = "English word shares, and no common direction removed (`lmgeom fit` estimates both)"
        learnt = {"shares": _shares(Counter(english_frequencies().counts))}
        return replace(super().preset(draft, model), learnt=learnt, origin=origin)

    def observe(self, draft: Recipe, corpora: Sequence[Sentences]) -> Recipe:
        import numpy as np

        from lmgeom.paraphrase.terms import compute

        [sentences] = corpora
        counts: Counter = Counter()
        for text in sentences.in_use().tolist():
            for word, count in sentences.words(text, self.static):
                counts[word] += int(count)
        draft = replace(super().observe(draft, corpora), learnt={"shares": _shares(counts)})
        terms = compute(
            draft,
            sentences,
            sentences.each_alone(),
            lambda batch: {"mean": self._means(batch)[batch.pairs[:, 0]]},
        )
        if "mean" not in terms:
            return draft
        means = terms["mean"][terms["reason"] == ""]
        return replace(
            draft, learnt=draft.learnt | {"direction": np.linalg.eigh(means.T @ means)[1][:, -1].tolist()}
        )

    def terms(self, batch: Batch) -> dict:
        import numpy as np

        means = self._means(batch)
        if direction := batch.recipe.learnt.get("direction"):
            means -= np.outer(np.sum(means * direction, axis=1), direction)
        return {"word": batch.cosine_distances(*means[batch.pairs.T])}

    def _means(self, batch: Batch) -> np.ndarray:
        import numpy as np

        bags, shares = batch.words.bags, batch.recipe.learnt["shares"]
        names = batch.words.names()
        weights = [self.smoothing / (self.smoothing + shares.get(name, 0)) if name else 0 for name in names]
        return bags._replace(weights=bags.weights * np.array(weights)).means()


def _shares(counts: Counter) -> dict[str, float]:
    del counts[""]  # special tokens
    total, ranked = counts.total(), sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return {word: count / total for word, count in ranked[:_MOST_WORDS]}
