from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from gust_models.atlas.atlas import load_atlas
from gust_models.atlas.build import with_domains_of
from gust_models.report.atlas_digest import Digest
from gust_models.screening.tables import MUTATIONS

EGFR = "ENSG00000146648"


def test_egfrs_hotspots_fall_in_different_domains_in_lung_and_glioma():
    hotspots = Digest.of(load_atlas()).hotspots.filter(gene_id=EGFR)
    counts = hotspots.select("domain", "types").explode("types").unnest("types")

    def kinase_share(cancer_type):
        own = counts.filter(cancer_type=cancer_type)
        in_kinase = own.filter(pl.col("domain").str.starts_with("PTKc"))
        return in_kinase["mutations"].sum() / own["mutations"].sum()

    assert kinase_share("lung adenocarcinoma") > 0.8 > 0.2 > kinase_share("glioblastoma")
    glioma = counts.filter(cancer_type="glioblastoma").sort("mutations")
    assert glioma["domain"][-1] == "Furin-like"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("MLL3", "MLL3 is KMT2C."),
        ("HER2", "HER2 is ERBB2."),
        ("Her2", "Her2 is ERBB2."),
        ("kras", "KRAS (ENSG00000133703)"),
        (f"{EGFR}.12", f"{EGFR}.12 is EGFR."),
        ("Trp53", "Mouse Trp53 is human TP53"),
        ("TRP53", "Mouse Trp53 is human TP53"),
        ("TP53I3", "TP53I3 is not in the atlas"),
        ("Mup1", "Mouse Mup1 has no one-to-one human orthologue"),
    ],
)
def test_a_name_is_answered_for_the_gene_that_it_means(gust, name, answer):
    assert gust("atlas", name).out.startswith(answer)


def test_a_mouse_name_adds_mouse_residues(gust):
    lines = [line.split() for line in gust("atlas", "Braf").out.splitlines()]
    assert ["V600", "V637"] in [line[:2] for line in lines]
    out = gust("atlas", "BRAF").out
    assert "V637" not in out and "thyroid cancer" in out and "literature: oncogene" in out


def test_an_unknown_or_ambiguous_name_gets_no_look_alike(gust):
    assert "EGFR " not in (said := gust("atlas", "EGFRR", "--out", "out", status=1).err)
    assert "names no protein-coding gene" in said and not Path("out/atlas.html").exists()
    assert "may mean KMT2B or KMT2D" in gust("atlas", "MLL4", status=1).err
    assert "name a gene" in gust("atlas", status=2).err


def test_no_name_steers_the_terminal(gust, hostile_atlas):
    assert "\x1b" not in gust("atlas", "EGFR", "--atlas", hostile_atlas).out


def test_shares_count_each_tumour_once(world):
    findings = Digest.of(load_atlas(world.atlas)).findings.filter("drives", cancer_type="first")
    calls = MUTATIONS.read(world.folder / "first/mutations.tsv").rows
    altered = calls.filter(pl.col("consequence") != "synonymous").group_by("gene_id")
    both = findings.join(altered.agg(own=pl.col("individual").n_unique()), on="gene_id")
    assert len(both)
    assert both["share"].to_list() == pytest.approx((both["own"] / 150).to_list())


def test_domains_follow_their_genes_and_only_the_same_protein():
    atlas = load_atlas()
    domains = atlas.domains.sort("gene_id", "start")
    assert not len(domains.filter(pl.col("start") <= pl.col("end").shift().over("gene_id")))
    fewer = atlas.without(atlas.cohorts["cohort"][1:].to_list())
    assert set(fewer.domains["gene_id"]) == set(domains["gene_id"]) & set(fewer.genes["gene_id"])
    longer = pl.when(gene_id=EGFR).then("M" + pl.col("protein")).otherwise("protein")
    bare = replace(atlas, domains=domains.clear(), genes=atlas.genes.with_columns(protein=longer))
    assert with_domains_of(bare, atlas).domains.equals(domains.filter(pl.col("gene_id") != EGFR))
