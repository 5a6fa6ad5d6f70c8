"""Files of an Ensembl release, checked against the CHECKSUMS that lies beside them."""

import http.client
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from gust_models.errors import GustError
from gust_models.progress import progress

MAX_DOWNLOAD_BYTES = 500 << 20
TIMEOUT_SECONDS = 30
_PIECE_BYTES = 1 << 20


class DownloadError(GustError):
    """A file could not be fetched whole."""


def download(url: str, folder: Path) -> Path:
    """Fetch `url` into `folder`, and return the file once its checksum is right."""
    directory, _, name = url.rpartition("/")
    listing = b"".join(_pieces(f"{directory}/CHECKSUMS", _PIECE_BYTES)).decode(errors="replace")
    rows = (line.split() for line in listing.splitlines())
    expected = next((row[:2] for row in rows if len(row) == 3 and row[2] == name), None)
    if expected is None:
        raise DownloadError(f"{directory}/CHECKSUMS does not list {name}")
    checksum = size = 0
    megabytes = -(-int(expected[1]) // 1024) if expected[1].isdecimal() else None
    with (folder / name).open("wb") as file:
        for piece in progress(_pieces(url, MAX_DOWNLOAD_BYTES), f"{name} (MB)", megabytes):
            file.write(piece)
            checksum, size = bsd_sum(piece, checksum), size + len(piece)
    if [word.lstrip("0") for word in expected] != [
        str(number).lstrip("0") for number in (checksum, -(-size // 1024))
    ]:
        raise DownloadError(f"{url} arrived damaged: it does not match the release's CHECKSUMS")
    return folder / name


def bsd_sum(data: bytes, checksum: int = 0) -> int:
    """The 16-bit checksum of the Unix `sum` command, which Ensembl publishes."""
    rotated = [value >> 1 | (value & 1) << 15 for value in range(1 << 16)]
    # The tail lets a sum overflow by one byte, which saves a mask for each byte.
    rotated += rotated[:256]
    for byte in data:
        checksum = rotated[checksum] + byte
    return checksum & 0xFFFF


def _pieces(url: str, limit: int) -> Iterator[bytes]:
    size = 0
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            while piece := response.read(_PIECE_BYTES):
                size += len(piece)
                if size > limit:
                    raise DownloadError(f"{url} is larger than {limit >> 20} MB")
                yield piece
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise DownloadError(f"cannot fetch {url}: {getattr(error, 'reason', error)}") from error
