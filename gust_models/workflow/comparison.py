"""The compare-cohorts step on files, and its result in words."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from gust_models.comparison import options
from gust_models.comparison.compare import Comparison, compare_cohorts
from gust_models.comparison.results import read_results, result_folders
from gust_models.comparison.summary import gene_groups, remarks
from gust_models.comparison.tables import CALLS, COHORTS, CONCORDANCE, DIFFERENCES, DRIVERS
from gust_models.files.outputs import staged_folder
from gust_models.files.quoting import first_few, printable
from gust_models.files.tables import Table
from gust_models.genes.orthologues import read_orthologues
from gust_models.plots.comparison import comparison_figures
from gust_models.plots.style import save_figures
from gust_models.report.comparison_page import comparison_page

_GENES_NAMED = 10


def compare_folders(
    paths: Sequence[Path],
    out: Path,
    names: Path | None = None,
    orthologues: Sequence[Path] = (),
    fdr: float = options.DIFFERENCE_FDR,
) -> Comparison:
    """What `gust compare-cohorts` does."""
    folders = result_folders(paths)
    inputs = [*orthologues, *([names] if names else [])]
    with staged_folder(out, "compare-cohorts", inputs) as stage:
        pairs = pl.concat(map(read_orthologues, orthologues)) if orthologues else None
        comparison = compare_cohorts(read_results(folders, names), pairs, fdr)
        _write_tables(comparison, stage)
        save_figures(comparison_figures(comparison), stage, ("png", "pdf"))
        (stage / options.PAGE_FILE).write_text(comparison_page(comparison, stage), encoding="utf-8")
    return comparison


def describe_comparison(comparison: Comparison) -> str:
    drivers, cohorts = comparison.drivers, comparison.cohorts
    lines = [f"Compared {len(cohorts)} cohorts; drivers in any of them: {len(drivers):,}."]
    lines += [f"Note: {note}" for note in comparison.notes]
    lines += [
        f"{title} ({len(genes)}): {first_few(genes, _GENES_NAMED)}"
        for title, genes in gene_groups(comparison).items()
    ]
    return "\n".join(map(printable, [*lines, *remarks(comparison)]))


def _write_tables(comparison: Comparison, folder: Path) -> None:
    for table, rows, name in (
        (COHORTS, comparison.cohorts, options.COHORTS_FILE),
        (DRIVERS, comparison.drivers, options.DRIVERS_FILE),
        (CALLS, comparison.calls, options.CALLS_FILE),
        (DIFFERENCES, comparison.differences, options.DIFFERENCES_FILE),
        (CONCORDANCE, comparison.concordance, options.CONCORDANCE_FILE),
    ):
        table.write(Table(rows, {"fdr": comparison.fdr}), folder / name)
