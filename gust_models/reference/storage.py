"""The reference file: an uncompressed NumPy archive of numbers and JSON, checked when loaded."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gust_models.errors import GustError
from gust_models.reference.bases import UNKNOWN, Codes
from gust_models.reference.reference import (
    FLANK,
    GENE_COLUMNS,
    MAX_POSITION,
    SKIPPED_COLUMNS,
    Exons,
    Reference,
)
from gust_models.reference.sites import SHAPE

FORMAT = "gust-reference"
FORMAT_VERSION = 1
MAX_FILE_BYTES = 1 << 30
_SHIFTS = np.array([0, 2, 4, 6], np.uint8)
# The four bases in each value of a byte, as one word.
_UNPACKED = (np.arange(256, dtype=np.uint8)[:, None] >> _SHIFTS & 3).view(np.uint32).ravel()


def save_reference(reference: Reference, path: str | Path) -> None:
    exons, counts = reference.exons, reference.site_counts
    facts = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "species": reference.species,
        "assembly": reference.assembly,
        "genes": reference.genes.to_dict(as_series=False),
        "skipped": reference.skipped.to_dict(as_series=False),
    }
    with Path(path).open("wb") as file:
        np.savez(
            file,
            facts=np.frombuffer(json.dumps(facts).encode(), np.uint8),
            exons=np.stack([exons.gene, exons.start, exons.end]),
            cds=_pack(reference.cds),
            flanks=exons.flanks,
            site_counts=counts.astype(np.min_scalar_type(counts.max())),
        )


def load_reference(path: Path) -> Reference:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                size = sum(member.file_size for member in archive.infolist())
                _require(size <= MAX_FILE_BYTES, f"it holds over {MAX_FILE_BYTES >> 20:,} MB")
                facts = json.loads(_read_array(archive, "facts", np.uint8).tobytes())
                _require(facts["format"] == FORMAT, "it is in another format")
                if facts["version"] > FORMAT_VERSION:
                    raise GustError(f"{path} was written by a later GUST; upgrade to read it")
                return _read_reference(archive, facts)
        except GustError:
            raise
        except Exception as error:  # a foreign file can make the readers fail in any way
            cause = str(error).partition("\n")[0][:120]
            raise GustError(
                f"{path} is not a GUST reference, or is damaged ({cause}); "
                "`gust build-reference` makes one from gene models and a FASTA file"
            ) from error


def _read_reference(archive: zipfile.ZipFile, facts: dict[str, Any]) -> Reference:
    gene, start, end = _read_array(archive, "exons", np.int64)
    exons = Exons(gene, start, end, _read_array(archive, "flanks", np.uint8))
    packed = _read_array(archive, "cds", np.uint8)
    _require(packed.shape == ((exons.offsets[-1] + 3) // 4,), "its bases do not fill its exons")
    reference = Reference(
        species=facts["species"],
        assembly=facts["assembly"],
        genes=pl.DataFrame(facts["genes"], GENE_COLUMNS),
        exons=exons,
        cds=_UNPACKED[packed].view(np.uint8)[: exons.offsets[-1]],
        site_counts=_read_array(archive, "site_counts", np.unsignedinteger).astype(np.int32),
        skipped=pl.DataFrame(facts["skipped"], SKIPPED_COLUMNS),
    )
    _check_genes(reference)
    _check_exons(reference)
    _check_lengths(reference)
    return reference


def _read_array(archive: zipfile.ZipFile, name: str, kind: type[np.generic]) -> NDArray[Any]:
    """Reading a member to its end also checks its CRC."""
    with archive.open(f"{name}.npy") as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        _require(np.issubdtype(array.dtype, kind) and not member.read(1), f"bad {name}")
    return array


def _pack(codes: Codes) -> Codes:
    first, second, third, fourth = np.pad(codes, (0, -len(codes) % 4)).reshape(-1, 4).T
    return (first | second << 2 | third << 4 | fourth << 6).astype(np.uint8)


def _check_genes(reference: Reference) -> None:
    genes = reference.genes
    names = (reference.species, "" if reference.assembly is None else reference.assembly)
    _require(all(isinstance(name, str) for name in names), "bad species or assembly")
    _require(len(genes) > 0 and not any(genes.null_count().row(0)), "its genes are incomplete")
    _require(genes["gene_id"].n_unique() == len(genes), "a gene is there twice")
    _require(genes["strand"].is_in(["+", "-"]).all(), "bad strands")


def _check_exons(reference: Reference) -> None:
    exons = reference.exons
    gene, start, end = exons.gene, exons.start, exons.end
    steps = np.diff(gene, prepend=-1, append=len(reference.genes))
    is_ordered = ((steps == 0) | (steps == 1)).all() and steps[0] == steps[-1] == 1
    _require(is_ordered, "its exons do not belong to its genes")
    _require(((start > 0) & (start <= end) & (end < MAX_POSITION)).all(), "bad exon positions")
    follows = np.where(reference.is_reverse[gene[1:]], end[1:] < start[:-1], start[1:] > end[:-1])
    _require((follows | (steps[1:-1] == 1)).all(), "its exons are out of order")
    firsts = reference.first_exons[:-1]
    spans = np.column_stack([np.minimum.reduceat(start, firsts), np.maximum.reduceat(end, firsts)])
    _require(np.array_equal(spans, reference.genes["start", "end"].to_numpy()), "bad gene spans")
    flanks = exons.flanks
    _require(flanks.shape == (len(gene), 2, FLANK) and flanks.max() < 2 * UNKNOWN, "bad flanks")


def _check_lengths(reference: Reference) -> None:
    lengths = np.diff(reference.cds_offsets)
    residues = reference.genes["protein_length"].to_numpy()
    _require(np.isin(lengths - 3 * residues, (0, 3)).all(), "bad protein lengths")
    counts = reference.site_counts
    _require(counts.shape == (len(lengths), *SHAPE) and counts.min() >= 0, "bad site counts")
    # Three changes for each base of a codon or splice site; selenocysteine codons are left out.
    introns = np.add.reduceat(reference.exons.spliced[:-1], reference.first_exons[:-1], dtype=int)
    missing = 9 * residues + 12 * introns - counts.sum(axis=(1, 2))
    for index in np.flatnonzero(missing).tolist():
        is_explained = missing[index] == 9 * reference.protein(index).count("U")
        _require(is_explained, "its site counts do not fit its genes")


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
