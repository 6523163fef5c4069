"""Which installed fonts can print a text."""

from contextlib import suppress
from pathlib import Path

from matplotlib.font_manager import findfont, findSystemFonts, get_font


def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """Font files that together have its characters, Matplotlib's own first; and the characters none has."""
    files: list[str] = [findfont("DejaVu Sans")]
    missing = {char for char in text if not char.isspace()}
    missing -= _held(files[0], missing)
    # Matplotlib's own list of fonts is cached, and would not show one that the user has just installed.
    held = (
        {file: _held(file, missing) for file in sorted(findSystemFonts(), key=_plainest)} if missing else {}
    )
    while missing & set().union(*held.values()):
        files.append(max(held, key=lambda file: len(held[file] & missing)))
        missing -= held[files[-1]]
    return files, missing


def _held(file: str, characters: set[str]) -> set[str]:
    with suppress(OSError, RuntimeError):  # such as a font of bitmaps
        font = get_font(file)
        if font.scalable and "lastresort" not in font.postscript_name.lower():  # which draws only boxes
            return {char for char in characters if font.get_char_index(ord(char))}
    return set()


def _plainest(file: str) -> tuple:
    name = Path(file).name.lower()
    return "sans" not in name, "regular" not in name, len(name), name
