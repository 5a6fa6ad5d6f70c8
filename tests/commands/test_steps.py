import json
from pathlib import Path

import polars as pl
import pytest

from gust_models.calling.rule_20_20 import compare_20_20
from gust_models.calling.tables import GENES
from gust_models.files.tables import Table
from gust_models.forest.model import HUMAN_MODEL, bundled_model
from gust_models.screening.tables import COHORT_FACTS
from gust_models.vocabulary import KINDS
from tests.commands.builders import (
    QUICK,
    ROOT,
    STEP_TABLES,
    contents,
    drivers,
    read,
    run_steps,
    saved,
)

SAMPLE = "Tumor_Sample_Barcode"


@pytest.mark.parametrize("method", ["default", "paper"])
def test_single_steps_give_the_tables_of_one_run(gust, cohort, tmp_path, method):
    run_steps(gust, cohort.inputs, tmp_path, method)
    assert contents(tmp_path, STEP_TABLES) == contents(cohort.folder / method, STEP_TABLES)


def test_single_steps_carry_a_sheet_and_what_an_individual_shares(gust, cohort):
    gene = next(name for name, role in drivers(cohort.table("genes")).items() if role == "OG")
    hit = read(cohort.table("driver_mutations")).filter(gene=gene)["sample"][0]
    twin = cohort.calls.filter(pl.col(SAMPLE) == hit).with_columns(pl.lit("twin").alias(SAMPLE))
    calls, place = pl.concat([cohort.calls, twin]), pl.int_range(pl.len())
    sheet = calls.select(sample=pl.col(SAMPLE).unique(maintain_order=True)).with_columns(
        individual=pl.col("sample").replace("twin", hit),
        diet=pl.when(place % 2 == 0).then(pl.lit("-fat")).otherwise(pl.lit("NA")),
        cage=pl.format("0{}", place % 3),
        weeks=place / 2,
        used=place % 4,
    )
    sheet.write_csv("sheet.csv")
    inputs = (saved(calls, "twins.maf"), *cohort.reference, "--samples", "sheet.csv")
    gust("run", *inputs, *QUICK, "--out", "whole")
    run_steps(gust, inputs, Path("steps"), "default")
    assert contents(Path("steps"), STEP_TABLES) == contents(Path("whole"), STEP_TABLES)
    assert set(read("steps/associations.tsv")["column"]) >= {"cage", "weeks", "used_"}
    assert {hit, "twin"} <= set(read("steps/driver_mutations.tsv").filter(gene=gene)["sample"])


def test_the_documented_steps_run_as_written(gust):
    page = (ROOT / "docs/pipelines.md").read_text()
    for line in page.split("```sh")[1].split("```")[0].replace("\\\n", "").strip().splitlines():
        gust(*line.split()[1:])
    assert drivers("out/genes.tsv")


def test_both_methods_write_the_same_columns_and_account_for_every_row(cohort):
    assert read(cohort.table("genes")).columns == read(cohort.table("genes", "paper")).columns
    for method in ("default", "paper"):
        rows = json.loads((cohort.folder / method / "summary.json").read_text())["rows"]
        assert rows["read"] == rows["kept"] + rows["set_aside"] == len(cohort.calls)


def test_but_for_the_screen_each_group_is_analysed_as_if_alone(gust, cohort):
    calls = cohort.calls.with_columns(is_even=pl.col(SAMPLE).str.tail(1).cast(int) % 2 == 0)
    strain = pl.when("is_even").then(pl.lit("C57BL/6J")).otherwise(pl.lit("../FVB"))
    sheet = saved(calls.select(sample=SAMPLE, Strain=strain).unique(), "sheet.tsv")
    grouped = ("run", *cohort.inputs, "--samples", sheet, *QUICK, "--out", "out")
    gust(*grouped, "--group-by", "strain")
    assert {path.parent.name for path in Path().rglob("genes.tsv")} == {"C57BL_6J", "_._FVB"}
    together = read("out/combined.tsv").filter(pl.col("call").is_in(["OG", "TSG"]))
    assert set(together["group"]) == {"(all)", "C57BL_6J", "_._FVB"}
    assert dict(together.filter(group="C57BL_6J")["gene", "call"].rows()) == drivers(
        "out/C57BL_6J/genes.tsv"
    )
    assert set(read("out/associations.tsv")["gene"]) == set(together["gene"])
    alone = saved(calls.filter("is_even").drop("is_even"), "alone.maf")
    gust("run", alone, *cohort.reference, *QUICK, "--out", "alone")
    assert drivers("alone/genes.tsv")
    assert drivers("out/C57BL_6J/genes.tsv") == drivers("alone/genes.tsv")
    gust(*grouped, "--group-by", "strain", "--no-screen")
    gust("run", alone, *cohort.reference, "--no-screen", *QUICK, "--out", "alone")
    assert read("out/C57BL_6J/genes.tsv").equals(read("alone/genes.tsv"))
    assert "no column 'sex'" in gust(*grouped, "--group-by", "sex", status=2).err
    gust(*grouped)
    assert not Path("out/C57BL_6J").exists()
    assert not Path("out/combined.tsv").exists()


