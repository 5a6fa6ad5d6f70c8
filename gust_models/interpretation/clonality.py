"""Which mutations lie in their tumour's major clone, by clustering its allele fractions.

As in the human paper, that is the cluster with the highest fractions. Without copy numbers, a few
mutations lie higher still, where the other allele was lost; they are clonal too.
"""

from typing import Any

import numpy as np
import polars as pl
from scipy.special import ndtr

from gust_models.interpretation.mutations import LIKELY

MIN_CALLS = 10
_MOST_CLUSTERS, _ROUNDS = 3, 10
# A clone has at least this share of the mutations, and a subclone under this of its fraction.
_CLONE_SHARE, _SUBCLONE = 0.2, 0.7
# Of the arcsine of a fraction's root: sampling alone at a depth of 200.
_LEAST_SPREAD = 0.035
# Larger tumours are fitted on an even sample of their calls.
_FITTED_CALLS = 100


def are_clonal(mutations: pl.DataFrame) -> pl.Series:
    """Null where a tumour has too few allele fractions to tell."""
    fraction = pl.col("allele_fraction")
    rows = mutations.select("sample", fraction).with_row_index().drop_nulls()
    rows = rows.filter(pl.len().over("sample") >= MIN_CALLS, fraction.n_unique().over("sample") > 1)
    clonal = pl.repeat(None, len(mutations), dtype=pl.Boolean, eager=True)
    if rows.is_empty():
        return clonal
    rows = rows.with_columns(
        tumour=pl.col("sample").rank("dense").cast(int) - 1, value=fraction.sqrt().arcsin()
    ).sort("tumour", "value")
    step = pl.len().over("tumour") // _FITTED_CALLS + 1
    fitted = rows.filter(pl.int_range(pl.len()).over("tumour") % step == 0)
    tumour, values = fitted["tumour"].to_numpy(), fitted["value"].to_numpy()
    fits = [_mixture(tumour, values, count) for count in range(1, _MOST_CLUSTERS + 1)]
    scores, cuts = np.array(fits).transpose(1, 0, 2)
    cut = cuts[scores.argmax(axis=0), np.arange(cuts.shape[1])]
    return clonal.scatter(rows["index"], rows["value"].to_numpy() >= cut[rows["tumour"]])


def _mixture(tumour: np.ndarray, values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For all tumours at once: the fit's Bayesian criterion, and where its major clone begins."""
    sizes = np.bincount(tumour)
    starts = np.cumsum(sizes) - sizes

    def summed(weights: np.ndarray) -> np.ndarray:
        return np.add.reduceat(weights, starts, axis=-1)

    quantiles = (np.arange(count) + 0.5)[:, None] / count
    means = values[starts + (quantiles * sizes).astype(int)]
    shares, variance = (
        np.full(means.shape, 1 / count),
        np.full(len(sizes), (2 * _LEAST_SPREAD) ** 2),
    )
    for _ in range(_ROUNDS if count > 1 else 2):
        gaps = (values - means[:, tumour]) ** 2
        weights = (shares / np.sqrt(variance))[:, tumour] * np.exp(
            -gaps / (2 * variance[tumour])
        ) + 1e-30
        fit = summed(np.log(weights.sum(axis=0)))
        weights /= weights.sum(axis=0)
        members = summed(weights) + 1e-9
        means, shares = summed(weights * values) / members, members / sizes
        spread = summed((weights * (values - means[:, tumour]) ** 2).sum(axis=0)) / sizes
        variance = np.maximum(spread, _LEAST_SPREAD**2)
    major = np.where(shares >= _CLONE_SHARE, means, 0).max(axis=0)
    is_subclone = np.sin(means) ** 2 < _SUBCLONE * np.sin(major) ** 2
    below = np.where(is_subclone, means, -np.inf).max(axis=0)
    above = np.where(is_subclone, np.inf, means).min(axis=0)
    return fit - count * np.log(sizes), (below + above) / 2


def compare_clonality(mutations: pl.DataFrame) -> dict[str, Any]:
    """Of protein-altering `mutations` with `clonal` and `p_driver`, each within its own tumour."""
    known = mutations.drop_nulls("clonal").with_columns(
        driver=(pl.col("p_driver") > LIKELY).fill_null(False)
    )
    drivers, passengers = known.filter("driver"), known.filter(~pl.col("driver"))
    counts = {
        "tumours": known["sample"].n_unique(),
        "drivers": len(drivers),
        "passengers": len(passengers),
    }
    if drivers.is_empty() or passengers.is_empty():
        return counts
    # Cochran, Mantel and Haenszel's test.
    size, driver, clonal, both = (
        known.group_by("sample")
        .agg(
            pl.len(),
            pl.col("driver", "clonal").sum(),
            both=(pl.col("driver") & pl.col("clonal")).sum(),
        )
        .sort("sample")
        .drop("sample")
        .to_numpy()
        .T.astype(float)
    )
    variance = driver * (size - driver) * clonal * (size - clonal) / (size**2 * (size - 1).clip(1))
    z = max(abs((both - driver * clonal / size).sum()) - 0.5, 0) / np.sqrt(variance.sum() + 1e-12)
    return counts | {
        "drivers_clonal": round(drivers["clonal"].sum() / len(drivers), 3),
        "passengers_clonal": round(passengers["clonal"].sum() / len(passengers), 3),
        "p_value": float(f"{2 * ndtr(-z):.2g}"),
    }


def describe_clonality(facts: dict[str, Any]) -> str:
    if not facts["tumours"]:
        return (
            f"Clonality is unknown: no tumour has {MIN_CALLS} coding calls with allele fractions."
        )
    if "p_value" not in facts:
        return (
            f"No driver mutation is in the {facts['tumours']:,} tumours that have allele fractions."
        )
    return (
        f"In {facts['tumours']:,} tumours with allele fractions, {facts['drivers_clonal']:.0%} of "
        f"driver mutations are clonal, and {facts['passengers_clonal']:.0%} of passengers "
        f"(p {facts['p_value']:.2g})."
    )
