"""Where counts are high, neither a gene's size nor its rate may make it a driver."""

from pathlib import Path

import polars as pl
import pytest

from gust_models.calling.tables import GENES
from gust_models.simulation.cohort import TRUTH
from tests.default_method.builders import drivers


@pytest.mark.parametrize("spectrum", ["ultraviolet", "tobacco"])
def test_a_melanoma_sized_cohort_gives_its_planted_drivers(gust, spectrum):
    size = ("--tumours", 400, "--burden", 350, "--genes", 12_000, "--rate-spread", 0.8)
    gust("simulate", *size, "--spectrum", spectrum, "--seed", 7, "--out", "made")
    reference = ("--reference", "made/simulated.ref")
    gust("run", "made/simulated.maf", *reference, "--no-report", "--out", "out")
    found, planted = set(drivers(Path("out"))), set(TRUTH.read(Path("made/truth.tsv")).rows["gene"])
    assert len(found & planted) >= 8
    assert len(found - planted) <= 1


@pytest.mark.parametrize("cohort", ["GBM", "LUAD"])
def test_giant_genes_are_no_drivers(gust, shared, cohort):
    gust("run", shared / f"cohorts/human/{cohort}.maf.gz", "--no-report", "--out", "out")
    genes = GENES.read(Path("out/genes.tsv")).rows
    calls = genes.filter(pl.col("gene").is_in(["TTN", "MUC16", "RYR2", "CSMD3", "USH2A"]))["call"]
    assert len(calls) == 5
    assert set(calls) <= {"PG", "undetermined"}
