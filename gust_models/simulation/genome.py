"""A made-up genome, for simulations that have no reference."""

from itertools import pairwise

import numpy as np

from gust_models.reference.assemble import GeneModel, assemble_reference
from gust_models.reference.bases import AMINO_ACIDS, BASES, STOP
from gust_models.reference.reference import Reference

SPECIES = "simulated"
_CHROMOSOMES = 19
_BASES_PER_EXON = 160
_INTRON = 400
_GENE_SPACING = 200_000
_CODONS = np.array([a + b + c for a in BASES for b in BASES for c in BASES], dtype="S3")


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
