"""Rates moved onto a reference's proteins. Sequence finds the gene, so no names need to agree."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gust_models.conservation.rates import ProteinRates
from gust_models.reference.bases import Ints, bounds
from gust_models.reference.reference import Reference

# Eight residues fill a machine word, and two unrelated proteins seldom share them.
_WORD = 8
# Words in more proteins than this are common motifs, and tell nothing.
_MAX_OWNERS = 30
# Proteins that share nearly as many words as the best are compared with it in full.
_CONTENDER_SHARE = 0.8
# Of the shorter protein's known residues.
MIN_MATCHED_SHARE = 0.5
_BATCH = 1000


def place_on_reference(aligned: Sequence[ProteinRates], reference: Reference) -> list[ProteinRates]:
    """Rates for each gene that is some aligned protein's best match, at the residues that match."""
    proteins = [reference.protein(index).encode() for index in range(len(reference.genes))]
    placed: dict[int, tuple[int, NDArray[np.float32]]] = {}
    for source, genes in _contenders([entry.protein for entry in aligned], proteins):
        entry = aligned[source]
        places = {gene: match_residues(proteins[gene], entry.protein) for gene in genes}
        counts = {gene: int((places[gene] >= 0).sum()) for gene in genes}
        known = len(entry.protein) - entry.protein.count(b"X")
        for gene, count in counts.items():
            is_enough = count >= MIN_MATCHED_SHARE * min(known, len(proteins[gene]))
            if is_enough and count == max(counts.values()) and count > placed.get(gene, (0,))[0]:
                placed[gene] = count, np.where(places[gene] >= 0, entry.rates[places[gene]], np.nan)
    names = reference.genes["gene_id", "gene", "transcript"].rows()
    return [
        ProteinRates(names[gene][0], names[gene][1], names[gene][2], proteins[gene], rates)
        for gene, (_, rates) in sorted(placed.items())
    ]


def match_residues(protein: bytes, other: bytes) -> Ints:
    """For each residue of `protein`, the place of the same residue in `other`, or -1.

    Words that occur once in each protein anchor the two, as do their ends. A residue is compared
    if it lies in such a word, or between two anchors with no gap between them.
    """
    (ours, our_places), (theirs, their_places) = _single_words(protein), _single_words(other)
    _, i, j = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
    order = np.argsort(our_places[i])
    anchors = np.r_[-_WORD, our_places[i][order], len(protein)]
    shifts = np.r_[0, (their_places[j] - our_places[i])[order], len(other) - len(protein)]
    places = np.arange(len(protein))
    before = np.searchsorted(anchors, places, side="right") - 1
    is_held = (places < anchors[before] + _WORD) | (shifts[before] == shifts[before + 1])
    places += shifts[before]
    is_same = np.frombuffer(other, np.uint8).take(places, mode="clip") == np.frombuffer(
        protein, "u1"
    )
    return np.where(is_held & is_same, places, -1)


def _words(residues: bytes) -> NDArray[np.uint64]:
    return np.ndarray(max(len(residues) - _WORD + 1, 0), "<u8", residues, strides=(1,))


def _single_words(protein: bytes) -> tuple[NDArray[np.uint64], Ints]:
    words, places, counts = np.unique(_words(protein), return_index=True, return_counts=True)
    return words[counts == 1], places[counts == 1]


def _contenders(aligned: list[bytes], proteins: list[bytes]) -> Iterator[tuple[int, list[int]]]:
    """For each aligned protein, the reference's proteins that share most words with it."""
    index = pl.concat(_sample_words(proteins, "gene"))
    index = index.filter(pl.len().over("word") <= _MAX_OWNERS)
    for sample in _sample_words(aligned, "source"):
        shared = index.join(sample, on="word").group_by("source", "gene").len()
        best = shared.filter(pl.col("len") >= _CONTENDER_SHARE * pl.col("len").max().over("source"))
        yield from best.group_by("source").agg("gene").sort("source").iter_rows()


def _sample_words(proteins: list[bytes], owner: str) -> Iterator[pl.DataFrame]:
    """A quarter of the words, picked by their content so that both sides pick the same."""
    for first in range(0, len(proteins), _BATCH):
        batch = proteins[first : first + _BATCH]
        words = _words(b"\n".join(batch))
        places = np.flatnonzero(words * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(62) == 0)
        edges = bounds(np.array([len(protein) + 1 for protein in batch]))
        owners = np.searchsorted(edges, places, side="right")
        sample = pl.DataFrame({"word": words[places], owner: first + owners - 1})
        yield sample.filter(places + _WORD < edges[owners]).unique()
