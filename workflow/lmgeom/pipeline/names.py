"""Users' names for things, as parts of paths."""

import re


def path_name(name: str) -> str:
    """`name` without what a shell, a scheduler or Snakemake would act on: `PAWS-X (de)` is `PAWS-X_de`.

    Different names can give the same result, so check a list of them for repeats.
    """
    words = re.findall(r"[\w.+-]+", name)
    return "_".join(words).lstrip(".-").encode()[-100:].decode(errors="ignore") or "_"
