"""How a gene's mutations differ in character from the cohort's, whatever their number."""

import numpy as np
import polars as pl
from scipy.special import ndtri

from gust_models.features.amino_acids import DISTANCES, NEW_RESIDUE, OLD_RESIDUE
from gust_models.vocabulary import MISSENSE, SYNONYMOUS

# A driver's extra mutations, in all; and how far they ignore a tumour's burden.
_EXTRA_MUTATIONS = (1, 3, 10, 30, 100)
_EVENNESS = 0.7


def character_features(mutations: pl.DataFrame, expected: np.ndarray) -> dict[str, np.ndarray]:
    """Passengers pile up in heavily mutated tumours. Drivers are in quiet ones too, and clonal."""
    fraction = pl.col("allele_fraction")
    distance = (OLD_RESIDUE + NEW_RESIDUE).replace_strict(DISTANCES, default=None)
    tumours = mutations["individual"].n_unique()
    rows = (
        mutations.select(
            "gene_row",
            "consequence",
            burden=pl.len().over("individual").cast(int),
            clonal=(fraction / fraction.median().over("individual")).fill_nan(None),
            severe=pl.when(pl.col("consequence") == MISSENSE).then(distance),
        )
        .with_columns(quiet=-pl.col("burden"))
        .with_columns(_percentile(name) for name in ("quiet", "clonal", "severe"))
        .filter(pl.col("consequence") != SYNONYMOUS)
    )
    genes, count = rows["gene_row"].to_numpy(), len(expected)
    # Against a passenger's, the chance that an extra mutation lies in this tumour.
    lift = 1 - _EVENNESS + _EVENNESS * len(mutations) / tumours / rows["burden"].to_numpy()
    ratios = [
        np.bincount(genes, np.log1p(extra * lift / expected[genes]), count) - extra
        for extra in _EXTRA_MUTATIONS
    ]
    return {
        **{f"z_{name}": _z_scores(rows, name, count) for name in ("quiet", "clonal", "severe")},
        "even_excess": np.max(ratios, axis=0),
        "r_tumours": np.bincount(genes, minlength=count) / tumours,
        "cohort_tumours": np.full(count, tumours),
    }


def _percentile(name: str) -> pl.Expr:
    return (pl.col(name).rank() - 0.5) / pl.col(name).count()


def _z_scores(rows: pl.DataFrame, name: str, gene_count: int) -> np.ndarray:
    """Standard normal for a gene whose mutations are like any others; 0 where nothing is known."""
    known = rows.drop_nulls(name)
    genes = known["gene_row"].to_numpy()
    sums = np.bincount(genes, ndtri(known[name].to_numpy().astype(float)), gene_count)
    return sums / np.sqrt(np.maximum(np.bincount(genes, minlength=gene_count), 1))
