"""Tables as a paper takes them, checked by compiling."""

import shutil
import string
import subprocess
from pathlib import Path

import matplotlib
import pandas as pd
import pytest

from lmgeom.errors import InputError
from lmgeom.report import fonts
from lmgeom.report.latex.document import _has_lualatex, compile_document
from lmgeom.report.latex.tables import write_table
from lmgeom.report.latex.text import escape
from lmgeom.report.pdf.style import figure
from lmgeom.report.views.table import Table, best

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
HOSTILE = [
    *string.punctuation,
    r"\errmessage{ran} \end{table} \\ ^^5cerrmessage{ran}",
    "[1cm] a\n\nb\tc -- d --- !` ?` '' ,,",
    "\x00\x1b\x7f\x85\xad\u200b\u2028\ufeff\u0301",
    "東京 Жуков 😀 ệ ą í İ ≥ ǅ ﬁ",
    "".join(map(chr, range(0xA0, 0x250))),
]


def compiled(folder, *tables, options="", packages="booktabs"):
    """pdflatex's log, which holds a dump of the pages."""
    for number, table in enumerate(tables):
        write_table(table, folder / f"t{number}.tex", "run")
    source = rf"\documentclass[{options}]{{article}}\usepackage{{{packages}}}\textwidth=16cm\showoutput"
    source += r"\begin{document}" + "".join(rf"\input{{t{number}}}" for number in range(len(tables)))
    (folder / "paper.tex").write_text(source + r"\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]
    return (folder / "paper.log").read_text(errors="replace")


@needs_latex
def test_hostile_text_compiles_in_cells_headings_and_captions(tmp_path):
    cells = pd.DataFrame({"[&]": HOSTILE, "#_": HOSTILE})
    table = Table(cells, " ".join(HOSTILE), bold={(row, "[&]") for row in cells.index}, wrap={"#_": 0.4})
    assert "Missing character" not in compiled(tmp_path, table)


@needs_latex
def test_special_characters_are_printed_as_themselves(tmp_path):
    log = compiled(tmp_path, Table(pd.DataFrame({"q": ["Z&%#--Z"]}), ""))
    glyphs = "".join(line[-1] for line in log.splitlines() if "OT1/cmr/m/n/9 " in line)
    assert "Z&%#--Z" in glyphs


def test_a_script_that_pdflatex_lacks_becomes_code_points():
    assert "U+6771" in escape("東")


@needs_latex
@pytest.mark.parametrize("packages", ["booktabs", "booktabs,graphicx"])
def test_no_table_overflows_a_two_column_paper(tmp_path, packages):
    tables = [
        Table(pd.DataFrame({f"Model-name-{n}": [0.5] for n in range(columns)}), "A caption.")
        for columns in range(1, 10)
    ]
    assert "Overfull" not in compiled(tmp_path, *tables, options="twocolumn,11pt", packages=packages)
    assert r"\begin{table}" in (tmp_path / "t1.tex").read_text()


def test_values_that_print_alike_are_bold_alike():
    cells = pd.DataFrame({"a": [0.51231, 0.51234, 0.5122], "b": [None, 0.1, 0.2]})
    assert best(cells, ["a", "b"]) == {(0, "a"), (1, "a"), (2, "b")}


def test_a_group_is_named_once_in_latex_and_on_every_row_of_the_tsv(tmp_path):
    cells = pd.DataFrame({"By": list("aab"), "Kind": list("xxx"), "N": [1, 2, 3]})
    write_table(Table(cells, "", grouped=["By", "Kind"]), tmp_path / "t.tex", "run")
    assert "a & x & 1 \\\\\n &  & 2 \\\\\nb & x & 3" in (tmp_path / "t.tex").read_text()
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "t.tsv", sep="\t"), cells)


@needs_latex
def test_tables_and_figures_compile_into_one_pdf(tmp_path):
    folder = tmp_path / "a 100% odd #folder"
    write_table(Table(pd.DataFrame({"a": [1]}), "A table."), folder / "my_table.tex", "run")
    with figure(folder / "my_figure.pdf") as canvas:
        canvas.subplots()
    compile_document(
        "my_run", [folder / "my_table.tex"], [folder / "my_figure.pdf"], folder / "out" / "all.pdf"
    )
    assert [file.name for file in (folder / "out").iterdir()] == ["all.pdf"]
    assert b"my_figure.pdf" in (folder / "out" / "all.pdf").read_bytes()


def test_a_missing_pdflatex_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"needs pdflatex.*texlive-latex-recommended"):
        compile_document("run", ["a.tex"], [], tmp_path / "all.pdf")


JAPANESE = Table(
    pd.DataFrame({"Entity": ["フィリピン共和国の首都マニラ"], "Mixes with": ["インドネシア, Жуков"]}),
    "Strays.",
    wrap={"Entity": 0.3, "Mixes with": 0.5},
)


@needs_latex
def test_code_points_wrap_in_their_cell_and_the_table_says_what_to_install(tmp_path):
    log = compiled(tmp_path, JAPANESE)
    glyphs = "".join(line[-1] for line in log.splitlines() if "OT1/cmr/m/n/" in line)
    assert "Overfull" not in log
    assert "[U+30D5][U+30A3]" in glyphs
    assert "texlive-luatex" in glyphs


@needs_latex
def test_the_pdf_prints_other_scripts_through_lualatex(tmp_path):
    if not (_has_lualatex() and shutil.which("pdftotext")):
        pytest.skip("needs texlive-luatex and pdftotext")
    write_table(Table(pd.DataFrame({"Entity": ["Жуков"]}), ""), tmp_path / "t.tex", "run")
    compile_document("run", [tmp_path / "t.tex"], [], tmp_path / "all.pdf")
    text = subprocess.check_output(["pdftotext", tmp_path / "all.pdf", "-"], text=True)
    assert "Жуков" in text
    assert "U+" not in text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("installed", [True, False])
def test_a_figure_finds_a_font_or_says_what_to_install(tmp_path, monkeypatch, installed):
    other = Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneral.ttf")  # has this one kana
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: [str(other)] * installed)
    with figure(tmp_path / "a.pdf") as canvas:
        text = canvas.text(0, 0, "aの")
    assert text.get_text() == ("aの" if installed else "a□")
    assert ("fonts-noto-cjk" in canvas.get_suptitle()) != installed
