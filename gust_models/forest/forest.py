"""One forest: its trees, the features that they read, and how its votes become probabilities."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from gust_models.forest.trees import Trees
from gust_models.vocabulary import PG, ROLES

QUANTILE_LEVELS = np.linspace(0, 1, 201)
ROC_THRESHOLDS = np.linspace(0, 1, 401)
# A gene with less evidence of every kind is no candidate: it is not shown to the trees.
GATE_FEATURE, GATE = "evidence_strongest", 1.5

# Votes of 0 and 1 still leave some doubt.
_DOUBT = 0.005


@dataclass(frozen=True)
class Forest:
    features: tuple[str, ...]
    trees: Trees
    # [level, feature] over the training rows: what the paper's transfer compares a target with.
    quantiles: np.ndarray
    # [true role, scored role, threshold]: held-out genes whose score reached the threshold.
    roc_counts: np.ndarray
    # [(scale, offset), feature]: how a target's features map onto the source's.
    rescaling: np.ndarray
    # See `blended_odds`. Without them, the votes are the probabilities.
    weights: np.ndarray | None = None
    # [cohort, bulk level, feature] and the cohorts' sizes: what the safe transfer compares with.
    cohort_bulks: np.ndarray | None = None
    cohort_sizes: np.ndarray | None = None

    def matrix(self, genes: pl.DataFrame) -> np.ndarray:
        """The features as the trees read them; NaN where one is missing."""
        scale, offset = self.rescaling
        return genes.select(pl.col(self.features).cast(pl.Float64)).to_numpy() * scale + offset

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        """[row, role], in the order of ROLES."""
        probabilities = np.tile(np.equal(ROLES, PG).astype(float), (len(rows), 1))
        chosen = is_candidate(self.features, rows)
        votes = self.trees.predict(rows[chosen])
        if self.weights is not None:
            # Beyond what training saw, such as in a cohort of three, a line would run away.
            familiar = rows[chosen].clip(self.quantiles[0], self.quantiles[-1])
            votes = role_probabilities(blended_odds(votes, familiar, self.weights))
        probabilities[chosen] = votes
        return probabilities

    def stored(self) -> dict[str, Any]:
        return {**vars(self), "features": list(self.features), "trees": self.trees.arrays()}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(
            **{**stored, "features": tuple(stored["features"]), "trees": Trees(**stored["trees"])}
        )

    def check(self) -> None:
        """Raise ValueError unless the parts fit together."""
        width = len(self.features)
        self.trees.check(width, len(ROLES))
        if (self.trees.value < 0).any() or not np.allclose(self.trees.value.sum(axis=1), 1):
            raise ValueError("votes do not add up to one")
        shapes: list[tuple[Any, tuple[int, ...]]] = [
            (self.quantiles, (len(QUANTILE_LEVELS), width)),
            (self.roc_counts, (len(ROLES), len(ROLES), len(ROC_THRESHOLDS))),
            (self.rescaling, (2, width)),
        ]
        if self.weights is not None:
            shapes.append((self.weights, (2, width + 2)))
        if self.cohort_sizes is not None:
            shapes.append((self.cohort_bulks, (len(self.cohort_sizes), 2, width)))
        if any(array.shape != shape or not np.isfinite(array).all() for array, shape in shapes):
            raise ValueError("its statistics are incomplete")


def is_candidate(features: tuple[str, ...], rows: np.ndarray) -> np.ndarray:
    if GATE_FEATURE not in features:
        return np.ones(len(rows), bool)
    return rows[:, features.index(GATE_FEATURE)] >= GATE


def no_rescaling(width: int) -> np.ndarray:
    return np.array([np.ones(width), np.zeros(width)])


def vote_odds(votes: np.ndarray) -> np.ndarray:
    """[row, question] from [row, role]."""
    og, tsg, pg = votes.T
    driver = np.log((og + tsg + _DOUBT) / (pg + _DOUBT))
    share = (og + _DOUBT) / (og + tsg + 2 * _DOUBT)
    return np.column_stack([driver, np.log((share + _DOUBT) / (1 - share + _DOUBT))])


def blended_odds(votes: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Log odds for two questions: is the gene a driver, and if so, is it an oncogene.

    Each adds the forest's answer to a logistic model's, which extrapolates where trees cannot.
    `weights` is [question, (intercept, the votes, each feature)].
    """
    return weights[:, 0] + weights[:, 1] * vote_odds(votes) + np.arcsinh(rows) @ weights[:, 2:].T


def role_probabilities(odds: np.ndarray) -> np.ndarray:
    driver, oncogene = (0.5 + 0.5 * np.tanh(odds / 2)).T
    return np.column_stack([driver * oncogene, driver * (1 - oncogene), 1 - driver])
