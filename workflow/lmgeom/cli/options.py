"""Options that several commands take."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lmgeom.errors import InputError
from lmgeom.outputs import write_output

if TYPE_CHECKING:
    import pandas as pd

Model = Annotated[
    str | None,
    typer.Option(
        help="A Hugging Face name or a folder.", show_default="BERT-base uncased; for general, its own"
    ),
]
Revision = Annotated[str | None, typer.Option(help="The model's branch, tag or commit.")]
Device = Annotated[str, typer.Option(help="auto, cpu or cuda.")]
Precision = Annotated[str, typer.Option(help="Of the forward pass: float32, bfloat16 or float16.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", readable=False, help="Write here, not to standard output.")
]
Columns = Annotated[
    str | None,
    typer.Option(
        help="The file's names for sentence1, sentence2, id, label, score, group or category, such as "
        "sentence1=hyp,sentence2=ref; or their positions from 1, if it has no header."
    ),
]


def emit(table: "pd.DataFrame", output: Path | None) -> None:
    from lmgeom.frames import to_tsv

    write_output(to_tsv(table).encode(), output)


def model_folder(model: str | None) -> Path:
    """Where a model's files are or will be, without fetching it: an input for `check_outputs`."""
    from huggingface_hub.constants import HF_HUB_CACHE

    from lmgeom.encode.model import DEFAULT_MODEL

    name = model or DEFAULT_MODEL
    local = Path(name).expanduser()
    return local if local.is_dir() else Path(HF_HUB_CACHE, "--".join(["models", *name.split("/")]))


def parse_columns(text: str | None) -> dict[str, str | int] | None:
    """`--columns` as `read_pairs` takes it. A number is a position."""
    if text is None:
        return None
    columns: dict[str, str | int] = {}
    for item in re.split(r",(?=[^,=]*=)", text):  # a column's own name may hold a comma
        ours, _, theirs = map(str.strip, item.partition("="))
        if not theirs or ours in columns:
            raise InputError(
                f"--columns {text!r} must give each name once, as in sentence1=hyp,sentence2=ref "
                "or, for a file with no header, sentence1=2,sentence2=3"
            )
        columns[ours] = int(theirs) if re.fullmatch(r"-?\d{1,9}", theirs) else theirs
    return columns
