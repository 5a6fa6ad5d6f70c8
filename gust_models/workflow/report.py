"""The report step on files. `gust run` and `gust report` both end in `write_report`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gust_models.calling.extras import Extras
from gust_models.conservation.rates import read_rates
from gust_models.files.outputs import remove_former_outputs, staged_folder
from gust_models.files.tables import Table
from gust_models.report.combined_page import combined_page
from gust_models.report.figures import FIGURES_FOLDER, write_figures
from gust_models.report.findings import Findings, read_findings
from gust_models.report.page import render_page

PAGE_FILE = "report.html"


@dataclass(frozen=True)
class Report:
    page: Path
    figures: list[Path]


def write_report(findings: Findings, folder: Path, genes: Sequence[str] = ()) -> list[Path]:
    """Write the page and figures into a new folder or stage, and return the PNG files."""
    asked = findings.named(genes)
    pictures = write_figures(findings, asked, folder)
    (folder / PAGE_FILE).write_text(render_page(findings, pictures, asked), "utf-8", "replace")
    return [*pictures.cohort.values(), *pictures.proteins.values()]


def write_combined_page(
    genes: dict[str, Table], combined: Table, tests: Table, folder: Path
) -> None:
    """Above the folders of the groups, by which `genes` are keyed."""
    page = combined_page(genes, combined, tests, PAGE_FILE)
    (folder / PAGE_FILE).write_text(page, "utf-8", "replace")


def report_files(
    results: Path,
    out: Path,
    genes: Sequence[str] = (),
    conservation: Path | None = None,
    ranking: Path | None = None,
    interpreted: Mapping[str, Path] | None = None,
) -> Report:
    """What `gust report` does. `genes` are drawn as well as the drivers."""
    findings = read_findings(results, interpreted)
    findings = replace(
        findings,
        genes=Extras.read(ranking=ranking).added_to(findings.genes),
        conservation=read_rates(conservation) if conservation else None,
    )
    inputs = [path for path in (conservation, ranking, *(interpreted or {}).values()) if path]
    with staged_folder(out, "report", inputs) as stage:
        figures = [path.relative_to(stage) for path in write_report(findings, stage, genes)]
    # The calls may have been redone since `gust run` drew its drivers.
    remove_former_outputs(out / FIGURES_FOLDER, "run", [*(out / path for path in figures), *inputs])
    return Report(out / PAGE_FILE, [out / path for path in figures])
