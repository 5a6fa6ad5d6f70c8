"""Large text files, read a block of whole lines or records at a time."""

from collections.abc import Iterator
from pathlib import Path

from gust_models.errors import GustError
from gust_models.files.compressed import open_bytes, too_large

_BLOCK_BYTES = 1 << 23
_UPPER_CASE = bytes(range(256)).upper()
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def read_blocks(path: Path, opener: bytes, item_limit: int, file_limit: int) -> Iterator[bytes]:
    """Yield blocks that end where a line begins with `opener`, which may be empty."""
    pending: list[bytes] = []
    size = 0
    with open_bytes(path) as stream:
        while piece := stream.read(_BLOCK_BYTES) + stream.readline(_BLOCK_BYTES):
            if b"\0" in piece:
                raise GustError(f"{path} is not a plain text file; check that it is the right one")
            if not size:
                piece = piece.removeprefix(_BYTE_ORDER_MARK)
            size += len(piece)
            if size > file_limit:
                raise too_large(path, file_limit)
            cut = piece.rfind(b"\n" + opener) + 1
            if cut:
                yield b"".join([*pending, piece[:cut]])
                pending.clear()
            pending.append(piece[cut:])
            if sum(map(len, pending)) > item_limit:
                raise GustError(
                    f"{path} has a {'record' if opener else 'line'} of over "
                    f"{item_limit >> 20:,} MB; check that it is the right file"
                )
    if any(pending):
        yield b"".join(pending)


def read_fasta(path: Path, record_limit: int, file_limit: int) -> Iterator[tuple[bytes, bytes]]:
    """Yield each record's header, and its sequence in upper case."""
    is_fasta = False
    for block in read_blocks(path, b">", record_limit, file_limit):
        records = block.split(b"\n>")
        del block  # a chromosome is large
        first = records[0].lstrip()
        if first[:1] not in (b">", b""):
            break
        records[:1] = [first[1:]] if first else []
        del first
        records.reverse()
        while records:
            is_fasta = True
            header, _, sequence = records.pop().partition(b"\n")
            sequence = sequence.translate(_UPPER_CASE, b" \t\r\n")
            yield header.strip(), sequence
    if not is_fasta:
        raise GustError(f"{path} is not a FASTA file: it does not begin with a '>' line")
