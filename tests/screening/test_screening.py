import numpy as np
import polars as pl
import pytest

from gust_models.errors import GustError
from gust_models.screening.screen import (
    CLUSTERED,
    CROWDED,
    FALSE_RECURRENCE,
    dependent_calls,
    is_doubted,
)
from tests.screening.builders import (
    IS_SILENT,
    SAMPLE,
    calls,
    carriers,
    check,
    cohort_of,
    families,
    foreign,
    given_to,
    hotspot,
    tumour,
)


def test_a_clean_cohort_passes_every_check(tmp_path):
    cohort = cohort_of(tmp_path, calls())
    assert {check.level for check in cohort.checks} == {"ok"}
    assert check(cohort, "dnds").value == pytest.approx(1, abs=0.15)
    assert len(cohort.set_aside.rows) < 0.01 * len(calls())


def test_tumours_that_share_a_trunk_are_one_individual(tmp_path):
    trunk = foreign(40)
    cohort = cohort_of(tmp_path, calls(), given_to(trunk, 1, 2, 3), given_to(foreign(40, 7), 8, 9))
    assert families(cohort) == [[tumour(1), tumour(2), tumour(3)], [tumour(8), tumour(9)]]
    assert carriers(cohort, trunk) == 1
    assert check(cohort, "sharing").level == "ok"


@pytest.mark.parametrize(("burden", "counted"), [(40, 1), (2, 2)])
def test_twins_of_one_call_are_joined_unless_most_tumours_are_as_quiet(tmp_path, burden, counted):
    cohort = cohort_of(tmp_path, calls(burden=burden), given_to(hotspot(), 41, 42))
    assert carriers(cohort, hotspot()) == counted


def test_quiet_tumours_with_one_common_hotspot_stay_apart(tmp_path):
    cohort = cohort_of(tmp_path, calls(), given_to(hotspot(), *range(35, 44)))
    assert carriers(cohort, hotspot()) == 9


def test_the_sheet_joins_tumours_that_share_little(tmp_path):
    names = [tumour(number) for number in range(1, 41)]
    sheet = pl.DataFrame({"sample": names, "individual": ["mouse 1", "mouse 1", *names[2:]]})
    sheet.write_csv(tmp_path / "sheet.csv")
    cohort = cohort_of(
        tmp_path, calls(), given_to(hotspot(), 1, 2, 3), samples=tmp_path / "sheet.csv"
    )
    assert families(cohort) == [names[:2]]
    assert carriers(cohort, hotspot()) == 2


def test_shared_drivers_neither_join_nor_contaminate(tmp_path):
    drivers = calls(seed=8).filter(Consequence="missense_variant").head(2)
    cohort = cohort_of(tmp_path, calls(burden=8), given_to(drivers, *range(1, 31)))
    assert families(cohort) == []
    assert carriers(cohort, drivers) == 30


@pytest.mark.parametrize("seed", range(4))
def test_light_sharing_among_quiet_tumours_is_found_and_spares_a_hotspot(tmp_path, seed):
    """No one tumour shows it, and each strain variant is called in only half of its carriers."""
    strains = [given_to(foreign(12, 5 + n), *range(1 + n, 46, 3)) for n in range(3)]
    inherited = pl.concat(strains).sample(fraction=0.5, seed=seed)
    # Like a real hotspot, it has another change beside it. Without, it is left in doubt.
    base = next(base for base in "ACGT" if base not in hotspot().select("^.*_Allele.?$").row(0))
    other = given_to(hotspot().with_columns(Tumor_Seq_Allele2=pl.lit(base)), 20)
    parts = calls(tumours=45, burden=12), inherited, given_to(hotspot(), *range(1, 13)), other
    cohort = cohort_of(tmp_path, *parts)
    assert check(cohort, "sharing").level == "warning"
    assert carriers(cohort, hotspot()) == 12
    # Of the 36, one may by chance look unrelated to its strain.
    kept = cohort.mutations.rows.filter(pl.len().over("chrom", "pos", "alt") > 2)
    assert kept["pos"].n_unique() <= 2


