"""A reference from gene models that are already in memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gust_models.reference.bases import UNKNOWN, Codes, encode, translate
from gust_models.reference.reference import (
    FLANK,
    GENE_COLUMNS,
    SKIPPED_COLUMNS,
    SPLICE_SITE,
    Exons,
    Reference,
)
from gust_models.reference.sites import count_sites, count_splice_sites

# The usual ends of an intron stand in for bases that are not known.
_ACCEPTOR, _DONOR = b"CAG", b"GTA"


@dataclass(frozen=True)
class GeneModel:
    gene_id: str
    gene: str
    transcript: str
    # Without "chr".
    chrom: str
    # "+" or "-".
    strand: str
    # Coding (start, end) pairs, 1-based and inclusive, in any order, stop codon included.
    exons: Sequence[tuple[int, int]]
    # Whole codons of A, C, G and T on the gene's own strand, as long as the exons together.
    cds: str
    # FLANK bases before and after each exon in turn, on the same strand. None if not known.
    flanks: bytes | None = None


def assemble_reference(
    models: Iterable[GeneModel],
    species: str,
    assembly: str | None = None,
    skipped: Sequence[tuple[str, str, str]] = (),
) -> Reference:
    """Make a reference whose genes are `models`, in their order."""
    models = list(models)
    exons = _gather_exons(models)
    lengths = np.bincount(exons.gene, exons.end - exons.start + 1, minlength=len(models))
    if lengths.tolist() != [len(model.cds) for model in models]:
        raise ValueError("each coding sequence must be as long as its exons")
    sequences = [model.cds for model in models]
    cds = encode("".join(sequences).encode())
    return Reference(
        species=species,
        assembly=assembly,
        genes=pl.DataFrame([_gene_row(model) for model in models], GENE_COLUMNS, orient="row"),
        exons=exons,
        cds=cds,
        site_counts=count_sites(sequences) + _splice_counts(exons, cds, len(models)),
        skipped=pl.DataFrame(list(skipped), SKIPPED_COLUMNS, orient="row"),
    )


def _gene_row(model: GeneModel) -> tuple[str | int, ...]:
    residues = len(model.cds) // 3 - (translate(model.cds[-3:].encode()) == b"*")
    names = (model.gene_id, model.gene, model.transcript, model.chrom, model.strand)
    return (*names, min(model.exons)[0], max(model.exons)[1], residues)


def _gather_exons(models: list[GeneModel]) -> Exons:
    spans = [span for model in models for span in sorted(model.exons, reverse=model.strand == "-")]
    start, end = np.array(spans, np.int64).reshape(-1, 2).T.copy()
    letters = b"".join(model.flanks or b"N" * (2 * FLANK * len(model.exons)) for model in models)
    flanks = encode(letters).reshape(len(spans), 2, FLANK).copy()
    genes = np.repeat(np.arange(len(models)), [len(model.exons) for model in models])
    exons = Exons(genes, start, end, flanks)
    _assume(flanks[:, 0, -len(_ACCEPTOR) :], exons.spliced[:-1], _ACCEPTOR)
    _assume(flanks[:, 1, : len(_DONOR)], exons.spliced[1:], _DONOR)
    return exons


def _assume(ends: Codes, is_intron: NDArray[np.bool_], usual: bytes) -> None:
    np.copyto(ends, encode(usual) | UNKNOWN, where=(ends == UNKNOWN) & is_intron[:, None])


def _splice_counts(exons: Exons, cds: Codes, gene_count: int) -> NDArray[np.int32]:
    later = np.flatnonzero(exons.spliced)
    junction = exons.offsets[later]
    donors = np.column_stack([cds[junction - 1], exons.flanks[later - 1, 1, : SPLICE_SITE + 1]])
    acceptors = np.column_stack([exons.flanks[later, 0, -SPLICE_SITE - 1 :], cds[junction]])
    triplets = [ends[:, at : at + 3] for ends in (donors, acceptors) for at in range(SPLICE_SITE)]
    genes = np.tile(exons.gene[later], len(triplets))
    return count_splice_sites(genes, np.concatenate(triplets), gene_count)
