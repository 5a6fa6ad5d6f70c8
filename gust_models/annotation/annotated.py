"""An annotated cohort: its coding mutations, their possible sites, and the rows set aside."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gust_models.annotation.options import ScreenOptions
from gust_models.atlas.atlas import Atlas
from gust_models.genes.table import AVERAGES_FILE, BUNDLED
from gust_models.methods import Method

NOT_CODING = "outside coding sequence and splice sites"
NO_CONSEQUENCE = "the file gives no consequence"
REFERENCE_MISMATCH = "reference allele differs from the reference"
UNKNOWN_GENE = "not in a known protein-coding gene"
NO_LENGTH = "the gene's coding length is unknown"
MITOCHONDRIAL = "mitochondrial"
EXCLUDED = "listed in --exclude"
OFF_PANEL = "outside --genes"
ENGINEERED = "engineered allele"
DUPLICATE = "the same call as another row"
MERGED = "joined to an adjacent substitution"

# Whole genomes set millions of rows aside, so text is held as categories.
SCHEMA = pl.Schema(
    {
        "file": pl.Categorical(),
        "line": pl.UInt32(),
        "sample": pl.Categorical(),
        "chrom": pl.Categorical(),
        "pos": pl.Int64(),
        "ref": pl.Categorical(),
        "alt": pl.Categorical(),
        "input_gene": pl.Categorical(),
        "consequence": pl.Categorical(),
        "reason": pl.Categorical(),
    }
)

MISMATCHED = pl.Schema({"sample": pl.String(), "gene": pl.String()})

Floats = NDArray[np.float64]
_BATCH = 1024

MUTATION_COLUMNS = (
    *("file", "line", "sample", "chrom", "pos", "ref", "alt"),
    *("gene_id", "gene", "input_gene", "transcript"),
    *("consequence", "residue", "protein_change", "protein_length"),
    *("context", "change", "allele_fraction", "flag"),
    *("population_frequency", "normal_fraction", "trusted"),
)
GENE_COLUMNS = ("gene_id", "gene", "chrom", "start", "protein_length", "covered", "engineered")


def set_aside_rows(rows: pl.DataFrame, reason: str | pl.Expr) -> pl.DataFrame:
    """Calls or mutations as rows of `Annotated.set_aside`."""
    rows = rows.with_columns(reason=pl.lit(reason) if isinstance(reason, str) else reason)
    return rows.select(pl.col(name).cast(kind) for name, kind in SCHEMA.items())


class Sieve:
    """Collects the rows that each step takes out."""

    def __init__(self) -> None:
        self._parts = [SCHEMA.to_frame()]

    def remove(
        self, rows: pl.DataFrame, unwanted: pl.Expr | pl.Series, reason: str
    ) -> pl.DataFrame:
        """The rows that are left when the `unwanted` are set aside."""
        return self.remove_with_reasons(rows, pl.when(unwanted).then(pl.lit(reason)))

    def remove_with_reasons(self, rows: pl.DataFrame, reason: pl.Expr) -> pl.DataFrame:
        """The rows for which `reason` is null."""
        reasons = rows.with_columns(reason=reason)["reason"]
        if reasons.null_count() == len(rows):
            return rows
        unwanted = reasons.is_not_null()
        self._parts.append(set_aside_rows(rows.filter(unwanted), pl.lit(reasons.drop_nulls())))
        return rows.filter(~unwanted)

    def rows(self) -> pl.DataFrame:
        return pl.concat(self._parts, rechunk=False)


class Sites(Protocol):
    def summed(self, weights: Floats) -> Floats:
        """[genes, C, 4]: site counts times `weights` [96, C], summed over the 96 classes."""

    def totals(self) -> Floats:
        """[96, 4]: the site counts of all genes together."""


@dataclass(frozen=True)
class CountedSites:
    """A reference's `counts` [genes, 96, 4], and the share of each gene that was sequenced."""

    counts: NDArray[np.integer]
    covered: Floats

    def summed(self, weights: Floats) -> Floats:
        by_class = np.asarray(weights, np.float64).T
        starts = range(0, len(self.counts), _BATCH)
        sums = [by_class @ self.counts[first : first + _BATCH].astype(float) for first in starts]
        return np.concatenate(sums) * self.covered[:, None, None]

    def totals(self) -> Floats:
        return np.einsum("g,gtk->tk", self.covered, self.counts)


@dataclass(frozen=True)
class AverageSites:
    """Each gene's codons and introns, `sizes` [genes, 2], and the `averages` [2, 96, 4] of one."""

    sizes: Floats
    averages: Floats

    def summed(self, weights: Floats) -> Floats:
        return np.tensordot(self.sizes, np.asarray(weights).T @ self.averages, 1)

    def totals(self) -> Floats:
        return np.tensordot(self.sizes.sum(axis=0), self.averages, 1)


def average_sites(species: str, codons: Floats, introns: Floats) -> AverageSites:
    """Species other than mouse take the human averages."""
    averages = json.loads((BUNDLED / AVERAGES_FILE).read_text())
    per_unit = [averages.get(species, averages["human"]), averages["intron"]]
    return AverageSites(np.column_stack([codons, introns]).astype(float), np.array(per_unit))


@dataclass(frozen=True)
class Annotated:
    """Every input row is in `mutations` or in `set_aside`.

    Attributes:
        mutations: The coding and splice events, with MUTATION_COLUMNS, by sample and position.
            With an `atlas`, they also have `human_gene_id` and `human_residue`.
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
        mismatched: sample and gene of each coding call that disagrees with the reference.
    """

    mutations: pl.DataFrame
    set_aside: pl.DataFrame
    samples: pl.DataFrame
    genes: pl.DataFrame
    sites: Sites
    method: Method
    atlas: Atlas | None
    screening: ScreenOptions
    scheme: str
    species: str
    assembly: str | None
    site_source: str
    is_panel: bool
    engineered: pl.DataFrame
    notes: list[str]
    mismatched: pl.DataFrame = field(default_factory=MISMATCHED.to_frame)

    @property
    def reference_mismatches(self) -> int:
        return int((self.set_aside["reason"] == REFERENCE_MISMATCH).sum())

    @property
    def mismatched_genes(self) -> dict[str, int]:
        """Their calls, the most first."""
        counts = self.mismatched["gene"].drop_nulls().value_counts()
        return dict(counts.sort("count", "gene", descending=[True, False]).rows())

    def subset(self, samples: Iterable[str]) -> "Annotated":
        """These tumours alone, with the same genes and sites."""
        chosen = pl.col("sample").is_in(list(samples))
        engineered = self.engineered.filter(chosen.fill_null(True))
        return replace(
            self,
            mutations=self.mutations.filter(chosen),
            set_aside=self.set_aside.filter(chosen),
            mismatched=self.mismatched.filter(chosen),
            samples=self.samples.filter(chosen),
            genes=mark_engineered(self.genes, engineered),
            engineered=engineered,
        )


def mark_engineered(genes: pl.DataFrame, alleles: pl.DataFrame) -> pl.DataFrame:
    return genes.with_columns(engineered=pl.col("gene_id").is_in(alleles["gene_id"].implode()))