def test_a_panels_hypermutator_needs_fewer_calls_than_an_exomes(tmp_path):
    genes = calls(burden=200)["Hugo_Symbol"].unique().sort().head(300)
    (tmp_path / "panel.txt").write_text("\n".join(genes))
    parts = calls(burden=30), given_to(foreign(400), 41)
    panel = cohort_of(tmp_path, *parts, genes=tmp_path / "panel.txt")
    assert panel.tumours.rows.drop_nulls("dropped")["sample"].to_list() == [tumour(41)]
    assert cohort_of(tmp_path, *parts).tumours.rows["dropped"].count() == 0


def test_strain_variants_go_while_a_driver_across_backgrounds_stays(tmp_path):
    first, second = foreign(60), foreign(60, seed=7)
    backgrounds = given_to(first, *range(1, 21)), given_to(second, *range(21, 41))
    cohort = cohort_of(tmp_path, calls(), *backgrounds, given_to(hotspot(), *range(1, 41, 3)))
    assert cohort.tumours.rows["contaminated"].all()
    assert (carriers(cohort, first), carriers(cohort, second)) == (0, 0)
    assert carriers(cohort, hotspot()) == 14
    assert (cohort.set_aside.rows["reason"] == FALSE_RECURRENCE).sum() == pytest.approx(
        2400, rel=0.05
    )


def test_only_the_tumours_that_carry_strain_variants_are_marked(tmp_path):
    cohort = cohort_of(tmp_path, calls(), given_to(foreign(60), *range(1, 11)))
    marked = cohort.tumours.rows.filter("contaminated")["sample"]
    assert marked.to_list() == [tumour(number) for number in range(1, 11)]


def test_the_published_method_keeps_strain_variants_and_warns(tmp_path):
    strain = foreign(30)
    cohort = cohort_of(tmp_path, calls(), given_to(strain, *range(1, 11)), method="paper")
    assert carriers(cohort, strain) >= 9
    assert "do not trust" in check(cohort, "sharing").verdict


def test_hypermutators_are_dropped_and_quiet_tumours_kept(tmp_path):
    cohort = cohort_of(tmp_path, calls(), given_to(foreign(900), 41), given_to(hotspot(), 42))
    assert cohort.tumours.rows.drop_nulls("dropped")["sample"].to_list() == [tumour(41)]
    assert carriers(cohort, hotspot()) == 1


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_cohort_without_its_silent_calls_is_refused(tmp_path, method):
    with pytest.raises(GustError, match="silent mutations seem to have been filtered out"):
        cohort_of(tmp_path, calls().filter(~IS_SILENT), method=method)


def test_a_small_cohort_may_lack_silent_calls_by_chance(tmp_path):
    cohort = cohort_of(tmp_path, calls().filter(~IS_SILENT).head(15))
    assert check(cohort, "silent_share").value == 0


@pytest.mark.parametrize("tumours", [60, 600])
def test_a_panel_must_be_declared(tmp_path, tumours):
    panel = [f"SIM{number:05}" for number in range(1, 81)]
    on_panel = calls(tumours=tumours, burden=60).filter(pl.col("Gene").is_in(panel))
    with pytest.raises(GustError, match="looks like a gene panel"):
        cohort_of(tmp_path, on_panel)
    (tmp_path / "panel.txt").write_text("\n".join(panel))
    cohort = cohort_of(tmp_path, on_panel, genes=tmp_path / "panel.txt")
    assert set(cohort.sites.rows["gene_id"]) == set(panel)


def test_sites_follow_the_cohorts_spectrum_only_under_the_default_method(tmp_path):
    """Ultraviolet light favours contexts in which C>T is more often silent than elsewhere."""
    sunlit = calls(spectrum="ultraviolet", burden=300).filter(pl.col(SAMPLE) < tumour(30))
    ours, published = (cohort_of(tmp_path, sunlit, method=m) for m in ("default", "paper"))
    assert check(ours, "dnds").value == pytest.approx(1, abs=0.06)
    assert (published.sites.rows["missense"] % 1 == 0).all()
    assert (ours.sites.rows["missense"] % 1 != 0).any()


