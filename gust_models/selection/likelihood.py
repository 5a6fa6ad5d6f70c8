"""Equation 1 of the human paper, maximised and profiled for all genes at once.

In each class of mutation, a gene's calls fall on neutral, missense and truncating sites with odds
S : omega M : phi N. The log-likelihood is concave in the two log coefficients, so every question
here is the root of a falling function of one of them.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

BOUND = 5.0
_DROP_95 = 1.920729  # half the 95% point of chi-squared on one degree of freedom
_TOLERANCE = 1e-4
_MAX_STEPS = 60

# From points and the genes that they belong to: a function's values, and Newton's steps.
_Falling = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Estimate:
    """A log coefficient for each gene, with its 95% profile-likelihood interval."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


def fit_selection(observed: np.ndarray, sites: np.ndarray) -> tuple[Estimate, Estimate]:
    """Log omega and log phi. Both arrays are [gene, class, (neutral, missense, truncating)]."""
    totals = observed.sum(axis=2).T.astype(float)
    _, missense, truncating = observed.sum(axis=1).T.astype(float)
    missense_odds = (sites[:, :, 1] / sites[:, :, 0]).T.copy()
    truncating_odds = (sites[:, :, 2] / sites[:, :, 0]).T.copy()
    omega = _Profile(totals, missense, missense_odds, truncating, truncating_odds)
    log_omega = omega.maximum()
    top = omega.at(log_omega, np.arange(len(log_omega)))[0]
    log_phi = omega.other.copy()
    phi = _Profile(totals, truncating, truncating_odds, missense, missense_odds)
    return omega.estimate(log_omega, top), phi.estimate(log_phi, top)


class _Profile:
    """The log-likelihood of one coefficient, with the other at its best."""

    def __init__(
        self,
        totals: np.ndarray,
        count: np.ndarray,
        odds: np.ndarray,
        other_count: np.ndarray,
        other_odds: np.ndarray,
    ) -> None:
        self.totals, self.count, self.odds = totals, count, odds
        self.other_count, self.other_odds = other_count, other_odds
        self.possible = (totals * (odds > 0)).sum(axis=0)
        self.other_possible = (totals * (other_odds > 0)).sum(axis=0)
        # The other coefficient's last optimum, from which the next search starts.
        self.other = _obvious_optimum(other_count, self.other_possible)

    def maximum(self) -> np.ndarray:
        def score(points: np.ndarray, genes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            _, expected, variance = self.at(points, genes)
            count = self.count[genes]
            return count - expected, _logit_step(count, expected, variance, self.possible[genes])

        best = _obvious_optimum(self.count, self.possible)
        genes = np.flatnonzero((self.count > 0) & (self.count < self.possible))
        best[genes] = _root(score, best[genes], genes)
        return best

    def estimate(self, best: np.ndarray, top: np.ndarray) -> Estimate:
        return Estimate(best, self._limit(best, top, -BOUND), self._limit(best, top, BOUND))

    def at(self, points: np.ndarray, genes: np.ndarray) -> tuple[np.ndarray, ...]:
        """The profile's height, the count that it expects, and that count's variance."""
        totals, other_odds = self.totals[:, genes], self.other_odds[:, genes]
        weight = np.exp(points) * self.odds[:, genes]
        other = self._best_other(totals, other_odds / (1 + weight), genes)
        other_weight = np.exp(other) * other_odds
        whole = 1 + weight + other_weight
        share, other_share = weight / whole, other_weight / whole
        expected, variance = _moments(totals, share)
        covariance = (totals * share * other_share).sum(axis=0)
        explained = covariance**2 / np.maximum(_moments(totals, other_share)[1], 1e-12)
        height = points * self.count[genes] + other * self.other_count[genes]
        height -= (totals * np.log(whole)).sum(axis=0)
        return height, expected, variance - np.where(np.abs(other) < BOUND, explained, 0)

    def _best_other(self, totals: np.ndarray, odds: np.ndarray, genes: np.ndarray) -> np.ndarray:
        count, possible = self.other_count[genes], self.other_possible[genes]

        def score(points: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            weight = np.exp(points) * odds[:, rows]
            expected, variance = _moments(totals[:, rows], weight / (1 + weight))
            step = _logit_step(count[rows], expected, variance, possible[rows])
            return count[rows] - expected, step

        rows = np.flatnonzero((count > 0) & (count < possible))
        self.other[genes[rows]] = _root(score, self.other[genes[rows]], rows)
        return self.other[genes]

    def _limit(self, best: np.ndarray, top: np.ndarray, bound: float) -> np.ndarray:
        """Where the profile has fallen by the 95% drop, on the way from `best` to `bound`."""
        limits = np.full(len(best), bound)
        genes = np.flatnonzero((best != bound) & (self.possible > 0))
        for _ in range(_MAX_STEPS):
            # On a concave curve, Newton's steps from outside never pass the crossing.
            height, expected, _ = self.at(limits[genes], genes)
            shortfall = top[genes] - _DROP_95 - height
            outside = shortfall > 0
            genes = genes[outside]
            step = shortfall[outside] / (self.count[genes] - expected[outside])
            limits[genes] += step
            genes = genes[np.abs(step) > 100 * _TOLERANCE]
            if not len(genes):
                break
        return limits


def _obvious_optimum(count: np.ndarray, possible: np.ndarray) -> np.ndarray:
    """A bound when no call or every call is of the kind; 0 otherwise, and when nothing can tell."""
    return np.select([possible == 0, count == 0, count == possible], [0.0, -BOUND, BOUND], 0.0)


def _moments(totals: np.ndarray, share: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    expected = totals * share
    return expected.sum(axis=0), (expected * (1 - share)).sum(axis=0)


def _logit_step(
    count: np.ndarray, expected: np.ndarray, variance: np.ndarray, possible: np.ndarray
) -> np.ndarray:
    """Newton's step on the logit of the expected share, which is nearly a straight line."""
    gap = np.log(count * (possible - expected) / (expected * (possible - count)))
    return gap * expected * (possible - expected) / (possible * np.maximum(variance, 1e-12))


def _root(falling: _Falling, start: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """The root within the bounds, or the nearer bound. Steps that overshoot become bisections."""
    points = start.copy()
    low, high = np.full(len(points), -np.inf), np.full(len(points), np.inf)
    open_ = np.arange(len(points))
    for _ in range(_MAX_STEPS):
        if not len(open_):
            break
        here = points[open_]
        value, step = falling(here, genes[open_])
        low = np.where(value > 0, here, low)
        high = np.where(value < 0, here, high)
        there = np.clip(here + step, -BOUND, BOUND)
        overshot = (there != here) & ((there <= low) | (there >= high))
        middle = (np.maximum(low, -BOUND) + np.minimum(high, BOUND)) / 2
        points[open_] = np.where(overshot & (np.abs(step) > _TOLERANCE), middle, there)
        moving = np.abs(points[open_] - here) > _TOLERANCE
        open_, low, high = open_[moving], low[moving], high[moving]
    return points
