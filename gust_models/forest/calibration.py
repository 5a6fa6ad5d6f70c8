"""From a forest's votes to probabilities that mean what they say.

Two questions are scored as log odds: is the gene a driver, and if so, is it an oncogene. Each adds
the forest's answer to a logistic model's, which extrapolates where trees cannot.
"""

import numpy as np

# Votes of 0 and 1 still leave some doubt.
_DOUBT = 0.005


def vote_odds(votes: np.ndarray) -> np.ndarray:
    """[row, question] from [row, role]."""
    og, tsg, pg = votes.T
    driver = np.log((og + tsg + _DOUBT) / (pg + _DOUBT))
    share = (og + _DOUBT) / (og + tsg + 2 * _DOUBT)
    return np.column_stack([driver, np.log((share + _DOUBT) / (1 - share + _DOUBT))])


def blended_odds(votes: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`weights` is [question, (intercept, the votes, each feature)]."""
    return weights[:, 0] + weights[:, 1] * vote_odds(votes) + np.arcsinh(rows) @ weights[:, 2:].T


def role_probabilities(odds: np.ndarray) -> np.ndarray:
    driver, oncogene = (0.5 + 0.5 * np.tanh(odds / 2)).T
    return np.column_stack([driver * oncogene, driver * (1 - oncogene), 1 - driver])
