"""What a cohort's mutations would look like without selection, fitted to that cohort alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gust_models.features.tails import fit_shape, log_likelihood, tail
from gust_models.selection.counts import Counts
from gust_models.vocabulary import (
    CONSEQUENCES,
    FRAMESHIFT,
    INFRAME,
    SITE_CONSEQUENCES,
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
        due = _from_sites(by_class, counts.sites, np.ones(len(observed), bool))[:, 0]
        due *= (observed[:, 0].sum() + 1) / due.sum() / _USUAL_SILENT_SHARE
        shape = _USUAL_SHAPE
        for _ in range(3):
            ordinary = _are_ordinary(tail(observed.sum(axis=1), due, shape))
            expected = _from_sites(by_class, counts.sites, ordinary)
            due = expected.sum(axis=1)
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
        seen, due = self.totals(*kinds)
        return (self.shape + seen) / (self.shape + due), self.shape + seen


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
    total, due = seen.sum(axis=0), weights @ usual
    # The prior must yield to a cohort that is far from usual, such as one of indels alone.
    shrunk = (total + _PRIOR_MUTATIONS) / (due + _PRIOR_MUTATIONS)
    return usual * np.maximum(shrunk, (total - _PRIOR_MUTATIONS) / due)


def _regional_rates(
    observed: np.ndarray, expected: np.ndarray, ordinary: np.ndarray, shape: float
) -> np.ndarray:
    """Each gene's neighbours' rate, shrunk toward one as far as predicts the genes best."""
    # A long gene is still one draw of a rate, and must not drown its neighbours.
    weight = ordinary / (1 + expected / shape)
    reach = len(_NEIGHBOUR_WEIGHTS) // 2
    seen, due = (
        np.convolve(weight * counts, _NEIGHBOUR_WEIGHTS)[reach:-reach]
        for counts in (observed, expected)
    )
    return max(
        ((seen + prior) / (due + prior) for prior in _NEIGHBOUR_PRIORS),
        key=lambda rates: log_likelihood(observed[ordinary], (rates * expected)[ordinary], shape),
    )
