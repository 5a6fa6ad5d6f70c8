"""Each driver in each pair of cohorts: whether its share, selection or hotspots differ."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.special import betainc, betaln, expit, gammaln, log_expit, polygamma

from gust_models.comparison.profiles import CHANGES
from gust_models.comparison.tables import (
    ENGINEERED,
    NOT_CALLED,
    PRIVATE,
    ROLE_CHANGE,
    SHARED,
    UNRESOLVED,
)
from gust_models.selection.residues import OLD_RESIDUE, WINDOW
from gust_models.vocabulary import DRIVER_ROLES, MISSENSE, OG, TSG

_TESTS = ("share", "strength", "kind", "hotspots")
# A suppressor that one tissue disables by missense is often called OG there, but not this surely.
_SURE_ROLE = 0.9

MIN_MUTATIONS = 3
# That evenly spread mutations fill some window so well.
_HOTSPOT_CHANCE = 0.001
# A file may number a few of its rows on another transcript.
_MAX_CONFLICTS = 0.1
_SCHEMA = {
    **dict.fromkeys(("hotspot_start", "hotspot_end", "hotspot_a", "hotspot_b"), pl.Int64),
    "p_hotspots": pl.Float64,
}

_SEARCH = np.linspace(0, 1, 16)
_DEVIATIONS = np.linspace(-6, 6, 64)


def differences(profiles: pl.DataFrame, changes: pl.DataFrame, fdr: float) -> pl.DataFrame:
    """A row for each gene and pair of cohorts of which at least one calls it a driver."""
    pairs = _pairs(profiles)
    tested = pairs.hstack(selection_tests(pairs)).hstack(hotspot_differences(pairs, changes))
    rated = tested.with_columns(
        false_discovery_rate(pl.col(f"p_{name}")).alias(f"q_{name}") for name in _TESTS
    )
    return rated.with_columns(pattern=_pattern(fdr))


def selection_tests(pairs: pl.DataFrame) -> pl.DataFrame:
    """p_share, p_strength and p_kind. An engineered gene's own mutations say nothing."""
    natural = (pairs["state_a"] != ENGINEERED) & (pairs["state_b"] != ENGINEERED)

    def both(name: str, rows: np.ndarray) -> np.ndarray:
        return pairs.select(f"{name}_a", f"{name}_b").filter(rows).to_numpy()

    def having(name: str) -> np.ndarray:
        is_known = pairs[f"{name}_a"].is_not_null() & pairs[f"{name}_b"].is_not_null()
        return (is_known & natural).to_numpy()

    share, strength, kind = np.full((3, len(pairs)), np.nan)
    rows = having("tumours")
    share[rows] = exact_test(both("tumours", rows), both("size", rows))
    rows = having("excess")
    strength[rows] = excess_test(*(both(name, rows) for name in ("altering", "expected", "shape")))
    rows = rows & (pairs["altering_a"] * pairs["altering_b"] > 0).fill_null(False).to_numpy()
    odds = both("truncation_odds", rows)
    kind[rows] = exact_test(both("truncations", rows), both("altering", rows), np.divide(*odds.T))
    columns = {"p_share": share, "p_strength": strength, "p_kind": kind}
    return pl.DataFrame(columns, nan_to_null=True)


def _pairs(profiles: pl.DataFrame) -> pl.DataFrame:
    altering = pl.col("changes") + pl.col("truncations")
    rows = profiles.with_row_index("order").with_columns(
        altering=altering, excess=altering / pl.col("expected")
    )
    own = pl.exclude("gene_id", "gene")
    first = rows.select("gene_id", "gene", own.name.suffix("_a"))
    second = rows.select("gene_id", own.name.suffix("_b"))
    a_calls, b_calls = (pl.col(f"state_{side}").is_in(DRIVER_ROLES) for side in "ab")
    joined = [
        first.filter(a_calls).join(second, on="gene_id"),
        first.filter(~a_calls).join(second.filter(b_calls), on="gene_id"),
    ]
    ordered = pl.concat(joined).filter(pl.col("order_a") < pl.col("order_b"))
    return ordered.sort("order_a", "order_b")


