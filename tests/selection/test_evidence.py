"""The neutral model against simulations whose answer is known, and against scipy."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gust_models.selection.estimate import Counts, estimate_selection
from gust_models.selection.featurize import featurize
from gust_models.selection.hotspots import truncating_sites
from gust_models.selection.neutral import NeutralModel, fit_shape, tail
from gust_models.selection.residues import DISTANCES
from tests.screening.builders import calls, cohort_of, simulated


def features_of(folder, rows):
    cohort = cohort_of(folder, rows)
    tables = cohort.mutations, cohort.sites
    return featurize(*tables, estimate_selection(*tables))


@given(st.integers(0, 60), st.floats(0.01, 40), st.floats(0.3, 80))
def test_tails_are_scipys(count, mean, shape):
    expected = stats.nbinom.sf(count - 1, shape, shape / (shape + mean))
    assert tail(np.array([count]), np.array([mean]), shape)[0] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("shape", [1, 4, 12])
def test_the_spread_of_rates_is_recovered(shape):
    rng = np.random.default_rng(shape)
    means = rng.uniform(1, 10, 20_000)
    counts = rng.poisson(means * rng.gamma(shape, 1 / shape, len(means)))
    assert fit_shape(counts, means, usual=4) == pytest.approx(shape, rel=0.2)


def test_granthams_published_distances():
    assert [round(DISTANCES[pair]) for pair in ("LI", "CW", "RK", "GA")] == [5, 214, 26, 60]


@pytest.mark.parametrize("spectrum", ["ageing", "apobec", "dmba"])
def test_neutral_evidence_is_never_overstated(tmp_path, spectrum):
    rows = calls(tumours=150, burden=100, spectrum=spectrum, rate_spread=0.5)
    features = features_of(tmp_path, rows).rows
    for name in ("burden", "missense", "truncating", "residue", "window", "combined"):
        for level in (2, 3):
            assert (features[f"evidence_{name}"] > level).sum() <= 3000 * 10**-level * 1.5 + 3, name


def test_drivers_do_not_inflate_the_background(tmp_path):
    def expected_total(**drivers):
        cohort = cohort_of(tmp_path, calls(tumours=200, burden=10, **drivers))
        neutral = NeutralModel.fit(Counts.of(cohort.mutations.rows, cohort.sites.rows))
        return neutral.expected["nonsense"].sum() / neutral.expected["synonymous"].sum()

    assert expected_total(suppressors=12) == pytest.approx(expected_total(), rel=0.3)


def test_planted_drivers_show_their_own_kind_of_evidence(tmp_path):
    cohort = simulated(tumours=300, burden=15, oncogenes=4, suppressors=4)
    features = features_of(tmp_path, cohort.calls)
    planted = features.rows.join(cohort.truth.filter(pl.col("tumour_share") > 0.05), on="gene_id")
    oncogenes, suppressors = planted.filter(role="OG"), planted.filter(role="TSG")
    assert oncogenes["evidence_residue"].min() > 6 > oncogenes["evidence_truncating"].max()
    assert suppressors["evidence_truncating"].min() > 6 > suppressors["evidence_residue"].max()
    needed = features.facts["mutations_needed"]
    assert 3 <= needed["hotspot"] < needed["missense"] < 20


def test_truncations_beside_a_hotspot_are_not_scattered_and_a_repeat_is_one_site():
    rows = pl.DataFrame(
        [
            *[("missense", 100 + step, 33 + step) for step in range(6)],
            ("splice", 130, 45),
            *[("frameshift", 900, 300)] * 5,
            ("nonsense", 1500, 500),
        ],
        ["consequence", "pos", "residue"],
        orient="row",
    ).with_columns(gene_row=0)
    distinct, scattered = truncating_sites(rows, 1)
    assert (distinct[0], scattered[0]) == (3, 2)
