"""A vector for each span, the mean of its subwords' hidden states, and the files that hold them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

import numpy as np

from lmgeom.arrays import ranges
from lmgeom.encode.sinks import past_the_sinks
from lmgeom.encode.spans import Inputs
from lmgeom.encode.store import check_whole, shard_folders
from lmgeom.files import StrPath, atomic, read_json, write_json

if TYPE_CHECKING:
    from lmgeom.encode.forward import Encoder


def pool(
    encoder: "Encoder", inputs: Inputs, layers: Sequence[int], shard: int = 0, shards: int = 1
) -> Iterator[tuple[np.ndarray, dict[int, np.ndarray]]]:
    """Yield some spans' numbers with their float32 vectors by hidden state, pooled on the device."""
    import torch

    inputs = past_the_sinks(encoder, inputs)
    order = np.argsort(inputs.source, kind="stable")
    bounds = np.searchsorted(inputs.source[order], np.arange(len(inputs.tokens) + 1))
    lengths = inputs.tokens.lengths
    for batch in encoder.run(inputs.tokens, layers, shard=shard, shards=shards):
        counts = bounds[batch.texts + 1] - bounds[batch.texts]
        spans = order[ranges(bounds[batch.texts], counts)]
        rows = np.repeat(np.arange(len(counts)), counts) * lengths[batch.texts].max()
        sizes = inputs.last[spans] - inputs.first[spans]
        subwords = torch.from_numpy(ranges(rows + inputs.first[spans], sizes)).to(encoder.device)
        offsets = torch.from_numpy(np.cumsum(sizes) - sizes).to(encoder.device)
        means = {
            layer: torch.nn.functional.embedding_bag(subwords, states.flatten(0, 1), offsets)
            for layer, states in batch.states.items()
        }
        yield spans, {layer: vectors.cpu().numpy() for layer, vectors in means.items()}


def write_pooled(batches: Iterator[tuple[np.ndarray, dict[int, np.ndarray]]], folder: StrPath) -> None:
    """Write `<hidden state>.f32`, a row a span, and which span each row is."""
    order, widths, files = [np.empty(0, np.int64)], {}, {}
    with atomic(folder) as draft, ExitStack() as stack:
        draft.mkdir()
        for spans, means in batches:
            order.append(spans)
            for layer, vectors in means.items():
                if layer not in files:
                    files[layer] = stack.enter_context(open(draft / f"{layer}.f32", "wb"))
                    widths[layer] = vectors.shape[1]
                files[layer].write(vectors.data)
        np.save(draft / "spans.npy", np.concatenate(order))
        write_json(widths, draft / "widths.json")


class SpanVectors:
    """The shards of one encoding. Rows are read and not mapped, so a job holds only those it is using."""

    def __init__(self, shards: StrPath | Sequence[StrPath]) -> None:
        self._folders = shard_folders(shards)
        orders = [np.load(folder / "spans.npy") for folder in self._folders]
        self._shard, self._row = np.empty((2, sum(map(len, orders))), np.int64)
        self._widths: dict[int, int] = {}
        for shard, (folder, order) in enumerate(zip(self._folders, orders, strict=True)):
            self._shard[order], self._row[order] = shard, np.arange(len(order))
            for layer, width in read_json(folder / "widths.json").items():
                check_whole(folder / f"{layer}.f32", 4 * len(order) * width)
                self._widths[int(layer)] = width
        self.layers = sorted(self._widths)

    def read(self, layer: int, spans: np.ndarray) -> np.ndarray:
        vectors = np.empty((len(spans), self._widths[layer]), np.float32)
        shard, row = self._shard[spans], self._row[spans]
        # A sentence's spans lie together, and are fetched by one read.
        starts = np.flatnonzero((np.diff(shard, prepend=-1) != 0) | (np.diff(row, prepend=-2) != 1))
        runs = np.stack([starts, np.append(starts, len(spans))[1:], row[starts]], axis=1)
        for number in np.unique(shard):
            path = self._folders[number] / f"{layer}.f32"
            with open(path, "rb") as file:
                for start, end, first in runs[shard[starts] == number].tolist():
                    file.seek(first * vectors.strides[0])
                    if file.readinto(vectors[start:end].data) < vectors[start:end].nbytes:
                        raise OSError(f"{path} was cut short while in use. Delete its folder and run again.")
        return vectors
