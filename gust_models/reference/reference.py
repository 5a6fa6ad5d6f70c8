"""A species' coding genes: one transcript each, with its exons, bases and site counts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from gust_models.reference.bases import LETTERS, Codes, Ints, bounds, translate

# Bases kept on each side of a coding exon: enough to align the indels that reach it.
FLANK = 24
MAX_POSITION = 2**35
SPLICE_SITE = 2
# Shorter gaps patch errors of the assembly, and are not spliced.
MIN_INTRON = 13

GENE_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(("gene_id", "gene", "transcript", "chrom", "strand"), pl.String),
        **dict.fromkeys(("start", "end", "protein_length"), pl.Int64),
    }
)
SKIPPED_COLUMNS = pl.Schema(dict.fromkeys(("gene", "transcript", "reason"), pl.String))


@dataclass(frozen=True, eq=False)
class Exons:
    """Coding exons, stop codon included, gene by gene and in the order of transcription."""

    gene: Ints
    start: Ints
    end: Ints
    # [exons, 2, FLANK]: the bases before and after each exon, on its gene's strand.
    flanks: Codes

    @cached_property
    def offsets(self) -> Ints:
        """Each exon's place among all the coding bases, and their number."""
        return bounds(self.end - self.start + 1)

    @cached_property
    def spliced(self) -> NDArray[np.bool_]:
        """Whether an intron precedes each exon; one more False follows the last."""
        gaps = np.maximum(self.start[1:] - self.end[:-1], self.start[:-1] - self.end[1:]) - 1
        return np.pad((self.gene[1:] == self.gene[:-1]) & (gaps >= MIN_INTRON), 1)


@dataclass(frozen=True, eq=False)
class Reference:
    """Made by `assemble_reference`, `build_reference` or `open_reference`."""

    species: str
    assembly: str | None
    # GENE_COLUMNS. The strand is + or -, and start and end span the coding sequence.
    genes: pl.DataFrame
    exons: Exons
    # Every gene's coding sequence, end to end.
    cds: Codes
    # [genes, TRINUCLEOTIDE_CLASSES, SITE_CONSEQUENCES]
    site_counts: NDArray[np.int32]
    # SKIPPED_COLUMNS: the transcripts that could not be used.
    skipped: pl.DataFrame

    @cached_property
    def first_exons(self) -> Ints:
        """Each gene's first row in `exons`, and their number."""
        return np.searchsorted(self.exons.gene, np.arange(len(self.genes) + 1))

    @cached_property
    def cds_offsets(self) -> Ints:
        """Each gene's place in `cds`, and the length of that."""
        return self.exons.offsets[self.first_exons]

    @cached_property
    def is_reverse(self) -> NDArray[np.bool_]:
        return (self.genes["strand"] == "-").to_numpy()

    def coding_sequence(self, index: int) -> str:
        """The bases of the gene in row `index`, on its own strand, with any stop codon."""
        first, last = self.cds_offsets[index : index + 2]
        return LETTERS[self.cds[first:last]].tobytes().decode()

    def protein(self, index: int) -> str:
        """The gene's residues, without the stop and with U for selenocysteine."""
        residues = translate(self.coding_sequence(index).encode()).decode()
        return residues.removesuffix("*").replace("*", "U")

    def genome_positions(self, genes: ArrayLike, offsets: ArrayLike) -> Ints:
        """The 1-based position of each 0-based offset into the coding sequence of a gene's row."""
        genes, offsets = np.asarray(genes), np.asarray(offsets)
        places = self.cds_offsets[genes] + offsets
        if ((offsets < 0) | (places >= self.cds_offsets[genes + 1])).any():
            raise IndexError("an offset lies outside its coding sequence")
        exon = np.searchsorted(self.exons.offsets, places, side="right") - 1
        into = places - self.exons.offsets[exon]
        return np.where(
            self.is_reverse[genes], self.exons.end[exon] - into, self.exons.start[exon] + into
        )

    def coding_intervals(self) -> pl.DataFrame:
        """gene_id, chrom, start and end (1-based, inclusive) of every coding exon."""
        genes = self.genes.select("gene_id", "chrom")[self.exons.gene]
        return genes.with_columns(start=self.exons.start, end=self.exons.end)
