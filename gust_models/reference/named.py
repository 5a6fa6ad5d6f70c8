"""References by name or path. A named one is fetched and built once, into a shared cache."""

import http.client
import logging
import os
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from gust_models.errors import GustError, UsageError
from gust_models.files.outputs import staged_file
from gust_models.progress import progress
from gust_models.reference.catalogue import (
    CACHE_VARIABLE,
    ENSEMBL_URL,
    MIRROR_VARIABLE,
    NAMES,
    Release,
    find_release,
)
from gust_models.reference.reference import Reference
from gust_models.reference.storage import FORMAT_VERSION, load_reference, save_reference

_log = logging.getLogger(__name__)

MAX_DOWNLOAD_BYTES = 500 << 20
TIMEOUT_SECONDS = 30
_PIECE_BYTES = 1 << 20


def open_reference(name_or_path: str | Path) -> Reference:
    """Open a reference file, or else the reference of that name."""
    path = Path(name_or_path)
    if path.is_file():
        return load_reference(path)
    release = find_release(str(name_or_path))
    if release is None:
        raise UsageError(
            f"the reference '{name_or_path}' is neither a file nor one of {', '.join(NAMES)}; "
            "`gust build-reference` makes one for any species"
        )
    return open_release(release)


def open_release(release: Release) -> Reference:
    path = cache_folder() / f"{release.assembly}.ensembl{release.number}.v{FORMAT_VERSION}.ref"
    if not path.is_file():
        _fill_cache(release, path)
    try:
        return load_reference(path)
    except GustError as error:
        raise GustError(f"{path} is damaged; delete it, and it will be fetched again") from error


def cache_folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "gust"
    return Path(os.environ.get(CACHE_VARIABLE) or usual).expanduser()


def _fill_cache(release: Release, path: Path) -> None:
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.with_suffix(".lock")).acquire()
    except OSError as error:
        raise GustError(
            f"{path.parent} does not hold {release.assembly} and cannot be written to "
            f"({error.strerror}); set {CACHE_VARIABLE} to another folder, or give a reference file"
        ) from error
    with lock:
        # Another job may have built it while this one waited.
        if not path.is_file():
            with staged_file(path) as scratch:
                save_reference(_fetch(release, scratch.parent), scratch)


def _fetch(release: Release, scratch: Path) -> Reference:
    from gust_models.reference.build import build_reference
    from gust_models.reference.named import DownloadError, download

    site = (os.environ.get(MIRROR_VARIABLE) or ENSEMBL_URL).rstrip("/")
    urls = [f"{site}/{release.annotation}", f"{site}/{release.cds}"]
    _log.warning("fetching %s from Ensembl %d, once", release.assembly, release.number)
    try:
        annotation, cds = (download(url, scratch) for url in urls)
    except DownloadError as error:
        gtf, fasta = (url.rpartition("/")[2] for url in urls)
        raise GustError(
            f"{error}\nTry again, or fetch these two files on another machine:\n"
            f"  {urls[0]}\n  {urls[1]}\nThen build a file to give as --reference:\n"
            f"  gust build-reference --annotation {gtf} --cds {fasta} "
            f"--species {release.species} --out {release.assembly}.ref"
        ) from error
    return build_reference(annotation, release.species, cds=cds, assembly=release.assembly)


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
