"""Protein alignments, read one protein at a time."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gust_models.errors import GustError
from gust_models.files.fasta import read_fasta

MAX_RECORD_BYTES = 1 << 20
MAX_PROTEIN_BYTES = 64 << 20
MAX_FILE_BYTES = 64 << 30
MAX_RECORDS = 1_000_000_000
# UCSC repeats a transcript that lies in several places.
MAX_PLACES = 100
NO_DATA = b"?"
_EXON_NAME = re.compile(rb"[^_].*_[^_]+_\d+_\d+")
_HEADERS = "'>TRANSCRIPT_SPECIES [SYMBOL]', or UCSC's '>TRANSCRIPT_SPECIES_EXON_EXONS ...'"


@dataclass
class Alignment:
    name: str
    symbol: str | None
    # By species, in the file's order. All are of one length.
    rows: dict[str, bytes]


@dataclass
class _Block:
    """The records of one exon, or of a whole protein."""

    name: bytes
    exon: int
    symbol: bytes | None
    rows: dict[bytes, bytes] = field(default_factory=dict)


def read_alignments(path: Path, species: Collection[str]) -> Iterator[Alignment]:
    """`species` are the names to expect, which tells how to split those with an underscore."""
    blocks: list[_Block] = []
    size = 0
    for block in _read_blocks(path, [name.encode() for name in species if "_" in name]):
        if blocks and (block.name != blocks[-1].name or block.exon <= blocks[-1].exon):
            yield _join_exons(blocks, path)
            blocks, size = [], 0
        blocks.append(block)
        size += len(block.rows) * (1 + max(map(len, block.rows.values())))
        if size > MAX_PROTEIN_BYTES:
            raise _too_large(path, block.name)
    yield _join_exons(blocks, path)


def _read_blocks(path: Path, compound_names: list[bytes]) -> Iterator[_Block]:
    compound = re.compile(rb"(.+?)_(%b)" % b"|".join(map(re.escape, compound_names)))
    block, by_exon, size = None, None, 0
    finished = Counter[tuple[bytes, int]]()
    for header, residues in read_fasta(path, MAX_RECORD_BYTES, MAX_FILE_BYTES, MAX_RECORDS):
        label, *notes = header.split(None, 2) or [b""]
        if by_exon is None:
            by_exon = bool(_EXON_NAME.fullmatch(label))
        try:
            stem, exon, _ = label.rsplit(b"_", 2) if by_exon else (label, b"0", b"")
            split = compound.fullmatch(stem) if compound_names else None
            name, species = split.groups() if split else stem.rsplit(b"_", 1)
            number = int(exon)
        except ValueError:
            raise GustError(
                f"{path}: cannot read the header '>{_text(header[:60])}'; expected {_HEADERS}"
            ) from None
        if block is None or name != block.name or number != block.exon or species in block.rows:
            if block:
                yield block
                finished[block.name, block.exon] += 1
            if finished[name, number] >= (MAX_PLACES if by_exon else 1):
                raise GustError(
                    f"{path}: '>{_text(label[:60])}' is there twice, or apart from the other "
                    "records of its protein; keep each protein's records together"
                )
            block, size = _Block(name, number, notes[0] if notes and not by_exon else None), 0
        block.rows[species] = residues
        size += len(residues) + len(header)
        if size > MAX_PROTEIN_BYTES:
            raise _too_large(path, name)
    if block:
        yield block


def _join_exons(blocks: list[_Block], path: Path) -> Alignment:
    name, symbol = _text(blocks[0].name), blocks[0].symbol
    everyone = {species: None for block in blocks for species in block.rows}
    pieces = []
    for block in blocks:
        widths = set(map(len, block.rows.values()))
        if len(widths) > 1:
            raise GustError(
                f"{path}: the records of {name} have {min(widths)} to {max(widths)} residues; "
                "they must be aligned, and the file whole"
            )
        blank = NO_DATA * widths.pop()
        pieces.append([block.rows.get(species, blank) for species in everyone])
    rows = dict(zip(map(_text, everyone), map(b"".join, zip(*pieces, strict=True)), strict=True))
    return Alignment(name, _text(symbol) if symbol else None, rows)


def _too_large(path: Path, name: bytes) -> GustError:
    return GustError(
        f"{path}: the alignment of {_text(name[:60])} holds over {MAX_PROTEIN_BYTES >> 20} MB; "
        "check that this is a file of protein alignments"
    )


def _text(word: bytes) -> str:
    return word.decode(errors="replace")