def test_of_calls_close_together_the_most_severe_counts_and_three_a_gene():
    rows = pl.DataFrame(
        {
            "sample": ["a"] * 6 + ["b"],
            "gene_id": "G",
            "pos": [100, 105, 200, 300, 400, 500, 101],
            "consequence": ["synonymous", "nonsense", *["missense"] * 5],
        }
    ).with_columns(individual="sample", variant="pos")
    reasons = dependent_calls(rows).to_list()
    assert reasons[0] == CLUSTERED
    assert (reasons.count(CLUSTERED), reasons.count(CROWDED), reasons[-1]) == (1, 2, None)


def test_a_flag_on_whole_tumours_names_a_batch_and_any_other_doubts_the_call():
    flags = ["wga"] * 9 + ["oxog,wga"] + [None] * 9 + ["oxog"]
    rows = pl.DataFrame({"sample": ["a"] * 10 + ["b"] * 10, "flag": flags})
    assert rows.filter(is_doubted(rows))["flag"].to_list() == ["oxog,wga", "oxog"]


def test_a_callers_filter_is_no_batch_however_many_calls_fail_it():
    rows = pl.DataFrame({"sample": "a", "flag": ["weak_evidence"] * 97 + [None] * 3})
    assert len(rows.filter(is_doubted(rows))) == 97


@pytest.mark.parametrize("sharers", [3, 5, 12, 40])
def test_a_few_variants_that_travel_together_are_set_aside(tmp_path, sharers):
    block = foreign(60).filter(~IS_SILENT).unique("Gene", maintain_order=True).head(5)
    tumours = range(1, sharers + 1)
    cohort = cohort_of(
        tmp_path, calls(), given_to(block, *tumours), given_to(hotspot(), 20, 25, 30)
    )
    assert [carriers(cohort, block.slice(row, 1)) for row in range(5)] == [0] * 5
    assert carriers(cohort, hotspot()) == 3
    assert "5 variants recur like" in check(cohort, "sharing").verdict


def test_a_few_variants_that_two_tumours_share_are_all_in_doubt(tmp_path):
    block = foreign(60).filter(~IS_SILENT).unique("Gene", maintain_order=True).head(5)
    recurrent = cohort_of(tmp_path, calls(), given_to(block, 1, 2)).recurrent.rows
    doubts = recurrent.filter(pl.col("pos").is_in(block["Start_Position"].implode()))["p_false"]
    assert len(doubts) == 5 and doubts.min() > 0.5


def test_a_variant_in_every_tumour_is_questioned(tmp_path):
    verdict = check(cohort_of(tmp_path, calls(), given_to(hotspot(), *range(1, 41))), "universal")
    assert verdict.level == "warning"
    assert hotspot()["HGVSp_Short"][0] in verdict.verdict


def test_a_hotspot_that_is_lost_with_strain_variants_is_named(tmp_path):
    lone = (
        calls(seed=8).filter(~IS_SILENT, ~pl.col("Gene").is_in(calls()["Gene"].implode())).head(1)
    )
    cohort = cohort_of(
        tmp_path, calls(), given_to(foreign(30), *range(1, 11)), given_to(lone, *range(1, 12))
    )
    assert f"the commonest: {lone['Gene'][0]} " in check(cohort, "sharing").verdict


def test_a_few_exomes_do_not_hide_a_panel(tmp_path):
    on_panel = (pl.col("Gene") < "SIM00080") | (pl.col(SAMPLE) < tumour(30))
    with pytest.raises(GustError, match="in the quieter half"):
        cohort_of(tmp_path, calls(tumours=600, burden=60).filter(on_panel))


def test_a_hotspot_far_commoner_than_any_silent_variant_outlives_leaked_snps(tmp_path):
    """The SNPs' carriers are unrelated, so only its frequency can tell the hotspot from them."""
    rng = np.random.default_rng(0)
    snps = foreign(400).filter(IS_SILENT).head(80)
    leaked = [given_to(snp, *rng.choice(60, 12, replace=False) + 1) for snp in snps.iter_slices(1)]
    cohort = cohort_of(tmp_path, calls(tumours=60), *leaked, given_to(hotspot(), *range(1, 41)))
    assert check(cohort, "sharing").level == "warning"
    assert (carriers(cohort, snps), carriers(cohort, hotspot())) == (0, 40)
