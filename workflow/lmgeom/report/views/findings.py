"""What a run found, in the sentences that open its report."""

from collections.abc import Iterable
from pathlib import Path

from lmgeom.files import StrPath, read_json
from lmgeom.report.views import published
from lmgeom.report.views.entities import findings as entities
from lmgeom.report.views.entities.results import EntityResults
from lmgeom.report.views.paraphrase import findings as paraphrase
from lmgeom.report.views.paraphrase.results import ParaphraseResults


def run_findings(folder: StrPath, studies: Iterable[str]) -> dict[str, list[str]]:
    """Plain sentences for each study in a run's folder, the headline first."""
    writers = {"paraphrase": _paraphrase, "entities": _entities}
    return {
        study: writers[study](Path(folder, study), read_json(Path(folder, study, "provenance.json")))
        for study in studies
    }


def findings_text(folder: StrPath, examples: dict[str, bool]) -> str:
    """For the terminal. `examples` says of each study whether it ran on the bundled example."""
    return "\n".join(
        f"{study.capitalize()}{' (the model-written example)' * examples[study]}\n"
        + "".join(f"- {sentence}\n" for sentence in sentences)
        for study, sentences in run_findings(folder, examples).items()
    )


def _paraphrase(folder: Path, provenance: dict) -> list[str]:
    results = ParaphraseResults(folder / "parquet")
    metrics = published.with_published(results, provenance)
    return paraphrase.findings(results, metrics, provenance["config"]["paraphrase"]["own"])


def _entities(folder: Path, provenance: dict) -> list[str]:
    results = EntityResults(folder / "parquet")
    known = published.entity_figures(provenance, results.model, results.layer, results.metric)
    return entities.findings(results, known)
