"""Each mutated gene's counts and selection coefficients."""

import numpy as np
import polars as pl

from gust_models.cohort.tables import same_cohort
from gust_models.files.tables import Table
from gust_models.methods import PAPER
from gust_models.selection.counts import Counts
from gust_models.selection.likelihood import fit_selection
from gust_models.selection.table import SELECTION
from gust_models.vocabulary import (
    CONSEQUENCES,
    FRAMESHIFT,
    INFRAME,
    KINDS,
    MISSENSE,
    NONSENSE,
    SPLICE,
    SYNONYMOUS,
)

PUBLISHED_FRAMESHIFT_ODDS = 2.0
# What a cohort with few indels falls back on: the usual odds, with the weight of seven indels.
_PRIOR_FRAMESHIFTS, _PRIOR_INFRAME = 6, 1
# The likelihood's three outcomes: neutral, missense and truncating.
_OUTCOMES = np.array(
    [
        [kind in (SYNONYMOUS, INFRAME), kind == MISSENSE, kind in (NONSENSE, FRAMESHIFT)]
        for kind in CONSEQUENCES
    ],
    dtype=float,
)


def estimate_selection(mutations: Table, sites: Table) -> Table:
    """Log omega and log phi, with intervals, for every gene that has a mutation."""
    facts = same_cohort(mutations, sites)
    counts = Counts.of(mutations.rows, sites.rows)
    genes = _with_engineered(_gene_counts(mutations.rows), mutations.facts.get("engineered", {}))
    rows = counts.rows_of(genes["gene_id"])
    observed = counts.observed(counts.mutations)[rows]
    is_published = facts["method"] == PAPER
    odds = np.full(2, PUBLISHED_FRAMESHIFT_ODDS) if is_published else _frameshift_odds(observed)
    omega, phi = fit_selection(observed @ _OUTCOMES, _nine_classes(counts.sites[rows], odds))
    for name, estimate in (("log_omega", omega), ("log_phi", phi)):
        columns = {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
        # Adding zero turns -0.0 into 0.0.
        genes = genes.with_columns(**{key: value.round(2) + 0 for key, value in columns.items()})
    return Table(SELECTION.conform(genes), facts)


def _gene_counts(mutations: pl.DataFrame) -> pl.DataFrame:
    consequence = pl.col("consequence")
    return mutations.group_by("gene_id").agg(
        *((consequence == kind).sum().alias(kind) for kind in (*KINDS, SPLICE)),
        pl.col("gene", "input_gene").min(),
        pl.col("protein_length").max(),
        tumours=pl.col("sample").filter(consequence != SYNONYMOUS).n_unique(),
    )


def _with_engineered(genes: pl.DataFrame, symbols: dict[str, str]) -> pl.DataFrame:
    """Engineered genes are marked, and have a row even when none of their calls is left."""
    absent = pl.DataFrame(
        list(symbols.items()), {"gene_id": pl.String, "gene": pl.String}, orient="row"
    ).join(genes, on="gene_id", how="anti")
    return (
        pl.concat([genes, absent], how="diagonal")
        .with_columns(
            pl.col(*KINDS, SPLICE, "tumours").fill_null(0),
            engineered=pl.col("gene_id").is_in(list(symbols)),
        )
        .sort("gene_id")
    )


def _frameshift_odds(observed: np.ndarray) -> np.ndarray:
    """For insertions and for deletions. A gene counts once, so that drivers do not set them."""
    genes_with = (observed[:, -2:] > 0).sum(axis=0)
    frameshift, inframe = (genes_with[:, CONSEQUENCES.index(k)] for k in (FRAMESHIFT, INFRAME))
    return (frameshift + _PRIOR_FRAMESHIFTS) / (inframe + _PRIOR_INFRAME)


def _nine_classes(sites: np.ndarray, frameshift_odds: np.ndarray) -> np.ndarray:
    substitutions = np.where(sites[:, :, :3] == 0, 1, sites[:, :, :3])
    indels = np.column_stack([np.ones(2), np.zeros(2), frameshift_odds])
    return np.concatenate([substitutions, np.broadcast_to(indels, (len(sites), 2, 3))], axis=1)
