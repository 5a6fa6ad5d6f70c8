"""From alignments and a time tree to a table of rates."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from gust_models.conservation.alignments import NO_DATA, Alignment, read_alignments
from gust_models.conservation.fitch import RESIDUES, fitch_rates
from gust_models.conservation.matching import place_on_reference
from gust_models.conservation.rates import ProteinRates, tabulate_rates
from gust_models.conservation.tree import Tree, read_tree
from gust_models.errors import GustError, UsageError
from gust_models.files.tables import Table
from gust_models.progress import progress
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
