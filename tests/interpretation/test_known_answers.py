"""Against another program's tests, and against simulations whose truth is planted."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.accuracy.interpretation import levels
from gust_models import api
from gust_models.interpretation.associations import Carriers, associations, pairs
from gust_models.interpretation.clonality import are_clonal
from gust_models.selection.neutral import Expectation
from tests.screening.builders import genome, simulated


def carriers_of(matrix, burden=None, individuals=None, **columns):
    names = pl.Series(np.arange(len(matrix))).cast(pl.String)
    burden = np.full(len(matrix), 50) if burden is None else burden
    tumours = pl.DataFrame(
        {"sample": names, "individual": names if individuals is None else individuals, **columns}
    ).with_columns(coding_mutations=burden + matrix.sum(axis=1), dropped=None)
    ids = pl.Series([f"g{number}" for number in range(matrix.shape[1])])
    tumour, gene = np.nonzero(matrix)
    hits = pl.DataFrame({"sample": names[tumour], "gene_id": ids[gene]})
    return Carriers.of(tumours, pl.DataFrame({"gene": ids, "gene_id": ids}), hits)


@given(st.integers(0, 1000))
def test_in_one_stratum_a_pair_is_tested_as_fisher_would(seed):
    matrix = np.random.default_rng(seed).integers(2, size=(11, 2))
    matrix[:2] = 1
    table = stats.contingency.crosstab(*matrix.T, levels=([0, 1], [0, 1])).count
    tails = [stats.fisher_exact(table, side).pvalue for side in ("less", "greater")]
    found = pairs(carriers_of(matrix))["p_value"].item()
    assert found == pytest.approx(min(1, 2 * min(tails)), rel=0.01)


def test_tests_hold_their_level_when_groups_differ_in_burden():
    for _, count, under_five, under_one in levels(range(100, 115)).rows():
        assert count >= 250 and under_five <= 0.06 and under_one <= 0.015


def test_a_true_difference_an_exclusion_and_a_trend_are_found():
    rng = np.random.default_rng(0)
    group, age = rng.integers(2, size=120), rng.uniform(0, 1, 120)
    first = rng.random(120) < 0.1 + 0.6 * group
    matrix = np.column_stack([first, ~first & (rng.random(120) < 0.7), rng.random(120) < age])
    arm = np.where(group, "treated", "control")
    carriers = carriers_of(matrix.astype(int), rng.poisson(40, 120), arm=arm, age=age)
    found = associations(carriers, ["arm", "age"]).filter(pl.col("q_value") < 0.01)
    assert set(found["column", "gene", "highest"].rows()) == {
        ("arm", "g0", "treated"),
        ("arm", "g1", "control"),
        ("age", "g2", "high values"),
    }
    assert pairs(carriers).drop_nulls("pattern")["gene_a", "gene_b", "pattern"].rows() == [
        ("g0", "g1", "exclusive")
    ]


def test_letter_case_and_blanks_make_no_group():
    matrix = np.array([[1], [1], [1], [0], [0], [0], [1]])
    arm = ["Drug", "drug", "DRUG", "vehicle", "vehicle", "vehicle", "NA"]
    found = associations(carriers_of(matrix, arm=arm), ["arm"])
    assert found["carriers"].item() == "DRUG 3/3; vehicle 0/3"


def test_tumours_of_one_animal_are_one_observation():
    animal = np.repeat(np.arange(4), 10)
    carriers = carriers_of((animal[:, None] < 2) * 1, None, animal.astype(str), arm=animal < 2)
    row = associations(carriers, ["arm"]).row(0, named=True)
    assert row["p_value"] == pytest.approx(1 / 3, abs=0.02)
    assert row["carriers"] == "false 0/2; true 2/2"


@pytest.mark.parametrize("count", [1, 4, 60])
def test_without_doubt_in_the_mean_the_interval_is_poissons(count):
    mean = np.array([2.0])
    dnds, low, high = Expectation(mean, mean * 1e-4, mean * 0).dnds(np.array([count]))
    expected = count, stats.gamma.ppf(0.025, count), stats.gamma.ppf(0.975, count + 0.5)
    assert 2 * np.concatenate([dnds, low, high]) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("purity", [0.4, 0.9])
def test_a_subclone_is_told_from_the_major_clone_whatever_the_purity(purity):
    rng = np.random.default_rng(1)
    is_clonal = rng.random(1200) < 0.6
    fractions = rng.binomial(150, purity / 2 * np.where(is_clonal, 1, 0.3)) / 150
    calls = pl.DataFrame({"sample": np.arange(1200) // 60, "allele_fraction": fractions})
    assert (are_clonal(calls).to_numpy() == is_clonal).mean() > 0.95


def test_one_clone_is_not_split_and_few_fractions_say_nothing():
    fractions = np.random.default_rng(2).binomial(80, 0.35, 1005) / 80
    clonal = are_clonal(
        pl.DataFrame({"sample": np.arange(1005) // 50, "allele_fraction": fractions})
    )
    assert clonal.mean() > 0.97 and clonal.null_count() == 5


def test_p_driver_adds_up_to_the_planted_mutations():
    cohort = simulated(tumours=80, burden=40, oncogenes=5, suppressors=5, seed=3)
    found = api.analyse(cohort.calls, reference=genome())
    planted = cohort.planted.select("sample", "pos", planted=True).unique()
    rows = found.driver_mutations.filter(pl.col("consequence").is_in(["missense", "nonsense"]))
    rows = rows.join(planted, on=["sample", "pos"], how="left").with_columns(
        pl.col("planted").fill_null(False)
    )
    assert rows["planted"].sum() > 50 and not rows["planted"].all()
    assert rows["p_driver"].sum() == pytest.approx(rows["planted"].sum(), rel=0.08)
    means = dict(rows.group_by("planted").agg(pl.col("p_driver").mean()).rows())
    assert means[True] > 0.9 and means[False] < 0.7
    by_tumour = found.tumour_drivers["expected_drivers"].sum()
    assert by_tumour == pytest.approx(found.driver_mutations["p_driver"].sum(), abs=0.5)
