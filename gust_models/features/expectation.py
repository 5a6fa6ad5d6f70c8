"""How many mutations of a kind a passenger would have, given what else is seen in the gene.

Stops and indels follow a gene's silent rate only in part, and each kind has a scatter of its own.
Both are fitted to the cohort. Taken as exact, they would make drivers of fast-mutating genes
wherever counts are high.
"""

from dataclasses import dataclass

import numpy as np

from gust_models.features.neutral import NeutralModel
from gust_models.features.tails import fit_scatter, tail
from gust_models.vocabulary import FRAMESHIFT, INFRAME, MISSENSE, NONSENSE, SPLICE

STOPS = (NONSENSE, SPLICE)
# In TCGA exomes: the powers of the gene's rate and of its region's, and the variance left over.
_USUAL = {
    (MISSENSE,): (1.0, 0.0, 0.02),
    STOPS: (0.75, 0.0, 0.15),
    (FRAMESHIFT,): (0.6, 0.7, 0.4),
    (INFRAME,): (0.5, 0.5, 1.0),
}
# How far cohorts differ in the intercept, in those two powers, and in that of a gene's length.
_SPREADS = np.array([0.3, 0.15, 0.2, 0.05])
_NEWTON_STEPS = 2
# Among fewer genes, as on a panel, a fit would take the drivers for the passengers' scatter.
_MIN_GENES = 2000


@dataclass(frozen=True)
class Expectation:
    """Arrays over all genes. Those of different kinds can be added."""

    mean: np.ndarray
    # The standard deviation that comes from not knowing the gene's rate, which kinds share.
    shared_doubt: np.ndarray
    own_variance: np.ndarray

    def __add__(self, other: "Expectation") -> "Expectation":
        return Expectation(
            self.mean + other.mean,
            self.shared_doubt + other.shared_doubt,
            self.own_variance + other.own_variance,
        )

    def chance_of(self, count: np.ndarray) -> np.ndarray:
        """Of `count` or more."""
        return tail(count, self.mean, self.mean**2 / (self.shared_doubt**2 + self.own_variance))


def expect(neutral: NeutralModel, kinds: tuple[str, ...], given: tuple[str, ...]) -> Expectation:
    """A negative-binomial regression over the ordinary genes, drawn toward the usual values."""
    seen, due = neutral.totals(*kinds)
    rate, shape = neutral.given(*given)
    length = np.log(neutral.codons)
    length -= np.average(length, weights=due)
    terms = np.array([np.ones(len(due)), np.log(rate), np.log(neutral.regional), length])
    *usual_powers, usual_scatter = _USUAL[kinds]
    usual, kept = np.array([0, *usual_powers, 0]), neutral.ordinary

    def refined(powers: np.ndarray, scatter: float) -> np.ndarray:
        for _ in range(_NEWTON_STEPS):
            mean = due * np.exp(powers @ terms)
            weighted = terms * (kept / (1 + mean * (powers[1] ** 2 / shape + scatter)))
            slope = weighted @ (seen - mean) - (powers - usual) / _SPREADS**2
            curvature = weighted * mean @ terms.T + np.diag(_SPREADS**-2)
            powers = powers + np.linalg.solve(curvature, slope)
        return powers

    powers, scatter = usual, usual_scatter
    if len(due) >= _MIN_GENES:
        powers = refined(powers, scatter)
        mean, known = due * np.exp(powers @ terms), powers[1] ** 2 / shape
        scatter = fit_scatter(seen[kept], mean[kept], known[kept], usual_scatter)
        powers = refined(powers, scatter)
    mean = due * np.exp(powers @ terms)
    return Expectation(mean, mean * powers[1] / np.sqrt(shape), mean**2 * scatter)