def test_groups_need_a_sheet(gust, cohort):
    assert "--samples" in gust("run", *cohort.inputs, "--group-by", "x", "--out", "o", status=2).err


def test_too_few_target_genes_point_to_the_bundled_model(gust, cohort):
    few = saved(cohort.calls.filter(pl.col(SAMPLE) < "simulated_0015"), "few.maf")
    command = ("run", few, *cohort.reference, "--method", "paper", "--transfer", "--out", "out")
    assert "Use the bundled mouse model" in gust(*command, status=1).err
    assert not Path("out").exists()


@pytest.mark.parametrize("command", [("predict", "--features"), ("transfer-mouse",)])
def test_features_of_another_method_or_version_are_refused(gust, cohort, command):
    model = ("--model", bundled_model(HUMAN_MODEL, "paper"), "--out", "out")
    refusal = gust(*command, cohort.table("features"), *model, status=1).err
    assert "model is for --method paper" in refusal
    text = cohort.table("features", "paper").read_text()
    Path("later.tsv").write_text(text.replace("# feature_version: ", "# feature_version: 9"))
    assert "table has version 9" in gust(*command, "later.tsv", *model, status=1).err
    assert not Path("out").exists()


def test_tables_of_an_unknown_method_are_refused(gust, cohort):
    given = []
    for name in ("mutations", "sites", "selection"):
        text = cohort.table(name).read_text().replace("# method: default", "# method: mine")
        Path(f"{name}.tsv").write_text(text)
        given += [f"--{name}", f"{name}.tsv"]
    assert "none of default, paper" in gust("featurize", *given, "--out", "out", status=1).err


def test_tables_of_different_runs_or_kinds_are_refused(gust, cohort):
    def refusal(sites):
        given = ("--mutations", cohort.table("mutations"), "--sites", sites, "--out", "out")
        return gust("estimate-selection", *given, status=1).err

    assert "different runs" in refusal(cohort.table("sites", "paper"))
    assert "not a sites table" in refusal(cohort.table("genes"))


@pytest.mark.parametrize(
    ("missense", "truncating", "call", "rule", "agrees"),
    [
        ([12, 12, 12], 0, "OG", "OG", True),
        ([12, 12, 40, 40], 2, "TSG", "OG", False),
        ([12, 12], 2, "PG", "PG", True),  # exactly 20% is not over 20%
        ([12, 13, 14, 15], 0, "OG", "PG", False),
        ([None, None, None], 3, "TSG", "TSG", True),
        ([12, 12, 12], 3, "TSG", "both", True),
        ([12, 12, 12], 3, "PG", "both", False),
    ],
)
def test_the_20_20_rule_on_a_gene_with_ten_mutations(missense, truncating, call, rule, agrees):
    counts = dict.fromkeys(KINDS, 0) | {"missense": len(missense), "nonsense": truncating}
    counts["synonymous"] = 10 - len(missense) - truncating
    genes = {"gene_id": "G", "call": call, "r_truncating": truncating / 10, **counts}
    # Another gene's mutation at the same residue is no recurrence.
    places = [*(("G", residue) for residue in missense), ("H", 13), ("H", 14), ("H", 15)]
    mutations = pl.DataFrame(places, {"gene_id": str, "residue": int}, orient="row")
    facts = dict.fromkeys(COHORT_FACTS, "any")
    answers, agreement = compare_20_20(
        Table(GENES.conform(pl.DataFrame(genes)), facts),
        Table(mutations.with_columns(consequence=pl.lit("missense")), facts),
    )
    assert answers.rows["rule", "agrees"].rows() == [(rule, agrees)]
    assert agreement.rows.filter(call=call)[f"rule_{rule.lower()}"].item() == 1
    assert agreement.rows.drop("call").to_numpy().sum() == 1
