"""The default: ridge logistic regression on every variable, GO term and keyword at once.

Thousands of weak terms, all shrunk, say more than the few that a test would select.
"""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy import sparse, special
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from gust_models.ranking.design import Design, Fit
from gust_models.ranking.validation import assign_folds, sample_others

TERM_LENGTH = 12.0
_PENALTIES = (300, 100, 30, 10)
_INNER_FOLDS = 3
# Squares are shrunk harder than the values, so that a curve needs more evidence than a slope.
_PART_SCALES = np.array([1, 0.3, 1])
_OTHERS_TO_FIT, _OTHERS_TO_TUNE = 8000, 3000


def fit_ridge(design: Design, labels: np.ndarray, random: np.random.Generator) -> Fit:
    """The penalty is chosen by cross-validation within these genes."""
    scales = np.repeat(_PART_SCALES, design.dense.shape[2])
    matrix = sparse.hstack([sparse.csr_array(design.flat * scales), design.terms], format="csr")
    few = sample_others(labels, _OTHERS_TO_TUNE, random)
    penalty = _best_penalty(matrix[few], labels[few], random)
    used = sample_others(labels, _OTHERS_TO_FIT, random)
    model = next(_fits(matrix[used], labels[used], [penalty]))
    weights = model.coef_ * np.pad(scales, (0, design.terms.shape[1]), constant_values=1)
    sampling = special.logit(labels[used].mean()) - special.logit(labels.mean())
    return Fit(weights, model.intercept_ - sampling)


def _best_penalty(matrix: sparse.csr_array, labels: np.ndarray, random: np.random.Generator) -> int:
    folds = assign_folds(labels, _INNER_FOLDS, random)
    likelihoods = np.zeros(len(_PENALTIES))
    for fold in range(_INNER_FOLDS):
        held = folds == fold
        signs, unseen = np.where(labels[held], 1, -1), matrix[held]
        for place, model in enumerate(_fits(matrix[~held], labels[~held], list(_PENALTIES))):
            likelihoods[place] += special.log_expit(signs * model.decision_function(unseen)).sum()
    return _PENALTIES[likelihoods.argmax()]


def _fits(
    matrix: sparse.csr_array, labels: np.ndarray, penalties: list[int]
) -> Iterator[LogisticRegression]:
    model = LogisticRegression(warm_start=True, max_iter=300)
    for penalty in penalties:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.set_params(C=1 / penalty).fit(matrix, labels)
        yield model
