"""The regression for each kind of mutation, on counts drawn from a known model."""

import numpy as np
import pytest

from gust_models.selection.neutral import STOPS, NeutralModel, expect, fit_scatter

GENES, SHAPE = 20_000, 2.0
DUE = {"synonymous": 6.0, "nonsense": 2.0, "splice": 0.5, "frameshift": 2.0}


def cohort(power, scatter, genes=GENES):
    """Frameshifts follow each gene's rate to this power."""
    rng = np.random.default_rng(0)
    sizes, rates = rng.lognormal(0, 0.5, genes), rng.gamma(SHAPE, 1 / SHAPE, genes)
    expected = {kind: due * sizes for kind, due in DUE.items()}
    means = {kind: due * rates for kind, due in expected.items()}
    followed = rates**power / np.mean(rates**power)
    means["frameshift"] = expected["frameshift"] * followed * rng.gamma(1 / scatter, scatter, genes)
    observed = {kind: rng.poisson(mean) for kind, mean in means.items()}
    everywhere = np.ones(genes)
    return NeutralModel(observed, expected, everywhere, 500 * sizes, everywhere > 0, SHAPE)


def power_of(neutral):
    mean = expect(neutral, ("frameshift",), ("synonymous",)).mean
    rates, _ = neutral.given("synonymous")
    return np.polyfit(np.log(rates), np.log(mean / neutral.expected["frameshift"]), 1)[0]


@pytest.mark.parametrize("scatter", [0.05, 0.2, 1.0])
def test_the_scatter_beyond_a_known_variance_is_recovered(scatter):
    rng = np.random.default_rng(1)
    means, known = rng.uniform(2, 20, GENES), rng.uniform(0.02, 0.3, GENES)
    counts = rng.poisson(means * rng.gamma(1 / (known + scatter), known + scatter))
    assert fit_scatter(counts, means, known, usual=0.2) == pytest.approx(scatter, rel=0.3)


@pytest.mark.parametrize("power", [0, 0.5, 1])
def test_how_far_frameshifts_follow_a_genes_rate_is_recovered(power):
    assert power_of(cohort(power, 0.1)) == pytest.approx(power, abs=0.06)


def test_a_panels_genes_are_too_few_to_move_the_usual_power():
    assert power_of(cohort(0, 0.1, genes=300)) == pytest.approx(0.6)


@pytest.mark.parametrize(("power", "scatter"), [(0, 0.05), (1, 0.05), (0.5, 0.8), (1, 0.8)])
def test_passengers_truncations_reach_each_level_about_as_often_as_it_says(power, scatter):
    neutral = cohort(power, scatter)
    stops, frameshifts = (expect(neutral, k, ("synonymous",)) for k in (STOPS, ("frameshift",)))
    chances = (stops + frameshifts).chance_of(neutral.totals(*STOPS, "frameshift")[0])
    for level in (0.01, 0.001):
        # Two kinds are summed by their mean and variance, which is roughest under a wide scatter.
        assert 0.2 * level < (chances <= level).mean() < (1.5 if scatter < 0.5 else 3) * level
