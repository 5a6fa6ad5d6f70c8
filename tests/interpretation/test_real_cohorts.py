"""What the literature knows of these cohorts' mutations and tumours."""

from pathlib import Path

import polars as pl
import pytest

from gust_models import api
from gust_models.interpretation.tables import ASSOCIATIONS, COMBINED
from tests.default_method.builders import SAMPLE, read_maf


@pytest.fixture(scope="module")
def lung(shared):
    return api.analyse(shared / "cohorts/human/LUAD.maf.gz")


def test_the_liver_authors_drivers_are_likely_and_hras_goes_with_exposure(gust, shared):
    stem, folder = shared / "reference" / "mm10.standin", shared / "cohorts/mouse"
    sources = ("--annotation", f"{stem}.gtf.gz", "--cds", f"{stem}.cds.fa.gz")
    gust("build-reference", *sources, "--species", "mouse", "--out", "mm10.ref")
    calls = read_maf(folder / "riva_liver.mm10.tsv.gz")
    exposure = pl.col("sample").str.extract(r"LIVER_(.*)_\d+$").alias("exposure")
    calls.select("sample", exposure).unique().write_csv("sheet.tsv", separator="\t")
    found = api.analyse(calls.drop("source"), reference="mm10.ref", samples=Path("sheet.tsv"))

    theirs = read_maf(folder / "riva_liver.published_drivers.tsv").filter(
        pl.col("gene").is_in(["Hras", "Braf", "Ctnnb1", "Kras", "Egfr"])
    )
    ours = found.driver_mutations.join(theirs, on=["sample", "gene"], how="semi")
    assert len(ours) >= 90 and (ours["p_driver"] > 0.5).mean() >= 0.9
    braf = ours.filter(protein_change="p.V637E").row(0, named=True)
    assert braf["human_change"] == "p.V600E" and braf["atlas_tumours"] > 250
    first = found.associations.row(0, named=True)
    assert first["gene"] == "Hras" and first["p_value"] < 0.001
    assert "Clonality is unknown" in " ".join(found.summary["interpretation"])


def test_kras_and_egfr_exclude_each_other_in_lung(lung):
    first = lung.pairs.row(0, named=True)
    assert {first["gene_a"], first["gene_b"], first["pattern"]} == {"KRAS", "EGFR", "exclusive"}


def test_egfr_is_hit_in_its_kinase_in_lung_and_outside_the_cell_in_glioma(shared, lung):
    def domain(found):
        rows = found.driver_mutations.filter(pl.col("p_driver") > 0.5, gene="EGFR")
        return rows["domain"].drop_nulls().mode().item()

    assert domain(lung) == "PTKc_EGFR"
    assert domain(api.analyse(shared / "cohorts/human/GBM.maf.gz")) == "Furin-like"


@pytest.mark.parametrize("name", ["ACC", "LGG", "HNSC"])
def test_drivers_are_more_often_clonal_than_passengers(shared, name):
    found = api.analyse(shared / f"cohorts/human/{name}.maf.gz")
    facts = found.interpretation.mutations.facts["clonality"]
    assert facts["drivers_clonal"] > facts["passengers_clonal"] and facts["p_value"] < 0.01


def test_tumours_that_lost_proofreading_are_labelled_so(shared):
    calls = read_maf(shared / "cohorts/human/UCEC.maf.gz")
    at_hotspot = pl.col("Protein_Change").str.contains("P286R|V411L")
    mutant = calls.filter(at_hotspot, Hugo_Symbol="POLE")[SAMPLE].unique()
    found = api.analyse(calls)
    labelled = found.tumour_drivers.filter(hypermutation="POLE-like")["sample"]
    assert len(mutant) >= 10 and mutant.is_in(labelled.implode()).mean() >= 0.9
    assert len(labelled) <= len(mutant) + 4
    pik3r1 = found.genes.filter(gene="PIK3R1").row(0, named=True)
    assert pik3r1["dnds_truncating_low"] > 20
    unremarkable = found.genes.filter(reason="no sign of selection")
    assert unremarkable.select(pl.max_horizontal("^dnds_.*_low$").max()).item() <= 1


def test_a_fifth_of_stomach_tumours_lack_mismatch_repair(shared):
    """TCGA's gastric study found 22% unstable at microsatellites."""
    labels = api.analyse(shared / "cohorts/human/STAD.maf.gz").tumour_drivers["hypermutation"]
    assert (labels == "MSI-like").sum() / len(labels) == pytest.approx(0.22, abs=0.06)


def test_groups_keep_their_own_drivers_in_one_table(gust, shared):
    paths = {name: shared / f"cohorts/human/{name}.maf.gz" for name in ("LAML", "UVM", "MESO")}
    sheet = [
        read_maf(path).select(sample=SAMPLE, kind=pl.lit(name)) for name, path in paths.items()
    ]
    pl.concat(sheet).unique().write_csv("sheet.tsv", separator="\t")
    options = "--samples", "sheet.tsv", "--group-by", "kind", "--no-report", "--no-tracking"
    gust("run", *paths.values(), *options, "--out", "out")
    combined = COMBINED.read(Path("out/combined.tsv")).rows
    called = combined.filter(pl.col("call").is_in(["OG", "TSG"]))["gene", "group"].rows()
    assert {("NPM1", "LAML"), ("GNAQ", "UVM"), ("NF2", "MESO"), ("BAP1", "(all)")} <= set(called)
    assert ("GNAQ", "LAML") not in called
    differing = ASSOCIATIONS.read(Path("out/associations.tsv")).rows.filter(
        pl.col("q_value") < 0.01
    )
    assert {("NPM1", "LAML"), ("GNAQ", "UVM")} <= set(differing["gene", "highest"].rows())
