"""Mutations laid out by gene and residue, so that neighbours can be counted for all at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl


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
