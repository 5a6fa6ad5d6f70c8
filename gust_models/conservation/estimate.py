"""From alignments and a time tree to a table of rates, on a reference's proteins if asked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gust_models.conservation.alignments import NO_DATA, Alignment, read_alignments
from gust_models.conservation.fitch import RESIDUES, Tree, fitch_rates, read_tree
from gust_models.conservation.rates import ProteinRates, tabulate_rates
from gust_models.errors import GustError, UsageError
from gust_models.files.tables import Table
from gust_models.progress import progress
from gust_models.reference.bases import Ints, bounds
from gust_models.reference.reference import Reference
from gust_models.reference.transcripts import without_version

# Species times columns in one pass: large enough for NumPy, small enough for the cache.
_BATCH_CELLS = 2_000_000
_GAPS = b"-."
_KNOWN_OR_X = bytes(code if code in RESIDUES else ord("X") for code in range(256))
_USUAL_NAMES = {
    "human": r"hg\d+|Homo_sapiens",
    "mouse": r"mm\d+|Mus_musculus",
    "rat": r"rn\d+|Rattus_norvegicus",
    "dog": r"canFam\d+|Canis_(lupus_)?familiaris",
    "cat": r"felCat\d+|Felis_catus",
}

# Eight residues fill a machine word, and two unrelated proteins seldom share them.
_WORD = 8
# Words in more proteins than this are common motifs, and tell nothing.
_MAX_OWNERS = 30
# Proteins that share nearly as many words as the best are compared with it in full.
_CONTENDER_SHARE = 0.8
# Of the shorter protein's known residues.
MIN_MATCHED_SHARE = 0.5
_BATCH = 1000


def estimate_rates(
    paths: Sequence[Path],
    tree_path: Path,
    species: str | None = None,
    reference: Reference | None = None,
    myr_per_unit: float | None = None,
) -> Table:
    """Rates for the proteins of `species`: by default the reference's, else the first aligned."""
    tree = read_tree(tree_path, myr_per_unit)
    alignments = chain.from_iterable(read_alignments(path, tree.tips) for path in paths)
    first = next(alignments)
    leader = next(iter(first.rows))
    chosen = _find_species(species or (reference.species if reference else leader), tree, tree_path)
    if chosen != leader and reference is None:
        raise UsageError(
            f"the alignments name the genes of {leader}; "
            f"give --reference, so that the genes of {chosen} can be found by their sequence"
        )
    seen: set[str] = set()
    proteins: list[ProteinRates] = []
    for batch in _batches(progress(chain([first], alignments), "proteins")):
        seen.update(*(alignment.rows for alignment in batch))
        _check_batch(batch, seen, tree, tree_path)
        proteins += _rate_batch([a for a in batch if chosen in a.rows], chosen, tree)
    if not proteins:
        raise GustError(f"no alignment has residues of {chosen} beside those of other species")
    facts = {
        "species": chosen,
        "aligned_proteins": len(proteins),
        "species_used": len(seen & tree.tips.keys()),
        "species_not_in_tree": sorted(seen - tree.tips.keys()),
    }
    if reference:
        proteins = place_on_reference(proteins, reference)
        if not proteins:
            raise GustError(f"no protein of {chosen} matches the {reference.species} reference")
    table = tabulate_rates(proteins, facts)
    return Table(table.rows.with_columns(without_version(pl.col("transcript"))), facts)


def _find_species(name: str, tree: Tree, path: Path) -> str:
    if name in tree.tips:
        return name
    pattern = _USUAL_NAMES.get(name.lower(), re.escape(name.replace(" ", "_")))
    found = [tip for tip in tree.tips if re.fullmatch(pattern, tip, re.IGNORECASE)]
    if len(found) != 1:
        near = found or get_close_matches(name, tree.tips) or list(tree.tips)[:3]
        raise GustError(
            f"'{name}' is not one species of {path}, which has such names as {', '.join(near)}; "
            "the tree, the alignments and --species must use the same names"
        )
    return found[0]


def _batches(alignments: Iterable[Alignment]) -> Iterator[list[Alignment]]:
    batch: list[Alignment] = []
    species: set[str] = set()
    columns = 0
    for alignment in alignments:
        batch.append(alignment)
        species.update(alignment.rows)
        columns += 1 + len(next(iter(alignment.rows.values())))
        if columns * len(species) >= _BATCH_CELLS:
            yield batch
            batch, species, columns = [], set(), 0
    if batch:
        yield batch


def _check_batch(batch: list[Alignment], seen: set[str], tree: Tree, tree_path: Path) -> None:
    absent = sorted(seen - tree.tips.keys())
    if len(seen) - len(absent) < min(3, len(seen)):
        raise GustError(
            f"{tree_path} lacks {len(absent)} of the {len(seen)} aligned species, such as "
            f"{', '.join(absent[:3])}; the tree and the alignments must use the same names"
        )
    letters = b"".join(next(iter(alignment.rows.values())) for alignment in batch)
    if len(letters) > 300 and not letters.translate(None, b"ACGTUN?" + _GAPS):
        raise GustError(
            f"the alignment of {batch[0].name} holds nucleotides; give protein alignments, "
            "such as UCSC's exonAA file"
        )


def _rate_batch(batch: list[Alignment], chosen: str, tree: Tree) -> Iterator[ProteinRates]:
    if not batch:
        return
    own_rows = [alignment.rows[chosen] for alignment in batch]
    rows = {
        species: b"".join(
            alignment.rows.get(species) or NO_DATA * len(own)
            for alignment, own in zip(batch, own_rows, strict=True)
        )
        for species in {name for alignment in batch for name in alignment.rows} & tree.tips.keys()
    }
    letters = np.frombuffer(rows[chosen], np.uint8)
    rates = fitch_rates(tree, rows)
    rates[~np.isin(letters, list(RESIDUES))] = np.nan
    rates = rates[~np.isin(letters, list(_GAPS))]
    start = 0
    for alignment, row in zip(batch, own_rows, strict=True):
        residues = row.translate(None, _GAPS)
        # UCSC writes the stop as Z.
        protein = residues.rstrip(b"*Z").translate(_KNOWN_OR_X)
        own = rates[start : start + len(protein)]
        start += len(residues)
        if not np.isnan(own).all():
            yield ProteinRates(None, alignment.symbol, alignment.name, protein, own)


def place_on_reference(aligned: Sequence[ProteinRates], reference: Reference) -> list[ProteinRates]:
    """Rates for each gene that is some aligned protein's best match, at the residues that match."""
    proteins = [reference.protein(index).encode() for index in range(len(reference.genes))]
    placed: dict[int, tuple[int, NDArray[np.float32]]] = {}
    for source, genes in similar_proteins([entry.protein for entry in aligned], proteins):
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


def similar_proteins(
    aligned: list[bytes], proteins: list[bytes]
) -> Iterator[tuple[int, list[int]]]:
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
