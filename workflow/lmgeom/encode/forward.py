"""The forward pass, batched by length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel
from transformers.utils import logging

from lmgeom.devices import choose_device, map_on
from lmgeom.encode.linear import pack_linear_layers
from lmgeom.encode.model import Model
from lmgeom.encode.taps import Taps
from lmgeom.encode.tokens import Tokens
from lmgeom.errors import InputError

PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16, "float16": torch.float16}
# A CPU is fastest while a batch fits its cache; a GPU needs large batches to fill it.
_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}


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
        self._network = _load(model, PRECISIONS[precision]).to(self.device)
        if self.device.type == "cpu" and precision == "float32":
            pack_linear_layers(self._network)
        self._taps = Taps(self._network, model)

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
        batches = batch_by_length(tokens.lengths, _BATCH_TOKENS[self.device.type])[shard::shards]

        def attempt(texts: np.ndarray) -> Batch | np.ndarray:
            try:
                return self._forward(tokens, texts, states, attention_layers)
            except torch.OutOfMemoryError:
                if len(texts) == 1:
                    raise
                return texts

        total = sum(map(len, batches))
        with tqdm(total=total, desc="encoding", unit="text", delay=2, leave=False) as progress:
            while batches:
                waiting, batches = batches[::-1], []
                for batch in map_on(self.device, attempt, waiting, threads):
                    if isinstance(batch, Batch):
                        yield batch
                        progress.update(len(batch.texts))
                    else:  # out of memory
                        batches += np.array_split(batch, 2)

    @torch.inference_mode()
    def _forward(self, tokens: Tokens, texts: np.ndarray, states: Sequence[int], depth: int) -> Batch:
        ids, mask = self._pad(tokens, texts)
        found, layers = self._taps.read(ids, mask, states, depth)
        attention = torch.cat(layers or [ids.new_empty(len(ids), 0, ids.shape[1], ids.shape[1])], dim=1)
        return Batch(texts, {state: found[state].float() for state in sorted(found)}, attention.float())

    def _pad(self, tokens: Tokens, texts: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        starts, ends = tokens.bounds[texts, None], tokens.bounds[texts + 1, None]
        places = starts + np.arange((ends - starts).max())
        mask = places < ends
        padding = getattr(self._network.config, "pad_token_id", None) or 0
        ids = np.where(mask, tokens.ids[np.minimum(places, ends - 1)], padding)
        return torch.from_numpy(ids).long().to(self.device), torch.from_numpy(mask).long().to(self.device)


def batch_by_length(lengths: np.ndarray, budget: int) -> list[np.ndarray]:
    """Group the non-empty texts, shortest first, so that a padded batch has about `budget` tokens."""
    order = np.argsort(lengths, kind="stable")
    order = order[lengths[order] > 0]
    batches, end = [], len(order)
    while end:
        start = max(0, end - max(1, budget // int(lengths[order[end - 1]])))
        batches.append(order[start:end])
        end = start
    return batches[::-1]


def _load(model: Model, dtype: torch.dtype) -> torch.nn.Module:
    # The load report lists the pre-training heads that are left out on purpose; the check below
    # refuses the one thing in it that matters.
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        network, report = AutoModel.from_pretrained(
            model.folder,
            dtype=dtype,
            attn_implementation="eager",  # fused kernels never form the attention matrix
            trust_remote_code=False,
            output_loading_info=True,
        )
    except (OSError, ValueError) as error:
        raise InputError(f"model {model.name!r} did not load from {model.folder}: {error}") from error
    finally:
        logging.set_verbosity(verbosity)
    missing = sorted(key for key in report["missing_keys"] if not key.startswith(("pooler.", "decoder.")))
    if missing:
        raise InputError(f"model {model.name!r} lacks weights, such as {missing[0]}, which would be random")
    network.config.use_cache = False
    return (network.get_encoder() if network.config.is_encoder_decoder else network).eval()
