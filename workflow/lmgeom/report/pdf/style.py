"""The look that every figure shares: vector output, column width, colour-blind safe."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from lmgeom.files import StrPath
from lmgeom.outputs import write_output

COLUMN_INCHES = 3.0  # fits the ACL style's 7.7 cm unscaled
# Okabe and Ito's palette
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442"]
_STYLE = {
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
# Matplotlib's own font has no Chinese, Japanese or Korean; these come with Linux, macOS and Windows.
_FALLBACK_FONTS = (
    "Noto Sans CJK JP",
    "Droid Sans Fallback",
    "Hiragino Sans",
    "Arial Unicode MS",
    "Yu Gothic",
    "Microsoft YaHei",
    "Malgun Gothic",
)
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@contextmanager
def figure(
    target: StrPath, width: float = COLUMN_INCHES, height: float = 2.4, example: bool = False
) -> Iterator[Figure]:
    """Yield a figure to draw on, then save it in the format that `target` names."""
    installed = set(get_font_names())
    fonts = ["DejaVu Sans", *(font for font in _FALLBACK_FONTS if font in installed)]
    with matplotlib.rc_context(_STYLE | {"font.family": fonts}):
        canvas = Figure(figsize=(width, height), layout="constrained")
        if example:
            canvas.suptitle("From the bundled, model-written example", fontsize=6, color="0.4")
        yield canvas
        picture, kind = BytesIO(), Path(target).suffix[1:].lower()
        canvas.savefig(picture, format=kind, metadata=_UNDATED.get(kind))
    write_output(picture.getvalue(), target)
