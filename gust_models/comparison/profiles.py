"""What each cohort shows of each gene that any of them calls a driver."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from gust_models.calling import reasons
from gust_models.comparison.matching import GeneMatching
from gust_models.comparison.results import CohortResult
from gust_models.comparison.tables import (
    ENGINEERED,
    NO_ORTHOLOGUE,
    NOT_ASSAYED,
    NOT_CALLED,
    SUGGESTIVE,
)
from gust_models.features.neutral import NeutralModel
from gust_models.files.tables import Table
from gust_models.selection.counts import Counts
from gust_models.vocabulary import (
    DRIVER_ROLES,
    INFRAME,
    MISSENSE,
    SYNONYMOUS,
    TRUNCATING,
    UNDETERMINED,
)

CHANGES = (MISSENSE, INFRAME)
_NEUTRAL_COLUMNS = ("expected", "truncation_odds", "shape")


def called_drivers(results: Sequence[CohortResult], matching: GeneMatching) -> pl.DataFrame:
    """gene_id, gene, and the `species` of the first cohort that calls it."""
    called = pl.concat(
        matching.keyed(result.genes.rows, result.species)
        .filter(pl.col("call").is_in(DRIVER_ROLES))
        .select("gene_id", "gene", species=pl.lit(result.species))
        for result in results
    )
    return matching.named(called.unique("gene_id", keep="first", maintain_order=True))


def profile(result: CohortResult, drivers: pl.DataFrame, matching: GeneMatching) -> pl.DataFrame:
    """A row for each of `drivers`, whether or not it is mutated in this cohort."""
    seen = matching.keyed(result.genes.rows, result.species).select(
        *("gene_id", "call", "p_pg", "high_confidence", "engineered", "tumours"),
        own_gene="gene",
        role_certainty=pl.max_horizontal("p_og", "p_tsg") / (pl.col("p_og") + pl.col("p_tsg")),
        changes=pl.sum_horizontal(CHANGES),
        truncations=pl.sum_horizontal(TRUNCATING),
    )
    rows = drivers.join(seen, on="gene_id", how="left", maintain_order="left")
    if result.mutations and result.sites:
        neutral = matching.keyed(expectations(result.mutations, result.sites), result.species)
        rows = rows.join(neutral, on="gene_id", how="left", maintain_order="left")
        is_unassayed = pl.col("expected").is_null()
    else:
        rows = rows.with_columns(pl.lit(None, pl.Float64).alias(name) for name in _NEUTRAL_COLUMNS)
        is_unassayed = pl.lit(False)
    state = _state(matching.lacks_orthologue(result.species), is_unassayed)
    counts = pl.col("tumours", "changes", "truncations").fill_null(0)
    size = result.genes.facts["tumours"]
    return (
        rows.with_columns(state=state, cohort=pl.lit(result.name), size=pl.lit(size, pl.Int64))
        .with_columns(pl.when(~pl.col("state").is_in([NO_ORTHOLOGUE, NOT_ASSAYED])).then(counts))
        .with_columns(
            pl.col("high_confidence").fill_null(False),
            share=pl.col("tumours") / size,
            contaminated=result.is_contaminated,
        )
    )


def expectations(mutations: Table, sites: Table) -> pl.DataFrame:
    """For every assayed gene: altering mutations without selection, and how sure that is."""
    counts = Counts.of(mutations.rows, sites.rows)
    neutral = NeutralModel.fit(counts)
    rate, shape = neutral.given(SYNONYMOUS)
    changes, truncations = (
        np.sum([neutral.expected[kind] for kind in kinds], axis=0)
        for kinds in (CHANGES, TRUNCATING)
    )
    values = (rate * (changes + truncations), truncations / changes, shape)
    columns = dict(zip(_NEUTRAL_COLUMNS, values, strict=True))
    return pl.DataFrame({"gene_id": counts.gene_ids, **columns})


def _state(lacks_orthologue: pl.Expr, is_unassayed: pl.Expr) -> pl.Expr:
    call = pl.col("call")
    return (
        pl.when(call.is_in(DRIVER_ROLES))
        .then(call)
        .when(lacks_orthologue)
        .then(pl.lit(NO_ORTHOLOGUE))
        .when(is_unassayed)
        .then(pl.lit(NOT_ASSAYED))
        .when("engineered")
        .then(pl.lit(ENGINEERED))
        .when(call == UNDETERMINED, 1 - pl.col("p_pg") >= reasons.SUGGESTIVE)
        .then(pl.lit(SUGGESTIVE))
        .otherwise(pl.lit(NOT_CALLED))
    )
