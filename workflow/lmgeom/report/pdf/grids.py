"""Grids of curves and of matrices."""

from itertools import cycle

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from lmgeom.report.pdf.style import COLOURS, COLUMN_INCHES
from lmgeom.report.views.plot import Plot

MARKERS = "os^Dv<>p"


def curves(canvas: Figure, plot: Plot) -> None:
    """Shares in per cent, with a band for each interval."""
    if _is_blank(canvas, plot):
        return
    rows, panels, names = (plot.rows[column].unique().tolist() for column in ("row", "panel", "series"))
    canvas.set_size_inches(2 * COLUMN_INCHES, 0.9 + 1.5 * len(rows))
    grid = canvas.subplots(len(rows), len(panels), sharex=True, sharey=True, squeeze=False)
    styles = zip(cycle(COLOURS[:7]), cycle(MARKERS), cycle(["--", "-."]))
    style_of, handles = dict(zip(names, styles, strict=False)), {}
    for (row, panel, name), curve in plot.rows.groupby(["row", "panel", "series"], sort=False):
        axes, (colour, marker, dashes) = grid[rows.index(row), panels.index(panel)], style_of[name]
        if curve["baseline"].any():
            handles[name] = axes.axhline(curve["value"].iloc[0], color="0.45", ls=dashes, linewidth=0.8)
            continue
        x, line = curve["x"], ":" if curve["sparse"].any() else "-"
        [handles[name]] = axes.plot(x, curve["value"], line, color=colour, marker=marker, ms=2, linewidth=1)
        axes.fill_between(x, curve["low"], curve["high"], color=colour, alpha=0.12, linewidth=0)
    for axes, panel in zip(grid[0], panels, strict=True):
        axes.set_title(panel)
    for axes, row in zip(grid[:, 0], rows, strict=True):
        axes.set(ylabel=row, ylim=(-3, 103))
    axes = grid[-1, len(panels) // 2]
    if plot.log_x:
        axes.set(xscale="log", xticks=(ticks := sorted(set(plot.rows["x"]))), xticklabels=ticks)
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        axes.xaxis.set_major_locator(
            MaxNLocator(3, integer=plot.rows["x"].dtype.kind == "i", steps=[1, 2, 4, 5])
        )
    canvas.supxlabel(plot.x, fontsize=8)
    canvas.supylabel(plot.y, fontsize=8)
    canvas.legend(handles.values(), handles, loc="outside upper center", ncols=3)


def matrices(canvas: Figure, plot: Plot) -> None:
    """Correlations between hidden states, in a block for each two models."""
    if _is_blank(canvas, plot):
        return
    canvas.set_size_inches(2 * COLUMN_INCHES, 3.3)
    panels, blocks = plot.rows.groupby("panel", sort=False), plot.rows.groupby("model", sort=False)["x"]
    grid = canvas.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    middles = (blocks.min() + blocks.max()) / 2
    for axes, (panel, cells) in zip(grid, panels, strict=True):
        image = axes.imshow(cells.pivot(index="y", columns="x", values="value"), "RdBu", vmin=-1, vmax=1)
        for edge in blocks.min().iloc[1:] - 0.5:
            axes.axhline(edge, color="black", linewidth=0.5)
            axes.axvline(edge, color="black", linewidth=0.5)
        axes.set_xticks(middles, middles.index, rotation=25, ha="right", rotation_mode="anchor")
        axes.set(yticks=middles, yticklabels=middles.index, title=panel, xlabel=plot.x)
        axes.tick_params(length=0)
    canvas.colorbar(image, ax=grid, label=plot.y, shrink=0.7)


def _is_blank(canvas: Figure, plot: Plot) -> bool:
    if plot.rows.empty:
        canvas.text(0.5, 0.5, f"{plot.title}:\nthis sample has nothing to judge.", ha="center", va="center")
    return plot.rows.empty
