"""FASTA files of any size, one record at a time. A line may be a whole chromosome."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

from gust_models.errors import GustError
from gust_models.files.compressed import open_bytes, too_large

_PIECE_BYTES = 1 << 22
_MAX_HEADER_BYTES = 1 << 16
_UPPER_CASE = bytes(range(256)).upper()
_SPACE = b" \t\r\n"


def read_fasta(
    path: Path, record_limit: int, file_limit: int, most_records: int = 2_000_000
) -> Iterator[tuple[bytes, bytes]]:
    """Yield each record's header, and its sequence in upper case."""
    header, parts, size, count = None, list[bytes](), 0, 0
    for piece in _pieces(path, file_limit):
        continued, *records = piece.split(b"\n>")
        parts.append(continued.translate(_UPPER_CASE, _SPACE))
        size += len(continued)
        if header is None and (parts[-1] or not records):
            break
        if size > record_limit:
            raise GustError(
                f"{path} has a record of over {record_limit >> 20:,} MB; "
                "check that it is the right file for this option"
            )
        if (count := count + len(records)) > most_records:
            raise GustError(
                f"{path} has over {most_records:,} records; check that it is the right file"
            )
        if records:
            if header is not None:
                sequence, parts = b"".join(parts), []
                yield header.strip(), sequence
            for record in records[:-1]:
                header, _, sequence = record.partition(b"\n")
                yield header.strip(), sequence.translate(_UPPER_CASE, _SPACE)
            header, _, sequence = records[-1].partition(b"\n")
            parts, size = [sequence.translate(_UPPER_CASE, _SPACE)], len(sequence)
    if header is None:
        raise GustError(f"{path} is not a FASTA file: it does not begin with a '>' line")
    sequence, parts = b"".join(parts), []
    yield header.strip(), sequence


def _pieces(path: Path, limit: int) -> Iterator[bytes]:
    """Pieces in which every header is whole and follows a line feed."""
    size, before = 0, b"\n"
    with open_bytes(path) as stream:
        while piece := stream.read(_PIECE_BYTES) + stream.readline(_MAX_HEADER_BYTES):
            if b"\0" in piece:
                raise GustError(f"{path} holds binary data or UTF-16; give a plain FASTA file")
            size, piece = size + len(piece), piece if size else piece.removeprefix(BOM_UTF8)
            if size > limit:
                raise too_large(path, limit)
            yield before + (piece.replace(b"\r", b"\n") if b"\r" in piece else piece)
            before = b"\n" if piece.endswith((b"\n", b"\r")) else b""
