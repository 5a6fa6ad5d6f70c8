"""Overlaps between tables of intervals: `chrom`, `start` and `end`, 1-based and inclusive."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Integers = NDArray[np.int64]
_CHROMOSOME_STRIDE = 1 << 40


def merge_intervals(intervals: pl.DataFrame, *by: str) -> pl.DataFrame:
    """Join the intervals that overlap and agree in the columns `by`."""
    keys = [*by, "chrom"]
    reach = pl.col("end").cum_max().shift().over(keys)
    return (
        intervals.sort(*keys, "start")
        .with_columns(run=(pl.col("start") > reach).fill_null(True).cum_sum())
        .group_by("run", maintain_order=True)
        .agg(pl.col(keys).first(), pl.col("start").min(), pl.col("end").max())
        .drop("run")
    )


def covered_bases(queries: pl.DataFrame, regions: pl.DataFrame) -> Integers:
    """For each query, how many of its bases lie in any region."""
    if regions.is_empty():
        return np.zeros(len(queries), np.int64)
    regions = merge_intervals(regions)
    names = regions["chrom"].unique(maintain_order=True)
    starts, ends = _on_one_axis(regions, names)
    before = np.concatenate([[0], np.cumsum(ends - starts + 1)])

    def covered_up_to(places: Integers) -> Integers:
        begun = np.searchsorted(starts, places, side="right")
        return before[begun] - np.where(begun > 0, np.maximum(ends[begun - 1] - places, 0), 0)

    first, last = _on_one_axis(queries, names)
    return covered_up_to(last) - covered_up_to(first - 1)


def _on_one_axis(intervals: pl.DataFrame, names: pl.Series) -> tuple[Integers, Integers]:
    """Lay the chromosomes end to end, and any that is not in `names` beyond them."""
    place = intervals["chrom"].cast(pl.Enum(names), strict=False).to_physical().cast(pl.Int64)
    offset = place.fill_null(len(names)).to_numpy() * _CHROMOSOME_STRIDE
    return offset + intervals["start"].to_numpy(), offset + intervals["end"].to_numpy()
