"""What the bundled atlas must do for real cohorts."""

import subprocess

import polars as pl
import pytest

from benchmarks.accuracy.common import stand_in_reference
from gust_models import api
from tests.atlas.builders import SAMPLE, called
from tests.commands.builders import ROOT
from tests.default_method.builders import read_maf


def test_a_renamed_draw_is_recognised_and_left_out(shared):
    calls = read_maf(shared / "cohorts/human/KIRC.maf.gz")
    calls = calls.with_columns(pl.col(SAMPLE).rank("dense")).filter(pl.col(SAMPLE) <= 25)
    found = api.analyse(calls.with_columns(pl.format("ours{}", SAMPLE)))
    facts, cohorts = found.features.facts, api.load_atlas().cohorts
    assert list(facts["atlas_left_out"]) == ["KIRC"] and facts["atlas_left_out"]["KIRC"] >= 23
    assert facts["atlas_tumours"] == cohorts.filter(pl.col("cohort") != "KIRC")["tumours"].sum()


def test_another_pipelines_calls_on_another_assembly_are_recognised(shared):
    facts = api.analyse(shared / "cohorts/other/ACC.gdc.GRCh38.maf.gz").features.facts
    assert list(facts["atlas_left_out"]) == ["ACC"]


def test_other_patients_with_the_same_cancer_overlap_nothing(shared):
    atlas = api.load_atlas().without(["paad_cptac_2021"])
    calls = shared / "cohorts/human-other/paad_cptac_2021.maf.gz"
    facts = api.analyse(calls, atlas=atlas).features.facts
    assert not facts["atlas_left_out"]
    assert facts["resemblance"][0]["cancer_type"] == "pancreatic adenocarcinoma"


@pytest.mark.parametrize(
    ("cohort", "gene", "role"), [("HNSC", "NOTCH1", "TSG"), ("THYM", "GTF2I", "OG")]
)
def test_a_cohorts_own_evidence_wins(shared, cohort, gene, role):
    found = api.analyse(shared / f"cohorts/human/{cohort}.maf.gz")
    assert cohort in found.features.facts["atlas_left_out"]
    assert called(found)[gene] == role


@pytest.mark.parametrize(
    ("cohort", "gene", "role"), [("mammary", "PIK3CA", "OG"), ("hemangiosarcoma", "TP53", "TSG")]
)
def test_dogs_need_no_reference(gust, shared, cohort, gene, role):
    calls = shared / f"cohorts/dog/{cohort}.maf.gz"
    out = gust("run", calls, "--species", "dog", "--no-report", "--out", "dog").out
    assert "those of the human orthologues" in out
    assert api.GENES.read("dog/genes.tsv").rows.filter(gene=gene)["call"].item() == role


@pytest.fixture(scope="module")
def liver(shared, tmp_path_factory):
    reference = stand_in_reference(shared, tmp_path_factory.mktemp("liver"))
    calls = shared / "cohorts/mouse/riva_liver.mm10.tsv.gz"
    return api.annotate_inputs(calls, api.InputOptions(reference=reference))


def calls_of(annotated):
    cohort = api.build_cohort(annotated)
    selection = api.estimate_selection(cohort.mutations, cohort.sites)
    features = api.featurize(cohort.mutations, cohort.sites, selection)
    return api.predict(features, api.load_model("bundled:gust-mouse")).rows


def test_the_whole_liver_cohort_has_egfr_as_an_oncogene(liver):
    calls = dict(calls_of(liver)["gene", "call"].rows())
    assert {calls[gene] for gene in ("Egfr", "Hras", "Braf", "Ctnnb1")} == {"OG"}


def test_a_lone_hotspot_in_ten_tumours_is_a_driver_and_other_lone_mutations_are_not(liver):
    carriers = liver.mutations.filter(gene="Braf", protein_change="p.V637E")["sample"].sort()
    others = liver.samples.filter(~pl.col("sample").is_in(carriers.implode()))["sample"].sort()
    lone = []
    for number, carrier in enumerate(carriers):
        genes = calls_of(liver.subset([carrier, *others.gather_every(11, number)[:9]]))
        braf = genes.filter(gene="Braf").row(0, named=True)
        assert (braf["call"], braf["tumours"]) == ("OG", 1)
        assert braf["reason"].startswith("by the atlas: 1 at V637, human V600")
        lone.extend(
            genes.filter(pl.col("known_role").is_not_null(), tumours=1, atlas_hotspot=0)["call"]
        )
    assert len(lone) > 5 and set(lone) == {"undetermined"}


def test_a_model_from_before_the_atlas_predicts_new_tumours(shared, tmp_path):
    name = "d6b0adc:gust_models/bundled/gust-human.default.skops"
    shown = subprocess.run(["git", "-C", ROOT, "show", name], capture_output=True, check=False)
    if shown.returncode:
        pytest.skip("needs the repository's history")
    (tmp_path / "old.skops").write_bytes(shown.stdout)
    found = api.analyse(shared / "cohorts/human/UVM.maf.gz", model=tmp_path / "old.skops")
    assert called(found).items() >= {"GNAQ": "OG", "GNA11": "OG", "BAP1": "TSG"}.items()
