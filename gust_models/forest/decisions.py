"""From role probabilities to calls."""

import numpy as np
import polars as pl

from gust_models.methods import MAJORITY, Q_VALUE, Method
from gust_models.vocabulary import KINDS, PG, ROLES

# A gene's q-value is at least this part of its own chance of being a passenger. Otherwise ten
# certain drivers would carry any eleventh gene in with them.
_OWN_RISK = 0.2


def is_scorable(method: Method) -> pl.Expr:
    """Whether a row of a feature table has enough mutations to be shown to a forest."""
    has_mutations = pl.sum_horizontal(KINDS) >= method.min_mutations
    return has_mutations & (pl.col("tumours") >= method.min_tumours)


def q_values(p_passenger: np.ndarray) -> np.ndarray:
    """For one cohort: the expected share of passengers among the genes at least this likely."""
    ordered = np.sort(p_passenger)
    among = np.searchsorted(ordered, p_passenger, side="right")
    return np.maximum(np.cumsum(ordered)[among - 1] / among, _OWN_RISK * p_passenger)


def decide(probabilities: np.ndarray, rule: str, fdr: float) -> np.ndarray:
    """Each of one cohort's genes' call, as its place in ROLES."""
    passenger = ROLES.index(PG)
    role, best = (
        probabilities[:, :passenger].argmax(axis=1),
        probabilities[:, :passenger].max(axis=1),
    )
    p_passenger = probabilities[:, passenger]
    if rule == Q_VALUE:
        is_driver = (q_values(p_passenger) <= fdr) & (p_passenger < 1)
    else:
        is_driver = best > (0.5 if rule == MAJORITY else p_passenger)
    return np.where(is_driver, role, passenger)
