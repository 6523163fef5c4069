"""A method with every choice made: what a scorer file holds, and how it turns terms into distances."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np
import pandas as pd

from lmgeom.encode.model import Model
from lmgeom.errors import InputError
from lmgeom.files import StrPath, read_json, write_text
from lmgeom.paraphrase.methods import Measure, Method
from lmgeom.paraphrase.points import Space
from lmgeom.paraphrase.regression import Linear
from lmgeom.paraphrase.selection import candidates
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.statistics import Statistics
from lmgeom.paraphrase.terms import PairTerms, Terms, merge

FORMAT, VERSION = "lmgeom scorer", 1


@dataclass(frozen=True)
class Recipe:
    method: Method
    model: str | None = None
    revision: str | None = None
    vectors: str | None = None
    lowercase: bool = True  # text is lower-cased before it is looked up in `vectors`
    origin: str = ""  # in words, where the choices come from
    heads: tuple[str, ...] = ()
    alphas: tuple[float, ...] = ()  # one for each head; the distances at these are averaged
    linear: Linear | None = None  # takes the place of `alphas` in the fitted method
    dev: dict = field(default_factory=dict)  # how it did on the pairs that chose it
    statistics: Statistics = field(default_factory=Statistics)

    def pair_terms(self, measure: Measure, sentences: Sentences) -> PairTerms:
        space = Space(measure, sentences, self.statistics)
        if not measure.uses_attention:
            return PairTerms(space)
        assert sentences.model is not None
        # With nothing chosen yet, these are the terms for the whole grid.
        alphas = sorted(set(self.alphas or self.method.alphas)) if measure.solves_each_alpha else ()
        return PairTerms(space, [sentences.model.head_index(head) for head in self.heads], alphas)

    def terms(self, sentences: Sentences, pairs: np.ndarray, threads: int | None = None) -> Terms:
        return merge(
            [self.pair_terms(measure, sentences).over(pairs, threads) for measure in self.method.measures]
        )

    def distance(self, terms: Terms, pairs: np.ndarray) -> np.ndarray:
        """Each pair's, or NaN if it has a reason."""
        if self.linear:
            distance = np.logaddexp(0, -np.nan_to_num(self.linear.score(terms)))  # -log(probability)
        elif self.heads:
            grid = sorted(set(self.alphas))
            distance = candidates(terms, grid)[
                range(len(self.heads)), np.searchsorted(grid, self.alphas)
            ].mean(axis=0)
        else:
            distance = terms["word"]
        return np.where(terms["reason"] != "", np.nan, np.where(pairs[:, 0] == pairs[:, 1], 0.0, distance))

    def distances(self, terms: Terms, pairs: np.ndarray) -> pd.DataFrame:
        """The columns `distance`, `probability` if this recipe gives one, `reason` and `converged`."""
        columns = {"distance": self.distance(terms, pairs)}
        if self.linear and self.linear.binary:
            columns["probability"] = np.exp(-columns["distance"])
        return pd.DataFrame(columns | {"reason": terms["reason"].tolist(), "converged": terms["capped"] == 0})

    def choices(self) -> str:
        """As the slides write them: layer/head/α."""
        if self.linear:
            return f"weights over {len(self.heads)} heads"
        if len(self.heads) > 5 and len(set(self.alphas)) == 1:
            return f"{len(self.heads)} heads, α {self.alphas[0]:g}"
        return " ".join(f"{head}/{alpha:g}" for head, alpha in zip(self.heads, self.alphas, strict=True))

    def save(self, path: StrPath) -> None:
        fields = {"format": FORMAT, "version": VERSION, **vars(self)}
        fields["method"], fields["statistics"] = self.method.to_dict(), self.statistics.to_dict()
        fields["linear"] = asdict(self.linear) if self.linear else None
        lines = (
            f" {json.dumps(k)}: {json.dumps(v, ensure_ascii=False, allow_nan=False)}"
            for k, v in fields.items()
        )
        write_text("{\n" + ",\n".join(lines) + "\n}\n", path)

    @classmethod
    def load(cls, path: StrPath) -> "Recipe":
        try:
            fields = read_json(path)
            if fields.pop("format") != FORMAT:
                raise ValueError("its format is something else")
            version = fields.pop("version")
            if version > VERSION:
                raise ValueError(f"it has version {version}, and this lmgeom reads up to {VERSION}: upgrade")
            fields["method"] = Method.from_dict(fields["method"])
            fields["statistics"] = Statistics.from_dict(fields["statistics"])
            fields["linear"] = Linear(**fields["linear"]) if fields["linear"] else None
            recipe = cls(**fields | {"heads": tuple(fields["heads"]), "alphas": tuple(fields["alphas"])})
            given = len(recipe.linear.weights) - 2 if recipe.linear else len(recipe.alphas)
            if given != len(recipe.heads):
                raise ValueError("it needs one α or weight for each head")
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path} is not a scorer file as `lmgeom fit` writes them ({error})") from error
        return recipe


def draft(method: Method, model: Model | None, heads: Sequence[str] | None = None) -> Recipe:
    """A recipe with no choice made: `heads`, or else all the model's, are its candidates."""
    if model is None or not method.uses_model:
        return Recipe(method, model.name if model else None, model.revision if model else None)
    if isinstance(heads, str) or (heads is not None and not len(heads)):
        raise InputError(f"heads must be a list such as ['1/9', '1/11'], not {heads!r}")
    labels = model.head_labels()
    if heads is not None:
        labels = [labels[index] for index in sorted(set(map(model.head_index, heads)))]
    name = model.name if model.revision else model.folder
    return Recipe(method, name, model.revision, heads=tuple(labels) if method.max_heads else ())
