"""Keeps a command's matplotlib out of the home folder, which a cluster job may not have."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory


@contextmanager
def scratch_matplotlib() -> Iterator[None]:
    """If matplotlib is first imported in this block, it caches in the temporary folder.

    It then lists only its own fonts, which is quick, and draws the same on every machine.
    """
    with TemporaryDirectory(prefix="gust-matplotlib-") as folder:
        settings = {"MPLCONFIGDIR": folder, "MPL_IGNORE_SYSTEM_FONTS": "1"}
        before = {name: os.environ[name] for name in settings if name in os.environ}
        os.environ.update(settings)
        try:
            yield
        finally:
            for name in settings:
                del os.environ[name]
            os.environ.update(before)
