"""Each gene's possible substitutions, by TRINUCLEOTIDE_CLASSES and SITE_CONSEQUENCES."""

import json
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from gust_models.genes.table import AVERAGES_FILE, BUNDLED

Floats = NDArray[np.float64]
_BATCH = 1024


class Sites(Protocol):
    def summed(self, weights: Floats) -> Floats:
        """[genes, C, 4]: site counts times `weights` [96, C], summed over the 96 classes."""

    def totals(self) -> Floats:
        """[96, 4]: the site counts of all genes together."""


@dataclass(frozen=True)
class CountedSites:
    """A reference's `counts` [genes, 96, 4], and the share of each gene that was sequenced."""

    counts: NDArray[np.integer]
    covered: Floats

    def summed(self, weights: Floats) -> Floats:
        by_class = np.asarray(weights, np.float64).T
        starts = range(0, len(self.counts), _BATCH)
        sums = [by_class @ self.counts[first : first + _BATCH].astype(float) for first in starts]
        return np.concatenate(sums) * self.covered[:, None, None]

    def totals(self) -> Floats:
        return np.einsum("g,gtk->tk", self.covered, self.counts)


@dataclass(frozen=True)
class AverageSites:
    """Each gene's codons and introns, `sizes` [genes, 2], and the `averages` [2, 96, 4] of one."""

    sizes: Floats
    averages: Floats

    def summed(self, weights: Floats) -> Floats:
        return np.tensordot(self.sizes, np.asarray(weights).T @ self.averages, 1)

    def totals(self) -> Floats:
        return np.tensordot(self.sizes.sum(axis=0), self.averages, 1)


def average_sites(species: str, codons: Floats, introns: Floats) -> AverageSites:
    """Species other than mouse take the human averages."""
    averages = json.loads((BUNDLED / AVERAGES_FILE).read_text())
    per_unit = [averages.get(species, averages["human"]), averages["intron"]]
    return AverageSites(np.column_stack([codons, introns]).astype(float), np.array(per_unit))
