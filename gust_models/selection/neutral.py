"""What a cohort's mutations would look like without selection, fitted to that cohort alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import betainc, fdtri, gammaln

from gust_models.selection.estimate import Counts
from gust_models.vocabulary import (
    CONSEQUENCES,
    FRAMESHIFT,
    INFRAME,
    MISSENSE,
    NONSENSE,
    SITE_CONSEQUENCES,
    SPLICE,
)

MODELLED = (*SITE_CONSEQUENCES, FRAMESHIFT, INFRAME)
# Each kind's rate against substitutions' in TCGA exomes, for cohorts too small to show their own.
_USUAL_SCALES = np.array([1, 1, 1, 0.8, 0.04, 0.007])
_USUAL_SILENT_SHARE = 0.23
_PRIOR_MUTATIONS = 5
_USUAL_SHAPE = 4.0
# Genes this far above their expectation are left out of the fit, as likely drivers.
_OUTLYING = 1e-4
# Mutation rates drift along chromosomes, so nearby genes tell about each other.
_NEIGHBOUR_WEIGHTS = 1 / np.abs(np.r_[-61:-1, np.inf, 2:62])
_NEIGHBOUR_PRIORS = np.geomspace(0.25, 250, 7)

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

# Evidence is -log10 of a tail probability. Beyond this, more makes no difference.
MAX_EVIDENCE = 40.0
_SHAPES = np.geomspace(0.3, 100, 18)
_SCATTER_FACTORS = np.geomspace(1 / 8, 8, 7)


@dataclass(frozen=True)
class NeutralModel:
    """Arrays are over all genes; dictionaries are keyed by the MODELLED kinds."""

    observed: dict[str, np.ndarray]
    # From each gene's sites and the cohort's spectrum; for substitutions, times `regional`.
    expected: dict[str, np.ndarray]
    regional: np.ndarray
    codons: np.ndarray
    # The genes that the model was fitted to.
    ordinary: np.ndarray
    # Of the gamma distribution of the genes' rates around that: the smaller, the more uneven.
    shape: float

    @classmethod
    def fit(cls, counts: Counts) -> Self:
        by_class = counts.observed(counts.mutations)[:, :, [*map(CONSEQUENCES.index, MODELLED)]]
        observed = by_class.sum(axis=1)
        substitutions = observed[:, :4].sum(axis=1)
        # Most of a panel's genes may be drivers, so the first guess rests on silent calls alone.
        burden = _from_sites(by_class, counts.sites, np.ones(len(observed), bool))[:, 0]
        burden *= (observed[:, 0].sum() + 1) / burden.sum() / _USUAL_SILENT_SHARE
        shape = _USUAL_SHAPE
        for _ in range(3):
            ordinary = _are_ordinary(tail(observed.sum(axis=1), burden, shape))
            expected = _from_sites(by_class, counts.sites, ordinary)
            burden = expected.sum(axis=1)
            shape = fit_shape(
                substitutions[ordinary], expected[ordinary, :4].sum(axis=1), _USUAL_SHAPE
            )
        regional = _regional_rates(substitutions, expected[:, :4].sum(axis=1), ordinary, shape)
        expected[:, :4] *= regional[:, None]
        return cls(
            observed=dict(zip(MODELLED, observed.T, strict=True)),
            expected=dict(zip(MODELLED, expected.T, strict=True)),
            regional=regional,
            codons=np.maximum(counts.sites[:, :, :3].sum(axis=(1, 2)) / 9, 1),
            ordinary=ordinary,
            shape=fit_shape(
                substitutions[ordinary], expected[ordinary, :4].sum(axis=1), _USUAL_SHAPE
            ),
        )

    def totals(self, *kinds: str) -> tuple[np.ndarray, np.ndarray]:
        """Each gene's observed and expected mutations of these kinds together."""
        seen = np.sum([self.observed[kind] for kind in kinds], axis=0)
        return seen, np.sum([self.expected[kind] for kind in kinds], axis=0)

    def given(self, *kinds: str) -> tuple[np.ndarray, np.ndarray]:
        """Each gene's rate against expectation, and its shape, once these kinds are seen."""
        seen, expected = self.totals(*kinds)
        return (self.shape + seen) / (self.shape + expected), self.shape + seen


