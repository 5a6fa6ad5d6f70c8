"""The page's account of mutations, tumours, groups and pairs, from a cohort's interpretation."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from gust_models.files.tables import Table
from gust_models.interpretation.associations import FDR
from gust_models.interpretation.clonality import describe_clonality
from gust_models.interpretation.interpret import Interpretation, sheet_columns
from gust_models.interpretation.mutations import LIKELY
from gust_models.report.cells import Shown, probability, q_text
from gust_models.screening.checks import IS_KNOWN_HOTSPOT
from gust_models.vocabulary import DRIVER_ROLES, INFRAME, MISSENSE

CHANGE = pl.coalesce("protein_change", pl.format("{}:{}", "chrom", "pos"))
_CARRIERS_NAMED, _MOST_NAMED, _TESTS_SHOWN, _SHEET_COLUMNS = 2, 200, 12, 6
# Of tests that found nothing, the nearest misses.
_MISSES_SHOWN = 3
_is_called = pl.col("call").is_in(DRIVER_ROLES)
_is_hotspot = IS_KNOWN_HOTSPOT & pl.col("consequence").is_in([MISSENSE, INFRAME])

_MUTATION_COLUMNS = (
    Shown("gene", "Gene", "Symbol"),
    Shown("change", "Change", "In the protein, or else the position"),
    Shown("tumours", "Tumours", "Tumours with this change", True),
    Shown("p", "P(driver)", "Probability that the mutation drives its tumour", True),
    Shown("human", "Human change", "The same change in the atlas's human protein"),
    Shown("atlas", "In the atlas", "The atlas's tumours with a mutation at that residue", True),
    Shown("domain", "Domain", "Of the human protein"),
    Shown("clonal", "Clonal", "In the major clone, of those that allele fractions tell", True),
    Shown("note", "Note", ""),
    Shown("carriers", "In", "The tumours"),
)
_TUMOUR_COLUMNS = (
    Shown("sample", "Tumour", "Its name"),
    Shown("found", "Likely drivers", "The likeliest first"),
    Shown("expected", "Expected drivers", "The sum of P(driver) over its mutations", True),
    Shown("burden", "Coding mutations", "Before the screen", True),
    Shown("clonal", "Clonal", "Share of its mutations in the major clone", True),
    Shown("kind", "Hypermutation", "MSI-like or POLE-like, if its calls show it"),
)


@dataclass(frozen=True)
class Listing:
    """A table of text. The page holds its first rows, and its script pages through all."""

    columns: list[Shown]
    rows: pl.DataFrame

    @classmethod
    def of(cls, columns: tuple[Shown, ...], rows: pl.DataFrame) -> "Listing":
        rows = rows.select(pl.all().cast(str).fill_null(""))
        return cls([column for column in columns if (rows[column.key] != "").any()], rows)


def mutation_listing(found: Interpretation) -> Listing:
    """Each change that is a likely driver, a known hotspot or in a called gene; commonest first."""
    carriers, clonal = pl.col("sample").unique().sort(), pl.col("clonal")
    more = pl.col("tumours") - _CARRIERS_NAMED
    is_likely = (pl.col("p_driver") > LIKELY).fill_null(_is_called)
    rows = (
        found.mutations.rows.filter(is_likely | _is_called | _is_hotspot)
        .group_by("gene_id", "gene", "consequence", change=CHANGE, maintain_order=True)
        .agg(
            pl.col("p_driver").max(),
            pl.col("domain").first(),
            is_likely=is_likely.any(),
            is_uncalled=~_is_called.any(),
            is_hotspot=_is_hotspot.any(),
            tumours=carriers.len().cast(int),
            human=pl.col("human_change").first(),
            atlas=pl.col("atlas_tumours").first(),
            clonal=pl.when(clonal.count() > 0).then(
                pl.format("{} of {}", clonal.sum(), clonal.count())
            ),
            carriers=carriers.head(_CARRIERS_NAMED).str.join(", "),
        )
        .sort("is_likely", "tumours", descending=True, maintain_order=True)
    )
    note = pl.concat_str(
        pl.when("is_hotspot").then(pl.lit("known hotspot")),
        pl.when("is_uncalled").then(pl.lit("gene not called")),
        separator=", ",
        ignore_nulls=True,
    )
    others = pl.when(more > 0).then(pl.format(" and {} more", more)).otherwise(pl.lit(""))
    rows = rows.with_columns(pl.col("carriers") + others, p=probability(pl.col("p_driver")))
    return Listing.of(_MUTATION_COLUMNS, rows.with_columns(note=note).drop("p_driver"))


def commonest_changes(mutations: Listing) -> pl.DataFrame:
    """`gene_id`, and as `top` its commonest change if that recurs, with any other human name."""
    human = pl.col("human")
    # Indels are spelt otherwise in the human column, so only the residue's number is compared.
    differs = human.str.extract(r"(\d+)") != pl.col("change").str.extract(r"(\d+)")
    counted = pl.format("{} in {}", "change", "tumours")
    top = pl.when(differs).then(pl.format("{} (human {})", counted, human)).otherwise(counted)
    recurring = mutations.rows.filter(pl.col("tumours") != "1")
    recurring = recurring.sort(-pl.col("tumours").cast(int), maintain_order=True)
    return recurring.unique("gene_id", keep="first").select("gene_id", top=top)


def tumour_listing(found: Interpretation, tumours: Table | None) -> Listing:
    nothing = pl.coalesce(pl.format("dropped: {}", "dropped"), pl.lit("none"))
    rows = found.tumours.rows.sort(pl.col("dropped").is_not_null(), "sample").select(
        "sample",
        found=pl.coalesce("driver_mutations", nothing),
        expected=pl.col("expected_drivers").round(1),
        burden="coding_mutations",
        clonal=pl.format("{}%", (100 * pl.col("clonal_share")).round().cast(int)),
        kind="hypermutation",
    )
    names = sheet_columns(tumours)[:_SHEET_COLUMNS] if tumours else []
    # The sheet's own names could be ours, and must not reach a class.
    own = tuple(Shown(f"sheet{i}", name, "From the sample sheet") for i, name in enumerate(names))
    if tumours:
        sheet = pl.DataFrame({"sample": tumours.rows["sample"]}).hstack(
            [tumours.rows.get_column(column.title).alias(column.key) for column in own]
        )
        rows = rows.join(sheet, on="sample", how="left", maintain_order="left")
    return Listing.of(_TUMOUR_COLUMNS + own, rows)


def shown_tests(tests: pl.DataFrame, most: int | None = _TESTS_SHOWN) -> dict[str, Any]:
    """Of associations or pairs: how many were `tested` and `found`, and the first `rows`."""
    tests = tests.with_columns(is_found=(pl.col("q_value") <= FDR).fill_null(False))
    found = tests.filter("is_found")
    rows = found[:most] if len(found) else tests.head(_MISSES_SHOWN)
    rows = rows.with_columns(p=q_text(rows["p_value"]), q=q_text(rows["q_value"]))
    return {"tested": len(tests), "found": len(found), "rows": rows.to_dicts(), "fdr": FDR}


def overview(found: Interpretation, mutations: Listing) -> dict[str, Any]:
    """What the page says in words."""
    tumours = found.tumours.rows
    without = tumours.filter(drivers=0)["sample"].sort()
    kinds = tumours.drop_nulls("hypermutation").group_by("hypermutation")
    uncalled = mutations.rows.filter(is_hotspot="true", is_uncalled="true")
    return {
        "analysed": tumours["drivers"].count(),
        "driven": tumours["drivers"].count() - len(without),
        "without": without.head(_MOST_NAMED).to_list(),
        "hypermutated": kinds.agg(pl.len(), dropped=pl.col("dropped").count())
        .sort("hypermutation")
        .rows(),
        "uncalled": uncalled.select("gene", "change").rows(),
        "clonality": describe_clonality(found.mutations.facts["clonality"]),
        "has_clonality": bool(found.mutations.facts["clonality"]["tumours"]),
        "associations": shown_tests(found.associations.rows),
        "pairs": shown_tests(found.pairs.rows),
    }
