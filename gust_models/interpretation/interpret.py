"""One cohort's drivers, traced to its mutations and tumours; and several groups' side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from gust_models.atlas.atlas import Atlas, atlas_for
from gust_models.atlas.matching import with_human_residues
from gust_models.errors import GustError
from gust_models.files import names
from gust_models.files.quoting import first_few
from gust_models.files.tables import Table, TableFormat
from gust_models.interpretation.associations import FDR, Carriers, associations, pairs
from gust_models.interpretation.clonality import are_clonal, compare_clonality, describe_clonality
from gust_models.interpretation.mutations import LIKELY, driver_mutations
from gust_models.interpretation.tables import (
    ASSOCIATIONS,
    COMBINED,
    DRIVER_MUTATIONS,
    PAIRS,
    TUMOUR_DRIVERS,
)
from gust_models.methods import method_named
from gust_models.screening.relatives import SAME_INDIVIDUAL
from gust_models.screening.tables import TUMOURS, same_cohort
from gust_models.vocabulary import DRIVER_ROLES, SYNONYMOUS, UNDETERMINED

POOLED = "(all)"
FILES: dict[str, tuple[str, TableFormat]] = {
    "mutations": (names.DRIVER_MUTATIONS_FILE, DRIVER_MUTATIONS),
    "tumours": (names.TUMOUR_DRIVERS_FILE, TUMOUR_DRIVERS),
    "associations": (names.ASSOCIATIONS_FILE, ASSOCIATIONS),
    "pairs": (names.PAIRS_FILE, PAIRS),
}
_NAMED = 5
_is_driver = pl.col("call").is_in(DRIVER_ROLES)


@dataclass(frozen=True)
class Interpretation:
    """The tables of FILES. `mutations.facts["clonality"]` compares drivers with passengers."""

    mutations: Table
    tumours: Table
    associations: Table
    pairs: Table

    def write(self, folder: Path) -> None:
        for part, (name, table) in FILES.items():
            table.write(getattr(self, part), folder / name)

    @classmethod
    def read(cls, folder: Path) -> "Interpretation | None":
        if not all((folder / name).is_file() for name, _ in FILES.values()):
            return None
        return cls(**{part: table.read(folder / name) for part, (name, table) in FILES.items()})

    def describe(self) -> list[str]:
        counts = self.tumours.rows["drivers"].drop_nulls()
        lines = [describe_clonality(self.mutations.facts["clonality"])]
        if len(counts):
            lines.insert(
                0,
                f"{(counts > 0).sum():,} of {len(counts):,} tumours have a likely driver mutation.",
            )
        differing = self.associations.rows.filter(pl.col("q_value") <= FDR)
        found = {
            "Differs between tumours": differing.select(pl.format("{} by {}", "gene", "column")),
            **{
                pattern.capitalize(): rows.select(pl.format("{} and {}", "gene_a", "gene_b"))
                for (pattern,), rows in self.pairs.rows.drop_nulls("pattern").group_by(
                    "pattern", maintain_order=True
                )
            },
        }
        named = {title: rows.to_series().to_list() for title, rows in found.items() if len(rows)}
        return lines + [f"{title}: {first_few(items, _NAMED)}" for title, items in named.items()]


def sheet_columns(tumours: Table) -> list[str]:
    """The sample sheet's own, which follow the declared ones."""
    return [name for name in tumours.rows.columns if name not in TUMOURS.schema]


def interpret(
    genes: Table,
    mutations: Table,
    tumours: Table,
    set_aside: Table | None = None,
    atlas: Atlas | str | Path | bool = True,
) -> Interpretation:
    """`set_aside` gives each tumour of an individual the variants that were counted in another.

    `atlas` is as for `featurize`.
    """
    facts = same_cohort(*filter(None, [genes, mutations, tumours, set_aside]))
    if method_named(facts["method"]).has_evidence and not genes.rows["expected_inframe"].count():
        raise GustError(
            "the gene table has no effect sizes, as an earlier GUST made its features; "
            "run `gust featurize` and `gust predict` again"
        )
    calls, used = mutations.rows, _atlas_of(genes, mutations, atlas)
    if used and used.id != mutations.facts.get("atlas"):
        calls = with_human_residues(calls, used, facts["species"], mutations.facts.get("assembly"))
    used = used and used.without(genes.facts.get("atlas_left_out", ()))
    calls = calls.with_columns(clonal=are_clonal(calls)).with_row_index()
    scored = driver_mutations(calls, genes.rows, used)
    altering = calls.filter(pl.col("consequence") != SYNONYMOUS)
    clonality = compare_clonality(
        altering.join(scored["index", "p_driver"], on="index", how="left")
    )
    scored = _in_every_tumour(DRIVER_MUTATIONS.conform(scored), tumours.rows, set_aside)
    order = ("p_driver", "gene_id", "pos", "alt", "sample")
    scored = scored.sort(order, descending=[True, *[False] * 4], nulls_last=True)
    # Without probabilities, as under the published method, a driver's mutations all count.
    hits = scored.filter((pl.col("p_driver") > LIKELY).fill_null(_is_driver))
    carriers = Carriers.of(tumours.rows, genes.rows.filter(_is_driver), hits)
    facts["model_id"] = genes.facts.get("model_id")
    return Interpretation(
        Table(scored, {**facts, "clonality": clonality}),
        Table(_tumour_drivers(tumours.rows, calls, scored, hits), facts),
        Table(associations(carriers, sheet_columns(tumours)), facts),
        Table(pairs(carriers), facts),
    )


