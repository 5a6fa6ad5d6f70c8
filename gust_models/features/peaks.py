"""The papers' peaks and summit: where missense mutations gather along a protein."""

import polars as pl

from gust_models.features.residues import Residues

WINDOW = 15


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
