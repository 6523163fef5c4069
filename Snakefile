import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

# Conda environments hold third-party packages only; jobs inherit this path to the library.
HERE = Path(workflow.current_basedir.get_path_or_uri(secret_free=True)).resolve()
sys.path.insert(0, str(HERE / "workflow"))

from lmgeom.process import refuse_windows

refuse_windows()


# A --configfile stands alone, so that the example's data never mixes into it.
if not workflow.config_settings.configfiles:

    configfile: "config.yaml" if Path("config.yaml").exists() else HERE / "config.yaml"


include: "rules/common.smk"
include: "rules/download.smk"


if SETTINGS["paraphrase"]:

    include: "rules/paraphrase.smk"


if SETTINGS["entities"]:

    include: "rules/entities.smk"


include: "rules/report.smk"


# A workflow that includes this one, or uses it as a module, keeps its own terminal and handlers.
if Path(workflow.main_snakefile).resolve() == HERE / "Snakefile":
    conductor = Conductor(run, workflow, logger)

    onstart:
        conductor.begin(log)


# An included file cannot name the default target.
rule all:
    default_target: True
    input:
        RESULTS,
        TABLES,
        FIGURES,
        rules.report.output,
