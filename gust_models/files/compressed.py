"""The bytes of a file that may be compressed, within limits."""

import lzma
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from isal import igzip
from isal.igzip_lib import IsalError

from gust_models.errors import GustError

MAX_WHOLE_FILE_BYTES = 1 << 30
_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ\x00"
_BGZIP_MARK = b"BC\x02\x00"
_BGZIP_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
_PIECE_BYTES = 1 << 24


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a plain, gzip, bgzip or xz file, whatever its name. Damage raises GustError."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise GustError(f"cannot read {path}: {error.strerror}") from error
    with file:
        start = file.peek(16)
        try:
            if start.startswith(_GZIP):
                if start[12:16] == _BGZIP_MARK:
                    _require_bgzip_end(file)
                with igzip.IGzipFile(fileobj=file) as unpacked:
                    yield cast(BinaryIO, unpacked)
            elif start.startswith(_XZ):
                with lzma.LZMAFile(file) as unpacked_xz:
                    yield cast(BinaryIO, unpacked_xz)
            else:
                yield file
        except EOFError as error:
            raise GustError(f"{path} is cut short; copy or download it again") from error
        except (igzip.BadGzipFile, IsalError, lzma.LZMAError) as error:  # type: ignore[misc]
            raise GustError(f"{path} is damaged ({error}); copy or download it again") from error


def _require_bgzip_end(file: BinaryIO) -> None:
    """Cut between two of its blocks, a bgzip file is still sound gzip."""
    if file.seekable():
        start = max(0, os.fstat(file.fileno()).st_size - len(_BGZIP_END))
        if os.pread(file.fileno(), len(_BGZIP_END), start) != _BGZIP_END:
            raise EOFError


def read_bytes(path: Path, limit: int = MAX_WHOLE_FILE_BYTES) -> bytes:
    """The whole unpacked content, which may hold at most `limit` bytes."""
    pieces, size = [], 0
    with open_bytes(path) as stream:
        while piece := stream.read(_PIECE_BYTES):
            size += len(piece)
            if size > limit:
                raise too_large(path, limit)
            pieces.append(piece)
    return b"".join(pieces)


def too_large(path: Path, limit: int) -> GustError:
    return GustError(
        f"{path} holds more than {limit >> 20:,} MB unpacked, the limit for such a file; "
        "check that it is the right file"
    )
