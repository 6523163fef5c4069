"""The forward pass, batched by length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from lmgeom.devices import choose_device, map_on
from lmgeom.encode.linear import pack_linear_layers
from lmgeom.encode.model import Model
from lmgeom.encode.network import load_network
from lmgeom.encode.tokens import Tokens
from lmgeom.encode.trial import Trial
from lmgeom.errors import InputError
from lmgeom.progress import bar

PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16, "float16": torch.float16}
# A CPU is fastest while a batch fits its cache; a GPU needs large batches to fill it.
_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}
_BATCH_PADDING = {"cpu": 80, "cuda": 16384}  # tokens that cost about what one more batch would


@dataclass(frozen=True)
class Batch:
    """Float32 tensors on the encoder's device, padded on the right."""

    texts: np.ndarray  # which texts, as positions in `Tokens`
    states: dict[int, torch.Tensor]  # hidden state -> (texts, tokens, width)
    attention: torch.Tensor  # (texts, heads, tokens, tokens), layer after layer


class Encoder:
    """A frozen model, loaded once."""

    def __init__(self, model: Model, device: str = "auto", precision: str = "float32") -> None:
        if precision not in PRECISIONS:
            raise InputError(f"precision must be one of {', '.join(PRECISIONS)}, not {precision!r}")
        self.model, self.precision, self.device = model, precision, choose_device(device)
        self._network = load_network(model, PRECISIONS[precision]).to(self.device)
        padding = getattr(self._network.config, "pad_token_id", None) or 0
        self._padding = padding if 0 <= padding < (model.embeddings or np.inf) else 0  # early Llamas have -1
        self._trial = Trial(self._network, model, self._padding)
        if self.device.type == "cpu" and precision == "float32":
            pack_linear_layers(self._network)
        self._reader, self._may_pad = self._trial.fastest_right_way()

    def word_table(self) -> np.ndarray:
        """The static vector of every token id, before positions are added."""
        return self._network.get_input_embeddings().weight.detach().float().cpu().numpy()

    def run(
        self,
        tokens: Tokens,
        states: Sequence[int],
        attention_layers: int = 0,
        shard: int = 0,
        shards: int = 1,
        threads: int | None = None,
    ) -> Iterator[Batch]:
        """Yield the given hidden states, and the attention of the first `attention_layers` layers.

        Shards share out whole batches, so a text meets the same round-off however many there are.
        """
        squares = sum(layer <= attention_layers for layer in self.model.attention_layers)
        self._trial.check_available(states, squares)
        padding = _BATCH_PADDING[self.device.type] if self._may_pad else 0
        batches = batch_by_length(tokens.lengths, _BATCH_TOKENS[self.device.type], padding)[shard::shards]

        def attempt(texts: np.ndarray) -> Batch | np.ndarray:
            try:
                return self._forward(tokens, texts, states, squares)
            except torch.OutOfMemoryError:
                if len(texts) == 1:
                    raise
                return texts

        total = sum(map(len, batches))
        with bar("encoding", "text", total=total) as progress:
            while batches:
                waiting, batches = batches[::-1], []
                for batch in map_on(self.device, attempt, waiting, threads):
                    if isinstance(batch, Batch):
                        yield batch
                        progress.update(len(batch.texts))
                    else:  # out of memory
                        batches += np.array_split(batch, 2)

    @torch.inference_mode()
    def _forward(self, tokens: Tokens, texts: np.ndarray, states: Sequence[int], squares: int) -> Batch:
        ids, mask = self._pad(tokens, texts)
        with torch.autocast(self.device.type, enabled=False):  # a caller's would override `precision`
            found, layers = self._reader.read(ids, mask, states, squares)
        attention = torch.cat(layers or [ids.new_empty(len(ids), 0, ids.shape[1], ids.shape[1])], dim=1)
        return Batch(texts, {state: found[state].float() for state in sorted(found)}, attention.float())

    def _pad(self, tokens: Tokens, texts: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        starts, ends = tokens.bounds[texts, None], tokens.bounds[texts + 1, None]
        places = starts + np.arange((ends - starts).max())
        mask = places < ends
        ids = np.where(mask, tokens.ids[np.minimum(places, ends - 1)], self._padding)
        return torch.from_numpy(ids).long().to(self.device), torch.from_numpy(mask).long().to(self.device)


def batch_by_length(lengths: np.ndarray, budget: int, padding: int) -> list[np.ndarray]:
    """Group the non-empty texts, shortest first, into batches of `budget` tokens, `padding` among them."""
    order = np.argsort(lengths, kind="stable")
    order = order[lengths[order] > 0]
    batches, end, ordered = [], len(order), lengths[order]
    while end:
        longest = int(ordered[end - 1])
        fitting = ordered[max(0, end - max(1, budget // longest)) : end]
        start = end - int(np.sum(np.cumsum(longest - fitting[::-1]) <= padding))
        batches.append(order[start:end])
        end = start
    return batches[::-1]
