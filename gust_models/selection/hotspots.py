"""One-sided evidence that mutations recur or cluster more than the silent ones do."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from gust_models.selection.neutral import NeutralModel, evidence, tail
from gust_models.selection.residues import FREQUENCIES, NEW_RESIDUE, OLD_RESIDUE, WINDOW, Residues
from gust_models.vocabulary import (
    INFRAME,
    MISSENSE,
    SYNONYMOUS,
    TRUNCATING,
)

# What TCGA exomes show, and how many expected pairs of silent mutations that belief is worth.
_USUAL_SAME, _SAME_WEIGHT = 8.0, 2.0
_USUAL_NEAR, _NEAR_WEIGHT = 1.3, 20.0
# A selected gene's mutations, as a mixture: each reach in residues, with its share.
_KERNEL = {0: 0.3, 3: 0.15, 20: 0.15}
_HOTSPOT_REACH = 30


@dataclass(frozen=True)
class Recurrence:
    """How many times more often than by chance two silent mutations in a gene lie together."""

    same_residue: float
    nearby: float

    @classmethod
    def fit(cls, mutations: pl.DataFrame, codons: np.ndarray) -> Self:
        silent = Residues.of(mutations.filter(consequence=SYNONYMOUS), len(codons))
        counts, same = silent.total(), silent.within(0, 0)
        by_chance = (counts * (counts - 1) / codons).sum()
        near = (silent.within(WINDOW, WINDOW) - same).sum() + _USUAL_NEAR * _NEAR_WEIGHT
        coincide = (same - 1).sum() + _USUAL_SAME * _SAME_WEIGHT
        return cls(
            same_residue=max(2, coincide / (by_chance + _SAME_WEIGHT)),
            nearby=max(1.1, near / (2 * WINDOW * by_chance + _NEAR_WEIGHT)),
        )

    def inflation(self, width: int) -> float:
        return self.nearby + (self.same_residue - self.nearby) / width

    def chance(
        self, count: np.ndarray, width: int, expected: np.ndarray, codons: np.ndarray
    ) -> np.ndarray:
        """That some window of a gene has `count` mutations, when the gene has `expected`."""
        repeats = np.where(count > 1, count, 0)
        in_one = tail(repeats, expected * width / codons, 1 / (self.inflation(width) - 1))
        # Windows slide, so there are more of them than would fit side by side.
        return np.where(count > 1, in_one * codons / width * np.minimum(width, count), 1)


def hotspot_features(
    mutations: pl.DataFrame, neutral: NeutralModel, recurrence: Recurrence
) -> dict[str, np.ndarray]:
    codons = neutral.codons
    changes = _local_changes(mutations, len(codons))
    counts = changes.total()
    top = _top_residues(Residues.of(mutations.filter(consequence=MISSENSE), len(codons)))
    at_top, in_window = top["hotspot_count"], changes.greatest(changes.within(0, WINDOW))

    def expected_without(hotspot: np.ndarray) -> np.ndarray:
        """The gene's other mutations tell how fast it mutates."""
        expected = neutral.expected[MISSENSE] + neutral.expected[INFRAME]
        seen = neutral.shape + neutral.observed[SYNONYMOUS] + counts - hotspot + 1
        return expected * seen / (neutral.shape + neutral.expected[SYNONYMOUS] + expected)

    at_such_a_site = expected_without(at_top) * np.exp(top["hotspot_mutability"])
    chances = {
        "residue": recurrence.chance(at_top, 1, at_such_a_site, codons),
        "window": recurrence.chance(in_window, WINDOW + 1, expected_without(in_window), codons),
        "residue_share": recurrence.chance(at_top, 1, counts, codons),
        "window_share": recurrence.chance(in_window, WINDOW + 1, counts, codons),
    }
    return {
        **top,
        **{f"evidence_{name}": evidence(chance) for name, chance in chances.items()},
        "window_count": in_window,
        "window_start": changes.greatest(
            changes.first_place_of_greatest(changes.within(0, WINDOW)) % (1 << 32)
        ),
        "expected_at_residue": at_such_a_site / codons,
        "expected_in_window": expected_without(in_window) * (WINDOW + 1) / codons,
        "clustering": _clustering(changes, codons, recurrence),
        "r_recurrent": changes.total(changes.within(0, 0) > 1) / np.maximum(counts, 1),
        "cohort_recurrence": np.full(len(codons), recurrence.same_residue),
    }


def truncating_sites(mutations: pl.DataFrame, gene_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's distinct truncating sites, and those of them that are away from its hotspot.

    Splice deletions and stray stops beside an oncogene's hotspot are no sign of a suppressor.
    """
    truncating = mutations.filter(pl.col("consequence").is_in(TRUNCATING))
    sites = truncating.group_by("gene_row", "pos").agg(pl.col("residue").min())
    changes = _local_changes(mutations, gene_count)
    is_hot = changes.within(WINDOW, WINDOW) >= np.maximum(3, changes.total()[changes.gene] / 2)
    hot, placed = (
        Residues.of(changes.rows.filter(is_hot), gene_count),
        Residues.of(sites, gene_count),
    )
    beside = placed.total(hot.within(_HOTSPOT_REACH, _HOTSPOT_REACH, placed.place) > 0)
    distinct = np.bincount(sites["gene_row"], minlength=gene_count)
    return distinct, distinct - beside


def _local_changes(mutations: pl.DataFrame, gene_count: int) -> Residues:
    changes = mutations.filter(pl.col("consequence").is_in([MISSENSE, INFRAME]))
    return Residues.of(changes.select("gene_row", "residue"), gene_count)


def _top_residues(missense: Residues) -> dict[str, np.ndarray]:
    """Each gene's most mutated residue: where, how often, in how many ways and how mutable."""
    is_top = missense.place == missense.first_place_of_greatest(missense.within(0, 0))
    rows = missense.rows.select(
        "class",
        old=OLD_RESIDUE,
        new=NEW_RESIDUE,
        is_first=pl.struct("gene_row", "pos", "alt").is_first_distinct(),
    )
    # How often the cohort makes this very replacement stands in for the site's sequence context.
    made = pl.col("is_first").sum().over("class", "old", "new") + 1
    residues = pl.col("old").replace_strict(FREQUENCIES, default=5.0, return_dtype=pl.Float64)
    mutability = (made / residues).log()
    mutability_of = rows.select(mutability - mutability.mean()).to_series().to_numpy()
    count = missense.total(is_top)
    return {
        "hotspot_residue": missense.greatest(missense.rows["residue"].to_numpy() * is_top),
        "hotspot_count": count,
        "hotspot_changes": missense.total(is_top & rows["is_first"].to_numpy()),
        "hotspot_mutability": missense.total(mutability_of * is_top) / np.maximum(count, 1),
    }


def _clustering(changes: Residues, codons: np.ndarray, recurrence: Recurrence) -> np.ndarray:
    """The log-likelihood ratio for each mutation lying near the others rather than anywhere."""
    others = changes.total()[changes.gene] - 1
    density = np.full(len(others), 1 - sum(_KERNEL.values()))
    for reach, share in _KERNEL.items():
        width = 2 * reach + 1
        by_chance = np.maximum(others, 1) * width / codons[changes.gene]
        by_chance *= recurrence.inflation(reach + 1)
        density += share * (changes.within(reach, reach) - 1) / by_chance
    # Each pair is met from both sides.
    return changes.total(np.log(density) * (others > 0)) / 2
