"""A comparison in words: the same in the terminal and on the page."""

import polars as pl

from gust_models.comparison.compare import Comparison
from gust_models.comparison.tables import NO_ORTHOLOGUE, PRIVATE, ROLE_CHANGE, SHARED, UNRESOLVED
from gust_models.vocabulary import DRIVER_ROLES


def gene_groups(comparison: Comparison) -> dict[str, list[str]]:
    """Genes under each heading that has any, named as the figures name them."""
    drivers, calls = comparison.drivers, comparison.calls
    private = calls.filter(pl.col("state").is_in(DRIVER_ROLES)).join(
        drivers.filter(pattern=PRIVATE), on="gene_id", how="semi", maintain_order="left"
    )
    unresolved = drivers.filter(pattern=UNRESOLVED)
    is_absent = pl.col("absent_cohorts") > 0
    is_unmatched = pl.col("gene_id").is_in(calls.filter(state=NO_ORTHOLOGUE)["gene_id"].implode())
    groups = {
        "Shared": drivers.filter(pattern=SHARED),
        "Shared, with a change of role": drivers.filter(pattern=ROLE_CHANGE),
        **{
            f"Private to {name}": private.filter(cohort=name)
            for name in comparison.cohorts["cohort"]
        },
        "Called in one cohort, absent from some others": unresolved.filter(is_absent),
        "Called in one cohort, not ruled out in the rest": unresolved.filter(
            ~is_absent, ~is_unmatched
        ),
        "Called in one cohort, without an orthologue": unresolved.filter(~is_absent, is_unmatched),
        "Role contested by the literature": drivers.drop_nulls("contested_in"),
        "Share of tumours differs": differing(comparison, "share"),
        "Selection differs": differing(comparison, "strength"),
        "Kind of mutation differs": differing(comparison, "kind"),
        "Hotspots differ": differing(comparison, "hotspots"),
    }
    return {
        title: rows["gene"].fill_null(rows["gene_id"]).to_list()
        for title, rows in groups.items()
        if len(rows)
    }


def strongest(comparison: Comparison, test: str) -> pl.DataFrame:
    """Each tested gene in the pair of cohorts where it differs most, the surest first."""
    tested = comparison.differences.drop_nulls(f"p_{test}").sort(f"p_{test}", maintain_order=True)
    named = tested.with_columns(pl.col("gene").fill_null(pl.col("gene_id")))
    return named.unique("gene_id", keep="first", maintain_order=True)


def differing(comparison: Comparison, test: str) -> pl.DataFrame:
    return strongest(comparison, test).filter(pl.col(f"q_{test}") <= comparison.fdr)


def remarks(comparison: Comparison) -> list[str]:
    """The concordance of a pair, and what each cohort resembles."""
    cohorts = comparison.cohorts
    lines = [_concordance(comparison.concordance.row(0, named=True))] if len(cohorts) == 2 else []
    return lines + [
        f"By its drivers, {name} is closest to: {likes}."
        for name, likes in cohorts.select("cohort", "resembles").drop_nulls().rows()
    ]


def _concordance(row: dict) -> str:
    if not row["genes"]:
        return "No gene has enough mutations for a call in both."
    left = row["drivers_left_out"]
    return (
        f"Concordance: {row['concordant']:,} of the {row['genes']:,} genes with a call in both "
        f"({row['accuracy']:.1%})."
    ) + bool(left) * f" Drivers left out, for want of a call in the other cohort: {left:,}."
