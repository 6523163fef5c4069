"""Figures 2 and 3 of Sakata et al. (NLP 2023), cohesion by layer and by size, and the map."""

import textwrap
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from lmgeom.report.entity_results import KINDS, MEASURES, EntityResults, where
from lmgeom.report.pdf.style import COLOURS, COLUMN_INCHES

_PERFECT = "Fully cohesive clusters (%)"
_KIND_COLOURS = dict(zip(KINDS, COLOURS, strict=False))
_MARKERS = "os^Dv<>p"


def _histogram(canvas: Figure, results: EntityResults, kind: str) -> None:
    cohesion = results.main("clusters", kind=kind)["cohesion"].to_numpy()
    # The perfect clusters get a bar of their own.
    counts = np.bincount(np.floor(cohesion * 20 + 1e-9).astype(int), minlength=21)
    axes = canvas.subplots()
    axes.bar(np.arange(20) * 5, counts[:20], 4.6, align="edge", color=_KIND_COLOURS[kind], alpha=0.6)
    axes.bar_label(axes.bar(106, counts[20], 4.6, color=_KIND_COLOURS[kind]), fmt="{:,.0f}")
    axes.set_xticks([0, 20, 40, 60, 80, 106], ["0", "20", "40", "60", "80", "=100"])
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, nbins=6))
    axes.margins(y=0.1)
    axes.set(xlabel="Cohesion (%)", ylabel="Clusters", title=f"{KINDS[kind]} (n = {len(cohesion):,})")


def entity_histogram(canvas: Figure, results: EntityResults) -> None:
    _histogram(canvas, results, "entity")


def word_histogram(canvas: Figure, results: EntityResults) -> None:
    _histogram(canvas, results, "word")


def layers(canvas: Figure, results: EntityResults) -> None:
    canvas.set_size_inches(2 * COLUMN_INCHES, 4.0)
    summary = where(results.everything("summary"), {"metric": results.metric, "condition": "written"})
    grid = canvas.subplots(2, 2, sharex=True, sharey=True)
    for row, measure in zip(grid, ("published", "size_matched"), strict=True):
        for axes, kind in zip(row, KINDS, strict=True):
            for model, colour, marker in zip(results.models, cycle(COLOURS), cycle(_MARKERS)):
                curve = where(summary, {"model": model, "measure": measure, "kind": kind})
                share, low, high = curve[["perfect", "perfect_low", "perfect_high"]].to_numpy().T * 100
                line = ":" if curve["layer"].diff().max() > 1 else "-"  # dots pass over unmeasured layers
                axes.plot(curve["layer"], share, line, color=colour, marker=marker, markersize=3, linewidth=1)
                axes.fill_between(curve["layer"], low, high, color=colour, alpha=0.12, linewidth=0)
            axes.set(title=f"{KINDS[kind]}, {MEASURES[measure].lower()}", ylim=(-3, 103))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 4]))
    canvas.supylabel(_PERFECT, fontsize=8)
    for axes in grid[1]:
        axes.set_xlabel("Hidden state (0: embeddings)")
    canvas.legend(grid[0, 0].lines, results.models, loc="outside lower center", ncols=3)


def sizes(canvas: Figure, results: EntityResults) -> None:
    canvas.set_size_inches(2 * COLUMN_INCHES, 2.4)
    rows = results.main("breakdowns", by="size", condition="written")
    groups = sorted(set(rows["group"]), key=lambda group: int(group.rstrip("+").partition("–")[0]))
    panels = canvas.subplots(1, 3, sharex=True, sharey=True)
    for axes, measure in zip(panels, MEASURES, strict=False):
        for kind, marker, shift in zip(KINDS, _MARKERS, (-0.06, 0.06), strict=False):
            curve = where(rows, {"measure": measure, "kind": kind})
            share, low, high = curve[["perfect", "perfect_low", "perfect_high"]].to_numpy().T * 100
            places = [groups.index(group) + shift for group in curve["group"]]
            style = {"color": _KIND_COLOURS[kind], "marker": marker, "markersize": 3, "linewidth": 1}
            axes.errorbar(places, share, [share - low, high - share], **style)
        axes.set_xticks(range(len(groups)), groups, rotation=30, ha="right", rotation_mode="anchor")
        axes.set(title=MEASURES[measure], ylim=(-3, 103), xlim=(-0.5, len(groups) - 0.5))
    panels[0].set_ylabel(_PERFECT)
    panels[1].set_xlabel("Members of the whole cluster")
    canvas.legend(panels[0].containers, KINDS.values(), loc="outside lower center", ncols=2)


def cluster_map(canvas: Figure, results: EntityResults) -> None:
    canvas.set_size_inches(COLUMN_INCHES, 3.4)
    axes, handles, labels = canvas.subplots(), [], []
    groups = results.main("map").groupby(["cluster", "kind"], sort=False)
    for ((name, kind), points), colour, marker in zip(groups, cycle(COLOURS), cycle(_MARKERS)):
        faces = np.where(points["stray"], "none", colour)
        axes.scatter(points["x"], points["y"], 12, marker=marker, fc=faces, ec=colour, linewidths=0.6)
        handles.append(Line2D([], [], color=colour, marker=marker, markersize=4, linestyle=""))
        labels.append(textwrap.fill(name + (" [word]" if kind == "word" else ""), 24, max_lines=2))
    axes.set(xlabel="First principal component", ylabel="Second principal component", xticks=[], yticks=[])
    axes.set_aspect("equal", "datalim")
    axes.set_title("Hollow points are strays")
    legend = canvas.legend(
        handles, labels, loc="outside lower center", ncols=2, fontsize=7, handletextpad=0.2
    )
    for text in legend.get_texts():
        _make_legible(text)


def _make_legible(text: Text) -> None:
    """Set a name in an installed font that has its script or, if none has, in code points."""
    name = text.get_text()
    if name.isascii():
        return
    upright = sorted((f.name, f.fname) for f in fontManager.ttflist if (f.style, f.weight) == ("normal", 400))
    for file in [
        findfont(text.get_fontproperties()),
        *(file for family, file in upright if "Last Resort" not in family),
    ]:
        if set(map(ord, name.replace("\n", ""))) <= get_font(file).get_charmap().keys():
            text.set_fontproperties(FontProperties(fname=file, size=text.get_fontsize()))
            return
    text.set_text(textwrap.fill(name.encode("ascii", "backslashreplace").decode(), 24, max_lines=2))


FIGURES = {draw.__name__: draw for draw in (entity_histogram, word_histogram, layers, sizes, cluster_map)}
