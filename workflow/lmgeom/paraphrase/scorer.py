"""`PairScorer`: distances between a user's own sentences."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lmgeom import __version__
from lmgeom.encode.model import Model
from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.paraphrase import methods, scorer_file
from lmgeom.paraphrase.alignment import Alignment, align
from lmgeom.paraphrase.fitting.dev import Dev, fit
from lmgeom.paraphrase.live import LiveModel
from lmgeom.paraphrase.method import HeadMethod, Method
from lmgeom.paraphrase.nearest import nearest
from lmgeom.paraphrase.own import files_beside
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.references import nearest_reference
from lmgeom.paraphrase.sentences import PairTable, Sentences
from lmgeom.paraphrase.texts import as_pairs, checked_texts
from lmgeom.paraphrase.word_source import Vectors, WordSource


class PairScorer:
    """Scores sentence pairs, keeping the model loaded between calls.

    With no arguments it is the shipped `general` distance. `method` is a built-in method's name, or a
    subclass of `Method`. `model` is a Hugging Face name or a folder; with no method, another model gets the
    anchored distance. `vectors` is a word2vec, GloVe or fastText file, a mapping from word to vector such as
    gensim's, or "model" for the model's own word embeddings; with no method, they get WMD. `heads` (such as
    `["1/9"]` or `["5-12"]`) and `alpha` replace a method's usual choice; `fit` selects among `heads`.
    `threads` limits the cores used. Further keywords are the method's options.
    """

    def __init__(
        self,
        model: StrPath | None = None,
        method: str | type[Method] | None = None,
        vectors: Vectors | None = None,
        *,
        revision: str | None = None,
        heads: Sequence[str] | None = None,
        alpha: float | None = None,
        lowercase: bool = True,
        device: str = "auto",
        precision: str = "float32",
        threads: int | None = None,
        **options: Any,
    ) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"threads must be at least 1, or None for every core, not {threads}")
        if alpha is not None and not 0 <= alpha <= 1:
            raise InputError(f"alpha must be from 0 to 1, not {alpha}")
        self._name, self._heads, self._alpha, self._lowercase = method, heads, alpha, lowercase
        self._options: dict[str, Any] = options | {"static": vectors is not None}
        self._recipe: Recipe | None = None
        self._lock = threading.Lock()
        self._words = None if vectors is None else WordSource(vectors, lowercase)
        self._model, self._revision = model, revision
        self._live = LiveModel(None, device, precision, threads)
        # `general` has no heads or options, so whoever gives some means the anchored distance.
        self._may_be_general = not (method or options) and all(x is None for x in (vectors, heads, alpha))
        to_fit = self._method(fitting=True)
        if not isinstance(to_fit, HeadMethod) and (heads is not None or alpha is not None):
            raise InputError(f"{to_fit.name} has no heads or alpha; methods such as fgw and anchored do")
        if model or revision or not self._may_be_general:  # or else scoring and fitting differ in their model
            self._fetch_for(to_fit)

    @classmethod
    def load(
        cls,
        path: StrPath,
        *,
        model: StrPath | None = None,
        vectors: Vectors | None = None,
        method: str | type[Method] | None = None,
        device: str = "auto",
        precision: str = "float32",
        threads: int | None = None,
    ) -> "PairScorer":
        """Open a file from `save` or `lmgeom fit`. `model` and `vectors` say where its files are now.

        If it was fitted with a method of your own, give that as `method`.
        """
        recipe = scorer_file.load(path, method)
        if recipe.method.static and vectors is None and recipe.vectors is None:
            raise InputError(f"{path} was fitted with vectors held in memory; pass them as `vectors`")
        if vectors is not None and not recipe.method.static:
            raise InputError(f"{path} was fitted without static vectors")
        name, revision = scorer_file.model_for(recipe, path, model)
        scorer = cls(
            name,
            type(recipe.method),
            recipe.vectors if vectors is None else vectors,
            revision=revision,
            lowercase=recipe.lowercase,
            device=device,
            precision=precision,
            threads=threads,
            **recipe.method.options,
        )
        if scorer._live.model:
            scorer_file.check_model(recipe, path, scorer._live.model)
        if scorer._words:
            scorer._words.expected = recipe.vector_sample
        scorer._recipe = scorer._placed(recipe)
        return scorer

    @property
    def recipe(self) -> Recipe:
        """Every choice in force: method, heads, α and so on."""
        with self._lock:
            if self._recipe is None:
                self._recipe = self._placed(self._general() or self._unfitted())
        return self._recipe

    @property
    def files(self) -> list[StrPath]:
        """The model's folder, the vector file and the method's source, which no output may overwrite."""
        method = self.recipe.method if self._may_be_general else self._method(fitting=True)
        model, words = self._live.model, self._words
        own = [] if methods.is_built_in(method) else files_beside(methods.file_of(method))
        return [*own, *filter(None, [model.folder if model else None, words.file if words else None])]

    @property
    def signature(self) -> str:
        """One line to quote with a score."""
        recipe, live = self.recipe, self._live
        parts = [f"lmgeom {__version__}", recipe.method.describe(live.model)]
        if live.model:
            from lmgeom.devices import precision_in_force

            precision = precision_in_force(live.device, live.precision)
            parts.append(f"{live.model.name}@{live.model.identity.short} {precision}")
        if self._words:
            parts.append(f"vectors {self._words.name or 'in memory'}{'' if recipe.lowercase else ', cased'}")
        return " | ".join(filter(None, [*parts, recipe.choices(), recipe.origin]))

    def score(self, sentences_a: Sequence[str], sentences_b: Sequence[str]) -> np.ndarray:
        """The distance of each pair, in order; NaN for one that `table` gives a reason for."""
        return self.recipe.distances(self._prepare(self.recipe.method, as_pairs(sentences_a, sentences_b)))

    def table(self, sentences_a: Sequence[str], sentences_b: Sequence[str]) -> pd.DataFrame:
        """A row a pair: `distance`, `probability` if there is one, `reason`, `converged` and `unread`."""
        return self.score_pairs(as_pairs(sentences_a, sentences_b), "pair")

    def against(self, texts: Sequence[str], references: Sequence[Sequence[str]]) -> pd.DataFrame:
        """As `table`, for each text and the nearest of its references, whose number from 1 is `reference`.

        `references` holds one or more lists, each with a reference for every text.
        """
        texts = checked_texts(texts, "texts")
        sets = [checked_texts(one_set, f"references[{n}]") for n, one_set in enumerate(references)]
        if set(map(len, sets)) != {len(texts)}:
            raise InputError(
                f"references must hold one or more lists, each with a reference for all {len(texts)} texts"
            )
        pairs = as_pairs(texts * len(sets), [text for one_set in sets for text in one_set])
        pairs["row"] = np.tile(pairs["row"][: len(texts)], len(sets))
        return nearest_reference(self.score_pairs(pairs, "pair"), len(sets))

    def nearest(
        self, queries: Sequence[str], texts: Sequence[str] | None = None, k: int = 10
    ) -> tuple[np.ndarray, np.ndarray]:
        """The indices in `texts` and the distances of each query's `k` nearest, as scoring every pair gives.

        Each is (queries, k), nearest first, or narrower if there are fewer texts. Without `texts`, a query's
        neighbours are the other queries. Where too few pairs have a distance, -1 and NaN fill the row.
        """
        if not isinstance(k, int | np.integer) or k < 1:
            raise InputError(f"k must be a whole number of at least 1, not {k!r}")
        lists = {"queries": checked_texts(queries, "queries")}
        if texts is not None:
            lists["texts"] = checked_texts(texts, "texts")
        pairs = as_pairs(*[[text for given in lists.values() for text in given]] * 2)
        pairs["row"] = np.array(
            [
                f"{n + 1}{f' of the {name}' * (texts is not None)}"
                for name, given in lists.items()
                for n in range(len(given))
            ]
        )
        sentences = self._prepare(self.recipe.method, pairs, "entry")
        first, rest = np.split(sentences.pairs[:, 0], [len(lists["queries"])])
        k = max(0, min(k, len(first) - 1 if texts is None else len(rest)))
        return nearest(self.recipe, sentences, first, first if texts is None else rest, k, texts is None)

    def fit(
        self, sentences_a: Sequence[str], sentences_b: Sequence[str], labels: ArrayLike, seed: int = 0
    ) -> "PairScorer":
        """Select or fit on labelled pairs: 1 for a paraphrase and 0 otherwise, or graded similarities."""
        pairs = pd.DataFrame(as_pairs(sentences_a, sentences_b))
        try:
            gold = np.asarray(labels, np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"labels must be numbers: {error}") from error
        if gold.shape != (len(pairs),):
            raise InputError(f"there are {len(pairs)} pairs, but labels has shape {gold.shape}")
        pairs["label" if np.isin(gold, (0, 1)).all() else "score"] = gold
        return self.fit_pairs({"the input": pairs}, seed)

    def save(self, path: StrPath) -> None:
        scorer_file.save(self.recipe, path)

    def explain(self, sentence_a: str, sentence_b: str) -> Alignment:
        """Which words were matched, and where the structure differs. `report.alignment` draws it."""
        return align(self.recipe, self._prepare(self.recipe.method, as_pairs([sentence_a], [sentence_b])), 0)

    def score_pairs(self, pairs: PairTable, place: str) -> pd.DataFrame:
        """As `table`, for what `read_pairs` returns. `place` goes before a row's number in messages."""
        return self.recipe.table(self._prepare(self.recipe.method, pairs, place))

    def fit_pairs(self, data_sets: Mapping[str, pd.DataFrame], seed: int = 0) -> "PairScorer":
        """As `fit`, for one or more named tables as `read_pairs` returns them."""
        method = self._method(fitting=True)
        if self._alpha is not None and isinstance(method, HeadMethod):
            method = replace(method, alphas=(self._alpha,))
        self._fetch_for(method)
        draft = self._placed(Recipe.draft(method, self._live.model, self._heads))
        dev_sets = [
            Dev(name, self._prepare(method, pairs, f"{name}, row"), seed) for name, pairs in data_sets.items()
        ]
        self._recipe = fit(draft, dev_sets)
        return self

    def _method(self, fitting: bool) -> Method:
        kind = methods.find(
            self._name or ("wmd" if self._options["static"] else "fitted" if fitting else "anchored")
        )
        return kind.define(**self._options) if fitting else kind.without_fit(**self._options)

    def _fetch_for(self, method: Method) -> None:
        """Have the model that was named, or else the method's usual one."""
        name, live = self._model or method.usual_model, self._live
        needed = method.uses_model or (self._words and self._words.is_model_table)
        if needed and not (live.model and live.model.name == str(name)):
            revision = self._revision or (None if self._model else method.usual_revision)
            self._live = LiveModel(Model.fetch(name, revision), live.device, live.precision, live.threads)

    def _general(self) -> Recipe | None:
        """The shipped scorer, unless a method was chosen, or a model that it was not fitted for."""
        if not self._may_be_general:
            return None
        method, named = methods.find("general")(), self._model or self._revision
        if not named:
            self._fetch_for(method)
            return Recipe.unfitted(method, self._live.model)
        with suppress(InputError):
            return Recipe.unfitted(method, self._live.model)
        return None

    def _unfitted(self) -> Recipe:
        method, model = self._method(fitting=False), self._live.model
        recipe = Recipe.unfitted(method, model)
        if self._heads is not None:
            heads = Recipe.draft(method, model, self._heads).heads
            recipe = replace(
                recipe, heads=heads, alphas=recipe.alphas[:1] * len(heads), origin="the heads given"
            )
        if self._alpha is not None:
            alphas = (float(self._alpha),) * len(recipe.heads)
            recipe = replace(recipe, alphas=alphas, origin=f"{recipe.origin}; α as given")
        return recipe

    def _placed(self, recipe: Recipe) -> Recipe:
        """With where its files are, so that it can be saved and found again from any folder."""
        if model := self._live.model:
            name = model.name if model.revision else model.folder
            recipe = replace(recipe, model=name, revision=model.revision, identity=model.identity)
        return replace(recipe, vectors=self._words.name if self._words else None, lowercase=self._lowercase)

    def _prepare(self, method: Method, pairs: PairTable, place: str = "pair") -> Sentences:
        """Everything short of encoding, so that bad input is refused before the slow part."""
        sentences = Sentences.of(pairs, place, method.plain_typography)
        sentences.model, sentences.live = self._live.model, self._live
        if method.uses_model:
            sentences.tokenize(self._live.tokenizer)
        if self._words:
            sentences.static = self._words.for_texts(sentences.texts, self._live)
        return sentences
