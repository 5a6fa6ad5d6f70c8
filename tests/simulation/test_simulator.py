import numpy as np
import polars as pl
import pytest

from gust_models.simulation.cohort import simulate
from gust_models.simulation.mutagen import made_up_reference
from gust_models.simulation.options import Scenario
from tests.commands.builders import QUICK, contents, drivers, read

NEUTRAL = {"oncogenes": 0, "suppressors": 0, "hypermutators": 0}


@pytest.fixture(scope="module")
def genome():
    return made_up_reference(600, np.random.default_rng(0))


def test_a_seed_fixes_the_files_and_they_say_that_they_are_simulated(gust, tmp_path):
    for seed, out in ((1, "a"), (1, "b"), (2, "c")):
        gust("simulate", "--genes", 200, "--tumours", 10, "--seed", seed, "--out", out)
    first, again, other = (contents(tmp_path / out) for out in "abc")
    assert first == again and first["simulated.maf"] != other["simulated.maf"]
    assert all(b"SIMULATED DATA" in first[name][:200] for name in ("simulated.maf", "truth.tsv"))


def test_strong_planted_drivers_are_found_in_their_roles(cohort):
    strong = read(cohort.folder / "truth.tsv").filter(pl.col("tumour_share") > 0.15)
    called = drivers(cohort.table("genes"))
    assert len(strong) >= 3 and dict(strong["gene", "role"].rows()).items() <= called.items()
    assert len(called.keys() - cohort.truth.keys()) <= 1


@pytest.mark.parametrize("spectrum", ["ageing", "ultraviolet"])
def test_a_cohort_without_drivers_gives_none(gust, spectrum):
    neutral = ("--oncogenes", 0, "--suppressors", 0, "--spectrum", spectrum)
    gust("simulate", "--genes", 2000, *neutral, "--out", ".")
    done = gust("run", "simulated.maf", "--reference", "simulated.ref", *QUICK, "--out", "out")
    assert "No driver was found" in done.out and not drivers("out/genes.tsv")


@pytest.mark.parametrize(
    ("spectrum", "change"), [("tobacco", "CA"), ("ultraviolet", "CT"), ("dmba", "AT")]
)
def test_the_spectrum_sets_the_commonest_change_on_both_strands(genome, spectrum, change):
    calls = simulate(Scenario(spectrum=spectrum, **NEUTRAL), genome).calls
    changes = (calls["Reference_Allele"] + calls["Tumor_Seq_Allele2"]).value_counts(sort=True)
    assert set(changes[:2, 0]) == {change, change.translate(str.maketrans("ACGT", "TGCA"))}


@pytest.mark.parametrize("spread", [0, 0.3, 0.6])
def test_genes_differ_in_rate_by_the_chosen_spread(genome, spread):
    scenario = Scenario(tumours=300, burden=200, spectrum="flat", rate_spread=spread, **NEUTRAL)
    counts = simulate(scenario, genome).calls.group_by(gene_id="Gene").len()
    genes = counts.join(genome.genes, on="gene_id").filter(pl.col("protein_length") > 300)
    observed = (genes["len"] / genes["protein_length"]).log().var()
    assert observed - (1 / genes["len"]).mean() == pytest.approx(spread**2, abs=0.01, rel=0.2)


@pytest.mark.parametrize(
    ("options", "message"),
    [(("--genes", 5, "--oncogenes", 50), "long enough"), (("--tumours", 10**7), "limited to")],
)
def test_impossible_scenarios_are_refused(gust, tmp_path, options, message):
    assert message in gust("simulate", *options, "--out", "out", status=2).err
    assert not (tmp_path / "out").exists()
