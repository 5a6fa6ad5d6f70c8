"""The papers' tables that describe genes rather than fit them."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from scipy import stats

from gust_models.files.tables import Table
from gust_models.ranking.classifiers import chi_squared
from gust_models.ranking.design import term_labels, term_matrix
from gust_models.ranking.methods import slim_terms
from gust_models.ranking.validation import auc

# Two sets of genes, as masks, under their names.
Contrasts = Mapping[tuple[str, str], tuple[np.ndarray, np.ndarray]]


def compare_variables(
    rows: pl.DataFrame, variables: Sequence[str], contrasts: Contrasts
) -> pl.DataFrame:
    """Means and Kolmogorov-Smirnov tests, or Fisher's test for a yes-or-no variable."""
    results = []
    for (group, against), masks in contrasts.items():
        for name in variables:
            values = rows[name].to_numpy()
            own, others = (values[mask & ~np.isnan(values)] for mask in masks)
            if min(len(own), len(others)) > 1:
                names = {"genes": group, "against": against, "variable": name, "count": len(own)}
                results.append(names | _test(own, others))
    return pl.DataFrame(results)


def compare_terms(table: Table, contrasts: Contrasts) -> pl.DataFrame:
    """Over- and under-representation of the slim's terms."""
    terms = slim_terms(table.rows)
    matrix = term_matrix(table.rows, terms)
    parts = []
    for (group, against), (own, others) in contrasts.items() if terms else ():
        both = own | others
        found, holders = matrix[own].sum(axis=0), matrix[both].sum(axis=0)
        draws = stats.hypergeom(both.sum(), holders, own.sum())
        p_values = np.minimum(2 * np.minimum(draws.cdf(found), draws.sf(found - 1)), 1)
        part = {
            "genes": group,
            "against": against,
            "term": terms,
            "name": term_labels(terms, table),
            "observed": found.astype(int),
            "expected": holders * own.sum() / both.sum(),
            "chi_squared": chi_squared(matrix[both], own[both]),
            "p_value": p_values,
            "q_value": stats.false_discovery_control(p_values),
        }
        parts.append(pl.DataFrame(part).sort("p_value", "term"))
    return pl.concat(parts) if parts else pl.DataFrame()


def score_gene_set(
    scores: np.ndarray, genes: np.ndarray, others: np.ndarray, threshold: float
) -> dict[str, float]:
    """Whether a set of genes scores higher than the genes on no list."""
    own, rest = scores[genes], scores[others & ~genes]
    result = {"count": len(own), "above_threshold": float((own > threshold).mean())}
    if len(rest):
        result["auc"] = auc(own, rest)
        result["p_value"] = stats.mannwhitneyu(own, rest, alternative="greater").pvalue
    return result


def _test(own: np.ndarray, others: np.ndarray) -> dict[str, float | str]:
    means = {"mean": own.mean(), "mean_against": others.mean()}
    if np.isin(own, (0, 1)).all() and np.isin(others, (0, 1)).all():
        counts = [np.bincount(side.astype(int), minlength=2) for side in (own, others)]
        distance, p_value = abs(own.mean() - others.mean()), stats.fisher_exact(counts).pvalue
        return {**means, "test": "Fisher", "distance": distance, "p_value": p_value}
    result = stats.ks_2samp(own, others, method="asymp")
    return {**means, "test": "KS", "distance": result.statistic, "p_value": result.pvalue}
