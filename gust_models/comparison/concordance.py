"""How far two cohorts' calls agree, with each in turn as the truth."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from gust_models.comparison.tables import CONCORDANCE
from gust_models.vocabulary import ROLES, UNDETERMINED

CALL_ORDER = (*ROLES, UNDETERMINED)


def cross_tabulate(genes: Sequence[pl.DataFrame]) -> np.ndarray:
    """Genes as [cohort, other cohort, call, other's call]. An unmutated gene is undetermined."""
    calls = pl.concat(
        rows.select("gene_id", "call", cohort=pl.lit(index)) for index, rows in enumerate(genes)
    ).select(
        pl.col("gene_id").rank("dense") - 1,
        "cohort",
        pl.col("call").replace_strict(ROLES, range(len(ROLES)), default=len(ROLES)),
    )
    gene, cohort, call = calls.to_numpy().T
    grid = np.full((gene.max(initial=0) + 1, len(genes)), len(ROLES))
    grid[gene, cohort] = call
    marks = np.eye(len(CALL_ORDER), dtype=np.float32)[grid]
    return np.tensordot(marks, marks, (0, 0)).transpose(0, 2, 1, 3).astype(int)


def concordance(crossed: np.ndarray, names: Sequence[str]) -> pl.DataFrame:
    cohort, truth = np.nonzero(~np.eye(len(names), dtype=bool))
    counts = crossed[cohort, truth]
    judged = counts[:, :-1, :-1]
    same, called, true = judged.diagonal(axis1=1, axis2=2), judged.sum(axis=2), judged.sum(axis=1)
    genes, concordant = called.sum(axis=1), same.sum(axis=1)
    with np.errstate(invalid="ignore"):
        by_chance = (called * true).sum(axis=1) / genes
        shares = {
            "accuracy": concordant / genes,
            "kappa": (concordant - by_chance) / (genes - by_chance),
            **dict(zip(("ppv_og", "ppv_tsg", "npv"), (same / called).T, strict=True)),
            **dict(
                zip(
                    ("sensitivity_og", "sensitivity_tsg", "specificity"),
                    (same / true).T,
                    strict=True,
                )
            ),
        }
    columns = {
        "cohort": pl.Series(names)[cohort],
        "truth": pl.Series(names)[truth],
        "genes": genes,
        "drivers_left_out": counts[:, :2, -1].sum(axis=1) + counts[:, -1, :2].sum(axis=1),
        "concordant": concordant,
        "shared_drivers": counts[:, :2, :2].sum(axis=(1, 2)),
        **{name: values.round(4) for name, values in shares.items()},
    }
    return CONCORDANCE.conform(pl.DataFrame(columns, nan_to_null=True))
