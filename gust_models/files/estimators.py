"""Estimators on disk: skops files, opened only as the one type that the caller expects."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import TypeVar

from gust_models.errors import GustError
from gust_models.threads import thread_count

T = TypeVar("T")

MAX_UNPACKED_BYTES = 500_000_000


@contextmanager
def importing_skops() -> Iterator[None]:
    """Get through skops' second of imports while the block reads files.

    The block must not import scipy, pandas or MLflow, or two threads would import them at once.
    """
    thread = Thread(target=import_module, args=["skops.io"])
    if thread_count() > 1:
        thread.start()
    yield
    if thread.is_alive():
        thread.join()


def save_estimator(estimator: object, path: Path) -> None:
    """Store an object whose attributes are arrays, text, numbers, lists and dicts."""
    import skops.io

    skops.io.dump(estimator, path, compression=zipfile.ZIP_DEFLATED)


def load_estimator(path: Path, kind: type[T]) -> T:
    """Open a skops file that holds a `kind`. The caller still has to check its contents."""
    refusal = f"{path} is not a GUST model of the right kind, or is damaged"
    with path.open("rb") as file:
        if file.read(1) == b"\x80":
            raise GustError(
                f"{path} is a pickle, which could run code; GUST opens skops files only"
            )
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
        import skops.io

        estimator = skops.io.load(path, trusted=[f"{kind.__module__}.{kind.__qualname__}"])
    except Exception as error:  # a foreign file can make the loader fail in any way
        raise GustError(f"{refusal} ({str(error).partition(chr(10))[0][:120]})") from error
    if type(estimator) is not kind:
        raise GustError(f"{refusal} (it holds a {type(estimator).__name__})")
    return estimator
