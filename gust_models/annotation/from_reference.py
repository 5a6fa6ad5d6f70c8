"""Annotation by a reference: our own consequences, and sites counted in real sequence."""

import re
from functools import cached_property

import polars as pl

from gust_models.annotation.annotated import (
    MISMATCHED,
    NOT_CODING,
    REFERENCE_MISMATCH,
    CountedSites,
    Sieve,
    Sites,
)
from gust_models.annotation.assemblies import (
    check_bases,
    check_chromosomes,
    check_stated_assembly,
    tally_fits,
)
from gust_models.genes.intervals import covered_bases
from gust_models.genes.names import resolve_names
from gust_models.genes.table import ASSEMBLIES, gene_table
from gust_models.reference.consequences import annotate_variants
from gust_models.reference.reference import Reference
from gust_models.vocabulary import NONCODING

_REPLACED = ("gene_id", "gene", "transcript", "consequence", "residue", "context")
# This many matching reference bases outweigh a header that names another assembly.
_MIN_CONFIRMING = 20


class ReferenceAnnotator:
    site_source = "reference"

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self.species, self.assembly = reference.species, reference.assembly
        self.notes: list[str] = []
        self._tallies: list[pl.DataFrame] = []
        self._chromosomes: list[pl.DataFrame] = []
        self._mismatched: list[pl.DataFrame] = []

    def coding_calls(self, rows: pl.DataFrame, sieve: Sieve) -> pl.DataFrame:
        """The coding calls of one batch."""
        rows = self._annotate(rows)
        self._chromosomes.append(rows.group_by("file", "chrom").len())
        self._tallies.append(tally_fits(rows, pl.col("ref_matches")))
        is_lost = ~pl.col("ref_matches") & (pl.col("consequence") != NONCODING)
        self._mismatched.append(rows.filter(is_lost).select("sample", "gene_id", "gene"))
        reason = (
            pl.when(~pl.col("ref_matches"))
            .then(pl.lit(REFERENCE_MISMATCH))
            .when(pl.col("consequence") == NONCODING)
            .then(pl.lit(NOT_CODING))
        )
        return sieve.remove_with_reasons(rows, reason).drop("ref_matches")

    def place_in_genes(self, rows: pl.DataFrame, stated: str | None, sieve: Sieve) -> pl.DataFrame:
        """The coding calls of all files, under their genes' current ids and symbols."""
        check_chromosomes(pl.concat(self._chromosomes), self._reference.genes["chrom"])
        check_bases(self._tallies, self.assembly)
        if len(rows) < _MIN_CONFIRMING:
            check_stated_assembly("the input", stated, self.assembly)
        self.assembly = self.assembly or stated
        return self._renamed(rows)

    def mismatched(self) -> pl.DataFrame:
        """The coding calls that were set aside for their reference bases, under current symbols."""
        rows = self._renamed(pl.concat(self._mismatched))
        return rows.select(pl.col(name).cast(kind) for name, kind in MISMATCHED.items())

    def reannotate(self, joined: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
        return self._renamed(self._annotate(joined))

    def normalise(self, variants: pl.DataFrame) -> pl.DataFrame:
        """The variants in or beside genes, spelt as calls are, and with `ref_matches`."""
        rows = self._annotate(variants)
        is_near = (pl.col("consequence") != NONCODING) | pl.col("ref_matches").is_not_null()
        return rows.filter(is_near).select(*variants.columns, "ref_matches")

    @cached_property
    def genes(self) -> pl.DataFrame:
        """The reference's genes; a human or mouse gene takes its id and symbol from our table."""
        genes = self._reference.genes.with_row_index("place").with_columns(own_id="gene_id")
        if self.species not in ASSEMBLIES:
            return genes
        names = [
            own if re.match(r"ENS[A-Z]*G\d", own) else symbol
            for own, symbol in genes.select("gene_id", "gene").iter_rows()
        ]
        known = resolve_names(names, self.species).join(
            gene_table(self.species).select("gene_id", "chrom"),
            on="gene_id",
            how="left",
            maintain_order="left",
        )
        is_same = (known["gene_id"] == genes["gene_id"]) | (known["gene"] == genes["gene"])
        ids = known.select(pl.when(pl.col("chrom") == genes["chrom"]).then("gene_id")).to_series()
        same_ids = known.select(pl.when(is_same).then(ids)).to_series()
        # Two genes of the reference must never become one.
        is_clear = ids.is_not_null() & (
            ids.is_unique() | (same_ids.is_not_null() & same_ids.is_unique())
        )
        return genes.with_columns(
            pl.when(is_clear).then(known[name]).otherwise(name).alias(name)
            for name in ("gene_id", "gene")
        )

    def protein(self, gene_id: str) -> str:
        return self._reference.protein(self._places[gene_id])

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(self.genes.select("gene_id", "place").rows())

    def covered_share(self, genes: pl.DataFrame, regions: pl.DataFrame) -> pl.Series:
        """The share of each gene's coding bases that lie in `regions`."""
        exons = self._reference.coding_intervals()
        shares = (
            exons.with_columns(covered=covered_bases(exons, regions))
            .group_by(own_id="gene_id")
            .agg(share=pl.col("covered").sum() / (pl.col("end") - pl.col("start") + 1).sum())
        )
        return genes.join(shares, on="own_id", how="left", maintain_order="left")["share"]

    def sites(self, genes: pl.DataFrame) -> Sites:
        counts = self._reference.site_counts[genes["place"].to_numpy()]
        return CountedSites(counts, genes["covered"].to_numpy())

    def _annotate(self, rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.drop(*_REPLACED, "protein_change", "protein_length", strict=False)
        return annotate_variants(rows, self._reference)

    def _renamed(self, rows: pl.DataFrame) -> pl.DataFrame:
        names = self.genes.select("own_id", "gene_id", "gene")
        rows = rows.drop("gene").rename({"gene_id": "own_id"})
        return rows.join(names, on="own_id", how="left", maintain_order="left").drop("own_id")
