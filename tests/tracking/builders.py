import socket
from contextlib import contextmanager

import numpy as np
import polars as pl

from gust_models.files.tables import write_rows
from gust_models.methods import PAPER_FEATURES

SMALL = ("--trees", 5, "--folds", 2)


def labelled_rows(path):
    """A table in the form of the human paper's, whose roles follow two of the features."""
    rows = pl.DataFrame(np.random.default_rng(0).random((120, 8)), list(PAPER_FEATURES))
    driver = pl.when(pl.col("r_truncating") > 0.6).then(pl.lit("TSG"))
    label = driver.when(pl.col("r_summit") > 0.6).then(pl.lit("OG")).otherwise(pl.lit("PG"))
    write_rows(rows.with_columns(label=label), path)
    return path


def client_of(store):
    from mlflow import MlflowClient

    return MlflowClient(f"sqlite:///{store.resolve()}")


@contextmanager
def silent_port(listens=False):
    """A loopback port of our own, which refuses connections or never answers them."""
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        yield ours.getsockname()[1]
