"""The papers' two cohorts against the authors' own results."""

import json

import polars as pl
import pytest

from tests.commands.builders import (
    QUICK,
    ROOT,
    STEP_TABLES,
    contents,
    execute,
    read,
    run_steps,
    succeed,
)


def agreement(published, genes):
    calls = read(published).join(read(genes), on="gene_id", how="left", suffix="_ours")
    return calls["call"].eq_missing(calls["call_ours"]).sum(), len(calls)


def calls_of(genes, *symbols):
    calls = dict(read(genes)["gene", "call"].rows())
    return [calls[symbol] for symbol in symbols]


def test_adrenocortical_carcinoma(gust, shared, tmp_path, record_property):
    maf = shared / "cohorts/other/ACC.gdc.GRCh38.maf.gz"
    gust("run", maf, "--species", "human", "--method", "paper", *QUICK, "--out", "acc")
    outliers = read(shared / "published/ACC.samples.tsv").filter(outlier="hyper")["sample"]
    summary = json.loads((tmp_path / "acc/summary.json").read_text())
    assert len(outliers) == 5 and sorted(summary["dropped_tumours"]) == sorted(outliers)
    assert calls_of("acc/genes.tsv", "CTNNB1", "TP53", "MEN1", "NF1") == ["OG", *["TSG"] * 3]
    same, genes = agreement(shared / "published/ACC.predictions.tsv", "acc/genes.tsv")
    record_property("measured", f"{same} of {genes}")
    assert genes == 29 and same >= 27


@pytest.fixture(scope="module")
def mammary(shared, tmp_path_factory):
    inputs = (shared / "cohorts/mouse/mmBRCA.maf.gz", "--species", "mouse")
    out = tmp_path_factory.mktemp("mmBRCA")
    succeed("run", *inputs, "--method", "paper", "--transfer", *QUICK, "--out", out)
    return inputs, out


def test_mouse_mammary_tumours(shared, mammary, record_property):
    genes = mammary[1] / "genes.tsv"
    assert calls_of(genes, "Foxn2", "Calr", "Erbb2") == ["TSG", "TSG", "PG"]
    same, total = agreement(shared / "published/mmBRCA.predictions.tsv", genes)
    record_property("measured", f"{same} of {total}")
    assert same / total >= 0.9


def test_the_eight_executables_give_the_tables_of_one_run(shared, mammary, tmp_path):
    def run(command, *arguments):
        execute(f"gust-{command}", *arguments, cwd=tmp_path)

    inputs, expected = mammary
    run("train-human", shared / "published/human_benchmark.tsv", "--no-tracking", "--out", "human")
    run_steps(run, inputs, tmp_path / "steps", "paper", ["--model", "human/model.skops"])
    assert contents(tmp_path / "steps", STEP_TABLES) == contents(expected, STEP_TABLES)


def test_mlflow_run_gives_the_tables_of_one_run(mammary, tmp_path):
    (maf, *_), expected = mammary
    given = {"input": maf, "species": "mouse", "method": "paper", "out": tmp_path / "out"}
    words = [f"-P{name}={value}" for name, value in given.items()]
    command = ("mlflow", "run", ROOT, "--env-manager=local", "-Poptions=--transfer --no-report")
    out, _ = execute(*command, *words, cwd=tmp_path)
    assert "Recorded gust-mouse version 1" in out
    assert contents(tmp_path / "out", STEP_TABLES) == contents(expected, STEP_TABLES)


def test_no_row_of_a_real_cohort_is_lost(mammary):
    (maf, *_), out = mammary
    rows = json.loads((out / "summary.json").read_text())["rows"]
    assert rows == {
        "read": len(pl.read_csv(maf, separator="\t", infer_schema=False)),
        "kept": len(read(out / "mutations.tsv")),
        "set_aside": len(read(out / "set_aside.tsv")),
    }
    assert rows["read"] == rows["kept"] + rows["set_aside"]
