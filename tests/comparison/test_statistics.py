import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gust_models.comparison.differences import (
    Changes,
    compare_hotspots,
    exact_test,
    excess_test,
    false_discovery_rate,
)

counts = st.integers(0, 300)


@given(counts, counts, counts, counts, st.floats(0.1, 10))
def test_exact_test_doubles_the_noncentral_hypergeometric_tail(a, b, c, d, odds):
    law = stats.nchypergeom_fisher(a + b + c + d + 2, a + c + 1, a + b, odds)
    (p,) = exact_test(np.array([[a, b]]), np.array([[a + c + 1, b + d + 1]]), odds)
    assert p == pytest.approx(min(1, 2 * law.cdf(a), 2 * law.sf(a - 1)), rel=1e-5, abs=1e-7)


@given(counts, counts, st.floats(0.1, 10))
def test_excess_test_is_binomial_when_expectations_are_sure(a, b, ratio):
    (p,) = excess_test(np.array([[a, b]]), np.array([[ratio, 1]]), np.full((1, 2), 1e7))
    law = stats.binom(a + b, ratio / (1 + ratio))
    tail = law.sf(a - 1) if a / ratio >= b else law.cdf(a)
    assert p == pytest.approx(min(1, 2 * tail), rel=0.05, abs=1e-12)


@pytest.mark.parametrize("selection", [1, 30, 500])
def test_excess_test_keeps_its_level_at_any_common_selection(selection):
    random = np.random.default_rng(0)
    expected, shapes = np.tile([0.5, 3], (4000, 1)), np.tile([3.0, 8], (4000, 1))
    seen = random.poisson(selection * expected * random.gamma(shapes, 1 / shapes))
    rejected = (excess_test(seen, expected, shapes) <= 0.05).mean()
    assert (0.03 if selection > 1 else 0) < rejected < 0.06


@given(st.lists(st.none() | st.sampled_from([0.01, 0.5]) | st.floats(0, 1), min_size=1))
def test_false_discovery_rate_is_benjamini_and_hochbergs(values):
    p = pl.Series("p", values, pl.Float64)
    q = p.to_frame().select(false_discovery_rate(pl.col("p"))).to_series()
    assert q.is_null().equals(p.is_null())
    if p.count():
        assert q.drop_nulls().to_list() == pytest.approx(
            stats.false_discovery_control(p.drop_nulls().to_list())
        )


def changes(*residues, length=500, landmarks=None):
    return Changes(np.array(residues), length, landmarks or {})


def test_hotspots_a_codon_apart_are_told_apart():
    start, end, first, second, p = compare_hotspots(changes(*[12] * 20), changes(*[13] * 20))
    assert (start, end, first, second) == (12, 12, 20, 0)
    assert p < 1e-9


def test_scattered_passengers_make_no_difference_of_hotspots():
    hot = [12] * 20 + [61] * 10
    assert compare_hotspots(changes(*hot), changes(*hot, *range(100, 500, 8)))[-1] == 1


def test_other_numbering_is_not_taken_for_other_hotspots():
    assert (
        compare_hotspots(changes(*[600] * 9, length=766), changes(*[637] * 9, length=804)) is None
    )
    same_base = (changes(*[at] * 9, landmarks={("base", 1000): at}) for at in (100, 140))
    assert compare_hotspots(*same_base) is None
