"""Mutations and sites as arrays over the same genes and classes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from gust_models.errors import GustError
from gust_models.vocabulary import CONSEQUENCES, DELETION, INSERTION, SITE_CONSEQUENCES


@dataclass(frozen=True)
class Counts:
    """Every gene of a site table, mutated or not, in the order of the genome."""

    gene_ids: pl.Series
    # The classes of substitution, then insertion and deletion.
    classes: tuple[str, ...]
    # [gene, class of substitution, SITE_CONSEQUENCES]
    sites: np.ndarray
    # The mutations, with their `gene_row`, `class_row` and `kind_row` (in CONSEQUENCES).
    mutations: pl.DataFrame

    @classmethod
    def of(cls, mutations: pl.DataFrame, sites: pl.DataFrame) -> Self:
        _, first, gene_rows = np.unique(sites["place"], return_index=True, return_inverse=True)
        gene_ids = sites["gene_id"][first]
        if not gene_ids[gene_rows].equals(sites["gene_id"]) or gene_ids.is_duplicated().any():
            raise GustError("in the site table, each gene must have one place of its own")
        substitutions = tuple(sites["class"].unique().sort())
        classes = (*substitutions, INSERTION, DELETION)
        counts = np.zeros((len(gene_ids), len(substitutions), len(SITE_CONSEQUENCES)))
        cells = gene_rows, _rows(sites["class"], pl.Series(classes))
        counts[cells] = sites.select(SITE_CONSEQUENCES).to_numpy()
        if not (counts >= 0).all() or not np.isfinite(counts).all():
            raise GustError("the site table has empty or negative counts")
        placed = mutations.with_columns(
            gene_row=_rows(mutations["gene_id"], gene_ids),
            class_row=_rows(mutations["class"], pl.Series(classes)),
            kind_row=_rows(mutations["consequence"], pl.Series(CONSEQUENCES)),
        )
        return cls(gene_ids, classes, counts, placed)

    def observed(self, mutations: pl.DataFrame) -> np.ndarray:
        """Some of `self.mutations`, counted as [gene, class, CONSEQUENCES]."""
        shape = len(self.gene_ids), len(self.classes), len(CONSEQUENCES)
        places = mutations.select("gene_row", "class_row", "kind_row").to_numpy().T
        cells = np.ravel_multi_index(tuple(places), shape)
        return np.bincount(cells, minlength=np.prod(shape)).reshape(shape)

    def rows_of(self, gene_ids: pl.Series) -> np.ndarray:
        return _rows(gene_ids, self.gene_ids)


def _rows(values: pl.Series, known: pl.Series) -> np.ndarray:
    rows = values.replace_strict(known, pl.int_range(len(known), eager=True), default=None)
    if rows.has_nulls():
        stranger = values.filter(rows.is_null())[0]
        raise GustError(
            f"the {values.name} '{stranger}' is not in the site table; "
            "give tables that one run of `gust annotate` wrote"
        )
    return rows.to_numpy().astype(np.int64)
