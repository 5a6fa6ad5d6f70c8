"""One id for a gene in every cohort: its own or, across species, its human orthologue's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from gust_models.comparison.results import CohortResult
from gust_models.errors import GustError, UsageError
from gust_models.genes.names import resolve_names

_HUMAN = "human"


@dataclass(frozen=True)
class GeneMatching:
    # For each species but human, its one-to-one orthologues: own_id, gene_id and gene.
    pairs: dict[str, pl.DataFrame]

    @classmethod
    def of(cls, results: Sequence[CohortResult], orthologues: pl.DataFrame | None) -> Self:
        species = sorted({result.species for result in results})
        if len(species) == 1:
            return cls({})
        if orthologues is None:
            raise UsageError(
                f"the cohorts are of different species ({', '.join(species)}); give --orthologues"
            )
        others = (name for name in species if name != _HUMAN)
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
