"""The entity study's figures."""

import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from lmgeom.report.alignment_text import text_width
from lmgeom.report.pdf.grids import MARKERS, curves, matrices
from lmgeom.report.pdf.style import COLOURS, COLUMN_INCHES
from lmgeom.report.views.entities import name_plots, plots
from lmgeom.report.views.entities.results import KINDS, MEASURES, METRICS, EntityResults, where

_KIND_COLOURS = dict(zip(KINDS.values(), COLOURS, strict=False))


def histogram(canvas: Figure, results: EntityResults, kind: str) -> None:
    plot, axes, colour = plots.histogram(results, kind), canvas.subplots(), _KIND_COLOURS[KINDS[kind]]
    *counts, perfect = plot.rows["value"]
    axes.bar(plot.rows["x"][:-1], counts, 4.6, align="edge", color=colour, alpha=0.6)
    axes.bar_label(axes.bar(106, perfect, 4.6, color=colour), fmt="{:,.0f}")
    axes.set_xticks([0, 20, 40, 60, 80, 106], ["0", "20", "40", "60", "80", "=100"])
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, nbins=6))
    axes.margins(y=0.1)
    axes.set(xlabel=plot.x, ylabel=plot.y, title=plot.title)


def layers(canvas: Figure, results: EntityResults) -> None:
    plot = plots.by_layer(results)
    rows = where(plot.rows, metric=METRICS[results.metric])
    rows = rows[rows["measure"].isin([MEASURES["published"], MEASURES["size_matched"]])]
    curves(canvas, replace(plot, rows=rows.assign(row=rows["measure"], panel=rows["kind"], baseline=False)))


def sizes(canvas: Figure, results: EntityResults) -> None:
    canvas.set_size_inches(2 * COLUMN_INCHES, 2.4)
    plot, panels = plots.by_size(results), canvas.subplots(1, 3, sharex=True, sharey=True)
    groups = plot.rows["x"].cat.categories
    for axes, measure in zip(panels, MEASURES.values(), strict=False):
        for (kind, colour), marker, shift in zip(_KIND_COLOURS.items(), MARKERS, (-0.06, 0.06), strict=False):
            curve = where(plot.rows, measure=measure, kind=kind)
            share, low, high = curve[["value", "low", "high"]].to_numpy().T
            style = {"color": colour, "marker": marker, "markersize": 3, "linewidth": 1}
            axes.errorbar(curve["x"].cat.codes + shift, share, [share - low, high - share], **style)
        axes.set_xticks(range(len(groups)), groups, rotation=30, ha="right", rotation_mode="anchor")
        axes.set(title=measure, ylim=(-3, 103), xlim=(-0.5, len(groups) - 0.5))
    panels[0].set_ylabel(plot.y)
    panels[1].set_xlabel(plot.x)
    canvas.legend(panels[0].containers, KINDS.values(), loc="outside lower center", ncols=2)


def cluster_map(canvas: Figure, results: EntityResults) -> None:
    canvas.set_size_inches(COLUMN_INCHES, 3.4)
    plot, axes, handles, labels = plots.cluster_map(results), canvas.subplots(), [], []
    groups = plot.rows.groupby("series", sort=False)
    for (name, points), colour, marker in zip(groups, cycle(COLOURS), cycle(MARKERS)):
        faces = np.where(points["stray"], "none", colour)
        axes.scatter(points["x"], points["y"], 12, marker=marker, fc=faces, ec=colour, linewidths=0.6)
        handles.append(Line2D([], [], color=colour, marker=marker, markersize=4, linestyle=""))
        labels.append(textwrap.fill(name, 24 * len(name) // text_width(name), max_lines=2))
    axes.set(xlabel=plot.x, ylabel=plot.y, title=plot.title, xticks=[], yticks=[])
    axes.set_aspect("equal", "datalim")
    canvas.legend(handles, labels, loc="outside lower center", ncols=2, fontsize=7, handletextpad=0.2)


def _drawn(draw: Callable, view: Callable, canvas: Figure, results: EntityResults) -> None:
    draw(canvas, view(results))


FIGURES: dict[str, Callable[[Figure, EntityResults], None]] = {
    **{f"{kind}_histogram": partial(histogram, kind=kind) for kind in KINDS},
    **{draw.__name__: draw for draw in (layers, sizes, cluster_map)},
    **{view.__name__: partial(_drawn, curves, view) for view in name_plots.CURVES},
    "agreement": partial(_drawn, matrices, name_plots.agreement),
}
