"""`PairScorer`: distances between a user's own sentences."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lmgeom import __version__
from lmgeom.encode.model import DEFAULT_MODEL, Model
from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.paraphrase.alignment import Alignment, align
from lmgeom.paraphrase.evaluation.ranking import Gold
from lmgeom.paraphrase.methods import Method, define
from lmgeom.paraphrase.presets import unfitted
from lmgeom.paraphrase.recipe import Recipe, draft
from lmgeom.paraphrase.runner import Runner
from lmgeom.paraphrase.sentences import Columns, checked_texts
from lmgeom.paraphrase.statistics import Statistics
from lmgeom.paraphrase.terms import Terms
from lmgeom.paraphrase.tuning import tune
from lmgeom.paraphrase.word_source import Vectors, is_model_table


class PairScorer:
    """Scores sentence pairs, keeping the model loaded between calls.

    `model` is a Hugging Face name or a folder. `method` is one of edit, cosine, bertscore, wmd, wrd,
    fgw, wsmd, anchored and fitted; with none, the default anchored distance is used, or WMD if
    `vectors` are given. `vectors` is a word2vec, GloVe or fastText file, a mapping from word to
    vector such as gensim's, or "model" for the model's own word embeddings. `heads` (such as
    `["1/9"]`) and `alpha` replace a method's usual choice; `fit` selects among `heads`. `threads`
    limits the cores used. Further options are those of `methods.define`.
    """

    def __init__(
        self,
        model: StrPath | None = None,
        method: str | None = None,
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
        self._name, self._heads, self._alpha, self._lowercase = method, heads, alpha, lowercase
        self._options: dict[str, Any] = options | {"static": vectors is not None}
        self._vectors = _vectors_name(vectors)
        self._recipe: Recipe | None = None
        needs_model = self._method(fitting=True).uses_model or is_model_table(vectors)
        fetched = Model.fetch(model or DEFAULT_MODEL, revision) if needs_model else None
        self._runner = Runner(fetched, vectors, device, precision, threads)

    @classmethod
    def load(
        cls, path: StrPath, *, model: StrPath | None = None, vectors: Vectors | None = None, **running: Any
    ) -> "PairScorer":
        """Open a file from `save` or `lmgeom fit`. `model` and `vectors` say where its files are now."""
        recipe = Recipe.load(path)
        moved = model is not None and Path(model).expanduser().is_dir()
        if model and not moved and str(model).split("/")[-1] != (recipe.model or "").split("/")[-1]:
            raise InputError(
                f"{path} was fitted for {recipe.model}, not {model}; fit a scorer for that model"
            )
        if recipe.method.static and vectors is None and recipe.vectors is None:
            raise InputError(f"{path} was fitted with vectors held in memory; pass them as `vectors`")
        scorer = cls(
            model if moved else recipe.model,
            recipe.method.name,
            recipe.vectors if vectors is None else vectors,
            revision=None if moved else recipe.revision,
            **running,
        )
        if scorer._options["static"] != recipe.method.static:
            raise InputError(f"{path} was fitted without static vectors")
        scorer._recipe = recipe
        return scorer

    @property
    def recipe(self) -> Recipe:
        """Every choice in force: method, heads, α and so on."""
        if self._recipe is None:
            recipe = unfitted(self._method(fitting=False), self._runner.model, self._heads, self._alpha)
            self._recipe = replace(recipe, vectors=self._vectors, lowercase=self._lowercase)
        return self._recipe

    @property
    def signature(self) -> str:
        """One line to quote with a score."""
        recipe, model = self.recipe, self._runner.model
        parts = [f"lmgeom {__version__}", recipe.method.describe()]
        if model:
            parts.append(
                f"{model.name}{f'@{model.revision[:7]}' if model.revision else ''} {self._runner.precision}"
            )
        if recipe.method.static:
            parts.append(f"vectors {self._vectors or 'in memory'}{'' if recipe.lowercase else ', cased'}")
        return " | ".join(filter(None, [*parts, recipe.choices(), recipe.origin]))

    def score(self, sentences_a: Sequence[str], sentences_b: Sequence[str]) -> np.ndarray:
        """The distance of each pair, in order; NaN for one that `table` gives a reason for."""
        return self.recipe.distance(*self._terms(_columns(sentences_a, sentences_b), "pair"))

    def table(self, sentences_a: Sequence[str], sentences_b: Sequence[str]) -> pd.DataFrame:
        """A row a pair: `distance`, `probability` (fitted on labels only), `reason` and `converged`."""
        return self.score_pairs(_columns(sentences_a, sentences_b), "pair")

    def fit(
        self, sentences_a: Sequence[str], sentences_b: Sequence[str], labels: ArrayLike, seed: int = 0
    ) -> "PairScorer":
        """Select or fit on labelled pairs: 1 for a paraphrase and 0 otherwise, or graded similarities."""
        pairs = pd.DataFrame(_columns(sentences_a, sentences_b))
        try:
            gold = np.asarray(labels, np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"labels must be numbers: {error}") from error
        if gold.shape != (len(pairs),):
            raise InputError(f"there are {len(pairs)} pairs, but labels has shape {gold.shape}")
        pairs["label" if np.isin(gold, (0, 1)).all() else "score"] = gold
        return self.fit_pairs(pairs, "the input", seed)

    def save(self, path: StrPath) -> None:
        self.recipe.save(path)

    def explain(self, sentence_a: str, sentence_b: str) -> Alignment:
        """Which words were matched, and where the structure differs. `report.alignment` draws it."""
        recipe = self.recipe
        sentences = self._runner.prepare(recipe, _columns([sentence_a], [sentence_b]), "pair")
        if recipe.method.uses_model:
            sentences = self._runner.encoded(recipe, sentences, np.unique(sentences.pairs))
        return align(
            recipe, sentences, *(sentences.texts.index(text.strip()) for text in (sentence_a, sentence_b))
        )

    def score_pairs(self, pairs: Columns, place: str) -> pd.DataFrame:
        """As `table`, for what `read_pairs` returns. `place` goes before a row's number in messages."""
        return self.recipe.distances(*self._terms(pairs, place))

    def fit_pairs(self, pairs: pd.DataFrame, source: str, seed: int = 0) -> "PairScorer":
        """As `fit`, for what `read_pairs` returns from `source`."""
        gold = Gold.of(pairs, source)
        method = self._method(fitting=True)
        if self._alpha is not None:
            method = replace(method, alphas=define(method.name, alphas=[self._alpha]).alphas)
        recipe = replace(
            draft(method, self._runner.model, self._heads), vectors=self._vectors, lowercase=self._lowercase
        )
        dev = self._runner.prepare(recipe, pairs, f"{source}, row")
        vectors_only = self._runner.encode(replace(recipe, heads=()), dev, np.arange(len(dev.texts)))
        statistics = Statistics.fit(method.measures[0], dev, (encoding for _, encoding in vectors_only))
        recipe = replace(recipe, statistics=statistics)
        self._recipe = tune(recipe, self._runner.terms(recipe, dev), dev, gold, seed)
        return self

    def _terms(self, pairs: Columns, place: str) -> tuple[Terms, np.ndarray]:
        sentences = self._runner.prepare(self.recipe, pairs, place)
        return self._runner.terms(self.recipe, sentences), sentences.pairs

    def _method(self, fitting: bool) -> Method:
        name = self._name or ("wmd" if self._options["static"] else "fitted" if fitting else "default")
        if fitting:
            return define(name, **self._options)
        usual = {"whiten": False} if name == "wsmd" else {}  # whitening needs a fit
        return define("default" if name == "anchored" else name, **usual | self._options)


def _columns(sentences_a: Sequence[str], sentences_b: Sequence[str]) -> dict[str, np.ndarray]:
    first, second = checked_texts(sentences_a, "sentences_a"), checked_texts(sentences_b, "sentences_b")
    if len(first) != len(second):
        raise InputError(f"sentences_a has {len(first)} sentences but sentences_b has {len(second)}")
    sides = {"sentence1": np.array(first, object), "sentence2": np.array(second, object)}
    return {"row": np.arange(1, len(first) + 1), **sides}


def _vectors_name(vectors: Vectors | None) -> str | None:
    if not isinstance(vectors, str | Path):
        return None
    return str(vectors if is_model_table(vectors) else Path(vectors).expanduser().resolve())
