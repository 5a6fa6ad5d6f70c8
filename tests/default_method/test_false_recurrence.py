"""On real tumours, the screen spares true hotspots and takes out other pipelines' artefacts."""

import polars as pl
import pytest

from gust_models import api
from gust_models.errors import GustError
from gust_models.screening.screen import FALSE_RECURRENCE
from tests.default_method.builders import SAMPLE, read_maf, with_strain

either_way = pytest.mark.parametrize("atlas", [{}, {"atlas": None}], ids=["atlas", "no atlas"])


def analysed(shared, name, **options):
    return api.analyse(shared / f"cohorts/human/{name}.maf.gz", **options)


@either_way
@pytest.mark.parametrize(
    ("cohort", "hotspots"),
    [
        ("THYM", {"GTF2I": "L424H"}),
        ("THCA", {"BRAF": "V600E"}),
        ("UVM", {"GNAQ": "Q209", "GNA11": "Q209"}),
        ("PRAD", {"SPOP": ""}),
        ("LGG", {"IDH1": "R132H", "TP53": "R273C"}),
        ("LAML", {"NPM1": "W288"}),
    ],
)
def test_true_hotspots_survive(shared, cohort, hotspots, atlas):
    found = analysed(shared, cohort, **atlas)
    for gene, change in hotspots.items():
        rows = found.recurrent.filter(pl.col("protein_change").str.contains(change), gene=gene)
        assert len(rows) and not rows["set_aside"].any()
        assert gene in found.drivers["gene"]


@either_way
def test_one_kras_change_in_nine_of_ten_liver_tumours_survives(gust, shared, atlas):
    stem = shared / "reference" / "mm10.standin"
    sources = ("--annotation", f"{stem}.gtf.gz", "--cds", f"{stem}.cds.fa.gz")
    gust("build-reference", *sources, "--species", "mouse", "--out", "mm10.ref")
    liver = read_maf(shared / "cohorts/mouse/riva_liver.mm10.tsv.gz").drop("source")
    names = liver["sample"].unique().sort().sample(fraction=0.9, seed=0)
    g12d = pl.DataFrame({"chrom": "chr6", "pos": "145246771", "ref": "C", "alt": "T"})
    kras = names.to_frame().join(g12d, how="cross")
    found = api.analyse(pl.concat([liver, kras]), reference="mm10.ref", **atlas)
    row = found.drivers.filter(gene="Kras").row(0, named=True)
    assert row["call"] == "OG" and row["tumours"] >= 0.95 * len(names)


@pytest.mark.parametrize("keep_hypermutators", [False, True])
def test_colon_tumours_keep_their_hotspots(shared, keep_hypermutators):
    path = shared / "cohorts/human/COAD.maf.gz"
    found = api.analyse(path, keep_hypermutators=keep_hypermutators)
    at_hotspot = pl.format("{} {}", "gene", "residue").is_in(
        ["TP53 175", "TP53 248", "KRAS 12", "KRAS 13"]
    )
    analysed_tumours = found.tumours.filter(pl.col("dropped").is_null())["sample"].implode()
    given = api.annotate_inputs(path, api.InputOptions()).mutations.filter(at_hotspot)
    before = len(given.filter(pl.col("sample").cast(str).is_in(analysed_tumours)))
    assert len(found.mutations.filter(at_hotspot)) >= 0.95 * before


@pytest.mark.parametrize("name", ["human/STAD", "human-other/prad_mpcproject_2022"])
def test_artefacts_make_hardly_a_driver(shared, name):
    drivers = api.analyse(shared / f"cohorts/{name}.maf.gz").drivers
    assert len(drivers) >= 3
    listed = read_maf(shared / "scoring/listed_genes.tsv")["gene"]
    assert len(set(drivers["gene"]) - set(listed)) <= 2


def test_a_known_hotspot_that_is_set_aside_is_named_first(shared):
    calls = read_maf(shared / "cohorts/human/MESO.maf.gz")
    braf = read_maf(shared / "cohorts/human/THCA.maf.gz").filter(HGVSp_Short="p.V600E").head(1)
    inherited = braf.drop(SAMPLE).with_columns(gnomAD_AF=pl.lit("0.2"))
    inherited = inherited.join(calls.select(SAMPLE).unique().sort(SAMPLE).head(4), how="cross")
    dirty = with_strain(calls, read_maf(shared / "cohorts/human/KICH.maf.gz"), 30, 1.0)
    found = api.analyse(pl.concat([dirty, inherited], how="diagonal"))
    level, verdict = found.checks.filter(name="sharing")["level", "verdict"].row(0)
    assert level == "warning" and "--keep" in verdict
    assert verdict.startswith("Known hotspots are in doubt: BRAF p.V600E (4).")
    assert len(found.set_aside.filter(input_gene="BRAF", reason=FALSE_RECURRENCE)) == 4


def partly_on_a_panel(shared, name):
    """The whole cohort, the same with every third tumour on 400 genes, and those tumours."""
    calls = read_maf(shared / f"cohorts/human/{name}.maf.gz")
    others = calls["Hugo_Symbol"].unique().sort().sample(275, seed=0)
    panel = [*read_maf(shared / "labels/vogelstein2013.tsv.gz")["gene"], *others]
    third = calls[SAMPLE].unique().sort().gather_every(3)
    is_exome = ~pl.col(SAMPLE).is_in(third.implode())
    return calls, calls.filter(is_exome | pl.col("Hugo_Symbol").is_in(panel)), third


@pytest.mark.parametrize("name", ["PAAD", "KIRC", "HNSC"])
def test_a_third_of_tumours_on_a_panel_stop_the_run_and_are_named(shared, name):
    _, mixed, third = partly_on_a_panel(shared, name)
    with pytest.raises(GustError, match="gene panel") as stop:
        api.analyse(mixed)
    assert any(tumour in str(stop.value) for tumour in third)


def test_a_panel_too_quiet_to_be_seen_moves_only_doubtful_calls(shared):
    whole, mixed, _ = partly_on_a_panel(shared, "THCA")
    genes, found = api.analyse(whole).genes, set(api.analyse(mixed).drivers["gene"])
    assert set(genes.filter(pl.col("q_value") <= 0.01)["gene"]) <= found
    assert found <= set(genes.filter(pl.col("p_pg") < 0.7)["gene"])


def test_a_fainter_sign_of_a_panel_is_a_warning(shared):
    found = api.analyse(shared / "cohorts/human-other/meningioma_utoronto_2021.maf.gz")
    level, verdict = found.checks.filter(name="panel")["level", "verdict"].row(0)
    assert level == "warning" and any(tumour in verdict for tumour in found.tumours["sample"])
