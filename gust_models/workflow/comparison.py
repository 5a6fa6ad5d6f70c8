"""The compare-cohorts step on files, and its result in words."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from gust_models.comparison import options
from gust_models.comparison.compare import Comparison, compare_cohorts
from gust_models.comparison.results import read_results, result_folders
from gust_models.comparison.tables import (
    CALLS,
    COHORTS,
    CONCORDANCE,
    DIFFERENCES,
    DRIVERS,
    PRIVATE,
    ROLE_CHANGE,
    SHARED,
    UNRESOLVED,
)
from gust_models.files.outputs import staged_folder
from gust_models.files.quoting import first_few, printable
from gust_models.files.tables import Table
from gust_models.genes.orthologues import read_orthologues
from gust_models.plots.comparison import comparison_figures
from gust_models.plots.style import save_figures
from gust_models.vocabulary import DRIVER_ROLES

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
    return comparison


def describe_comparison(comparison: Comparison) -> str:
    drivers, cohorts = comparison.drivers, comparison.cohorts
    lines = [f"Compared {len(cohorts)} cohorts; drivers in any of them: {len(drivers):,}."]
    lines += [f"Note: {note}" for note in comparison.notes]
    private = (
        comparison.calls.filter(pl.col("state").is_in(DRIVER_ROLES))
        .join(drivers.filter(pattern=PRIVATE), on="gene_id", how="semi", maintain_order="left")
        .with_columns(gene="own_gene")
    )
    groups = {
        "Shared": drivers.filter(pattern=SHARED),
        "Shared, with a change of role": drivers.filter(pattern=ROLE_CHANGE),
        **{f"Private to {name}": private.filter(cohort=name) for name in cohorts["cohort"]},
        "Called in one cohort, not ruled out in the rest": drivers.filter(pattern=UNRESOLVED),
        "Role contested by the literature": drivers.drop_nulls("contested_in"),
        "Share of tumours differs": _differing(comparison, "q_share"),
        "Selection differs": _differing(comparison, "q_strength", "q_kind"),
        "Hotspots differ": _differing(comparison, "q_hotspots"),
    }
    lines += [
        f"{title} ({len(rows)}): {_listed(rows)}" for title, rows in groups.items() if len(rows)
    ]
    if len(cohorts) == 2:
        lines.append(_describe_concordance(comparison.concordance.row(0, named=True)))
    lines += [
        f"By its drivers, {name} is closest to: {likes}."
        for name, likes in cohorts.select("cohort", "resembles").drop_nulls().rows()
    ]
    return "\n".join(map(printable, lines))


def _differing(comparison: Comparison, *tests: str) -> pl.DataFrame:
    q = pl.min_horizontal(tests)
    found = comparison.differences.filter(q <= comparison.fdr).sort(q, maintain_order=True)
    return found.unique("gene_id", maintain_order=True)


def _listed(rows: pl.DataFrame) -> str:
    return first_few(rows["gene"].fill_null(rows["gene_id"]).to_list(), _GENES_NAMED)


def _describe_concordance(row: dict) -> str:
    if not row["genes"]:
        return "No gene has enough mutations for a call in both."
    return (
        f"Concordance: {row['concordant']:,} of the {row['genes']:,} genes with a call in both "
        f"({row['accuracy']:.1%})."
    )


def _write_tables(comparison: Comparison, folder: Path) -> None:
    for table, rows, name in (
        (COHORTS, comparison.cohorts, options.COHORTS_FILE),
        (DRIVERS, comparison.drivers, options.DRIVERS_FILE),
        (CALLS, comparison.calls, options.CALLS_FILE),
        (DIFFERENCES, comparison.differences, options.DIFFERENCES_FILE),
        (CONCORDANCE, comparison.concordance, options.CONCORDANCE_FILE),
    ):
        table.write(Table(rows, {"fdr": comparison.fdr}), folder / name)
