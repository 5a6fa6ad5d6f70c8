"""Random mutations by a spectrum, in a reference's genes or in a made-up genome."""

import re
from itertools import pairwise

import numpy as np
import polars as pl

from gust_models.reference.assemble import GeneModel, assemble_reference
from gust_models.reference.bases import AMINO_ACIDS, BASES, STOP, reverse_complement
from gust_models.reference.reference import Reference
from gust_models.reference.sites import class_numbers
from gust_models.simulation.options import SPECTRA
from gust_models.vocabulary import (
    MISSENSE,
    NONSENSE,
    SITE_CONSEQUENCES,
    SYNONYMOUS,
    TRINUCLEOTIDE_CLASSES,
)

_LETTERS = np.array(list(BASES))
_PROPOSALS = 200_000

SPECIES = "simulated"
_CHROMOSOMES = 19
_BASES_PER_EXON = 160
_INTRON = 400
_GENE_SPACING = 200_000
_CODONS = np.array([a + b + c for a in BASES for b in BASES for c in BASES], dtype="S3")


class Mutagen:
    """Each method takes genes, as rows of the reference, and gives one call for each."""

    def __init__(self, reference: Reference, spectrum: str, rng: np.random.Generator) -> None:
        self.reference, self.rng = reference, rng
        rates = np.ones(len(TRINUCLEOTIDE_CLASSES))
        for pattern, factor in SPECTRA[spectrum].items():
            rates[[bool(re.fullmatch(pattern, name)) for name in TRINUCLEOTIDE_CLASSES]] *= factor
        self.rates = rates / rates.max()
        # [gene, SITE_CONSEQUENCES]: how readily each gene takes each kind of substitution.
        self.exposure = np.einsum("gtk,t->gk", reference.site_counts, self.rates)
        self.codons = reference.genes["protein_length"].to_numpy()

    def substitutions(
        self, genes: np.ndarray, consequence: str, residues: np.ndarray | None = None
    ) -> pl.DataFrame:
        """Substitutions of one kind, by rejection sampling; at the given residues, if any."""
        offsets, new = np.zeros((2, len(genes)), np.int64)
        waiting = np.arange(len(genes))
        while len(waiting):
            rows = np.repeat(waiting, np.clip(_PROPOSALS // len(waiting), 1, 200))
            codon = self._inner_codons(genes[rows]) if residues is None else residues[rows] - 1
            offset = 3 * codon + self.rng.integers(3, size=len(rows))
            places = self.reference.cds_offsets[genes[rows]] + offset
            base = self.reference.cds[places] ^ self.rng.integers(1, 4, len(rows))
            taken = self._accepted(places, offset % 3, base, consequence)
            offsets[rows[taken]], new[rows[taken]] = offset[taken], base[taken]
            waiting = np.setdiff1d(waiting, rows[taken])
        old = self.reference.cds[self.reference.cds_offsets[genes] + offsets]
        return self._snvs(genes, self.reference.genome_positions(genes, offsets), old, new)

    def splice_changes(self, genes: np.ndarray) -> pl.DataFrame:
        """Substitutions of the first base of an intron. Each gene must have one."""
        exons = self.reference.exons
        donors = np.flatnonzero(exons.spliced[1:])
        first, last = np.searchsorted(exons.gene[donors], [genes, genes + 1])
        exon = donors[self.rng.integers(first, last)]
        pos = np.where(self.reference.is_reverse[genes], exons.start[exon] - 1, exons.end[exon] + 1)
        old = exons.flanks[exon, 1, 0] & 3
        return self._snvs(genes, pos, old, old ^ self.rng.integers(1, 4, len(genes)))

    def indels(self, genes: np.ndarray, lengths: tuple[int, ...]) -> pl.DataFrame:
        """Deletions and duplications, two to one. One that would span an intron is lost."""
        size = self.rng.choice(lengths, len(genes))
        first = 3 * self._inner_codons(genes, margin=3) + self.rng.integers(3, size=len(genes))
        ends = [self.reference.genome_positions(genes, at) for at in (first, first + size - 1)]
        stretches = (self._bases(*gene) for gene in zip(genes, first, size, strict=True))
        bases = pl.Series(stretches, dtype=pl.String)
        is_deletion = pl.Series(self.rng.random(len(genes)) < 2 / 3)
        return pl.select(
            chrom=self.reference.genes["chrom"][genes],
            pos=np.minimum(*ends),
            ref=pl.when(is_deletion).then(bases).otherwise(pl.lit("")),
            alt=pl.when(is_deletion).then(pl.lit("")).otherwise(bases),
        ).filter(np.abs(ends[0] - ends[1]) == size - 1)

    def _inner_codons(self, genes: np.ndarray, margin: int = 0) -> np.ndarray:
        return self.rng.integers(1, self.codons[genes] - margin)

    def _accepted(
        self, places: np.ndarray, phase: np.ndarray, base: np.ndarray, consequence: str
    ) -> np.ndarray:
        cds = self.reference.cds
        codon = 16 * cds[places - phase] + 4 * cds[places - phase + 1] + cds[places - phase + 2]
        old = AMINO_ACIDS[codon]
        new = AMINO_ACIDS[codon ^ (cds[places] ^ base) << 2 * (2 - phase)]
        kind = np.select([new == old, new == STOP], [SYNONYMOUS, NONSENSE], MISSENSE)
        after = cds.take(places + 1, mode="clip")
        rate = self.rates[class_numbers()[cds[places - 1], cds[places], after, base]]
        return (kind == consequence) & (self.rng.random(len(places)) < rate)

    def _snvs(
        self, genes: np.ndarray, pos: np.ndarray, old: np.ndarray, new: np.ndarray
    ) -> pl.DataFrame:
        flip = 3 * self.reference.is_reverse[genes]
        chrom = self.reference.genes["chrom"][genes]
        alleles = {"ref": _LETTERS[old ^ flip], "alt": _LETTERS[new ^ flip]}
        return pl.DataFrame({"chrom": chrom, "pos": pos, **alleles})

    def _bases(self, gene: int, offset: int, size: int) -> str:
        place = self.reference.cds_offsets[gene] + offset
        bases = "".join(_LETTERS[self.reference.cds[place : place + size]])
        is_reverse = self.reference.is_reverse[gene]
        return reverse_complement(bases.encode()).decode() if is_reverse else bases

    def exposure_to(self, consequence: str) -> np.ndarray:
        return self.exposure[:, SITE_CONSEQUENCES.index(consequence)]


def made_up_reference(genes: int, rng: np.random.Generator) -> Reference:
    """Random genes with about the lengths, exons and scarce CpGs of a mammal's."""
    usage = np.where(AMINO_ACIDS == STOP, 0, [0.4 if b"CG" in codon else 1 for codon in _CODONS])
    lengths = rng.lognormal(np.log(430), 0.65, genes).clip(60, 5000).astype(int)
    codons = rng.choice(_CODONS, lengths.sum(), p=usage / usage.sum())
    bodies = np.split(codons, np.cumsum(lengths)[:-1])
    models = (_gene(index, f"ATG{body.tobytes().decode()}TAA") for index, body in enumerate(bodies))
    return assemble_reference(models, SPECIES)


def _gene(index: int, cds: str) -> GeneModel:
    place, chromosome = divmod(index, _CHROMOSOMES)
    start = (place + 1) * _GENE_SPACING
    edges = np.linspace(0, len(cds), 1 + max(1, len(cds) // _BASES_PER_EXON)).astype(int).tolist()
    exons = [
        (start + first + number * _INTRON, start + last - 1 + number * _INTRON)
        for number, (first, last) in enumerate(pairwise(edges))
    ]
    name = f"SIM{index + 1:05}"
    return GeneModel(name, name, f"{name}T", str(chromosome + 1), "+-"[index % 2], exons, cds)