def _pattern(fdr: float) -> pl.Expr:
    def differs(test: str) -> pl.Expr:
        return pl.col(f"q_{test}") <= fdr

    def exceeds(name: str, this: str, other: str) -> pl.Expr:
        return pl.col(f"{name}_{this}") > pl.col(f"{name}_{other}")

    def is_private(this: str, other: str) -> pl.Expr:
        """Rarer, for the cohort's size, and less selected, for its mutation rate."""
        could_show = (pl.col(f"state_{other}") == NOT_CALLED) & ~pl.col(f"contaminated_{other}")
        # What the screen set aside there may be the very calls that count here.
        could_show &= pl.col(f"share_set_aside_{other}") < pl.col(f"share_{this}") / 2
        is_lower = exceeds("share", this, other) & exceeds("excess", this, other)
        return could_show & is_lower & differs("share") & differs("strength")

    def changes_role(this: str, other: str) -> pl.Expr:
        """The suppressor's cohort must truncate the gene more, as the two calls imply."""
        has_roles = (pl.col(f"state_{this}") == TSG) & (pl.col(f"state_{other}") == OG)
        more, less = (
            pl.col(f"truncations_{side}")
            / pl.col(f"changes_{side}")
            / pl.col(f"truncation_odds_{side}")
            for side in (this, other)
        )
        is_sure = pl.min_horizontal("role_certainty_a", "role_certainty_b") >= _SURE_ROLE
        return has_roles & is_sure & (more > less) & differs("kind")

    return (
        pl.when(changes_role("a", "b") | changes_role("b", "a"))
        .then(pl.lit(ROLE_CHANGE))
        .when(pl.col("state_a").is_in(DRIVER_ROLES), pl.col("state_b").is_in(DRIVER_ROLES))
        .then(pl.lit(SHARED))
        .when(is_private("a", "b") | is_private("b", "a"))
        .then(pl.lit(PRIVATE))
        .otherwise(pl.lit(UNRESOLVED))
    )


@dataclass(frozen=True)
class Changes:
    """One gene's missense and in-frame mutations in one cohort."""

    residues: np.ndarray
    length: int
    # From the missense: the residue at each base, and the amino acid at each residue.
    landmarks: dict[tuple[str, int], int | str]

    @classmethod
    def of(cls, rows: pl.DataFrame) -> Self:
        landmarks: dict[tuple[str, int], int | str] = {}
        missense = rows.filter(consequence=MISSENSE).select("pos", "residue", "amino_acid")
        for pos, residue, amino_acid in missense.iter_rows():
            landmarks["base", pos] = residue
            if amino_acid:
                landmarks["residue", residue] = amino_acid
        return cls(rows["residue"].to_numpy(), rows["protein_length"][0], landmarks)

    def is_numbered_like(self, other: Self) -> bool:
        """Another isoform, or an orthologue of another length, would shift every hotspot."""
        shared = self.landmarks.keys() & other.landmarks.keys()
        conflicts = sum(self.landmarks[key] != other.landmarks[key] for key in shared)
        return self.length == other.length and conflicts <= _MAX_CONFLICTS * len(shared)


def placed_changes(mutations: pl.DataFrame) -> pl.DataFrame:
    """The missense and in-frame mutations that have a residue, with the gene's protein length."""
    placed = mutations.filter(pl.col("consequence").is_in(CHANGES), pl.col("residue") > 0)
    return placed.select(
        *("gene_id", "consequence", "pos", "residue"),
        pl.col("protein_length").max().over("gene_id").fill_null(0),
        amino_acid=OLD_RESIDUE,
    )


def hotspot_differences(pairs: pl.DataFrame, changes: pl.DataFrame) -> pl.DataFrame:
    """A row for each of `pairs` (gene_id, cohort_a, cohort_b); empty where there is no test."""
    enough = changes.filter(pl.len().over("gene_id", "cohort") >= MIN_MUTATIONS)
    known = {key: Changes.of(rows) for key, rows in enough.group_by("gene_id", "cohort")}
    results = []
    for gene_id, *cohorts in pairs.select("gene_id", "cohort_a", "cohort_b").iter_rows():
        first, second = (known.get((gene_id, cohort)) for cohort in cohorts)
        result = compare_hotspots(first, second) if first and second else None
        results.append(result or (None,) * len(_SCHEMA))
    return pl.DataFrame(results, _SCHEMA, orient="row")


def compare_hotspots(first: Changes, second: Changes) -> tuple[int, int, int, int, float] | None:
    """The hotspot that differs most: start, end, both counts, and p corrected for the choice.

    Hotspots are found in the pooled mutations, blind to their cohorts, so that a cohort's
    scattered passengers cannot make a difference.
    """
    if not first.is_numbered_like(second):
        return None
    pooled = np.concatenate([first.residues, second.residues])
    residues, place = np.unique(pooled, return_inverse=True)
    cohort = np.arange(len(pooled)) >= len(first.residues)
    counts = np.bincount(2 * place + cohort, minlength=2 * len(residues)).reshape(-1, 2)
    windows = _hot_windows(residues, counts.sum(axis=1), max(first.length, residues[-1]))
    inside = windows.any(axis=0)
    totals = counts[inside].sum(axis=0)
    if not totals.all() or inside.sum() < 2:
        return None
    peaks = np.flatnonzero(inside & (counts.sum(axis=1) >= MIN_MUTATIONS))
    wider = windows[windows.sum(axis=1) > 1]
    regions = np.vstack([peaks[:, None] == np.arange(len(residues)), wider])
    hits = regions @ counts
    chances = exact_test(hits, np.broadcast_to(totals, hits.shape))
    best = chances.argmin()
    start, end = residues[regions[best]][[0, -1]].tolist()
    return start, end, int(hits[best, 0]), int(hits[best, 1]), min(1, chances[best] * len(chances))


