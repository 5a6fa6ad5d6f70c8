import json
import shutil
from dataclasses import replace

import polars as pl

from gust_models.interpretation.interpret import FILES
from gust_models.report.findings import read_findings
from gust_models.report.listings import mutation_listing, overview
from tests.report.builders import HOSTILE, page_data, page_text

OPTIONS = ("--driver-mutations", "--tumour-drivers", "--associations", "--pairs")


def given(folder):
    files = (folder / name for name, _ in FILES.values())
    return [f"{option}={file}" for option, file in zip(OPTIONS, files, strict=True)]


def test_the_page_counts_the_tumours_with_and_without_a_driver(results):
    tumours, text = read_findings(results).interpretation.tumours.rows, page_text(results)
    without = tumours.filter(drivers=0)["sample"]
    analysed = tumours["drivers"].count()
    assert f"{analysed - len(without)} of {analysed} tumours have a likely driver" in text
    assert f"{len(without)} tumours with no likely driver {'; '.join(without.sort())}" in text
    assert len(page_data(results)["listings"]["tumours"]["rows"]["sample"]) == len(tumours)
    assert "dN/dS missense" in text and "log ω" not in text
    assert "cross-validation against its training labels" in text


def test_a_known_hotspot_is_listed_though_its_gene_is_not_called(results):
    found = read_findings(results).interpretation
    rows = found.mutations.rows.head(3).with_columns(
        gene=pl.Series(["Hot", "Likely", "Neither"]),
        call=pl.lit("PG"),
        consequence=pl.lit("missense"),
        p_driver=pl.Series([0.2, 0.6, 0.2]),
        atlas_tumours=pl.Series([40, 0, 1]),
    )
    found = replace(found, mutations=replace(found.mutations, rows=rows))
    listing = mutation_listing(found)
    assert listing.rows["gene", "note"].rows() == [
        ("Likely", "gene not called"),
        ("Hot", "known hotspot, gene not called"),
    ]
    assert [gene for gene, _ in overview(found, listing)["uncalled"]] == ["Hot"]


def test_the_tables_of_interpret_may_be_given_all_together(gust, results, tmp_path):
    for name in ("genes.tsv", "mutations.tsv"):
        shutil.copy(results / name, tmp_path)
    refusal = gust("report", ".", *given(results)[:3], "--out", "out", status=2).err
    assert "also give --pairs" in refusal
    gust("report", ".", *given(results), "--out", "out")
    assert "Likely drivers" in page_text(tmp_path / "out")
    features = results / "features.tsv"
    gust("predict", "--features", features, "--min-altering", "10000", "--out", "genes.tsv")
    assert "from other calls" in gust("report", ".", *given(results), "--out", "out", status=1).err


def test_groups_have_one_page_that_links_to_each(gust, simulated, results, tmp_path):
    findings = read_findings(results)
    first = findings.drivers["gene"][0]
    carriers = findings.interpretation.mutations.rows.filter(gene=first)["sample"].implode()
    arm = pl.when(pl.col("sample").is_in(carriers)).then(pl.lit(HOSTILE[0])).otherwise(pl.lit("b"))
    findings.tumours.rows.select("sample", arm=arm).write_csv(tmp_path / "sheet.csv")
    command = ("run", *simulated, "--samples", "sheet.csv", "--group-by", "arm", "--out", ".")
    gust(*command)
    page, text = (tmp_path / "report.html").read_text(encoding="utf-8"), page_text(tmp_path)
    groups = [path.parent.name for path in tmp_path.glob("*/report.html")]
    assert len(groups) == 2 and all(f'href="{name}/report.html"' in page for name in groups)
    assert "<script" not in page
    assert f"Carriers {first} arm" in text
    gust(*command, "--no-report")
    assert not (tmp_path / "report.html").exists()


def test_calls_that_disagree_with_the_reference_name_their_genes(
    gust, simulated, results, tmp_path
):
    findings = read_findings(results)
    driver = findings.drivers["gene"][0]
    calls = pl.read_csv(simulated[0], separator="\t", comment_prefix="#", infer_schema=False)
    missense = findings.mutations.rows.filter(consequence="missense")
    passenger = missense.join(findings.drivers, on="gene_id", how="anti")["gene"].min()
    chosen = pl.concat(missense.filter(gene=gene).head(1) for gene in (driver, passenger))
    wrong = calls.join(
        chosen.select(Start_Position=pl.col("pos").cast(str), Tumor_Sample_Barcode="sample"),
        on=["Start_Position", "Tumor_Sample_Barcode"],
    ).with_columns(Reference_Allele="Tumor_Seq_Allele2", Tumor_Seq_Allele2="Reference_Allele")
    pl.concat([calls, wrong]).write_csv(tmp_path / "calls.maf", separator="\t")
    said = gust("run", "calls.maf", *simulated[1:], "--out", "out").out
    note = f"In called drivers: {driver} (1). In other genes: {passenger} (1)."
    assert note in said and note in page_text(tmp_path / "out")
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert summary["mismatched_genes"] == {driver: 1, passenger: 1}
