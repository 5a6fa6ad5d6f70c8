"""How many threads and worker processes a command may use."""

import os

_POOL_SIZES = ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "GUST_THREADS")


def thread_count() -> int:
    """`--threads`, else Galaxy's slots, else the cores that this process may run on."""
    for variable in ("GUST_THREADS", "GALAXY_SLOTS"):
        if os.environ.get(variable, "").isdigit():
            return max(1, int(os.environ[variable]))
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def limit_threads(count: int) -> None:
    """Size the libraries' pools. They read this when first imported, so call it early."""
    os.environ.update(dict.fromkeys(_POOL_SIZES, str(count)))
    # Our matrices are small: BLAS threads would only spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
