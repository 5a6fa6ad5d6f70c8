"""Gorlov 2012: logistic regression, built forward stepwise by likelihood ratio.

The paper used SPSS, in which that procedure enters a variable by its score test and removes one
by the likelihood ratio.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import special

from gust_models.ranking.design import Design, Fit

ENTER, REMOVE = special.chdtri(1, 0.05), special.chdtri(1, 0.10)
# Above this Wald statistic, a refit to see if the likelihood ratio is under 2.7 would be wasted.
_SURELY_KEPT = 8
_MAX_NEWTON_STEPS = 40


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
