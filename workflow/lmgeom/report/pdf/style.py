"""The look that every figure shares: vector output, column width, colour-blind safe."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.text import Text

from lmgeom.files import StrPath
from lmgeom.outputs import write_output
from lmgeom.report.fonts import fonts_for

COLUMN_INCHES = 3.0  # fits the ACL style's 7.7 cm unscaled
# Okabe and Ito's palette
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442"]
_STYLE = {
    "font.family": "DejaVu Sans",
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "savefig.dpi": 200,
    "svg.hashsalt": "lmgeom",
    "text.parse_math": False,  # a "$" in a user's text is a dollar
}
_EXAMPLE = "From the bundled, model-written example"
_NO_FONT = (
    "□ is a character that no installed font has. Install one, such as\n"
    "Noto Sans CJK (fonts-noto-cjk), and draw this again."
)
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@contextmanager
def figure(
    target: StrPath, width: float = COLUMN_INCHES, height: float = 2.4, example: bool = False
) -> Iterator[Figure]:
    """Yield a figure to draw on, then save it in the format that `target` names."""
    with matplotlib.rc_context(_STYLE):
        canvas = Figure(figsize=(width, height), layout="constrained")
        yield canvas
        complete = _set_fonts(canvas.findobj(Text))
        if notes := [_EXAMPLE] * example + [_NO_FONT] * (not complete):
            canvas.suptitle("\n".join(notes), fontsize=6, color="0.4")
        picture, kind = BytesIO(), Path(target).suffix[1:].lower()
        canvas.savefig(picture, format=kind, metadata=_UNDATED.get(kind))
    write_output(picture.getvalue(), target)


def _set_fonts(texts: list[Text]) -> bool:
    """Whether every character found a font. Any other becomes a box."""
    files, missing = fonts_for("".join(text.get_text() for text in texts))
    for file in files[1:]:
        fontManager.addfont(file)
    families, boxes = [get_font(file).family_name for file in files], dict.fromkeys(map(ord, missing), "□")
    for text in texts:
        text.set(fontfamily=families, text=text.get_text().translate(boxes))
    return not missing
