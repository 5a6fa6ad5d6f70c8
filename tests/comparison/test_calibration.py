"""The tests on cohorts whose truth is known. `pytest -s` prints the rates in docs/comparing.md."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from gust_models.comparison.compare import compare_cohorts
from gust_models.comparison.differences import Changes, compare_hotspots, placed_changes
from tests.comparison.builders import every_gene_tested, split

LEVEL = 0.05


def rejected(title, p):
    p = np.asarray(pl.Series(p).drop_nulls())
    print(f"\n{title}: p <= {LEVEL} in {(p <= LEVEL).sum()} of {len(p)}")
    assert len(p) >= 25
    return (p <= LEVEL).mean()


def is_within_level(title, p):
    """Up to two standard errors of sampling."""
    return rejected(title, p) <= LEVEL + 2 * np.sqrt(LEVEL * (1 - LEVEL) / pl.Series(p).count())


def test_passengers_do_not_differ_across_spectra_burdens_and_gene_rates(laboratory):
    neutral = {"oncogenes": 0, "suppressors": 0, "rate_spread": 0.6}
    quiet = laboratory.simulate(tumours=200, burden=60, seed=3, **neutral)
    loud = laboratory.simulate(tumours=150, burden=300, spectrum="ultraviolet", seed=4, **neutral)
    rows = every_gene_tested(
        laboratory.analyse("quiet", quiet.calls), laboratory.analyse("loud", loud.calls)
    )
    assert 0.005 < rejected("passengers, strength", rows["p_strength"]) <= LEVEL
    assert is_within_level("passengers, kind", rows["p_kind"])
    assert rows["q_strength"].min() > LEVEL


def test_two_parts_of_one_cohort_do_not_differ(laboratory, driven):
    parts = zip(("quarter", "rest"), split(driven.calls, 4), strict=True)
    comparison = compare_cohorts([laboratory.analyse(*part) for part in parts])
    for test in ("strength", "kind", "hotspots"):
        assert is_within_level(f"equal drivers, {test}", comparison.differences[f"p_{test}"])
    assert set(comparison.drivers["pattern"]) <= {"shared", "unresolved"}


def test_drivers_of_one_cohort_alone_differ_in_strength(first, second, driven):
    rows = compare_cohorts([first, second]).differences.join(driven.truth, on="gene_id")
    assert rejected("drivers of one cohort, strength", rows["p_strength"]) > 0.6
    assert (rows.filter(pl.col("tumour_share") > 0.2)["pattern"] == "private").mean() > 0.7


def test_other_hotspots_are_found(first, driven):
    placed = placed_changes(first.mutations.rows)
    genes = [
        replace(Changes.of(placed.filter(gene_id=gene_id)), length=1000, landmarks={})
        for gene_id in driven.truth.filter(role="OG")["gene_id"]
    ]
    found = (compare_hotspots(*pair) for pair in pairwise(genes))
    assert rejected("other hotspots", [row[-1] if row else 1.0 for row in found]) > 0.9
