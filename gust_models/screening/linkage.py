"""Variants of different genes that travel together: one event, inherited or ancestral.

This catches what is too little to mark any one tumour as contaminated or as another's relative.
"""

import math

import numpy as np
import polars as pl

LINKED = "travels with variants of other genes through the same tumours, so counted once"

_MIN_LIKENESS = 0.6
_MIN_PARTNERS = 2
# As -log10 chances: for one pair of variants, and summed over a variant's partners.
_PAIR_EVIDENCE, _BLOCK_EVIDENCE = 1.3, 4.5
# Variants in nearly everyone cannot overlap by more than chance, yet three such are no drivers.
_FIXED_SHARE, _FIXED_CARRIERS, _FIXED_EVIDENCE = 0.85, 5, 3.0
_MAX_PAIRS = 3_000_000


def is_linked_copy(mutations: pl.DataFrame) -> pl.Series:
    """Marks all but the first of a linked variant's carriers that also have its partners."""
    marks = pl.repeat(False, len(mutations), eager=True)
    recurrent = _recurrent(mutations)
    if recurrent.is_empty():
        return marks
    partners = _partners(recurrent, mutations["individual"].n_unique())
    carried = recurrent.select("individual", variant_other="variant")
    copies = (
        recurrent.join(partners, on="variant")
        .join(carried, on=["individual", "variant_other"], how="semi")
        .unique("index")
        .sort("index")
        .filter(~pl.col("variant").is_first_distinct())
    )
    return marks.scatter(copies["index"], True)


def _recurrent(mutations: pl.DataFrame) -> pl.DataFrame:
    """Dense cohorts share countless variants in twos and threes, which are left out if need be."""
    rows = (
        mutations.select("variant", "individual", "gene_id")
        .with_row_index()
        .filter(pl.col("variant").is_duplicated())
        .with_columns(carriers=pl.len().over("variant"))
    )
    while (rows["individual"].unique_counts().cast(int) ** 2).sum() > _MAX_PAIRS:
        rows = rows.filter(pl.col("carriers") > 1.5 * pl.col("carriers").min())
    return rows


def _partners(recurrent: pl.DataFrame, individuals: int) -> pl.DataFrame:
    """`variant` and `variant_other`, for each variant that has enough partners."""
    calls = recurrent.select("individual", "variant")
    variants = recurrent.select("variant", "gene_id", "carriers").unique("variant")
    own, other, both = pl.col("carriers"), pl.col("carriers_other"), pl.col("both")
    pairs = (
        calls.join(calls, on="individual", suffix="_other")
        .group_by("variant", "variant_other")
        .len("both")
        .filter(both > 1)
        .join(variants, on="variant")
        .join(variants, left_on="variant_other", right_on="variant", suffix="_other")
        .filter(pl.col("gene_id") != pl.col("gene_id_other"))
        .filter(both >= _MIN_LIKENESS * (own + other - both))
    )
    by_chance = pl.lit(pl.Series(_overlap_evidence(pairs.select(own, other, both), individuals)))
    is_fixed = both >= max(_FIXED_CARRIERS, _FIXED_SHARE * individuals)
    pairs = pairs.with_columns(
        evidence=pl.when(is_fixed).then(_FIXED_EVIDENCE).otherwise(by_chance)
    )
    pairs = pairs.filter(pl.col("evidence") >= _PAIR_EVIDENCE)
    linked = (
        pairs.group_by("variant", "gene_id_other")
        .agg(pl.col("evidence").max())
        .group_by("variant")
        .agg(pl.col("evidence").sum(), partners=pl.len())
        .filter(pl.col("partners") >= _MIN_PARTNERS, pl.col("evidence") >= _BLOCK_EVIDENCE)
    )
    return pairs.join(linked, on="variant", how="semi").select("variant", "variant_other")


def _overlap_evidence(counts: pl.DataFrame, individuals: int) -> np.ndarray:
    """-log10 of the hypergeometric chance of such an overlap; the larger ones add little."""
    factorials = np.array([math.lgamma(count + 1) for count in range(individuals + 1)])
    first, second, overlap = counts.to_numpy().astype(int).T

    def ways(whole: np.ndarray | int, part: np.ndarray) -> np.ndarray:
        return factorials[whole] - factorials[part] - factorials[whole - part]

    chance = ways(first, overlap) + ways(individuals - first, second - overlap)
    return (ways(individuals, second) - chance) / math.log(10)
