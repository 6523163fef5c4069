"""Finding a model's files, and the facts about it that need no weights."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from lmgeom.encode.causes import cause_of
from lmgeom.encode.identity import Identity, digest_of, folder_digest, weights_digest
from lmgeom.encode.layout import network_files, weight_files
from lmgeom.encode.tensors import tensor_digests
from lmgeom.errors import InputError
from lmgeom.files import StrPath, read_json, write_json

DEFAULT_MODEL = "google-bert/bert-base-uncased"
_HEADLESS = re.compile("conv|linear|mamba|mlp|moe|recurrent")  # kinds of layer in hybrid decoders
_LFS_POINTER = b"version https://git-lfs"
# Scorer files hold a digest of this text's tokens, so it must never change.
_TOKENIZER_SAMPLE = (
    "The cat and I weren't in New York's café on 12 May 1984, nor was Quixote (a man of 東京)."
)
_THIRDS: dict[int | str, int] = {"early": 1, "late": 2, "last": 3}


@dataclass(frozen=True)
class Model:
    """A model as its user named it. `revision` is the hub commit, or None for a folder."""

    name: str
    revision: str | None
    layers: int
    heads: int
    width: int
    positions: int | None
    embeddings: int | None  # how many token ids it can take
    attention_layers: tuple[int, ...]  # those that have heads, counted from 1
    architecture: str  # transformers' `model_type`
    is_decoder: bool
    _fetched_to: str | None = field(default=None, compare=False, repr=False)
    _record: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def fetch(cls, name: StrPath = DEFAULT_MODEL, revision: str | None = None) -> "Model":
        """Take a folder as it is, or download a Hugging Face model into the hub's usual cache."""
        from transformers import AutoConfig

        from lmgeom.encode.hub import download

        name, local = str(name), Path(name).expanduser()
        folder = local.resolve() if local.is_dir() else download(name, revision)
        try:
            whole = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            config = whole.get_text_config()
            heads = 0 if whole.model_type == "fnet" else config.num_attention_heads
            shape = int(config.num_hidden_layers), int(heads), int(config.hidden_size)
        except Exception as error:  # a config's own validation raises several kinds
            raise InputError(
                f"model {name!r} is not a transformer that loads without running its own code "
                f"({cause_of(error)}). Check its config.json, or use another model."
            ) from error
        _check_files(name, folder)
        return cls(
            name,
            None if local.is_dir() else folder.name,
            *shape,
            positions=getattr(config, "max_position_embeddings", None),
            embeddings=getattr(config, "vocab_size", None),
            attention_layers=_attention_layers(config) if heads else (),
            architecture=whole.model_type,
            is_decoder=_is_decoder(whole),
            _fetched_to=str(folder),
        )

    @classmethod
    def load(cls, path: StrPath) -> "Model":
        """Open a record from `save`. The model's own files are looked for when first needed."""
        record = read_json(path)
        record["attention_layers"] = tuple(record["attention_layers"])
        return cls(**{fact: record[fact] for fact in _facts()}, _record=record)

    def save(self, path: StrPath) -> None:
        """Record the model by its name and contents, so that the record holds wherever it is moved."""
        contents = None if self.revision else folder_digest(self.folder)
        facts = {fact: getattr(self, fact) for fact in _facts()}
        identity = self.identity.to_dict()
        tensors = identity.pop("tensors")  # too long for a provenance, which quotes the identity
        write_json(facts | {"identity": identity, "contents": contents, "tensors": tensors}, path)

    @cached_property
    def folder(self) -> str:
        """Where the files are on this machine. It never takes the network to tell."""
        if self._fetched_to:
            return self._fetched_to
        if self.revision:
            from lmgeom.encode.hub import cached

            return str(cached(self.name, self.revision))
        folder = Path(self.name).expanduser().resolve()
        if not folder.is_dir():
            raise InputError(f"model {self.name!r} is not at {folder}. Put it back, or name its new place.")
        if folder_digest(folder) != self._record["contents"]:
            raise InputError(
                f"the files of model {self.name!r} in {folder} have changed since the run began. "
                "Run again to use the new ones."
            )
        return str(folder)

    @cached_property
    def identity(self) -> Identity:
        if self._record:
            return Identity.from_dict(self._record["identity"] | {"tensors": self._record["tensors"]})
        backend = self.pretrained_tokenizer.backend_tokenizer
        tokenizer = digest_of([backend.get_vocab_size(), backend.encode(_TOKENIZER_SAMPLE).ids])
        weights, tensors = weights_digest(self.folder), partial(tensor_digests, self.folder)
        return Identity(self.layers, self.heads, self.width, weights, tokenizer, self.revision, tensors)

    @cached_property
    def pretrained_tokenizer(self) -> Any:
        """Transformers' own, set never to cut or pad. `Tokenizer` is the way to use it."""
        from transformers import AutoTokenizer

        folder = self.folder
        try:
            loaded = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            backend = loaded.backend_tokenizer
        except Exception as error:  # the tokenizers library raises no narrower kind
            raise InputError(
                f"model {self.name!r} has no tokenizer that gives character offsets ({cause_of(error)}). "
                "Save one that has a tokenizer.json in the same folder."
            ) from error
        if backend.get_vocab_size() <= len(loaded.all_special_ids):
            raise InputError(f"model {self.name!r} has no vocabulary; save its tokenizer in the same folder")
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True  # "[SEP]" in a user's text is text
        return loaded

    def hidden_state(self, state: int | str, setting: str = "hidden state") -> int:
        """Check a hidden state's number; "early", "late" and "last" are one, two and three thirds up."""
        if state in _THIRDS:
            return round(_THIRDS[state] * self.layers / 3)
        if not isinstance(state, int) or not 0 <= state <= self.layers:
            raise InputError(f"{setting}: {self.name} has hidden states 0 to {self.layers}, not {state}")
        return state

    def head_index(self, label: str, setting: str = "heads") -> int:
        """The position of head "layer/head", both counted from 1, among all the model's heads."""
        layer, _, head = label.partition("/")
        if not (
            layer.isdecimal()
            and head.isdecimal()
            and int(layer) in self.attention_layers
            and 1 <= int(head) <= self.heads
        ):
            held = f"heads 1/1 to {self.layers}/{self.heads}"
            if not self.attention_layers:
                held = "no heads"
            elif len(self.attention_layers) < self.layers:
                held = f"heads 1 to {self.heads} in layers {list(self.attention_layers)} only"
            raise InputError(f"{setting}: {self.name} has {held}, not {label}")
        return self.attention_layers.index(int(layer)) * self.heads + int(head) - 1

    def depth(self, heads: Iterable[str]) -> int:
        """How many layers it takes to reach all of these heads."""
        return max((self.attention_layers[self.head_index(head) // self.heads] for head in heads), default=0)

    def head_labels(self, layers: int | None = None) -> list[str]:
        """Every head of the first `layers` layers, in the order of `head_index`."""
        within = (layer for layer in self.attention_layers if layers is None or layer <= layers)
        return [f"{layer}/{head + 1}" for layer in within for head in range(self.heads)]


def _attention_layers(config: Any) -> tuple[int, ...]:
    kinds = getattr(config, "layer_types", None) or getattr(config, "layers_block_type", None) or []
    headless = {layer for layer, kind in enumerate(kinds, 1) if _HEADLESS.search(str(kind))}
    return tuple(layer for layer in range(1, config.num_hidden_layers + 1) if layer not in headless)


def _is_decoder(config: Any) -> bool:
    from transformers.models.auto import modeling_auto as tasks

    kinds = {config.model_type, config.get_text_config().model_type}
    # Many encoders can be made to generate too.
    encoders = {"xlnet", "bert-generation", *tasks.MODEL_FOR_MASKED_LM_MAPPING_NAMES}
    generates = not kinds.isdisjoint(tasks.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES)
    return generates and kinds.isdisjoint(encoders) and not config.is_encoder_decoder


def _facts() -> list[str]:
    return [fact.name for fact in fields(Model) if fact.compare]


def _check_files(name: str, folder: Path) -> None:
    files = network_files(folder)
    if not files:
        raise InputError(
            f"model {name!r} has no PyTorch or safetensors weights; save them with save_pretrained"
        )
    for file in files:
        if not file.is_file():
            raise InputError(f"model {name!r} lacks {file.name}. Copy or download it again.")
    for file in (*weight_files(folder), *folder.glob("tokenizer.json"), *folder.glob("*.model")):
        with open(file, "rb") as contents:
            if contents.read(len(_LFS_POINTER)) == _LFS_POINTER:
                raise InputError(
                    f"model {name!r}: {file.relative_to(folder)} is a Git LFS pointer, not the file itself. "
                    f"Run `git lfs pull` in {folder}."
                )
