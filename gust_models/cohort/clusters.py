"""Calls that are no independent events: close together, or many in one gene of one tumour."""

import polars as pl

from gust_models.annotation.codons import SEVERITY

CLUSTERED = "within 10 bases of another call in the same tumour"
CROWDED = "more than three calls in this gene and tumour"

_NEAR = 10
_MAX_IN_A_GENE = 3


def dependent_calls(mutations: pl.DataFrame) -> pl.Series:
    """A reason for each call that should not count, and null for the others."""
    unit = ("individual", "gene_id")
    rows = (
        mutations.select("sample", *unit, "pos", "variant", "consequence")
        .with_row_index()
        .filter(pl.len().over(unit) > 1)
        .sort("sample", "gene_id", "pos", "variant")
    )
    is_apart = pl.col("pos").diff().over("sample", "gene_id").fill_null(_NEAR + 1) > _NEAR
    severity = pl.col("consequence").cast(pl.Enum(SEVERITY)).to_physical()
    rows = rows.with_columns(clustered=severity.rank("ordinal").over(is_apart.cum_sum()) > 1)
    # The last digits of the position choose among the rest, blind to consequence and place.
    lot = pl.col("pos") * 7919 % 1009
    is_surplus = lot.rank("ordinal").over("sample", "gene_id", "clustered") > _MAX_IN_A_GENE
    reasons = rows.select(
        pl.when("clustered").then(pl.lit(CLUSTERED)).when(is_surplus).then(pl.lit(CROWDED))
    ).to_series()
    return pl.repeat(None, len(mutations), dtype=pl.String, eager=True).scatter(
        rows["index"], reasons
    )
