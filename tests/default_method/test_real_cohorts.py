"""The bundled default models on real tumours. Regression checks, not accuracy figures."""

import json

import numpy as np
import polars as pl
import pytest

from gust_models.genes.table import gene_table
from tests.default_method.builders import (
    SAMPLE,
    drivers,
    kras_calls,
    read_maf,
    with_strain,
    write_maf,
)


@pytest.fixture
def find(gust, tmp_path):
    """The drivers that default options find in a file, or in the rows of a MAF."""

    def run(calls, *options):
        if isinstance(calls, pl.DataFrame):
            calls = write_maf(calls, tmp_path / "calls.maf")
        gust("run", calls, "--out", "out", "--no-report", *options)
        return drivers(tmp_path / "out")

    return run


@pytest.fixture
def summary(tmp_path):
    return lambda: json.loads((tmp_path / "out" / "summary.json").read_text())


@pytest.fixture(scope="module")
def mmbrca(shared):
    return read_maf(shared / "cohorts/mouse/mmBRCA.maf.gz")


@pytest.fixture(scope="module")
def mesothelioma(shared):
    return read_maf(shared / "cohorts/human/MESO.maf.gz")


@pytest.fixture(scope="module")
def kidney(shared):
    return read_maf(shared / "cohorts/human/KICH.maf.gz")


def test_liver_tumours_give_the_authors_drivers(gust, find, shared):
    stem = shared / "reference" / "mm10.standin"
    sources = ("--annotation", f"{stem}.gtf.gz", "--cds", f"{stem}.cds.fa.gz")
    gust("build-reference", *sources, "--species", "mouse", "--out", "mm10.ref")
    found = find(shared / "cohorts/mouse/riva_liver.mm10.tsv.gz", "--reference", "mm10.ref")
    published = read_maf(shared / "cohorts/mouse/riva_liver.published_drivers.tsv")["gene"]
    assert [found.get(gene) for gene in ("Hras", "Ctnnb1", "Braf")] == ["OG"] * 3
    assert "Egfr" in found
    assert len(set(found) - set(published)) <= 1


def test_contaminated_mice_give_few_drivers_and_stay_apart(find, summary, mmbrca):
    assert len(find(mmbrca)) <= 5
    sharing = next(check for check in summary()["checks"] if check["name"] == "sharing")
    assert sharing["level"] == "warning"
    assert "Contamination" in sharing["verdict"]
    assert summary()["individuals_with_several_tumours"] == {}


@pytest.mark.parametrize("seed", range(3))
def test_a_hotspot_planted_in_contaminated_mice_ranks_first(find, mmbrca, seed):
    carriers = mmbrca[SAMPLE].unique().sort().sample(20, seed=seed)
    found = find(pl.concat([mmbrca, kras_calls(carriers)], how="diagonal"))
    assert next(iter(found.items())) == ("Kras", "OG")
    assert len(found) <= 6


def test_second_tumours_planted_among_contaminated_mice_are_joined(find, summary, mmbrca):
    mice = mmbrca[SAMPLE].unique().sort().gather_every(9)
    second = mmbrca.filter(pl.col(SAMPLE).is_in(mice.implode())).sample(fraction=0.8, seed=0)
    find(pl.concat([mmbrca, second.with_columns(pl.col(SAMPLE, "sample.acc") + "b")]))
    families = summary()["individuals_with_several_tumours"].values()
    assert sorted(families) == [[mouse, f"{mouse}b"] for mouse in mice]


def test_strains_of_contaminated_mice_each_give_few_drivers(gust, shared, tmp_path):
    mouse = shared / "cohorts" / "mouse"
    sheet = ("--samples", mouse / "mmBRCA.samples.tsv", "--group-by", "cross")
    gust("run", mouse / "mmBRCA.maf.gz", *sheet, "--out", "out", "--no-report")
    groups = [path for path in (tmp_path / "out").iterdir() if path.is_dir()]
    assert len(groups) == 5
    assert sum(len(drivers(group)) for group in groups) <= 5


@pytest.mark.parametrize("cohort", ["MESO", "THCA", "PCPG", "PAAD", "LIHC"])
def test_every_tumour_given_twice_changes_no_driver(find, shared, cohort):
    calls = read_maf(shared / f"cohorts/human/{cohort}.maf.gz")
    twice = pl.concat([calls, calls.with_columns(pl.col(SAMPLE) + "_copy")])
    assert find(twice) == find(calls)


@pytest.mark.parametrize(("variants", "carried"), [(30, 1.0), (300, 1.0), (300, 0.5)])
def test_strain_variants_in_a_quarter_of_tumours_change_no_driver(
    find, summary, kidney, mesothelioma, variants, carried
):
    clean = find(mesothelioma)
    assert {"BAP1", "NF2", "TP53"} <= set(clean)
    assert find(with_strain(mesothelioma, kidney, variants, carried)) == clean
    assert any(check["level"] == "warning" for check in summary()["checks"])


