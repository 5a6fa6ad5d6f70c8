"""Saturation counts: what every possible substitution would do to a gene."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from gust_models.reference.bases import (
    AMINO_ACIDS,
    BASES,
    STOP,
    UNKNOWN,
    Codes,
    Ints,
    bounds,
    codon_numbers,
    encode,
)
from gust_models.vocabulary import (
    MISSENSE,
    NONSENSE,
    SITE_CONSEQUENCES,
    SPLICE,
    SYNONYMOUS,
    TRINUCLEOTIDE_CLASSES,
)

SHAPE = (len(TRINUCLEOTIDE_CLASSES), len(SITE_CONSEQUENCES))
_BATCH = 1024
_CODONS_WITH_NEIGHBOURS = 4**5


def count_sites(sequences: Sequence[str]) -> NDArray[np.int32]:
    """Substitutions by sequence, TRINUCLEOTIDE_CLASSES and SITE_CONSEQUENCES.

    Each sequence is whole codons of A, C, G and T. Start codons count, stop codons do not, and
    the splice counts are zero. An A is assumed before each sequence, and a T after it.
    """
    counts = np.empty((len(sequences), *SHAPE), np.int32)
    for first in range(0, len(sequences), _BATCH):
        tallies = _tally_codons(sequences[first : first + _BATCH])
        counts[first : first + _BATCH] = (tallies @ _sites_of_codons()).reshape(-1, *SHAPE)
    return counts


def count_splice_sites(genes: Ints, triplets: Codes, gene_count: int) -> NDArray[np.int32]:
    """Site counts for splice bases, given each one's gene and its [before, base, after] codes."""
    counts = np.zeros((gene_count, *SHAPE), np.int32)
    splice = counts[:, :, SITE_CONSEQUENCES.index(SPLICE)]
    before, base, after = (triplets & 3).T
    for other in (1, 2, 3):
        classes = class_numbers()[before, base, after, base ^ other]
        np.add.at(splice, (genes, classes), np.int32(1))
    return counts


def _tally_codons(sequences: Sequence[str]) -> NDArray[np.float32]:
    """How often each sequence has each codon between each pair of neighbours."""
    lengths = np.array([len(sequence) for sequence in sequences])
    codes = encode("".join(sequences).encode())
    if (lengths % 3).any() or not lengths.all() or (codes == UNKNOWN).any():
        raise ValueError("a coding sequence must be whole codons of A, C, G and T")
    edges = bounds(lengths // 3)
    before, after = np.roll(codes[2::3], 1), np.roll(codes[0::3], -1)
    before[edges[:-1]], after[edges[1:] - 1] = BASES.index("A"), BASES.index("T")
    cells = np.repeat(np.arange(len(sequences)) * _CODONS_WITH_NEIGHBOURS, lengths // 3)
    cells += before * np.uint16(256) + codon_numbers(codes) * np.uint16(4) + after
    tallies = np.bincount(cells, minlength=len(sequences) * _CODONS_WITH_NEIGHBOURS)
    return tallies.reshape(len(sequences), -1).astype(np.float32)


@cache
def class_numbers() -> Ints:
    """The place in TRINUCLEOTIDE_CLASSES of [before, base, after, new base], from either strand."""
    numbers = np.zeros((4, 4, 4, 4), np.int64)
    for number, name in enumerate(TRINUCLEOTIDE_CLASSES):
        before, base, new, after = (BASES.index(letter) for letter in name[::2])
        numbers[before, base, after, new] = number
        numbers[after ^ 3, base ^ 3, before ^ 3, new ^ 3] = number
    return numbers


@cache
def _sites_of_codons() -> NDArray[np.float32]:
    """The nine substitutions of each codon between each pair of neighbours."""
    sites = np.zeros((_CODONS_WITH_NEIGHBOURS, *SHAPE), np.float32)
    rows = np.arange(_CODONS_WITH_NEIGHBOURS)
    bases = np.array(list(product(range(4), repeat=5))).T
    old = AMINO_ACIDS[rows >> 2 & 63]
    synonymous, missense, nonsense = map(SITE_CONSEQUENCES.index, (SYNONYMOUS, MISSENSE, NONSENSE))
    for place, other in product((1, 2, 3), repeat=2):
        new = AMINO_ACIDS[(rows >> 2 & 63) ^ other << 2 * (3 - place)]
        before, base, after = bases[place - 1 : place + 2]
        kinds = np.select([new == old, new == STOP], [synonymous, nonsense], missense)
        sites[rows, class_numbers()[before, base, after, base ^ other], kinds] += old != STOP
    return sites.reshape(_CODONS_WITH_NEIGHBOURS, -1)
