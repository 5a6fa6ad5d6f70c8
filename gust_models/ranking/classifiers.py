"""Ridge regression, Furney's naive Bayes, and Gorlov's stepwise regression with its rivals."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse, special
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from gust_models.ranking.design import Design, Fit
from gust_models.ranking.validation import assign_folds, sample_others

TERM_LENGTH = 12.0
_PENALTIES = (300, 100, 30, 10)
_INNER_FOLDS = 3
# Squares are shrunk harder than the values, so that a curve needs more evidence than a slope.
_PART_SCALES = np.array([1, 0.3, 1])
_OTHERS_TO_FIT, _OTHERS_TO_TUNE = 8000, 3000

SETS = 100
MIN_CHI_SQUARED = 3
_SMALLEST_VARIANCE = 1e-4

ENTER, REMOVE = special.chdtri(1, 0.05), special.chdtri(1, 0.10)
# Above this Wald statistic, a refit to see if the likelihood ratio is under 2.7 would be wasted.
_SURELY_KEPT = 8
_MAX_NEWTON_STEPS = 40

_OTHERS_FOR_SVM = 1500


def fit_ridge(design: Design, labels: np.ndarray, random: np.random.Generator) -> Fit:
    """Thousands of weak terms, all shrunk, say more than the few that a test would select.

    The penalty is chosen by cross-validation within these genes.
    """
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


@dataclass(frozen=True)
class Logistic:
    """A maximum-likelihood fit on some `columns`, of which the first is the intercept's."""

    columns: list[int]
    coefficients: np.ndarray
    covariance: np.ndarray
    deviance: float
    probabilities: np.ndarray

    @property
    def wald(self) -> np.ndarray:
        return self.coefficients**2 / np.diag(self.covariance)


class Stepwise:
    """As in SPSS, which Gorlov used: a score test enters a variable, a likelihood ratio removes."""

    def __init__(self, values: np.ndarray, labels: np.ndarray) -> None:
        """`values` is [gene, variable]."""
        self._x = np.vstack([np.ones(len(labels)), values.T])
        self._y = labels.astype(float)

    def select(self) -> Logistic:
        model = self._fit([0], special.logit([self._y.mean()]))
        seen = {frozenset(model.columns)}
        while (scores := self._score_tests(model)).max() > ENTER:
            model = self._fit(
                [*model.columns, int(scores.argmax())], np.append(model.coefficients, 0)
            )
            while smaller := self._without_weakest(model):
                model = smaller
            if frozenset(model.columns) in seen:
                break
            seen.add(frozenset(model.columns))
        return model

    def table(self, names: Sequence[str]) -> pl.DataFrame:
        """The selected model as the paper's Table 2, strongest variable first."""
        model = self.select()
        places = range(1, len(model.columns))
        losses = [self._without(model, place).deviance - model.deviance for place in places]
        rows = pl.DataFrame(
            {
                "variable": [["(intercept)", *names][column] for column in model.columns],
                "coefficient": model.coefficients,
                "standard_error": np.sqrt(np.diag(model.covariance)),
                "wald_chi_squared": model.wald,
                "p_value": special.chdtrc(1, model.wald),
                "likelihood_ratio": pl.Series([None, *losses], dtype=pl.Float64),
            }
        )
        return pl.concat([rows[1:].sort("wald_chi_squared", descending=True), rows[:1]])

    def _score_tests(self, model: Logistic) -> np.ndarray:
        """Zero for a variable that the model's own already determine."""
        weighted = self._x * (model.probabilities * (1 - model.probabilities))
        shared = weighted @ self._x[model.columns].T
        whole = np.einsum("ij,ij->i", weighted, self._x)
        left = whole - ((shared @ model.covariance) * shared).sum(axis=1)
        slope = self._x @ (self._y - model.probabilities)
        scores = np.divide(slope**2, left, out=np.zeros(len(left)), where=left > 1e-7 * whole)
        scores[model.columns] = 0
        return scores

    def _without_weakest(self, model: Logistic) -> Logistic | None:
        doubtful = np.flatnonzero(model.wald[1:] < _SURELY_KEPT) + 1
        smaller = (self._without(model, int(place)) for place in doubtful)
        best = min(smaller, key=lambda fit: fit.deviance, default=None)
        return best if best and best.deviance - model.deviance < REMOVE else None

    def _without(self, model: Logistic, place: int) -> Logistic:
        lean = model.covariance[place] / model.covariance[place, place]
        start = np.delete(model.coefficients - lean * model.coefficients[place], place)
        return self._fit(model.columns[:place] + model.columns[place + 1 :], start)

    def _fit(self, columns: list[int], start: np.ndarray) -> Logistic:
        """Newton's method, with steps halved until they help."""
        x, coefficients = self._x[columns], start
        deviance, p = self._deviance(coefficients @ x)
        for _ in range(_MAX_NEWTON_STEPS):
            rooted = x * np.sqrt(p * (1 - p))
            # The slight ridge keeps a variable that separates the classes from a singular matrix.
            covariance = np.linalg.inv(rooted @ rooted.T + 1e-9 * np.eye(len(x)))
            slope = x @ (self._y - p)
            step = covariance @ slope
            if slope @ step < 1e-7:
                break
            while (tried := self._deviance((coefficients + step) @ x))[0] > deviance + 1e-9:
                step /= 2
            coefficients, (deviance, p) = coefficients + step, tried
        return Logistic(columns, coefficients, covariance, deviance, p)

    def _deviance(self, log_odds: np.ndarray) -> tuple[float, np.ndarray]:
        softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
        return 2 * (softplus.sum() - self._y @ log_odds), np.exp(log_odds - softplus)


def fit_stepwise(design: Design, labels: np.ndarray, _: np.random.Generator) -> Fit:
    model = Stepwise(design.dense[:, 0], labels).select()
    weights = np.zeros((1, design.flat.shape[1]))
    weights[0, np.array(model.columns[1:], int) - 1] = model.coefficients[1:]
    return Fit(weights, model.coefficients[:1])


@dataclass(frozen=True)
class _Rival:
    model: Pipeline

    def log_odds(self, design: Design) -> np.ndarray:
        return self.model.decision_function(design.dense[:, 0])


def fit_lda(design: Design, labels: np.ndarray, _: np.random.Generator) -> _Rival:
    model = make_pipeline(StandardScaler(), LinearDiscriminantAnalysis(solver="lsqr"))
    return _Rival(model.fit(design.dense[:, 0], labels))


def fit_svm(design: Design, labels: np.ndarray, random: np.random.Generator) -> _Rival:
    used = sample_others(labels, _OTHERS_FOR_SVM, random)
    model = make_pipeline(StandardScaler(), SVC(class_weight="balanced"))
    return _Rival(model.fit(design.dense[used, 0], labels[used]))
