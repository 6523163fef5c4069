"""The paraphrase study's figures, from the dev figure of each single head."""

from itertools import cycle

import pandas as pd
from matplotlib.ticker import MaxNLocator

from lmgeom.files import StrPath
from lmgeom.report.pdf.style import COLUMN_INCHES, figure
from lmgeom.report.views.paraphrase import plots
from lmgeom.report.views.paraphrase.results import contextual, first
from lmgeom.report.views.plot import Plot


def draw_figures(heads: pd.DataFrame, head_map: StrPath, alpha: StrPath, example: bool = False) -> None:
    """Of the first model and data set."""
    if heads.empty or heads["value"].isna().all():
        for target in (head_map, alpha):
            with figure(target, height=0.6) as canvas:
                canvas.text(0.5, 0.5, "No method of this run rates single heads.", ha="center")
        return
    curves = plots.alpha_curves(first(contextual(heads), "model", "dataset"))
    _head_map(plots.head_map(curves), curves.y, head_map, example)
    _alpha_curves(curves, alpha, example)


def _head_map(plot: Plot, metric: str, target: StrPath, example: bool) -> None:
    panels = plot.rows.groupby("panel", sort=False)
    columns, rows = min(2, len(panels)), (len(panels) + 1) // 2
    with figure(target, COLUMN_INCHES * columns, 2.5 * rows, example) as canvas:
        for place, (name, panel) in enumerate(panels, 1):
            axes, grid = canvas.add_subplot(rows, columns, place), plots.grid(panel, "value")
            image = axes.pcolormesh(grid.to_numpy(), cmap="viridis", edgecolors="face", lw=0.3)
            best = panel[panel["best"]].iloc[0]
            x, y = grid.columns.get_loc(best["x"]), grid.index.get_loc(best["y"])
            axes.plot(x + 0.5, y + 0.5, "ko", markersize=4, markeredgecolor="white", markeredgewidth=0.7)
            for axis, names in ((axes.xaxis, grid.columns), (axes.yaxis, grid.index)):
                shown = range(0, len(names), 1 + (len(names) - 1) // 14)
                axis.set_ticks([i + 0.5 for i in shown], [names[i] for i in shown])
            axes.set(title=name, xlabel=plot.x, ylabel=plot.y)
            # A scale each: a common one would flatten the weaker methods' maps.
            canvas.colorbar(image, ax=axes, label=metric, ticks=MaxNLocator(5))


def _alpha_curves(plot: Plot, target: StrPath, example: bool) -> None:
    alphas, curves = plot.rows["x"].cat.categories, plot.rows[plot.rows["best"]].groupby("panel", sort=False)
    with figure(target, height=2.6, example=example) as canvas:
        axes = canvas.subplots()
        for (name, curve), marker in zip(curves, cycle("os^Dv")):
            label = f"{name} ({curve['series'].iloc[0]})"
            axes.plot(curve["x"].cat.codes, curve["value"], marker=marker, markersize=3, label=label)
        step = 1 + (len(alphas) - 1) // 9
        axes.set_xticks(range(0, len(alphas), step), alphas[::step])
        axes.set(xlabel=plot.x, ylabel=plot.y)
        canvas.legend(loc="outside lower center", ncols=2, fontsize=7, columnspacing=0.8, handlelength=1.2)
