"""References by name or path. A named one is built once, into a cache that jobs can share."""

import logging
import os
from pathlib import Path

from gust_models.errors import GustError, UsageError
from gust_models.files.outputs import staged_file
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
    from gust_models.reference.download import DownloadError, download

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
