"""Loading the part of a model that reads text."""

from collections.abc import Iterator
from contextlib import contextmanager
from inspect import signature

import torch
from transformers import AutoModel
from transformers.utils import logging

from lmgeom.encode.causes import cause_of
from lmgeom.encode.model import Model
from lmgeom.errors import InputError


def load_network(model: Model, dtype: torch.dtype) -> torch.nn.Module:
    """The network without its task heads; of an encoder-decoder, the encoder."""
    folder = model.folder
    logging.disable_progress_bar()
    try:
        # The load report lists the task heads, left out on purpose. What matters in it is refused below.
        with quietly():
            network, report = AutoModel.from_pretrained(
                folder,
                dtype=dtype,
                attn_implementation="eager",  # fused kernels never form the attention matrix
                trust_remote_code=False,
                output_loading_info=True,
                ignore_mismatched_sizes=True,
            )
    except Exception as error:  # each format's reader has its own kinds
        raise InputError(
            f"model {model.name!r} did not load from {folder} ({cause_of(error)}). "
            "If its files are damaged, copy or download them again."
        ) from error
    # Not by the config: that of a saved T5EncoderModel denies the decoder that AutoModel builds.
    halves = "decoder_input_ids" in signature(network.forward).parameters
    unused = ("pooler.", "decoder.") if halves else ("pooler.",)
    random = [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]
    if lacking := sorted(key for key in random if not key.startswith(unused)):
        raise InputError(
            f"model {model.name!r} lacks weights in the shape that its config.json states, such as "
            f"{lacking[0]}, which would be random. Save the whole model again with save_pretrained."
        )
    network.config.use_cache = False
    return (network.get_encoder() if halves else network).eval()


@contextmanager
def quietly() -> Iterator[None]:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
