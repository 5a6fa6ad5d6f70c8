import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2

from gust_models.selection.estimate import estimate_selection
from gust_models.selection.likelihood import fit_selection
from tests.selection.builders import log_likelihood, step_tables

GRID = np.linspace(-5, 5, 501)


def random_genes(seed, genes, mutations, log_omega=0.0, log_phi=0.0):
    rng = np.random.default_rng(seed)
    sites = rng.integers([20, 50, 1], [200, 600, 60], (genes, 9, 3)).astype(float)
    sites[:, 7:] = [1, 0, 2]
    odds = sites * np.exp([0, log_omega, log_phi])
    totals = rng.multinomial(mutations, [0.13] * 7 + [0.045] * 2, genes)
    return rng.multinomial(totals, odds / odds.sum(axis=2, keepdims=True)), sites


@given(
    st.integers(0, 10**6), st.sampled_from([1, 3, 8, 40, 300]), st.floats(-3, 4), st.floats(-3, 4)
)
def test_estimates_and_intervals_equal_a_brute_force_profile(seed, mutations, log_omega, log_phi):
    observed, sites = random_genes(seed, 1, mutations, log_omega, log_phi)
    omega, phi = fit_selection(observed, sites)
    surface = log_likelihood(observed[0], sites[0], GRID[:, None], GRID)
    top = log_likelihood(observed[0], sites[0], omega.value[0], phi.value[0])
    assert top >= surface.max() - 1e-4
    for estimate, profile in ((omega, surface.max(axis=1)), (phi, surface.max(axis=0))):
        inside = GRID[profile >= top - chi2.ppf(0.95, 1) / 2]
        assert (estimate.low[0], estimate.high[0]) == pytest.approx(inside[[0, -1]], abs=0.03)


@pytest.mark.parametrize(("log_omega", "log_phi"), [(0, 0), (1.5, 0), (0.5, 2.5)])
def test_intervals_cover_the_truth_in_95_percent_of_genes(log_omega, log_phi):
    estimates = fit_selection(*random_genes(1, 3000, 80, log_omega, log_phi))
    for estimate, truth in zip(estimates, (log_omega, log_phi), strict=True):
        assert 0.93 < np.mean((estimate.low <= truth) & (truth <= estimate.high)) < 0.97
        assert np.median(estimate.value) == pytest.approx(truth, abs=0.1)


def test_a_gene_does_not_depend_on_those_solved_with_it():
    observed, sites = random_genes(2, 50, 12, 1, 1)
    together = fit_selection(observed, sites)
    for gene in range(0, 50, 7):
        alone = fit_selection(observed[[gene]], sites[[gene]])
        for one, many in zip(alone, together, strict=True):
            for part in ("value", "low", "high"):
                assert getattr(one, part)[0] == pytest.approx(getattr(many, part)[gene], abs=1e-9)


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ({"missense": 5}, (5, -5)),
        ({"synonymous": 5}, (-5, -5)),
        ({"synonymous": 2, "missense": 12, "nonsense": 2}, (np.log(2), np.log(10))),
        # Indels tell nothing of missense, and are expected to shift the frame two times in three.
        ({"frameshift": 6, "inframe": 1}, (0, np.log(3))),
    ],
)
def test_genes_that_can_be_solved_by_hand(calls, expected):
    kinds = [kind for kind, count in calls.items() for _ in range(count)]
    classes = ["del" if "frame" in kind else "C>T" for kind in kinds]
    mutations = pl.DataFrame({"gene_id": "G", "class": classes, "consequence": kinds})
    sites = {"gene_id": "G", "class": "C>T", "synonymous": 100, "missense": 300, "nonsense": 10}
    found = estimate_selection(*step_tables(mutations, pl.DataFrame(sites))).rows
    assert found["log_omega", "log_phi"].row(0) == pytest.approx(expected, abs=0.006)