def _hot_windows(residues: np.ndarray, counts: np.ndarray, length: int) -> np.ndarray:
    """[window, residue], fullest first. Each is judged against the mutations not yet taken."""
    ends = np.searchsorted(residues, residues + WINDOW, side="right")
    share = min(0.5, (WINDOW + 1) / length)
    left, windows = counts.copy(), []
    while True:
        summed = np.concatenate([[0], left.cumsum()])
        filled = (summed[ends] - summed[:-1]) * (left > 0)
        start = filled.argmax()
        count, total = filled[start], summed[-1]
        if count < MIN_MUTATIONS:
            break
        # Any mutation may open a window, which the others then have to fall into.
        if total * betainc(count - 1, total - count + 1, share) > _HOTSPOT_CHANCE:
            break
        windows.append((left > 0) & (residues >= residues[start]))
        windows[-1][ends[start] :] = False
        left[windows[-1]] = 0
    return np.array(windows, bool).reshape(-1, len(residues))


def exact_test(
    hits: np.ndarray, totals: np.ndarray, odds_ratio: np.ndarray | float = 1.0
) -> np.ndarray:
    """Fisher's test that the first's odds are `odds_ratio` times the second's. [pair, 2] arrays."""
    if not len(hits):
        return np.zeros(0)
    drawn = hits.sum(axis=1)
    least = np.maximum(0, drawn - totals[:, 1])
    sizes = np.minimum(drawn, totals[:, 0]) - least + 1
    starts = np.cumsum(sizes) - sizes
    pair = np.repeat(np.arange(len(hits)), sizes)
    first = np.arange(len(pair)) - starts[pair] + least[pair]
    second = drawn[pair] - first
    cells = (first, second, totals[pair, 0] - first, totals[pair, 1] - second)
    log_odds = np.broadcast_to(np.log(odds_ratio), len(hits))
    logs = first * log_odds[pair] - np.sum([gammaln(cell + 1) for cell in cells], axis=0)
    weights = np.exp(logs - np.maximum.reduceat(logs, starts)[pair])
    below = np.add.reduceat(weights * (first <= hits[pair, 0]), starts)
    above = np.add.reduceat(weights * (first >= hits[pair, 0]), starts)
    return np.minimum(1, 2 * np.minimum(below, above) / np.add.reduceat(weights, starts))


def excess_test(counts: np.ndarray, expected: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """That two counts are one multiple of their expectations. [pair, 2] arrays.

    Given their sum, the counts are binomial. Each expectation is uncertain, as a gamma with its
    shape, so the binomial tail is averaged over the logarithm of the ratio of the two gammas.
    """
    order = np.argsort(-counts / expected, axis=1, kind="stable")
    (more, fewer), (mean, other_mean), (shape, other_shape) = (
        np.take_along_axis(values, order, axis=1).T[..., None]
        for values in (counts, expected, shapes)
    )
    offset = np.log(mean / shape) - np.log(other_mean / other_shape)

    def integrand(ratio: np.ndarray) -> np.ndarray:
        log_density = shape * log_expit(ratio) + other_shape * log_expit(-ratio)
        tails = betainc(np.maximum(more, 1), fewer + 1, expit(ratio + offset))
        return tails * np.exp(log_density - betaln(shape, other_shape))

    # The integrand peaks between the likeliest ratio and the one that would explain the counts.
    likeliest = np.log(shape / other_shape)
    gap = np.maximum(np.log((more + 0.5) / (fewer + 0.5)) - offset - likeliest, 0)
    peak = likeliest + gap * _SEARCH[integrand(likeliest + gap * _SEARCH).argmax(axis=1), None]
    spread = np.sqrt(polygamma(1, shape) + polygamma(1, other_shape))
    points = peak + spread * _DEVIATIONS
    tail = np.trapezoid(integrand(points), points)
    return np.where(more[:, 0] > 0, np.minimum(1, 2 * tail), 1)


def false_discovery_rate(p: pl.Expr) -> pl.Expr:
    """Benjamini and Hochberg's, over the rows that have a value."""
    scaled = p * p.count() / p.rank("max")
    descending = p.arg_sort(descending=True, nulls_last=True)
    return scaled.gather(descending).cum_min().gather(descending.arg_sort())
