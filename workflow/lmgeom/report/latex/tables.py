"""Tables for papers: booktabs LaTeX that can be `\\input` as it is, each with a TSV twin."""

import re
from pathlib import Path

from lmgeom.files import StrPath, write_text
from lmgeom.frames import write_tsv
from lmgeom.report.latex.layout import COLUMN_POINTS, PAGE_LINES, PAGE_POINTS, Layout
from lmgeom.report.latex.text import IF_UNICODE, beyond_pdflatex, escape
from lmgeom.report.views.table import Table

EXAMPLE_NOTE = "From the bundled, model-written example: these figures support no conclusion."
_CODE_POINTS = (
    "[U+…] stands for a character that pdflatex cannot print. Use LuaLaTeX or XeLaTeX, with a font that has "
    "it. For lmgeom's pdf target, install LuaLaTeX and such a font (texlive-luatex and fonts-noto-cjk)."
)
_FIT = r"""% The largest type in which the cells fit the page beside their caption. Scaling needs graphicx.
\def\fit#1{\ifnum0\ifdim\wd0>\linewidth1\fi
  \ifdim\dimexpr\ht0+\dp0+\ht2+\ht4+\dp4>.97\textheight1\fi>0 \sbox0{#1}\fi}
\sbox0{\cells}
\fit{\footnotesize\tabcolsep=3pt\cells}
\fit{\scriptsize\tabcolsep=3pt\cells}
\fit{\scriptsize\tabcolsep=2pt\cells}
\fit{\fontsize{6}{7}\selectfont\tabcolsep=3pt\cells}
\fit{\fontsize{6}{7}\selectfont\tabcolsep=1.5pt\cells}
\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi
\fit{\fontsize{5}{6}\selectfont\tabcolsep=1pt\cells}
\unvbox2 \makebox[\linewidth]{\usebox0}\par\unvbox4"""
_CONTINUED = r"\addtocounter{table}{-1}\caption{Continued.}\medskip"


def write_table(table: Table, target: StrPath, run: str, example: bool = False) -> None:
    """Write `target`, a .tex file labelled `tab:<run>:<its stem>`, and the .tsv beside it."""
    target, layout = Path(target), Layout(table)
    label = re.sub(
        r"[^\w:.+-]", lambda char: f"({ord(char[0]):x})", f"tab:{run}:{target.stem}", flags=re.ASCII
    )
    caption = escape(f"{table.caption} {EXAMPLE_NOTE}" if example else table.caption)
    top, notes = rf"\caption{{{caption}}}\label{{{label}}}\medskip", escape(table.notes)
    texts = [*table.cells, *(text for column in layout.texts.values() for text in column)]
    if beyond_pdflatex(caption + notes + escape(" ".join(texts))):
        notes += rf" {IF_UNICODE}\else {escape(_CODE_POINTS)}\fi"
    bottom = rf"\par\smallskip\parbox{{\linewidth}}{{\scriptsize\raggedright {notes}}}" if notes else ""
    first, *others = layout.parts()
    floats = [
        _float(layout, *first, top, bottom),
        *(_float(layout, *part, _CONTINUED, "") for part in others),
    ]
    write_text("\n".join(floats), target)
    write_tsv(table.cells, target.with_suffix(".tsv"))


def _float(layout: Layout, rows: range, columns: list[str], top: str, bottom: str) -> str:
    points, cells = layout.points(columns), "\n".join(_tabular(layout, rows, columns))
    large = points > PAGE_POINTS or layout.lines(rows) > PAGE_LINES / 2 or layout.table.spanning
    environment = "table*" if large or layout.table.wrap or points > COLUMN_POINTS else "table"
    start = [rf"\begin{{{environment}}}[htbp]", r"\centering\small\setlength{\tabcolsep}{5pt}"]
    body = [top, cells, bottom]
    if large:
        body = [rf"\setbox2\vbox{{{top}}}", r"\def\cells{%", cells + "}", rf"\setbox4\vbox{{{bottom}}}", _FIT]
    return "\n".join([*start, *filter(None, body), rf"\end{{{environment}}}", ""])


def _tabular(layout: Layout, rows: range, columns: list[str]) -> list[str]:
    table, alignments = layout.table, {name: _alignment(layout.table, name) for name in columns}
    lines = [rf"\begin{{tabular}}{{@{{}}{''.join(alignments.values())}@{{}}}}", r"\toprule"]
    lines.append(" & ".join(_heading(layout.headings[name], alignments[name]) for name in columns) + r" \\")
    for line in table.subheadings:
        lines.append(" & ".join(escape(line.get(name, "")) for name in columns) + r" \\")
    lines.append(r"\midrule")
    for row in rows:
        first = row == rows[0]
        titled = layout.titles[row] and (first or layout.titles[row] != layout.titles[row - 1])
        if not first and row in table.rules:
            lines.append(r"\midrule")
        elif not first and (titled or table.wrap):  # or a row's second line reads as the next row
            lines.append(r"\addlinespace[2pt]")
        if titled:
            lines.append(
                rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}{{\emph{{{escape(layout.titles[row])}}}}} \\"
            )
        lines.append(" & ".join(_cell(layout, row, name, first) for name in columns) + r" \\")
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def _heading(lines: list[str], alignment: str) -> str:
    text = r"\\".join(map(escape, lines))
    side = "r" if alignment == "r" else "l"
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}" if len(lines) > 1 else text


def _cell(layout: Layout, row: int, column: str, first: bool) -> str:
    table, texts = layout.table, layout.texts
    if not first and column in table.grouped:
        leading = table.grouped[: table.grouped.index(column) + 1]
        if all(texts[name][row] == texts[name][row - 1] for name in leading):
            return ""
    text = escape(texts[column][row])
    if (row, column) in table.bold:
        text = rf"\textbf{{{text}}}"
    # \raggedright redefines \\, so it is kept inside a group.
    return rf"{{\raggedright {text}\strut\par}}\vspace{{-\baselineskip}}" if column in table.wrap else text


def _alignment(table: Table, column: str) -> str:
    if column in table.wrap:
        return rf"p{{{table.wrap[column]}\linewidth}}"
    return "r" if column in table.formats else "l"
