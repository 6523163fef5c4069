"""All of a run's tables and figures in one PDF."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from lmgeom.errors import InputError
from lmgeom.files import StrPath, atomic
from lmgeom.report.latex.text import escape

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{booktabs,graphicx}
\setcounter{totalnumber}{9}\setcounter{topnumber}{9}
\renewcommand{\topfraction}{1}\renewcommand{\textfraction}{0}
\pdfinfoomitdate=1 \pdftrailerid{}
\begin{document}"""


def compile_document(
    name: str, tables: Sequence[StrPath], figures: Sequence[StrPath], target: StrPath
) -> None:
    """Figures keep their own size, so that the page shows what a paper would."""
    if not shutil.which("pdflatex"):
        raise InputError(
            "the `pdf` target needs pdflatex, which is not on PATH. Install TeX Live (on Debian or Ubuntu: "
            "apt install texlive-latex-recommended). The .tex tables and PDF figures are made without it."
        )
    if not (tables or figures):
        raise InputError(
            "this run has no tables or figures: give a data set a `test` split, or list `methods`"
        )
    lines = [_PREAMBLE, rf"\section*{{{escape(name)}}}"]
    lines += [rf"\input{{{Path(table).name}}}" for table in tables]
    lines.append(r"\clearpage")
    for figure in map(Path, figures):
        lines.append(
            rf"\begin{{figure}}[htbp]\centering\includegraphics{{{figure.name}}}"
            rf"\caption{{{escape(f'figures/{figure.name}')}}}\end{{figure}}"
        )
    with atomic(target) as draft:
        for file in (*tables, *figures):  # TeX then never meets a folder's name
            shutil.copy(file, draft.parent)
        source = draft.with_suffix(".tex")
        source.write_text("\n".join([*lines, r"\end{document}", ""]), encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", source.name]
        latex = subprocess.run(command, cwd=draft.parent, capture_output=True, text=True, errors="replace")
        if latex.returncode:
            ending = "\n".join(latex.stdout.splitlines()[-15:])
            raise InputError(
                f"pdflatex failed; it needs the packages of texlive-latex-recommended.\n{ending}"
            )
