"""The comparisons of the two papers."""

from pathlib import Path

import polars as pl

from gust_models.comparison.compare import compare_cohorts
from gust_models.comparison.results import read_results
from gust_models.comparison.tables import CONCORDANCE, DRIVERS
from gust_models.genes.orthologues import read_orthologues


def tcga(gust, shared, name):
    calls = shared / f"cohorts/human/{name}.maf.gz"
    gust("run", calls, "--species", "human", "--no-report", "--out", name)
    return Path(name)


def test_egfr_has_other_hotspots_in_lung_than_in_glioma(gust, shared):
    results = read_results([tcga(gust, shared, name) for name in ("LUAD", "GBM")])
    rows = compare_cohorts(results).differences
    egfr = rows.filter(gene="EGFR").row(0, named=True)
    assert (egfr["pattern"], egfr["state_a"], egfr["state_b"]) == ("shared", "OG", "OG")
    assert egfr["q_hotspots"] < 1e-6
    assert 712 <= egfr["hotspot_start"] <= 979, "the kinase domain"
    assert egfr["hotspot_a"] >= 20 > 1 >= egfr["hotspot_b"]
    assert rows.filter(pl.col("q_hotspots") <= 0.05)["gene"].to_list() == ["EGFR"]
    thymus = compare_cohorts(read_results([Path("LUAD"), tcga(gust, shared, "THYM")]))
    assert thymus.differences.filter(gene="GTF2I")["pattern"].item() == "private"


def test_liver_shares_ctnnb1_and_hras_is_private_to_mouse(gust, shared):
    standin = shared / "reference/mm10.standin"
    sources = "--annotation", f"{standin}.gtf.gz", "--cds", f"{standin}.cds.fa.gz"
    gust("build-reference", *sources, "--species", "mouse", "--out", "mm10.ref")
    calls = shared / "cohorts/mouse/riva_liver.mm10.tsv.gz"
    gust("run", calls, "--reference", "mm10.ref", "--no-report", "--out", "mouse")
    orthologues = read_orthologues(shared / "genes/orthologs.ensembl_biomart.mouse_to_human.csv.gz")
    results = read_results([Path("mouse"), tcga(gust, shared, "LIHC")])
    drivers = compare_cohorts(results, orthologues).drivers
    assert drivers.filter(gene="CTNNB1")["pattern", "og_in"].row(0) == ("shared", "mouse; LIHC")
    assert drivers.filter(gene="HRAS")["pattern", "og_in"].row(0) == ("private", "mouse")


def test_strains_of_a_contaminated_cohort_are_compared_with_a_warning(gust, shared):
    cohort = shared / "cohorts/mouse/mmBRCA"
    groups = "--samples", f"{cohort}.samples.tsv", "--group-by", "strain", "--method", "paper"
    gust("run", f"{cohort}.maf.gz", "--species", "mouse", *groups, "--no-report", "--out", "run")
    assert "contaminate Her2, PyMT" in gust("compare-cohorts", "run", "--out", "out").out
    row = CONCORDANCE.read(Path("out/concordance.tsv")).rows.row(0, named=True)
    assert (row["cohort"], row["truth"]) == ("Her2", "PyMT")
    assert row["genes"] >= 30 and row["accuracy"] > 0.7, "the paper has 45 of 51"
    assert "private" not in DRIVERS.read(Path("out/drivers.tsv")).rows["pattern"]
