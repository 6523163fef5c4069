"""Drawing one pair: its two sentences, and the links between their tokens."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.lines import Line2D

from lmgeom.errors import InputError
from lmgeom.files import StrPath
from lmgeom.paraphrase.alignment import Alignment
from lmgeom.report.alignment_text import text_width
from lmgeom.report.pdf.style import COLOURS, figure

FORMATS = (".pdf", ".svg", ".png")
_FAINT = (
    0.1  # links with less than this share of both their tokens' weight are slivers left by unequal weights
)
_COLOURS = LinearSegmentedColormap.from_list("disagreement", [COLOURS[0], "0.75", COLOURS[1]])


def check_format(target: StrPath) -> None:
    if Path(target).suffix.lower() not in FORMATS:
        raise InputError(f"{target}: the name must end in one of {', '.join(FORMATS)}")


def strong_links(alignment: Alignment) -> pd.DataFrame:
    links = alignment.links.query("a >= 0 and b >= 0")
    share = np.maximum(*(links["mass"] / links.groupby(side)["mass"].transform("sum") for side in "ab"))
    return links[share >= _FAINT]


def draw_alignment(alignment: Alignment, target: StrPath) -> None:
    check_format(target)
    links = strong_links(alignment)
    # A special token is shown, as a dot, only if the method gives it weight.
    sides = [
        [token or "·" * (place in set(links[side])) for place, token in enumerate(tokens)]
        for side, tokens in (("a", alignment.tokens_a), ("b", alignment.tokens_b))
    ]
    # Each token gets room for its own text, and both sentences span the figure.
    room = [np.array([text_width(token) + 2.0 for token in tokens]) for tokens in sides]
    centres = [(np.cumsum(widths) - widths / 2) / widths.sum() for widths in room]
    change = (links["structure"] / links["mass"]).to_numpy()
    scale = Normalize(0, max(change.max(), 0.2))  # a harmless difference stays blue
    width = min(max(4.5, 0.075 * max(widths.sum() for widths in room) + 1.2), 150)
    with figure(target, width, 2.2) as canvas:
        axes = canvas.subplots()
        for link, amount in zip(links.itertuples(), change, strict=True):
            axes.plot(
                [centres[0][link.a], centres[1][link.b]],
                [1, 0],
                color=_COLOURS(scale(amount)) if link.matched else "0.3",
                linestyle="-" if link.matched else ":",
                linewidth=0.4 + (3 if link.matched else 1.2) * link.mass / links["mass"].max(),
            )
        for tokens, places, height, anchor in zip(
            sides, centres, (1.05, -0.05), ("bottom", "top"), strict=True
        ):
            for token, place in zip(tokens, places, strict=True):
                axes.text(place, height, token, ha="center", va=anchor)
        axes.set(xlim=(0, 1), ylim=(-0.25, 1.25), title=f"Distance {alignment.distance:.3f}")
        axes.set_axis_off()
        canvas.colorbar(ScalarMappable(scale, _COLOURS), ax=axes, label="Change in attention", aspect=12)
        key = [Line2D([], [], color="0.3", linestyle=style) for style in "-:"]
        canvas.legend(key, ["matched (width: weight)", "no good match"], loc="outside lower center", ncols=2)