def _are_ordinary(chances: np.ndarray) -> np.ndarray:
    """All but the genes that chance would hardly give once; at least a quarter of them."""
    return chances >= min(max(_OUTLYING, 1 / len(chances)), np.quantile(chances, 0.75))


def _from_sites(by_class: np.ndarray, sites: np.ndarray, ordinary: np.ndarray) -> np.ndarray:
    """[gene, MODELLED]: sites times their class's rate, with each kind scaled to its total."""
    weights = ordinary.astype(float)
    seen = np.tensordot(weights, by_class, 1)
    class_sites = np.tensordot(weights, sites, 1).sum(axis=1)
    rates = (seen[:-2, :4].sum(axis=1) + 0.5) / np.maximum(class_sites, 1)
    exposure = rates @ sites
    lengths = sites[:, :, :3].sum(axis=(1, 2))
    by_length = lengths * (weights @ exposure).sum() / (weights @ lengths)
    usual = np.column_stack([exposure, by_length, by_length]) * _USUAL_SCALES + 1e-9
    total, expected = seen.sum(axis=0), weights @ usual
    # The prior must yield to a cohort that is far from usual, such as one of indels alone.
    shrunk = (total + _PRIOR_MUTATIONS) / (expected + _PRIOR_MUTATIONS)
    return usual * np.maximum(shrunk, (total - _PRIOR_MUTATIONS) / expected)


def _regional_rates(
    observed: np.ndarray, expected: np.ndarray, ordinary: np.ndarray, shape: float
) -> np.ndarray:
    """Each gene's neighbours' rate, shrunk toward one as far as predicts the genes best."""
    # A long gene is still one draw of a rate, and must not drown its neighbours.
    weight = ordinary / (1 + expected / shape)
    reach = len(_NEIGHBOUR_WEIGHTS) // 2
    seen, nearby = (
        np.convolve(weight * counts, _NEIGHBOUR_WEIGHTS)[reach:-reach]
        for counts in (observed, expected)
    )
    return max(
        ((seen + prior) / (nearby + prior) for prior in _NEIGHBOUR_PRIORS),
        key=lambda rates: log_likelihood(observed[ordinary], (rates * expected)[ordinary], shape),
    )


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

    @property
    def shape(self) -> np.ndarray:
        return self.mean**2 / (self.shared_doubt**2 + self.own_variance)

    def chance_of(self, count: np.ndarray) -> np.ndarray:
        """Of `count` or more."""
        return tail(count, self.mean, self.shape)

    def dnds(self, count: np.ndarray) -> tuple[np.ndarray, ...]:
        """`count` over the mean, with a 95% interval: Poisson's, widened by doubt in the mean."""
        # Shapes to one part in fifty leave few distinct quantiles to compute.
        steps = np.round(50 * np.log(self.shape.clip(0.1, 1e4))).astype(int)
        cases, place = np.unique(count.astype(int) * 1000 + steps + 200, return_inverse=True)
        seen, shape = cases // 1000, np.exp((cases % 1000 - 200) / 50)
        # Only mutated genes are listed, which favours high counts: the lower end is the exact one.
        low, high = (
            np.nan_to_num(n * fdtri(2 * n, 2 * shape, level))[place]
            for n, level in ((seen, 0.025), (seen + 0.5, 0.975))
        )
        return count / self.mean, low / self.mean, high / self.mean


