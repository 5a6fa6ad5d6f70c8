"""What each cohort shows of each driver, matched by its own id or its human orthologue's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from gust_models.calling import reasons
from gust_models.comparison.results import CohortResult
from gust_models.comparison.tables import (
    ENGINEERED,
    NO_ORTHOLOGUE,
    NOT_ASSAYED,
    NOT_CALLED,
    SUGGESTIVE,
)
from gust_models.errors import GustError, UsageError
from gust_models.files.tables import Table
from gust_models.genes.names import resolve_names
from gust_models.genes.orthologues import human_orthologues
from gust_models.genes.table import ASSEMBLIES, gene_table
from gust_models.selection.estimate import Counts
from gust_models.selection.neutral import NeutralModel
from gust_models.vocabulary import (
    DRIVER_ROLES,
    INFRAME,
    MISSENSE,
    SYNONYMOUS,
    TRUNCATING,
    UNDETERMINED,
)

_HUMAN = "human"

CHANGES = (MISSENSE, INFRAME)
_NEUTRAL_COLUMNS = ("expected", "truncation_odds", "shape")


@dataclass(frozen=True)
class GeneMatching:
    # For each species but human, its one-to-one orthologues: own_id, gene_id and gene.
    pairs: dict[str, pl.DataFrame]

    @classmethod
    def of(cls, results: Sequence[CohortResult], orthologues: pl.DataFrame | None) -> Self:
        species = sorted({result.species for result in results})
        if len(species) == 1:
            return cls({})
        others = (name for name in species if name != _HUMAN)
        if orthologues is None:
            return cls({name: _bundled_pairs(name, results) for name in others})
        return cls({name: _pairs(name, results, orthologues) for name in others})

    def keyed(self, rows: pl.DataFrame, species: str) -> pl.DataFrame:
        """Rows with the common `gene_id`. A gene without an orthologue keeps its own."""
        if species not in self.pairs:
            return rows
        pairs = self.pairs[species]
        return rows.with_columns(pl.col("gene_id").replace(pairs["own_id"], pairs["gene_id"]))

    def named(self, genes: pl.DataFrame) -> pl.DataFrame:
        """Keyed rows, with the human symbol where there is one."""
        for pairs in self.pairs.values():
            genes = genes.update(pairs.select("gene_id", "gene"), on="gene_id")
        return genes

    def lacks_orthologue(self, species: str) -> pl.Expr:
        """For keyed rows that name the `species` in which the gene was called."""
        others = [self.pairs[species]] if species in self.pairs else self.pairs.values()
        paired = [gene_id for pairs in others for gene_id in pairs["gene_id"]]
        is_paired = pl.col("gene_id").is_in(pl.Series(paired, dtype=pl.String).implode())
        return (pl.col("species") != species) & ~is_paired


def _bundled_pairs(species: str, results: Sequence[CohortResult]) -> pl.DataFrame:
    own = [result for result in results if result.species == species]
    mutated = pl.concat(result.genes.rows.select("gene_id", "gene") for result in own)
    # The tables do not name a gene without mutations, but its id may be its symbol.
    unnamed = [r.sites.rows.select("gene_id", gene="gene_id").unique() for r in own if r.sites]
    tabled = [gene_table(species).select("gene_id", "gene")] if species in ASSEMBLIES else []
    genes = pl.concat([mutated, *tabled, *unnamed]).unique("gene_id", keep="first")
    pairs = (
        human_orthologues(genes, species)
        .select(own_id="gene_id", gene_id="human_gene_id")
        .filter(pl.col("own_id").is_unique(), pl.col("gene_id").is_unique())
        .join(gene_table(_HUMAN).select("gene_id", "gene"), on="gene_id")
    )
    if not mutated["gene_id"].is_in(pairs["own_id"].implode()).any():
        raise UsageError(f"no mutated {species} gene has a known orthologue; give --orthologues")
    return pairs


def _pairs(
    species: str, results: Sequence[CohortResult], orthologues: pl.DataFrame
) -> pl.DataFrame:
    mutated = pl.concat(
        result.genes.rows.select("gene", "gene_id")
        for result in results
        if result.species == species
    ).unique()
    by_name = mutated.filter(pl.col("gene").is_unique())
    table = orthologues.filter("one_to_one")
    human = resolve_names(table["human_gene_id"].fill_null(table["human_gene"]), _HUMAN)
    pairs = table.select(
        own_id=pl.coalesce(
            "gene_id",
            pl.col("gene").replace_strict(by_name["gene"], by_name["gene_id"], default=None),
            resolve_names(table["gene"], species)["gene_id"],
        ),
        gene_id=human["gene_id"].fill_null(table["human_gene_id"]),
        gene=human["gene"].fill_null(table["human_gene"]),
    ).drop_nulls(["own_id", "gene_id"])
    # The tables of several species come together, and an id's letters tell whose it is.
    prefix = pl.col("own_id").str.extract(r"^(ENS[A-Z]*G)\d").fill_null("")
    prefixes = mutated.rename({"gene_id": "own_id"}).select(prefix).to_series().unique()
    pairs = (
        pairs.filter(prefix.is_in(prefixes.implode()))
        .unique(["own_id", "gene_id"], maintain_order=True)
        .filter(pl.col("own_id").is_unique(), pl.col("gene_id").is_unique())
    )
    if not mutated["gene_id"].is_in(pairs["own_id"].implode()).any():
        raise GustError(
            f"the orthologue table has none of the mutated {species} genes; "
            f"give one that pairs {species} with human"
        )
    return pairs


def called_drivers(results: Sequence[CohortResult], matching: GeneMatching) -> pl.DataFrame:
    """gene_id, gene, and the `species` of the first cohort that calls it."""
    called = pl.concat(
        matching.keyed(result.genes.rows, result.species)
        .filter(pl.col("call").is_in(DRIVER_ROLES))
        .select("gene_id", "gene", species=pl.lit(result.species))
        for result in results
    )
    return matching.named(called.unique("gene_id", keep="first", maintain_order=True))


def profile(result: CohortResult, drivers: pl.DataFrame, matching: GeneMatching) -> pl.DataFrame:
    """A row for each of `drivers`, whether or not it is mutated in this cohort."""
    seen = matching.keyed(result.genes.rows, result.species).select(
        *("gene_id", "call", "p_pg", "high_confidence", "engineered", "tumours"),
        *("known_role", "role_doubt"),
        own_gene="gene",
        set_aside=pl.col("calls_before") - pl.col("calls_after"),
        role_certainty=pl.max_horizontal("p_og", "p_tsg") / (pl.col("p_og") + pl.col("p_tsg")),
        changes=pl.sum_horizontal(CHANGES),
        truncations=pl.sum_horizontal(TRUNCATING),
    )
    rows = drivers.join(seen, on="gene_id", how="left", maintain_order="left")
    if result.mutations and result.sites:
        neutral = matching.keyed(expectations(result.mutations, result.sites), result.species)
        rows = rows.join(neutral, on="gene_id", how="left", maintain_order="left")
        is_unassayed = pl.col("expected").is_null()
    else:
        rows = rows.with_columns(pl.lit(None, pl.Float64).alias(name) for name in _NEUTRAL_COLUMNS)
        is_unassayed = pl.lit(False)
    state = _state(matching.lacks_orthologue(result.species), is_unassayed)
    counts = pl.col("tumours", "changes", "truncations").fill_null(0)
    size = result.genes.facts["tumours"]
    return (
        rows.with_columns(state=state, cohort=pl.lit(result.name), size=pl.lit(size, pl.Int64))
        .with_columns(pl.when(~pl.col("state").is_in([NO_ORTHOLOGUE, NOT_ASSAYED])).then(counts))
        .with_columns(
            pl.col("high_confidence").fill_null(False),
            share=pl.col("tumours") / size,
            share_set_aside=pl.col("set_aside").fill_null(0) / size,
            contaminated=result.is_contaminated,
        )
    )


def expectations(mutations: Table, sites: Table) -> pl.DataFrame:
    """For every assayed gene: altering mutations without selection, and how sure that is."""
    counts = Counts.of(mutations.rows, sites.rows)
    neutral = NeutralModel.fit(counts)
    rate, shape = neutral.given(SYNONYMOUS)
    changes, truncations = (
        np.sum([neutral.expected[kind] for kind in kinds], axis=0)
        for kinds in (CHANGES, TRUNCATING)
    )
    values = (rate * (changes + truncations), truncations / changes, shape)
    columns = dict(zip(_NEUTRAL_COLUMNS, values, strict=True))
    return pl.DataFrame({"gene_id": counts.gene_ids, **columns})


def _state(lacks_orthologue: pl.Expr, is_unassayed: pl.Expr) -> pl.Expr:
    call = pl.col("call")
    return (
        pl.when(call.is_in(DRIVER_ROLES))
        .then(call)
        .when(lacks_orthologue)
        .then(pl.lit(NO_ORTHOLOGUE))
        .when(is_unassayed)
        .then(pl.lit(NOT_ASSAYED))
        .when("engineered")
        .then(pl.lit(ENGINEERED))
        .when(call == UNDETERMINED, 1 - pl.col("p_pg") >= reasons.SUGGESTIVE)
        .then(pl.lit(SUGGESTIVE))
        .otherwise(pl.lit(NOT_CALLED))
    )
