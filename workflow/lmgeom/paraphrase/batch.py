"""What a method's terms are computed from: a few pairs at once, or one at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lmgeom.encode.model import Model
from lmgeom.encode.pooling import Pooling
from lmgeom.encode.tokens import SPECIAL
from lmgeom.errors import InputError
from lmgeom.paraphrase.heads import members
from lmgeom.paraphrase.method import WordMethod
from lmgeom.paraphrase.sentences import Sentences
from lmgeom.paraphrase.words import Words
from lmgeom.transport.bags import Plans

if TYPE_CHECKING:
    from lmgeom.paraphrase.recipe import Recipe


class Batch:
    """A few pairs. `pairs` holds positions in `texts`, the lower first, even if it was `swapped` there."""

    def __init__(self, recipe: "Recipe", sentences: Sentences, pairs: np.ndarray) -> None:
        self.recipe, self.sentences, self.swapped = recipe, sentences, pairs[:, 0] > pairs[:, 1]
        self.numbers, self.pairs = np.unique(np.sort(pairs, axis=1), return_inverse=True)  # in `sentences`
        self.texts = [sentences.texts[number] for number in self.numbers.tolist()]
        self._words = None
        if isinstance(recipe.method, WordMethod):
            self._words = Words(recipe.method, recipe.statistics, sentences, self.numbers)
        self._plans: Plans | None = None
        self._summaries: list = []

    def __iter__(self) -> Iterator["Pair"]:
        return (Pair(self, place) for place in range(len(self.pairs)))

    def keep(self, usable: np.ndarray) -> None:
        self.pairs, self.swapped = self.pairs[usable], self.swapped[usable]

    @property
    def model(self) -> Model:
        if self.sentences.model is None:
            raise InputError(f"{self.recipe.method.name} must name `states`, or have heads, to use the model")
        return self.sentences.model

    @property
    def words(self) -> Words:
        if self._words is None:
            raise InputError(
                f"{self.recipe.method.name} must derive from WordMethod for weights, costs and plans"
            )
        return self._words

    @property
    def plans(self) -> Plans:
        # Not a cached_property, whose lock in Python 3.11 would let one thread solve at a time.
        self._plans = self._plans or self.words.match(self.pairs)
        return self._plans

    @property
    def alphas(self) -> list[float]:
        """Those chosen, or with nothing chosen yet the whole grid."""
        return sorted(set(self.recipe.alphas or getattr(self.recipe.method, "alphas", ())))

    def state(self, text: int, state: int | str) -> np.ndarray:
        """(tokens, width). A token that the model cannot read is near only to one of the same characters."""
        return _read_only(self.sentences.state(int(self.numbers[text]), state))

    def attention(self, text: int, anywhere: bool = False) -> Any:
        """(heads, tokens, tokens), for the recipe's heads. With `anywhere` it may be a tensor on a GPU."""
        heads = self.sentences.encodings[int(self.numbers[text])].attention[self._heads.taken]
        return (
            heads if anywhere else _read_only(heads if isinstance(heads, np.ndarray) else heads.cpu().numpy())
        )

    def summaries(self) -> list:
        """What the method keeps of each text: made once, or taken from a search that holds them all."""
        if held := self.sentences.summaries:
            return [held[number] for number in self.numbers.tolist()]
        self._summaries = self._summaries or self.recipe.method.summarise(self)
        return self._summaries

    def by_candidate(self, values: np.ndarray) -> np.ndarray:
        """(pairs, heads, ...) as (pairs, the recipe's heads and layers, ...)."""
        groups = self._heads.groups
        if all(len(group) == 1 for group in groups):
            return values[:, [group[0] for group in groups]]
        return np.stack([values[:, group].mean(axis=1) for group in groups], axis=1)

    def sentence_vectors(self) -> np.ndarray:
        """A row a text, pooled as the model declares."""
        encodings, pool = self.sentences.encodings, pooling_of(self.model)
        return np.array([pool(encodings[text].states[self.model.layers]) for text in self.numbers.tolist()])

    def cosine_distances(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """For a vector of each side of each pair. It is at least the share of edits that the model misses."""
        return np.maximum(
            np.sum((unit_rows(first) - unit_rows(second)) ** 2, axis=1) / 2, self.hidden_share()
        )

    def hidden_share(self) -> np.ndarray:
        """For each pair, the token edits between its texts that the model cannot see, over the length."""
        tokens = self.sentences.tokens
        if tokens is None or not self.recipe.method.uses_model:
            return np.zeros(len(self.pairs))
        return self.sentences.unread.hidden_share(tokens, self.numbers[self.pairs])

    @property
    def _heads(self) -> "_Heads":
        return _layout(self.model, self.recipe.heads)


@dataclass(frozen=True)
class Pair:
    """Two sentences, of `n` and `m` tokens. What is not a matrix between them comes as two, one for each."""

    batch: Batch
    place: int

    @property
    def sides(self) -> list[int]:
        return self.batch.pairs[self.place].tolist()

    @property
    def swapped(self) -> bool:
        """Whether the user gave the two in the other order."""
        return bool(self.batch.swapped[self.place])

    @property
    def texts(self) -> list[str]:
        return [self.batch.texts[side] for side in self.sides]

    @property
    def attention(self) -> list[np.ndarray]:
        """(heads, n, n) and (heads, m, m)."""
        if not self.batch.recipe.heads:
            raise InputError(f"{self.batch.recipe.method.name} must derive from HeadMethod for attention")
        return [self.batch.attention(side) for side in self.sides]

    @property
    def special(self) -> list[np.ndarray]:
        """Which tokens are [CLS], [SEP] and their kind."""
        tokens = self.batch.sentences.tokens
        assert tokens is not None
        return [tokens.words[tokens.of(number)] == SPECIAL for number in self.batch.numbers[self.sides]]

    @property
    def weights(self) -> list[np.ndarray]:
        bags = self.batch.words.bags
        return [_read_only(bags.weights[bags.of(side)]) for side in self.sides]

    @property
    def cost(self) -> np.ndarray:
        """(n, m)."""
        return self.batch.words.cost(*self.sides)

    @property
    def plan(self) -> np.ndarray:
        """(n, m): the weight that the cheapest plan moves from each token to each."""
        plans, plan = self.batch.plans, np.zeros([len(weights) for weights in self.weights])
        own = slice(*plans.bounds[self.place : self.place + 2])
        plan[plans.rows[own], plans.columns[own]] = plans.mass[own]
        return plan

    def state(self, state: int | str) -> list[np.ndarray]:
        """(n, width) and (m, width), for one of the method's `states`."""
        method, number = self.batch.recipe.method, self.batch.model.hidden_state
        if number(state) not in map(number, method.states):
            raise InputError(f"{method.name} must list {state!r} in its property `states` to read it")
        return [self.batch.state(side, state) for side in self.sides]


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


_poolings: dict[tuple[Model, str], Pooling] = {}


def pooling_of(model: Model) -> Pooling:
    key = (model, model.folder)
    return _poolings.get(key) or _poolings.setdefault(key, Pooling(model))


def _read_only(values: np.ndarray) -> np.ndarray:
    """Other pairs share these, so a method must not change them in place."""
    view = values.view()
    view.flags.writeable = False
    return view


class _Heads(NamedTuple):
    taken: slice | list[int]  # of the model's
    groups: list[list[int]]  # where each candidate's lie among those


@cache
def _layout(model: Model, candidates: tuple[str, ...]) -> _Heads:
    groups = [members(model, candidate) for candidate in candidates]
    heads = list(dict.fromkeys(head for group in groups for head in group))
    place = {head: i for i, head in enumerate(heads)}
    chosen = slice(len(heads)) if heads == list(range(len(heads))) else heads  # a slice copies nothing
    return _Heads(chosen, [[place[head] for head in group] for group in groups])