def expect(neutral: NeutralModel, kinds: tuple[str, ...], given: tuple[str, ...]) -> Expectation:
    """A negative-binomial regression over the ordinary genes, drawn toward the usual values.

    Stops and indels follow a gene's silent rate only in part, and each kind has its own scatter.
    Taken as exact, they would make drivers of fast-mutating genes wherever counts are high.
    """
    seen, expected = neutral.totals(*kinds)
    rate, shape = neutral.given(*given)
    length = np.log(neutral.codons)
    length -= np.average(length, weights=expected)
    terms = np.array([np.ones(len(expected)), np.log(rate), np.log(neutral.regional), length])
    *usual_powers, usual_scatter = _USUAL[kinds]
    usual, kept = np.array([0, *usual_powers, 0]), neutral.ordinary

    def refined(powers: np.ndarray, scatter: float) -> np.ndarray:
        for _ in range(_NEWTON_STEPS):
            mean = expected * np.exp(powers @ terms)
            weighted = terms * (kept / (1 + mean * (powers[1] ** 2 / shape + scatter)))
            slope = weighted @ (seen - mean) - (powers - usual) / _SPREADS**2
            curvature = weighted * mean @ terms.T + np.diag(_SPREADS**-2)
            powers = powers + np.linalg.solve(curvature, slope)
        return powers

    powers, scatter = usual, usual_scatter
    if len(expected) >= _MIN_GENES:
        powers = refined(powers, scatter)
        mean, known = expected * np.exp(powers @ terms), powers[1] ** 2 / shape
        scatter = fit_scatter(seen[kept], mean[kept], known[kept], usual_scatter)
        powers = refined(powers, scatter)
    mean = expected * np.exp(powers @ terms)
    return Expectation(mean, mean * powers[1] / np.sqrt(shape), mean**2 * scatter)


def tail(count: np.ndarray, mean: np.ndarray, shape: np.ndarray | float) -> np.ndarray:
    """The chance of `count` or more from a Poisson whose rate is gamma with this mean and shape."""
    count, mean, shape = np.broadcast_arrays(count, mean, shape)
    chances = np.ones(count.shape)
    seen = count > 0
    chances[seen] = betainc(count[seen], shape[seen], mean[seen] / (mean[seen] + shape[seen]))
    return chances


def evidence(chance: np.ndarray) -> np.ndarray:
    return np.abs(np.log10(np.clip(chance, 10**-MAX_EVIDENCE, 1)))


def log_likelihood(counts: np.ndarray, means: np.ndarray, shape: float) -> float:
    """Of whole-number `counts`, but for a term that depends on neither the means nor the shape."""
    tally = np.bincount(counts)
    ways = tally @ (gammaln(np.arange(len(tally)) + shape) - gammaln(shape) + shape * np.log(shape))
    return float(ways + counts @ np.log(means) - (counts + shape) @ np.log(means + shape))


def fit_shape(counts: np.ndarray, means: np.ndarray, usual: float) -> float:
    """The likeliest shape, which stays near the `usual` one while the counts say little."""
    fits = np.array([log_likelihood(counts, means, shape) for shape in _SHAPES])
    return _near_the_usual(_SHAPES, fits, usual)


def fit_scatter(counts: np.ndarray, means: np.ndarray, known: np.ndarray, usual: float) -> float:
    """Likewise, the relative variance of the rates beyond what is `known` for each count."""
    scatters, seen = usual * _SCATTER_FACTORS, counts > 0
    shapes = 1 / (known + scatters[:, None])
    ways = gammaln(counts[seen] + shapes[:, seen]) - gammaln(shapes[:, seen])
    fits = shapes * np.log(shapes) - (counts + shapes) * np.log(means + shapes)
    return _near_the_usual(scatters, ways.sum(axis=1) + fits.sum(axis=1), usual)


def _near_the_usual(values: np.ndarray, fits: np.ndarray, usual: float) -> float:
    weights = np.exp(fits - fits.max() - np.log(values / usual) ** 2)
    return float(np.exp(np.average(np.log(values), weights=weights)))
