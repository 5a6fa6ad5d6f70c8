"""Whether two cohorts use a gene's hotspots differently.

Hotspots are found in the pooled mutations, blind to their cohorts. Only mutations inside them are
compared, so a cohort's scattered passengers cannot make a difference.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.special import betainc

from gust_models.comparison.profiles import CHANGES
from gust_models.comparison.statistics import exact_test
from gust_models.features.amino_acids import OLD_RESIDUE
from gust_models.features.peaks import WINDOW
from gust_models.vocabulary import MISSENSE

MIN_MUTATIONS = 3
# That evenly spread mutations fill some window so well.
_HOTSPOT_CHANCE = 0.001
# A file may number a few of its rows on another transcript.
_MAX_CONFLICTS = 0.1
_SCHEMA = {
    **dict.fromkeys(("hotspot_start", "hotspot_end", "hotspot_a", "hotspot_b"), pl.Int64),
    "p_hotspots": pl.Float64,
}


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
    """The hotspot that differs most: start, end, both counts, and p corrected for the choice."""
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
