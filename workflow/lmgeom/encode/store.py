"""Whole sentences' hidden states and attention, and the files that later jobs map them from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lmgeom.encode.tokens import Tokens
from lmgeom.errors import InputError
from lmgeom.files import StrPath, atomic, read_json, write_json

if TYPE_CHECKING:
    from lmgeom.encode.forward import Batch


class Encoding(NamedTuple):
    """One sentence, in float32."""

    states: dict[int, np.ndarray]  # hidden state -> (tokens, width)
    attention: np.ndarray  # (heads, tokens, tokens), layer after layer


def unpad(
    batches: Iterable["Batch"], tokens: Tokens, leave_on_gpu: bool = False
) -> Iterator[tuple[int, Encoding]]:
    """Take an encoder's batches apart into sentences: NumPy arrays, but for attention left on a GPU."""
    import torch

    lengths = tokens.lengths
    for batch in batches:
        states = {state: values.cpu().numpy() for state, values in batch.states.items()}
        attention, compact = batch.attention, torch.Tensor.contiguous
        if not (leave_on_gpu and attention.is_cuda):
            attention, compact = attention.cpu().numpy(), np.ascontiguousarray
        for place, text in enumerate(batch.texts.tolist()):
            n = lengths[text]
            own_states = {state: values[place, :n] for state, values in states.items()}
            yield text, Encoding(own_states, compact(attention[place, :, :n, :n]))


def write_shard(
    encodings: Iterable[tuple[int, Encoding]], folder: StrPath, heads: list[int] | None = None
) -> None:
    """Write `values.f32`, each sentence's states and then its attention, and an index into it.

    Of the attention, only `heads` are kept, if given.
    """
    index: dict = {"sentences": []}
    with atomic(folder) as draft:
        draft.mkdir()
        with open(draft / "values.f32", "wb") as file:
            for text, (states, attention) in encodings:
                heads = list(range(len(attention))) if heads is None else heads
                kept = attention if len(heads) == len(attention) else attention[heads]
                index["sentences"].append((text, file.tell() // 4, attention.shape[1]))
                index["widths"] = [(state, values.shape[1]) for state, values in states.items()]
                file.writelines(np.ascontiguousarray(values).data for values in (*states.values(), kept))
        write_json(index | {"heads": heads}, draft / "index.json")


def shard_folders(shards: StrPath | Sequence[StrPath]) -> list[Path]:
    """The folders given, or those that a `shards.json` lists beside itself."""
    if isinstance(shards, str | Path):
        return [Path(shards).with_name(name) for name in read_json(shards)]
    return list(map(Path, shards))


def check_whole(file: Path, size: int) -> None:
    if (found := file.stat().st_size) < size:
        raise InputError(f"{file} is cut short, at byte {found} of {size}. Delete its folder and run again.")


class _SomeHeads:
    """Attention of which only some heads are stored, indexed as if all were."""

    def __init__(self, values: np.ndarray, places: dict[int, int]) -> None:
        self._values, self._places = values, places

    def __getitem__(self, heads: slice | list[int]) -> np.ndarray:
        wanted = range(heads.stop)[heads] if isinstance(heads, slice) else heads
        return self._values[[self._places[head] for head in wanted]]


class Store(Mapping[int, Encoding]):
    """The shards of one encoding, mapped and not read: sentence number -> `Encoding`."""

    def __init__(self, shards: StrPath | Sequence[StrPath]) -> None:
        self._records: dict[int, tuple[np.ndarray, int]] = {}
        for folder in shard_folders(shards):
            index = read_json(folder / "index.json")
            if index["sentences"]:
                self._widths = index["widths"]
                self._heads = {head: place for place, head in enumerate(index["heads"])}
                self._has_gaps = index["heads"] != list(range(len(self._heads)))
                file, (_, start, n) = folder / "values.f32", index["sentences"][-1]
                size = start + n * sum(width for _, width in self._widths) + len(self._heads) * n * n
                check_whole(file, 4 * size)
                values = np.asarray(np.memmap(file, np.float32, "r", shape=size))
                self._records |= {text: (values[start:], n) for text, start, n in index["sentences"]}

    def __getitem__(self, text: int) -> Encoding:
        values, n = self._records[text]
        states = {}
        for state, width in self._widths:
            states[state], values = values[: n * width].reshape(n, width), values[n * width :]
        attention: Any = values[: len(self._heads) * n * n].reshape(len(self._heads), n, n)
        if self._has_gaps:
            attention = _SomeHeads(attention, self._heads)
        return Encoding(states, attention)

    def __iter__(self) -> Iterator[int]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)
