"""How many threads and worker processes a command may use."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_POOL_SIZES = ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "GUST_THREADS")
# More would wait for the interpreter, each holding its own share of memory.
_MAX_JOBS = 4


def thread_count() -> int:
    """`--threads`, else Galaxy's slots, else the cores that this process may run on."""
    for variable in ("GUST_THREADS", "GALAXY_SLOTS"):
        if os.environ.get(variable, "").isdigit():
            return max(1, int(os.environ[variable]))
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_threads(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map`, for work that is mostly numpy's or polars'. A failure cancels what has not begun."""
    if len(items) < 2:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(thread_count(), _MAX_JOBS)) as pool:
        yield from pool.map(work, items)


def limit_threads(count: int) -> None:
    """Size the libraries' pools. They read this when first imported, so call it early."""
    os.environ.update(dict.fromkeys(_POOL_SIZES, str(count)))
    # Our matrices are small: BLAS threads would only spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
