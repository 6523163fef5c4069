"""All of a run's tables and figures in one PDF."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from lmgeom.errors import InputError
from lmgeom.files import StrPath, atomic
from lmgeom.report.fonts import fonts_for
from lmgeom.report.latex.text import beyond_pdflatex, escape

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{booktabs,graphicx}
\setcounter{totalnumber}{9}\setcounter{topnumber}{9}
\renewcommand{\topfraction}{1}\renewcommand{\textfraction}{0}"""
_PDFLATEX = r"\pdfinfoomitdate=1 \pdftrailerid{}"
_LUALATEX = r"""\pdfvariable suppressoptionalinfo 608 %% no dates and no ID
\usepackage{fontspec}
\directlua{luaotfload.add_fallback("scripts", {%s})}
\setmainfont{Latin Modern Roman}[RawFeature={fallback=scripts}]"""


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
    lines = [r"\begin{document}", rf"\section*{{{escape(name)}}}"]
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
        texts = [Path(table).read_text(encoding="utf-8") for table in tables]
        engine, setup = _engine(beyond_pdflatex("".join([*lines, *texts])), draft.parent)
        source = draft.with_suffix(".tex")
        source.write_text("\n".join([_PREAMBLE, setup, *lines, r"\end{document}", ""]), encoding="utf-8")
        command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", source.name]
        latex = subprocess.run(command, cwd=draft.parent, capture_output=True, text=True, errors="replace")
        if latex.returncode:
            ending = "\n".join(latex.stdout.splitlines()[-15:])
            raise InputError(
                f"{engine} failed; it needs the packages of texlive-latex-recommended.\n{ending}"
            )


def _engine(characters: str, folder: Path) -> tuple[str, str]:
    """The program and its lines of the preamble: LuaLaTeX, if it can print what pdflatex cannot."""
    fonts, missing = fonts_for(characters)
    if not characters or missing or not _has_lualatex():
        return "pdflatex", _PDFLATEX
    links = [folder / f"font{number}{Path(font).suffix}" for number, font in enumerate(fonts)]
    for link, font in zip(links, fonts, strict=True):
        link.symlink_to(font)
    return "lualatex", _LUALATEX % ", ".join(f'"[{link.name}]:mode=node;"' for link in links)


def _has_lualatex() -> bool:
    """Debian has the program without its font loader, until texlive-luatex is installed."""
    search = ["kpsewhich", "luaotfload.sty"]
    return bool(shutil.which("lualatex")) and not subprocess.run(search, capture_output=True).returncode
