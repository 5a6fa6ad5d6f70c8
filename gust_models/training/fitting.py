"""Fitting each method's trees, with scikit-learn."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from gust_models.forest.forest import GATE_FEATURE, blended_odds, role_probabilities
from gust_models.forest.trees import Trees
from gust_models.methods import Method, TrainOptions
from gust_models.threads import thread_count
from gust_models.vocabulary import OG, PG, ROLES

_PAPER_FEATURES_TRIED = 3
_FEATURES_TRIED, _LEAF_SIZE = 0.3, 10
# scikit-learn's C. Roles are learnt from far fewer genes, with noisier labels.
_DRIVER_RIDGE, _ROLE_RIDGE = 0.3, 0.02
# A driver with less evidence than this shows nothing of its role.
_ROLE_EVIDENCE = 3
_WEIGHT_DECIMALS = 3


@dataclass(frozen=True)
class Fit:
    trees: Trees
    importances: np.ndarray
    weights: np.ndarray | None = None

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Votes or, with weights, the log odds that are still to be calibrated."""
        votes = self.trees.predict(rows)
        return votes if self.weights is None else blended_odds(votes, rows, self.weights)


def fit(
    features: tuple[str, ...],
    rows: np.ndarray,
    roles: np.ndarray,
    method: Method,
    options: TrainOptions,
) -> Fit:
    """`roles` are places in ROLES, and each must occur."""
    common = {"n_estimators": options.trees, "random_state": options.seed}
    if not method.has_evidence:
        forest = RandomForestClassifier(max_features=_PAPER_FEATURES_TRIED, **common)
        trees = Trees.from_sklearn(forest.fit(rows, roles).estimators_)
        # Each tree casts one whole vote, as in the authors' package, also once it is pruned.
        votes = np.eye(len(ROLES), dtype=np.float32)[trees.value.argmax(axis=1)]
        return Fit(replace(trees, value=votes), forest.feature_importances_)
    # Evidence spans orders of magnitude, and these trees draw their thresholds evenly.
    squashed = np.arcsinh(rows)
    forest = ExtraTreesClassifier(
        max_features=_FEATURES_TRIED, min_samples_leaf=_LEAF_SIZE, n_jobs=thread_count(), **common
    )
    trees = Trees.from_sklearn(forest.fit(squashed, roles).estimators_)
    is_driver, is_oncogene = questions(roles).T
    telling = shows_role(features, rows, roles)
    logistic = [
        _logistic(squashed, is_driver, _DRIVER_RIDGE),
        _logistic(squashed[telling], is_oncogene[telling], _ROLE_RIDGE),
    ]
    weights = np.insert(logistic, 1, 1, axis=1) / 2
    trees = replace(trees, threshold=np.sinh(trees.threshold).round(3))
    return Fit(trees, forest.feature_importances_, weights)


def questions(roles: np.ndarray) -> np.ndarray:
    return np.column_stack([roles != ROLES.index(PG), roles == ROLES.index(OG)])


def shows_role(features: tuple[str, ...], rows: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """The drivers to learn roles from: those with evidence, if both roles are among them."""
    is_driver = questions(roles)[:, 0]
    clear = is_driver & (rows[:, features.index(GATE_FEATURE)] >= _ROLE_EVIDENCE)
    return clear if len(np.unique(roles[clear])) > 1 else is_driver


@dataclass(frozen=True)
class Platt:
    """[question]: the straight line that makes held-out log odds come true."""

    intercept: np.ndarray
    slope: np.ndarray

    @classmethod
    def fit(cls, odds: np.ndarray, roles: np.ndarray, telling: np.ndarray) -> "Platt":
        answers = questions(roles)
        lines = [
            LogisticRegression().fit(odds[chosen, question, None], answers[chosen, question])
            for question, chosen in enumerate([np.ones_like(telling), telling])
        ]
        return cls(*np.array([(line.intercept_[0], line.coef_[0, 0]) for line in lines]).T)

    def probabilities(self, odds: np.ndarray) -> np.ndarray:
        return role_probabilities(self.intercept + self.slope * odds)

    def folded_into(self, weights: np.ndarray) -> np.ndarray:
        calibrated = weights * self.slope[:, None]
        calibrated[:, 0] += self.intercept
        # Their last digits depend on how many threads added them up, and would change a model's id.
        return calibrated.round(_WEIGHT_DECIMALS)


def _logistic(rows: np.ndarray, answers: np.ndarray, ridge: float) -> np.ndarray:
    """The intercept, then a weight for each feature on its own scale."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    spread[spread < 1e-6] = 1
    line = LogisticRegression(C=ridge, max_iter=1000).fit((rows - mean) / spread, answers)
    weights = line.coef_[0] / spread
    return np.array([line.intercept_[0] - weights @ mean, *weights])
