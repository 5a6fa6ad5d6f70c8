"""Furney 2006: naive Bayes on sequence properties and GO terms, averaged over balanced sets."""

import numpy as np
from scipy import sparse

from gust_models.ranking.design import Design, Fit

SETS = 100
MIN_CHI_SQUARED = 3
_SMALLEST_VARIANCE = 1e-4


def fit_naive_bayes(design: Design, labels: np.ndarray, random: np.random.Generator) -> Fit:
    """Each member sets all known genes against as many others, drawn at random."""
    known, others = np.flatnonzero(labels), np.flatnonzero(~labels)
    size = min(len(known), len(others))
    drawn = np.array([random.choice(others, size, replace=False) for _ in range(SETS)])
    is_chosen = chi_squared(design.terms, labels) > MIN_CHI_SQUARED
    yes, no = (_log_densities(design, sets, is_chosen) for sets in (known[None], drawn))
    return Fit(yes.weights - no.weights, yes.intercepts - no.intercepts)


def chi_squared(terms: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    """Pearson's statistic for each term's two-by-two table against the label."""
    share, holders = labels.mean(), terms.sum(axis=0)
    excess = labels.astype(float) @ terms - holders * share
    variance = share * (1 - share) * holders * (1 - holders / len(labels))
    return np.divide(excess**2, variance, out=np.zeros(len(excess)), where=variance > 0)


def _log_densities(design: Design, sets: np.ndarray, is_chosen: np.ndarray) -> Fit:
    """Each set's log density, which is linear in the design. A missing value adds nothing."""
    count, size = sets.shape
    holds = sparse.csr_array(
        (np.ones(sets.size), sets.ravel(), np.arange(count + 1) * size),
        shape=(count, len(design.dense)),
    )
    mean, variance = _moments(design, holds)
    constant = -(mean**2 / variance + np.log(variance)) / 2
    fill = (design.dense[:, 0] * design.dense[:, 2]).sum(axis=0) / np.maximum(
        design.dense[:, 2].sum(axis=0), 1
    )
    if_filled = constant + (mean - fill / 2) * fill / variance
    share = ((holds @ design.terms).toarray() + 1) / (size + 2)
    absent = np.log1p(-share) * is_chosen
    weights = [mean / variance, -0.5 / variance, -if_filled, np.log(share) * is_chosen - absent]
    return Fit(np.hstack(weights), constant.sum(axis=1) + absent.sum(axis=1))


def _moments(design: Design, holds: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """[set, variable]. One average gene is added to each set, so that no variance is zero."""
    is_known = 1 - design.dense[:, 2]
    powers = (is_known, design.dense[:, 0] * is_known, design.dense[:, 1] * is_known)
    total = np.maximum(is_known.sum(axis=0), 1)
    count, first, second = (holds @ power + power.sum(axis=0) / total for power in powers)
    count = np.maximum(count, 1)
    return first / count, np.maximum(second / count - (first / count) ** 2, _SMALLEST_VARIANCE)
