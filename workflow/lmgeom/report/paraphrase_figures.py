"""The paraphrase study's figures, from the dev figure of each single head."""

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from lmgeom.files import StrPath
from lmgeom.paraphrase.names import CONTEXTUAL
from lmgeom.report.paraphrase_tables import METHOD_NAMES, METRIC_NAMES, distinct_terms, first
from lmgeom.report.pdf.style import COLUMN_INCHES, figure


def _panels(heads: pd.DataFrame) -> tuple[dict[str, pd.DataFrame], str]:
    shown = distinct_terms(first(heads[heads["vectors"] == CONTEXTUAL], "model", "dataset"))
    panels = {METHOD_NAMES[method]: rows for method, rows in shown.groupby("method", sort=False)}
    return panels, f"Dev {METRIC_NAMES[shown['metric'].iloc[0]]}"


def head_map(heads: pd.DataFrame, target: StrPath, example: bool = False) -> None:
    """Layer × head, each at its best α. A dot marks the best head."""
    panels, label = _panels(heads)
    grids = {
        name: ratings.groupby(["layer", "head"])["value"].max().unstack() for name, ratings in panels.items()
    }
    columns, rows = min(2, len(panels)), (len(panels) + 1) // 2
    with figure(target, COLUMN_INCHES * columns, 2.5 * rows, example) as canvas:
        for place, (name, grid) in enumerate(grids.items(), 1):
            axes = canvas.add_subplot(rows, columns, place)
            image = axes.pcolormesh(grid.to_numpy(), cmap="viridis", edgecolors="face", lw=0.3)
            layer, head = divmod(np.nanargmax(grid.to_numpy()), grid.shape[1])
            axes.plot(
                head + 0.5, layer + 0.5, "ko", markersize=4, markeredgecolor="white", markeredgewidth=0.7
            )
            for axis, numbers in ((axes.xaxis, grid.columns), (axes.yaxis, grid.index)):
                shown = range(0, len(numbers), 1 + (len(numbers) - 1) // 14)
                axis.set_ticks([i + 0.5 for i in shown], [str(numbers[i]) for i in shown])
            axes.set(title=name, xlabel="Head", ylabel="Layer")
            # A scale each: a common one would flatten the weaker methods' maps.
            canvas.colorbar(image, ax=axes, label=label, ticks=MaxNLocator(5))


def alpha_curves(heads: pd.DataFrame, target: StrPath, example: bool = False) -> None:
    """Each method's best single head, across the α grid."""
    panels, label = _panels(heads)
    alphas = sorted(heads["alpha"].unique())
    with figure(target, height=2.6, example=example) as canvas:
        axes = canvas.subplots()
        for (name, ratings), marker in zip(panels.items(), "os^Dv", strict=False):
            layer, head = ratings.loc[ratings["value"].idxmax(), ["layer", "head"]]
            curve = ratings[(ratings["layer"] == layer) & (ratings["head"] == head)]
            places = [alphas.index(alpha) for alpha in curve["alpha"]]
            axes.plot(places, curve["value"], marker=marker, markersize=3, label=f"{name} ({layer}/{head})")
        step = 1 + (len(alphas) - 1) // 9
        axes.set_xticks(range(0, len(alphas), step), [f"{alpha:g}" for alpha in alphas[::step]])
        axes.set(xlabel="α (grid points, evenly spaced)", ylabel=label)
        canvas.legend(loc="outside lower center", ncols=2, fontsize=7, columnspacing=0.8, handlelength=1.2)
