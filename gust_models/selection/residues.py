"""Mutations along proteins: their amino acids, their neighbours, and the papers' peaks."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

# Of a missense `protein_change`, such as p.Q61L.
OLD_RESIDUE = pl.col("protein_change").str.slice(2, 1)
NEW_RESIDUE = pl.col("protein_change").str.slice(-1)

# Per cent of a mammal's residues, roughly; then composition, polarity and volume (Grantham 1974).
_PROPERTIES = {
    "A": (7.0, 0, 8.1, 31),
    "C": (2.3, 2.75, 5.5, 55),
    "D": (4.7, 1.38, 13.0, 54),
    "E": (7.1, 0.92, 12.3, 83),
    "F": (3.7, 0, 5.2, 132),
    "G": (6.6, 0.74, 9.0, 3),
    "H": (2.6, 0.58, 10.4, 96),
    "I": (4.3, 0, 5.2, 111),
    "K": (5.7, 0.33, 11.3, 119),
    "L": (10.0, 0, 4.9, 111),
    "M": (2.1, 0, 5.7, 105),
    "N": (3.6, 1.33, 11.6, 56),
    "P": (6.3, 0.39, 8.0, 32.5),
    "Q": (4.8, 0.89, 10.5, 85),
    "R": (5.6, 0.65, 10.5, 124),
    "S": (8.3, 1.42, 9.2, 32),
    "T": (5.4, 0.71, 8.6, 61),
    "V": (6.0, 0, 5.9, 84),
    "W": (1.2, 0.13, 5.4, 170),
    "Y": (2.7, 0.20, 6.2, 136),
}
_WEIGHTS = (0, 1.833, 0.1018, 0.000399)

FREQUENCIES = {residue: values[0] for residue, values in _PROPERTIES.items()}
# Grantham's distance, keyed by the two letters.
DISTANCES = {
    old + new: 50.723
    * math.sqrt(sum(w * (a - b) ** 2 for w, a, b in zip(_WEIGHTS, before, after, strict=True)))
    for old, before in _PROPERTIES.items()
    for new, after in _PROPERTIES.items()
}

WINDOW = 15


@dataclass(frozen=True)
class Residues:
    """The mutations that have a residue, in order. Arrays have an entry for each of `rows`."""

    rows: pl.DataFrame
    gene: np.ndarray
    place: np.ndarray
    gene_count: int

    @classmethod
    def of(cls, mutations: pl.DataFrame, gene_count: int) -> Self:
        """`mutations` has `residue`, and a `gene_row` below `gene_count`."""
        rows = mutations.drop_nulls("residue").sort("gene_row", "residue", maintain_order=True)
        gene = rows["gene_row"].to_numpy().astype(np.int64)
        return cls(rows, gene, (gene << 32) + rows["residue"].to_numpy(), gene_count)

    def within(self, before: int, after: int, places: np.ndarray | None = None) -> np.ndarray:
        """How many lie from `before` residues below each mutation, or place, to `after` above."""
        places = self.place if places is None else places
        last = np.searchsorted(self.place, places + after, side="right")
        return last - np.searchsorted(self.place, places - before)

    def total(self, values: np.ndarray | None = None) -> np.ndarray:
        """For each gene, the sum of `values`, or its number of mutations."""
        return np.bincount(self.gene, values, self.gene_count)

    def greatest(self, values: np.ndarray) -> np.ndarray:
        """For each gene, the greatest of `values`, or 0."""
        greatest = np.zeros(self.gene_count, values.dtype)
        np.maximum.at(greatest, self.gene, values)
        return greatest

    def first_place_of_greatest(self, values: np.ndarray) -> np.ndarray:
        """For each mutation, where in its gene `values` first reach their greatest."""
        greatest_first = np.lexsort((-values, self.gene))
        return self.place[greatest_first[np.searchsorted(self.gene, self.gene)]]


def with_peaks(mutations: pl.DataFrame) -> pl.DataFrame:
    """The mutations that have a residue, by gene and residue, with two more columns.

    `in_summit` marks the gene's fullest window [p, p + 15], the first if several tie. `in_peak`
    marks those with another within 15 residues.
    """
    numbered = mutations.with_columns(gene_row=pl.col("gene_id").rank("dense") - 1)
    residues = Residues.of(numbered, len(mutations))
    into_summit = residues.place - residues.first_place_of_greatest(residues.within(0, WINDOW))
    return residues.rows.drop("gene_row").with_columns(
        in_peak=residues.within(WINDOW, WINDOW) > 1,
        in_summit=(into_summit >= 0) & (into_summit <= WINDOW),
    )
