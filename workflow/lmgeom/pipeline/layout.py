"""Where the workflow's own files are, in a checkout and in an installed package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
SNAKEFILE, WORKFLOW = ROOT / "Snakefile", ROOT / "workflow"
SHARED = "results/_shared"  # what runs with different names have in common
RUN_RECORDS = f"{SHARED}/runs"  # which shared work each config used when it last ran
BRIEF = "LMGEOM_BRIEF"  # the environment variable by which `lmgeom run` asks for progress by stage
