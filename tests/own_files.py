"""The files that the manual's page on methods of one's own tells a user to save."""

import re

from tiny import ROOT


def save_own_files(folder):
    page = (ROOT / "docs" / "own-method.md").read_text(encoding="utf-8")
    for name, source in re.findall(r"as\s`(\w+\.py)`:\n\n```python\n(.*?)```", page, re.DOTALL):
        (folder / name).write_text(source, encoding="utf-8")
