"""Whole sentences' hidden states and attention, and the files that later jobs map them from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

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


def write_shard(encodings: Iterable[tuple[int, Encoding]], folder: StrPath) -> None:
    """Write `values.f32`, each sentence's states and then its attention, and an index into it."""
    index: dict = {"sentences": []}
    with atomic(folder) as draft:
        draft.mkdir()
        with open(draft / "values.f32", "wb") as file:
            for text, (states, attention) in encodings:
                index["sentences"].append((text, file.tell() // 4, attention.shape[1]))
                index["widths"] = [(state, values.shape[1]) for state, values in states.items()]
                index["heads"] = len(attention)
                file.writelines(np.ascontiguousarray(values).data for values in (*states.values(), attention))
        write_json(index, draft / "index.json")


def check_whole(file: Path, size: int) -> None:
    if (found := file.stat().st_size) < size:
        raise InputError(f"{file} is cut short, at byte {found} of {size}. Delete its folder and run again.")


class Store(Mapping[int, Encoding]):
    """The shards of one encoding, mapped and not read: sentence number -> `Encoding`."""

    def __init__(self, folders: Sequence[StrPath]) -> None:
        self._records: dict[int, tuple[np.ndarray, int]] = {}
        for folder in folders:
            index = read_json(Path(folder, "index.json"))
            if index["sentences"]:
                self._widths, self._heads = index["widths"], index["heads"]
                file, (_, start, n) = Path(folder, "values.f32"), index["sentences"][-1]
                size = start + n * sum(width for _, width in self._widths) + self._heads * n * n
                check_whole(file, 4 * size)
                values = np.asarray(np.memmap(file, np.float32, "r", shape=size))
                self._records |= {text: (values[start:], n) for text, start, n in index["sentences"]}

    def __getitem__(self, text: int) -> Encoding:
        values, n = self._records[text]
        states = {}
        for state, width in self._widths:
            states[state], values = values[: n * width].reshape(n, width), values[n * width :]
        return Encoding(states, values[: self._heads * n * n].reshape(self._heads, n, n))

    def __iter__(self) -> Iterator[int]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)
