"""The one form that all three methods take: log odds that are a sum over variables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse, special

from gust_models.ranking.variables import GO_PREFIX, numbers, term_matrix

# A variable enters as its value, the value's square, and whether it is missing.
PARTS = 3
_LEVELS = np.linspace(0, 1, 65)


@dataclass(frozen=True)
class Design:
    dense: np.ndarray  # [gene, part, variable]
    terms: sparse.csr_array

    def __getitem__(self, genes: np.ndarray) -> "Design":
        return Design(self.dense[genes], self.terms[genes])

    @property
    def flat(self) -> np.ndarray:
        return self.dense.reshape(len(self.dense), PARTS * self.dense.shape[2])

    def mean(self) -> np.ndarray:
        return np.concatenate([self.flat.mean(axis=0), self.terms.mean(axis=0)])


class Fit(NamedTuple):
    """Linear models over a design's columns, whose probabilities are averaged."""

    weights: np.ndarray  # [member, column]
    intercepts: np.ndarray

    def log_odds(self, design: Design) -> np.ndarray:
        dense, terms = np.split(self.weights.T, [design.flat.shape[1]])
        each = design.flat @ dense + design.terms @ terms + self.intercepts
        if len(self.intercepts) == 1:
            return each[:, 0]
        # In logarithms, because naive Bayes rounds its best genes to a probability of 1.
        log_yes = special.log_expit(each)
        return special.logsumexp(log_yes, axis=1) - special.logsumexp(log_yes - each, axis=1)


class Encoding(NamedTuple):
    """How a table becomes a design. It is learnt without looking at any label."""

    variables: np.ndarray
    knots: np.ndarray  # [variable, knot]: a value is interpolated from these to `scores`
    scores: np.ndarray
    fill: np.ndarray  # the score of a missing value
    terms: np.ndarray
    # If above 0, a gene's terms are scaled to this Euclidean length, however many it has.
    term_length: float

    @property
    def is_go(self) -> np.ndarray:
        """For each term, whether it is a GO term and not a keyword."""
        return np.strings.startswith(self.terms, GO_PREFIX)

    def design(self, rows: pl.DataFrame) -> Design:
        values = numbers(rows, self.variables.tolist())
        is_missing = np.isnan(values)
        for column, knots, scores in zip(values.T, self.knots, self.scores, strict=True):
            column[:] = np.interp(column, knots, scores)
        values = np.where(is_missing, self.fill, values)
        terms = term_matrix(rows, self.terms.tolist())
        if self.term_length:
            counts = np.diff(terms.indptr)
            terms.data *= np.repeat(self.term_length / np.sqrt(np.maximum(counts, 1)), counts)
        return Design(np.stack([values, values**2, is_missing], axis=1), terms)


def plain_encoding(rows: pl.DataFrame, variables: Sequence[str], terms: Sequence[str]) -> Encoding:
    """Values as they are, and the median for a missing one."""
    columns = numbers(rows, variables).T
    knots = np.array([np.nanquantile(c, _LEVELS) for c in columns]).reshape(-1, len(_LEVELS))
    median = knots[:, len(_LEVELS) // 2].copy()
    return Encoding(
        np.array(variables, str), knots, knots.copy(), median, np.array(terms, str), 0.0
    )


def rank_encoding(rows: pl.DataFrame, variables: Sequence[str], terms: Sequence[str]) -> Encoding:
    """Normal scores of ranks, so that neither units nor outliers matter; 0 or 1 stay so."""
    encoding = plain_encoding(rows, variables, terms)
    for place, column in enumerate(numbers(rows, variables).T):
        known = np.sort(column[~np.isnan(column)])
        if not np.isin(known, (0, 1)).all():
            below, up_to = (known.searchsorted(encoding.knots[place], s) for s in ("left", "right"))
            ranks = np.clip((below + up_to) / (2 * len(known)), 0.004, 0.996)
            encoding.scores[place] = special.ndtri(ranks)
    return encoding._replace(fill=np.zeros(len(variables)))
