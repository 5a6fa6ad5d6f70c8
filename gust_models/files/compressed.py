"""The bytes of a file that may be compressed, within limits."""

import gzip
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from gust_models.errors import GustError

MAX_WHOLE_FILE_BYTES = 1 << 30
_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ\x00"
_PIECE_BYTES = 1 << 24


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a plain, gzip, bgzip or xz file, whatever its name. Damage raises GustError."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise GustError(f"cannot read {path}: {error.strerror}") from error
    with file:
        start = file.peek(len(_XZ))
        try:
            if start.startswith(_GZIP):
                yield cast(BinaryIO, gzip.GzipFile(fileobj=file))
            elif start.startswith(_XZ):
                yield cast(BinaryIO, lzma.LZMAFile(file))
            else:
                yield file
        except EOFError as error:
            raise GustError(f"{path} is cut short; copy or download it again") from error
        except (gzip.BadGzipFile, zlib.error, lzma.LZMAError) as error:
            raise GustError(f"{path} is damaged ({error}); copy or download it again") from error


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
