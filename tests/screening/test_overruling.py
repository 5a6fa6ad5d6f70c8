"""Seeing what the screen did, overruling it, and what it takes from the file's own columns."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from gust_models import api
from gust_models.reference.storage import save_reference
from gust_models.screening.screen import DAMAGED, HYPERMUTATED
from tests.commands.builders import QUICK, STEP_TABLES, contents, read, run_steps, saved
from tests.report.builders import page_data, page_text
from tests.screening.builders import (
    IS_SILENT,
    SAMPLE,
    calls,
    carriers,
    check,
    cohort_of,
    foreign,
    genome,
    given_to,
    hotspot,
    tumour,
)

REF, ALT = pl.col("Reference_Allele"), pl.col("Tumor_Seq_Allele2")
REFERENCE = ("--reference", "genome.ref")


def lone():
    """A missense change, an insertion and a deletion, in genes that have no other call."""
    taken = pl.concat([calls(), foreign(60)])["Gene"].implode()
    rows = calls(seed=8).filter(~pl.col("Gene").is_in(taken))
    kinds = (pl.col("Consequence") == "missense_variant", REF == "-", ALT == "-")
    return pl.concat(rows.filter(kind).head(1) for kind in kinds)


def with_strain():
    return pl.concat([calls(), given_to(pl.concat([foreign(60), lone()]), *range(1, 11))])


@pytest.fixture
def strain(gust):
    save_reference(genome(), Path("genome.ref"))
    return saved(with_strain(), "strain.maf")


def counted(folder):
    """For each gene of `lone`: its calls before and after the screen."""
    genes = read(f"{folder}/genes.tsv")
    return [genes.filter(gene_id=g)["calls_before", "calls_after"].row(0) for g in lone()["Gene"]]


@pytest.mark.parametrize("given", [REFERENCE, ("--species", "simulated")], ids=["ref", "no ref"])
def test_rows_of_the_recurrent_table_can_be_kept(gust, strain, given):
    gust("run", strain, *given, *QUICK, "--out", "first")
    assert counted("first") == [(10, 0)] * 3
    lines = Path("first/recurrent.tsv").read_text().splitlines(keepends=True)
    words = ("chrom\t", *lone()["Gene"])
    Path("keep.tsv").write_text("".join(x for x in lines if any(word in x for word in words)))
    gust("run", strain, *given, "--keep", "keep.tsv", *QUICK, "--out", "kept")
    assert counted("kept") == [(10, 10)] * 3
    assert read("kept/recurrent.tsv")["set_aside"].sum() >= 58
    gust("run", strain, *given, "--keep", "first/recurrent.tsv", *QUICK, "--out", "all")
    assert not read("all/recurrent.tsv")["p_false"].max()


@pytest.mark.parametrize("given", [REFERENCE, ("--species", "simulated")], ids=["ref", "no ref"])
@pytest.mark.parametrize("form", ["vcf", "bed"])
def test_a_vcf_or_a_bed_keeps_its_variant_and_no_other(gust, strain, form, given):
    chrom, pos, ref, alt = lone().select("Chromosome", "Start_Position", REF, ALT).row(0)
    header = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    texts = {
        "vcf": f"{header}{chrom}\t{pos}\t.\t{ref}\t{alt}\t.\t.\t.\n",
        "bed": f"{chrom}\t{pos - 1}\t{pos}\n",
    }
    Path("keep").write_text(texts[form])
    gust("run", strain, *given, "--keep", "keep", *QUICK, "--out", "out")
    assert counted("out") == [(10, 10), (10, 0), (10, 0)]


@pytest.mark.parametrize(
    "text", ["Kras\nTrp53\n", "gene\tprotein_change\nKras\tp.G12D\n", "1\t100\tC\tT\tSIM1\n"]
)
def test_a_file_of_another_kind_is_refused_with_the_kinds_that_fit(gust, strain, text):
    Path("keep.txt").write_text(text)
    error = gust("annotate", strain, *REFERENCE, "--keep", "keep.txt", "--out", "o", status=1).err
    assert "keep.txt" in error and "chrom, pos, ref and alt" in error


@pytest.mark.parametrize("option", ["--keep=strain.maf", "--keep-hypermutators", "--no-screen"])
def test_the_published_method_has_no_screen_to_overrule(gust, strain, option):
    error = gust("run", strain, *REFERENCE, "--method=paper", option, "--out", "o", status=2).err
    assert "do not apply to --method paper" in error


def test_hypermutators_can_be_kept_while_the_rest_is_screened(tmp_path):
    parts = with_strain(), given_to(foreign(900, 7), 41)
    assert cohort_of(tmp_path, *parts).tumours.rows["dropped"].count() == 1
    cohort = cohort_of(tmp_path, *parts, keep_hypermutators=True)
    assert cohort.tumours.rows.filter(sample=tumour(41))["used"].item() > 850
    assert carriers(cohort, lone()) == 0


def test_without_the_screen_every_call_counts_and_the_user_is_warned(gust, strain):
    saved(pl.concat([with_strain(), given_to(foreign(900, 7), 41)]), strain)
    outcome = gust("run", strain, *REFERENCE, "--no-screen", "--out", "out")
    assert "do not trust" in outcome.out
    genes = read("out/genes.tsv")
    assert genes.filter(gene_id=lone()["Gene"][0])["tumours"].item() >= 10
    assert not genes["p_false"].count() and not read("out/tumours.tsv")["dropped"].count()
    assert "Calls were not screened" in page_text(Path("out"))


def test_a_gene_that_was_wholly_set_aside_does_not_look_unmutated(gust, strain):
    gene = lone()["Hugo_Symbol"][0]
    gust("run", strain, *REFERENCE, "--out", "out")
    row = read("out/genes.tsv").filter(gene=gene).row(0, named=True)
    assert (row["call"], row["calls_before"], row["calls_after"]) == ("undetermined", 10, 0)
    assert row["reason"] == "10 of 10 calls set aside"
    assert row["protein_length"] > 0
    gust("report", "out", "--gene", gene, "--out", "page")
    shown = page_data(Path("page"))["genes"]
    at = shown["gene"].index(gene)
    assert (shown["before"][at], shown["after"][at]) == ("10", "0")
    false = read("out/recurrent.tsv")["set_aside"].sum()
    assert f"{false} recurrent variants set aside" in page_text(Path("page"))
    clean = saved(pl.concat([calls(), given_to(lone().head(1), *range(1, 16))]), "clean.maf")
    gust("run", clean, *REFERENCE, *QUICK, "--out", "clean")
    gust("compare-cohorts", "out", "clean", "--out", "both")
    assert read("both/drivers.tsv").filter(gene=gene)["pattern"].item() == "unresolved"


@pytest.mark.parametrize("option", ["--keep-hypermutators", "--no-screen"])
def test_the_steps_equal_one_run(gust, strain, option):
    run_steps(gust, (strain, *REFERENCE, option), Path("steps"), "default")
    gust("run", strain, *REFERENCE, option, *QUICK, "--out", "run")
    assert contents(Path("steps"), STEP_TABLES) == contents(Path("run"), STEP_TABLES)


def test_words_for_not_known_join_no_tumours(tmp_path):
    words = ["unknown", "?", "none", "N/A", "Not known", "-", "n.d.", "UNK", "??", "missing"]
    names = [tumour(number) for number in range(1, 41)]
    sheet = pl.DataFrame({"sample": names, "individual": [*words * 3, *["Nona"] * 2, *names[32:]]})
    sheet.write_csv(tmp_path / "sheet.csv")
    parts = calls(), given_to(hotspot(), *range(1, 33))
    cohort = cohort_of(tmp_path, *parts, samples=tmp_path / "sheet.csv")
    assert cohort.tumours.rows["individual"].n_unique() == 39
    assert carriers(cohort, hotspot()) == 31


@pytest.mark.parametrize(
    ("columns", "kept"),
    [
        ({}, 8),
        ({"gnomAD_AF": "0.02"}, 0),
        ({"ExAC_AF": "2e-2"}, 0),
        ({"gnomAD_AF": "0.00001"}, 8),
        ({"gnomAD_AF": "."}, 8),
        ({"n_alt_count": "12", "n_ref_count": "30"}, 0),
        ({"n_alt_count": "12", "n_depth": "42"}, 0),
        ({"n_alt_count": "0", "n_ref_count": "30"}, 8),
    ],
)
def test_the_files_own_columns_tell_a_lone_variant_from_a_hotspot(tmp_path, columns, kept):
    variant = lone().head(1).with_columns(**{name: pl.lit(x) for name, x in columns.items()})
    assert carriers(cohort_of(tmp_path, calls(), given_to(variant, *range(1, 9))), variant) == kept


@pytest.mark.parametrize(("info", "kept"), [("POPAF=1.7", 0), ("POPAF=6", 8), (".", 8)])
def test_mutect2s_population_frequency_does_too(tmp_path, info, kept):
    marked = given_to(lone().head(1), *range(1, 9)).with_columns(info=pl.lit(info))
    rows = pl.concat([calls().filter(REF != "-", ALT != "-"), marked], how="diagonal")
    site = ("Chromosome", "Start_Position", REF, ALT, pl.col("info").fill_null("POPAF=6"))
    line = pl.format("{}\t{}\t.\t{}\t{}\t.\tPASS\t{}\tGT\t0/1\n", *site)
    for (name,), own in rows.group_by(SAMPLE):
        header = f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{name}\n"
        records = own.select(line.str.join()).item()
        (tmp_path / f"{name}.vcf").write_text(f"##fileformat=VCFv4.2\n{header}{records}")
    found = api.analyse(tmp_path, reference=genome())
    assert len(found.mutations.filter(gene_id=lone()["Gene"][0])) == kept


def test_groups_are_screened_together_and_have_their_own_hypermutators(gust, strain):
    heavy = [given_to(foreign(700, 10 + n), 41 + n) for n in range(4)]
    saved(pl.concat([with_strain(), *heavy, given_to(hotspot(), 20, 21, 22, 42)]), strain)
    names = [tumour(number) for number in range(1, 45)]
    # The heavy group has one carrier of the strain's variants, and one of an animal's tumours.
    pl.DataFrame({"sample": names}).with_columns(
        individual=pl.col("sample").replace({tumour(n): "one" for n in (20, 21, 42)}),
        kind=pl.Series(["heavy", *["quiet"] * 40, *["heavy"] * 3]),
    ).write_csv("sheet.csv")
    gust("run", strain, *REFERENCE, "--samples=sheet.csv", "--group-by=kind", *QUICK, "--out=o")
    for group, dropped, copies in (("quiet", [tumour(41)], 2), ("heavy", [], 1)):
        summary = json.loads(Path(f"o/{group}/summary.json").read_text())
        assert summary["dropped_tumours"] == dropped
        assert (HYPERMUTATED in summary["set_aside_by_reason"]) == bool(dropped)
        assert summary["rows"]["read"] == summary["rows"]["kept"] + summary["rows"]["set_aside"]
        kept = read(f"o/{group}/mutations.tsv")
        assert len(kept.filter(pos=hotspot()["Start_Position"][0])) == copies
        assert len(kept.filter(pos=lone()["Start_Position"][0])) == 0


def test_tumours_without_their_silent_calls_are_named_and_bias_nothing():
    whole = calls(burden=200, oncogenes=3)
    half = whole.filter(~IS_SILENT | (pl.col(SAMPLE) > tumour(20)))
    found = [api.analyse(rows, reference=genome()) for rows in (whole, half)]
    assert not any("silent" in note for note in found[0].summary["notes"])
    note = next(note for note in found[1].summary["notes"] if "without their silent" in note)
    assert "About 20 tumours" in note and tumour(1) in note

    def pooled_log_omega(analysis):
        sites, seen = analysis.cohort.sites.rows, analysis.genes
        rates = [seen[kind].sum() / sites[kind].sum() for kind in ("missense", "synonymous")]
        return np.log(rates[0] / rates[1])

    assert pooled_log_omega(found[1]) == pytest.approx(pooled_log_omega(found[0]), abs=0.1)


def test_a_burst_of_faint_damage_is_set_aside_and_named(tmp_path):
    oxidised = calls(seed=7, burden=200).filter(pl.concat_str(REF, ALT).is_in(["CA", "GT"]))
    oxidised = oxidised.head(300).with_columns(
        pl.Series(SAMPLE, [tumour(n) for n in (3, 5, 8)] * 100), t_alt_count=4, t_ref_count=96
    )
    cohort = cohort_of(tmp_path, calls(), oxidised.cast(calls().schema))
    damaged = cohort.set_aside.rows.filter(reason=DAMAGED)
    assert len(damaged) == pytest.approx(300, abs=6)
    assert f"{tumour(3)}, {tumour(5)}" in check(cohort, "damage").verdict
    assert check(cohort, "damage").value == 3


def test_doubt_lowers_a_genes_probability():
    found = api.analyse(calls(oncogenes=3), reference=genome())
    top = found.genes.row(0, named=True)
    assert top["call"] == "OG" and top["p_pg"] < 0.02
    rows = found.features.rows.with_columns(p_false=(pl.col("gene") == top["gene"]) * 0.6)
    doubted = api.predict(api.Table(rows, found.features.facts), found.model).rows
    row = doubted.filter(gene=top["gene"]).row(0, named=True)
    assert row["p_og"] == pytest.approx(0.4 * top["p_og"], abs=0.01)
    assert row["call"] == "undetermined" and "may be artefacts" in row["reason"]


@pytest.mark.parametrize("seed", range(4))
def test_names_and_order_change_no_probability(seed):
    rng = np.random.default_rng(seed)
    leaked = [
        given_to(snp, *rng.choice(40, rng.integers(2, 9), replace=False) + 1)
        for snp in foreign(5 + 10 * seed).iter_slices(1)
    ]
    rows = pl.concat([calls(oncogenes=3), *leaked])
    names = {tumour(n + 1): f"t{other}" for n, other in enumerate(rng.permutation(40))}
    other = rows.sample(fraction=1, shuffle=True, seed=seed).with_columns(
        pl.col(SAMPLE).replace(names)
    )
    first, second = (api.analyse(given, reference=genome()) for given in (rows, other))
    assert first.recurrent.equals(second.recurrent)
    assert first.genes["gene", "p_false"].equals(second.genes["gene", "p_false"])
    for table in (first.recurrent, first.genes):
        assert table["p_false"].is_between(0, 1).fill_null(False).all()


@pytest.mark.parametrize(
    "shape", ["one tumour", "one call", "nothing recurs", "no fractions", "only indels recur"]
)
def test_the_smallest_and_barest_cohorts_are_screened(shape):
    distinct = calls().unique(["Chromosome", "Start_Position"], keep="first", maintain_order=True)
    rows = {
        "one tumour": calls().filter(pl.col(SAMPLE) == tumour(1)),
        "one call": hotspot(),
        "nothing recurs": distinct,
        "no fractions": with_strain().drop("^t_.*$"),
        "only indels recur": pl.concat([distinct, given_to(lone().tail(1), 1, 2)]),
    }[shape]
    found = api.analyse(rows, reference=genome())
    assert len(found.mutations) + len(found.set_aside) == len(rows)
    assert found.genes["calls_after"].sum() == len(found.mutations)
    assert found.genes["p_false"].is_between(0, 1).fill_null(False).all()
