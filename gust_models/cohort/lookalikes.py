"""Which shared variants recur as silent ones do, and so need no selection to explain them."""

import numpy as np
import polars as pl

from gust_models.vocabulary import SYNONYMOUS

MIN_DRIVER_CARRIERS = 4
_KINSHIP_MARGIN = 0.2
_MAX_MARKERS = 2000


def with_silent_lookalikes(shared: pl.DataFrame) -> pl.Series:
    """The variants for which a silent one has half as many carriers, and is as much a loner.

    Strain variants travel together, whereas a driver cuts across backgrounds. Where artefacts do
    that too, silent ones will show it.
    """
    is_silent = pl.col("consequence") == SYNONYMOUS
    variants = (
        shared.with_columns(pl.col("individual").rank("dense") - 1)
        .group_by("variant")
        .agg("individual", pl.col("gene_id").first(), silent=is_silent.all(), carriers=pl.len())
        .cast({"carriers": pl.Int64})  # polars counts without a sign, and numpy would wrap them
        .with_columns(gene=pl.col("gene_id").rank("dense"))
        .sort("carriers", "variant")
    )
    variants = variants.with_columns(kinship=_kinship(variants, shared["individual"].n_unique()))
    markers = variants.filter("silent") if variants["silent"].any() else variants
    markers = markers.reverse().gather_every(-(-len(markers) // _MAX_MARKERS))
    loneliest = np.minimum.accumulate(markers["kinship"].to_numpy())
    rivals = np.searchsorted(
        -markers["carriers"].to_numpy(), -variants["carriers"].to_numpy() / 2, "right"
    )
    # A driver's carriers are unrelated: nearer to a kinship of zero than to any rival's.
    limit = np.minimum(loneliest / 2, loneliest - _KINSHIP_MARGIN)
    has_lookalike = (rivals > 0) & (variants["kinship"].to_numpy() >= limit[rivals - 1])
    # A few silent variants cannot show every pattern that two or three carriers can make.
    has_lookalike |= variants["carriers"].to_numpy() < MIN_DRIVER_CARRIERS
    return variants["variant"].filter(has_lookalike | variants["silent"].to_numpy())


def _kinship(variants: pl.DataFrame, individuals: int) -> np.ndarray:
    """For each variant, the log of how many times more others its carriers share than any pair."""
    others = variants.gather_every(-(-len(variants) // _MAX_MARKERS))
    marked = _carrier_matrix(others, individuals)
    sizes = marked.sum(axis=1)
    usual = (sizes * (sizes - 1)).sum() / max(individuals * (individuals - 1), 1)
    shared = []
    for part in variants.iter_slices(1000):
        both = _carrier_matrix(part, individuals) @ marked.T
        elsewhere = part["gene"].to_numpy()[:, None] != others["gene"].to_numpy()
        shared.append((both * (both - 1) * elsewhere).sum(axis=1))
    carriers = variants["carriers"].to_numpy().astype(float)
    return np.log(np.concatenate(shared) / (carriers * (carriers - 1)) / usual + 0.1)


def _carrier_matrix(variants: pl.DataFrame, individuals: int) -> np.ndarray:
    matrix = np.zeros((len(variants), individuals), np.float32)
    rows = np.repeat(np.arange(len(variants)), variants["carriers"])
    matrix[rows, variants["individual"].explode().to_numpy()] = 1
    return matrix