def test_strain_variants_that_outnumber_the_calls_tenfold_leave_the_main_drivers(
    find, kidney, mesothelioma
):
    clean, dirty = find(mesothelioma), find(with_strain(mesothelioma, kidney, 1500, 0.9))
    assert {"BAP1", "NF2", "TP53", "SETD2", "LATS2"} <= set(dirty)
    assert len(set(dirty) - set(clean)) <= 1 and len(set(clean) - set(dirty)) <= 1


@pytest.mark.parametrize(("cohort", "gene"), [("KIRP", "KRAS"), ("OV", "KRAS"), ("THCA", "AKT1")])
def test_strain_variants_hide_no_rare_hotspot(find, shared, kidney, cohort, gene):
    calls = read_maf(shared / f"cohorts/human/{cohort}.maf.gz")
    assert find(with_strain(calls, kidney, 100, 0.8)).get(gene) == "OG"


@pytest.mark.parametrize(
    ("cohort", "main"),
    [
        ("BRCA", {"TP53", "PIK3CA", "CDH1", "GATA3", "MAP3K1", "PTEN", "AKT1"}),
        ("LUAD", {"TP53", "KRAS", "KEAP1", "STK11", "EGFR", "NF1", "SETD2", "RB1", "ARID1A"}),
        ("UCEC", {"PTEN", "PIK3CA", "PIK3R1", "ARID1A", "CTNNB1", "CTCF", "ARID5B", "SOX17"}),
        ("DLBC", {"MYD88", "CD79B", "B2M", "KMT2D"}),
        ("PAAD", {"KRAS", "TP53", "SMAD4", "CDKN2A"}),
        ("UVM", {"GNAQ", "GNA11", "BAP1", "SF3B1"}),
    ],
)
def test_a_panel_keeps_its_drivers(gust, find, shared, tmp_path, cohort, main):
    calls = read_maf(shared / f"cohorts/human/{cohort}.maf.gz")
    others = np.random.default_rng(0).choice(gene_table("human")["gene"].to_numpy(), 180)
    panel = {*main, *read_maf(shared / "labels/vogelstein2013.tsv.gz")["gene"], *others}
    (tmp_path / "panel.txt").write_text("\n".join(sorted(panel)))
    on_panel = calls.filter(pl.col("Hugo_Symbol").is_in(list(panel)))
    found = find(on_panel, "--genes", "panel.txt")
    assert main <= set(found)
    assert len(set(found) & set(others) - main) <= 1
    if cohort != "UVM":  # its few passengers cannot tell a panel from an exome
        refusal = gust("run", "calls.maf", "--out", "exome", status=1).err
        assert "gene panel" in refusal
        assert "--genes" in refusal


def test_the_cat_panel_stops_until_its_genes_are_given(gust, shared):
    cat = shared / "cohorts/other/cat_panel.felCat9.maf.gz"
    assert "--genes" in gust("run", cat, "--species", "cat", "--out", "out", status=1).err


def test_recurrent_calls_alone_give_no_driver(gust, shared, tmp_path):
    dog = shared / "cohorts/other/dog_recurrent_only.canFam3.tsv.gz"
    assert "recur" in gust("run", dog, "--species", "dog", "--out", "out", status=1).err
    assert not (tmp_path / "out").exists()


def test_a_human_table_of_recurrent_calls_alone_is_refused(gust, shared, tmp_path):
    calls = read_maf(shared / "cohorts/human/BLCA.maf.gz")
    recurrent = calls.filter(
        pl.col(SAMPLE).n_unique().over("Chromosome", "Start_Position", "Tumor_Seq_Allele2") > 1
    )
    outcome = gust("run", write_maf(recurrent, tmp_path / "a.maf"), "--out", "out", status=1)
    assert "recurrent" in outcome.err


@pytest.mark.parametrize(
    ("cohort", "main"),
    [
        ("LAML", {"IDH1", "IDH2", "KRAS", "TP53"}),
        ("READ", {"APC", "TP53", "KRAS", "NRAS", "FBXW7", "SMAD4", "PIK3CA"}),
        ("PAAD", {"KRAS", "TP53", "SMAD4", "CDKN2A"}),
    ],
)
def test_a_small_panel_of_cancer_genes_keeps_its_drivers(find, shared, tmp_path, cohort, main):
    panel = "TP53 KRAS NRAS BRAF PIK3CA PTEN EGFR IDH1 IDH2 APC SMAD4 CDKN2A FBXW7 RB1 KIT MET ALK"
    (tmp_path / "panel.txt").write_text(panel.replace(" ", "\n"))
    calls = read_maf(shared / f"cohorts/human/{cohort}.maf.gz")
    found = find(calls.filter(pl.col("Hugo_Symbol").is_in(panel.split())), "--genes", "panel.txt")
    assert main <= set(found)
    assert not {"MET", "ALK", "EGFR"} & set(found)