def _atlas_of(genes: Table, mutations: Table, asked: Atlas | str | Path | bool) -> Atlas | None:
    return atlas_for(asked, mutations.facts) if genes.facts.get("atlas_cohorts") else None


def _in_every_tumour(
    scored: pl.DataFrame, tumours: pl.DataFrame, set_aside: Table | None
) -> pl.DataFrame:
    if set_aside is None:
        return scored
    variant, owners = ["chrom", "pos", "ref", "alt"], tumours["sample", "individual"]
    copies = set_aside.rows.filter(pl.col("reason") == SAME_INDIVIDUAL).select(
        pl.col("sample", "chrom").cast(pl.String),
        "pos",
        pl.col("ref", "alt").cast(pl.String).fill_null("").replace("", "-"),
    )
    counted = scored.join(owners, on="sample").drop("sample", "clonal", "allele_fraction")
    copies = copies.join(owners, on="sample").join(counted, on=["individual", *variant])
    return pl.concat([scored, DRIVER_MUTATIONS.conform(copies)])


def _tumour_drivers(
    tumours: pl.DataFrame, calls: pl.DataFrame, scored: pl.DataFrame, hits: pl.DataFrame
) -> pl.DataFrame:
    named = pl.format("{} {}", "gene", pl.coalesce("protein_change", "consequence"))
    rows = TUMOURS.conform(tumours)
    for part in (
        hits.group_by("sample").agg(drivers=pl.len(), driver_mutations=named.str.join("; ")),
        scored.group_by("sample").agg(expected_drivers=pl.col("p_driver").sum().round(2)),
        calls.group_by("sample").agg(clonal_share=pl.col("clonal").mean().round(3)),
    ):
        rows = rows.join(part, on="sample", how="left", maintain_order="left")
    is_analysed = pl.col("dropped").is_null()
    has_expectation = is_analysed & pl.lit(not scored["p_driver"].has_nulls())
    return TUMOUR_DRIVERS.conform(
        rows.with_columns(
            pl.when(is_analysed).then(pl.col("drivers").fill_null(0)),
            pl.when(has_expectation).then(pl.col("expected_drivers").fill_null(0)),
        )
    )


def combined(groups: Mapping[str, Table]) -> pl.DataFrame:
    """Every gene that is a driver in any of these gene tables, as each of them has it."""
    drivers = pl.concat(
        table.rows.filter(_is_driver)["gene_id", "gene", "q_value"] for table in groups.values()
    )
    order = drivers.group_by("gene_id").agg(pl.col("gene", "q_value").min(), groups=pl.len())
    order = order.sort("groups", "q_value", "gene_id", descending=[True, False, False])
    genes = order.select("gene_id", "gene").with_row_index()
    rows = pl.concat(
        genes.join(
            table.rows["gene_id", "call", "role_doubt", "q_value", "tumours"],
            on="gene_id",
            how="left",
        ).with_columns(
            pl.col("call").fill_null(UNDETERMINED),
            pl.col("tumours").fill_null(0),
            group=pl.lit(name),
            group_tumours=table.facts["tumours"],
        )
        for name, table in groups.items()
    )
    return COMBINED.conform(rows.sort("index", maintain_order=True))


def group_associations(
    cohorts: Sequence[tuple[Table, Table]], drivers: pl.DataFrame
) -> pl.DataFrame:
    """As `associations`, over all groups' (tumours, mutations), for a driver of any of them.

    Every protein-altering mutation counts: a group's own call must not decide its carriers.
    """
    tumours = pl.concat(table.rows for table, _ in cohorts)
    is_hit = pl.col("gene_id").is_in(drivers["gene_id"].implode()) & (
        pl.col("consequence") != SYNONYMOUS
    )
    hits = pl.concat(table.rows.filter(is_hit) for _, table in cohorts)
    return associations(Carriers.of(tumours, drivers, hits), sheet_columns(cohorts[0][0]))
