"""A cohort's coding mutations, and the sites at which they could have arisen."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import polars as pl

from gust_models.annotation.set_aside import REFERENCE_MISMATCH
from gust_models.annotation.sites import Sites

MUTATION_COLUMNS = (
    *("file", "line", "sample", "chrom", "pos", "ref", "alt"),
    *("gene_id", "gene", "input_gene", "transcript"),
    *("consequence", "residue", "protein_change", "protein_length"),
    *("context", "change", "allele_fraction", "flag"),
)
GENE_COLUMNS = ("gene_id", "gene", "chrom", "start", "protein_length", "covered", "engineered")


@dataclass(frozen=True)
class Annotated:
    """Every input row is in `mutations` or in `set_aside`.

    Attributes:
        mutations: The coding and splice events, with MUTATION_COLUMNS, by sample and position.
        set_aside: The other rows, with `set_aside.SCHEMA`.
        samples: sample, individual, calls (its input rows) and the sheet's other columns.
        genes: Every gene that could have been mutated: gene_id, gene, chrom, start,
            protein_length, covered (the share that was sequenced) and engineered.
        sites: Site counts, row for row with `genes`.
        scheme: "seven" classes of substitution, or "six" without sequence context.
        site_source: "reference" or "coding length".
        is_panel: Whether the user said which genes were sequenced.
        engineered: The engineered alleles: sample (null for all), entry, gene_id, protein_change.
        notes: Sentences for the summary.
    """

    mutations: pl.DataFrame
    set_aside: pl.DataFrame
    samples: pl.DataFrame
    genes: pl.DataFrame
    sites: Sites
    scheme: str
    species: str
    assembly: str | None
    site_source: str
    is_panel: bool
    engineered: pl.DataFrame
    notes: list[str]

    @property
    def reference_mismatches(self) -> int:
        return int((self.set_aside["reason"] == REFERENCE_MISMATCH).sum())

    def subset(self, samples: Iterable[str]) -> "Annotated":
        """These tumours alone, with the same genes and sites."""
        chosen = pl.col("sample").is_in(list(samples))
        engineered = self.engineered.filter(chosen.fill_null(True))
        return replace(
            self,
            mutations=self.mutations.filter(chosen),
            set_aside=self.set_aside.filter(chosen),
            samples=self.samples.filter(chosen),
            genes=mark_engineered(self.genes, engineered),
            engineered=engineered,
        )


def mark_engineered(genes: pl.DataFrame, alleles: pl.DataFrame) -> pl.DataFrame:
    return genes.with_columns(engineered=pl.col("gene_id").is_in(alleles["gene_id"].implode()))
