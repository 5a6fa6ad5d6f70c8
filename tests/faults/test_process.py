"""Pipes, locales, tiny cohorts and failures inside libraries."""

import os
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from tests.commands.builders import QUICK, drivers, execute, finish, read, saved, start
from tests.faults.builders import step_reading

SAMPLE, KIND = pl.col("Tumor_Sample_Barcode"), pl.col("Consequence")
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_a_summary_that_nobody_reads(cohort, tmp_path):
    process = start("gust", "annotate", *cohort.inputs, "--out", tmp_path)
    process.stdout.close()
    assert finish(process)[1] == ""
    assert (tmp_path / "mutations.tsv").read_bytes() == cohort.table("mutations").read_bytes()


def test_a_table_goes_through_pipes(cohort):
    command = ("gust", *step_reading(cohort, "mutations", "/dev/stdin")[:-1], "/dev/stdout")
    with start("cat", cohort.table("mutations")) as source:
        out, err = execute(*command, stdin=source.stdout)
    assert out == cohort.table("selection").read_text() and "Estimated" in err
    with cohort.table("mutations").open() as source:
        process = start(*command, stdin=source)
    process.stdout.close()
    assert finish(process, 141)[1] == ""


def test_names_that_the_locale_cannot_spell(gust, cohort):
    name = saved(cohort.calls.with_columns(SAMPLE + "é", pl.col("Hugo_Symbol") + "β"), "größe.maf")
    run = ("run", name, "--species", "simulated", "--no-tracking", "--out")
    out, _ = execute("gust", *run, "résultats", env=ASCII_LOCALE)
    gust(*run, "expected", "--no-report")
    assert "\\u03b2" in out and read("résultats/genes.tsv").equals(read("expected/genes.tsv"))


def test_a_file_name_that_is_not_utf_8(gust, cohort):
    name = os.fsdecode("größe.maf".encode("latin-1"))
    try:
        saved(cohort.calls, name)
    except OSError:
        pytest.skip("this file system has only UTF-8 names")
    execute("gust", "run", name, *cohort.reference, "--no-tracking", "--out", f"{name}.out")
    assert read(Path(f"{name}.out/genes.tsv").read_bytes()).equals(read(cohort.table("genes")))


TINY = {
    "one tumour": lambda calls: calls.filter(SAMPLE.first() == SAMPLE),
    "one mutation": lambda calls: calls.filter(KIND == "missense_variant").head(1),
    "one silent mutation": lambda calls: calls.filter(KIND == "synonymous_variant").head(1),
    "one indel": lambda calls: calls.filter(KIND == "frameshift_variant").head(1),
    "only indels": lambda calls: calls.filter(KIND == "frameshift_variant"),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("kind", TINY)
def test_a_tiny_cohort_gives_a_result_and_no_false_driver(gust, cohort, kind, method):
    name = saved(TINY[kind](cohort.calls), "tiny.maf")
    for source in (cohort.reference, ("--species", "simulated")):
        assert not gust("run", name, *source, "--method", method, *QUICK, "--out", "out").err
        assert len(read("out/genes.tsv"))
        assert drivers("out/genes.tsv").items() <= cohort.truth.items()


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (pl.exceptions.ComputeError("no\nsecond line"), "unexpected ComputeError: no. "),
        (pl.exceptions.PanicException("in \x1b[2J Rust"), "unexpected PanicException: in ?[2J"),
        (np.linalg.LinAlgError("singular"), "--debug shows where"),
        (MemoryError(), "out of memory"),
    ],
)
def test_a_failure_inside_a_library_is_one_line(gust, cohort, monkeypatch, failure, message):
    def fail(*_):
        raise failure

    monkeypatch.setattr("gust_models.selection.estimate.fit_selection", fail)
    run = ("run", *cohort.inputs, *QUICK, "--out", "out")
    (line,) = gust(*run, status=1).err.splitlines()
    assert message in line and not Path("out").exists()
    with pytest.raises(type(failure)):
        gust(*run, "--debug")
