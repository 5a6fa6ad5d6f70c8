"""A small simulated cohort with its results, and commands as real processes."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import pytest

from gust_models.files.tables import write_rows
from gust_tools.cli import main

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
QUICK = ("--no-report", "--no-tracking")
STEP_TABLES = (
    "mutations.tsv",
    "sites.tsv",
    "tumours.tsv",
    "set_aside.tsv",
    "selection.tsv",
    "features.tsv",
    "genes.tsv",
    "rule_20_20.tsv",
    "agreement_20_20.tsv",
    "driver_mutations.tsv",
    "tumour_drivers.tsv",
    "associations.tsv",
    "pairs.tsv",
)


@dataclass(frozen=True)
class Cohort:
    """The simulator's files, and `gust run`'s results in a folder for each method."""

    folder: Path

    @property
    def reference(self):
        return ("--reference", self.folder / "simulated.ref")

    @property
    def inputs(self):
        return (self.folder / "simulated.maf", *self.reference)

    @property
    def calls(self):
        return read(self.folder / "simulated.maf", infer_schema=False)

    @property
    def truth(self):
        return dict(read(self.folder / "truth.tsv")["gene", "role"].rows())

    def table(self, name, method="default"):
        return self.folder / method / f"{name}.tsv"


@pytest.fixture(scope="session")
def cohort(tmp_path_factory):
    made = Cohort(tmp_path_factory.mktemp("cohort"))
    succeed("simulate", "--genes", 1500, "--tumours", 100, "--burden", 30, "--out", made.folder)
    for method in ("default", "paper"):
        succeed("run", *made.inputs, "--method", method, *QUICK, "--out", made.folder / method)
    return made


def succeed(*argv):
    assert main([str(word) for word in argv]) == 0


def read(path, **options):
    options = {"infer_schema_length": None, **options}
    return pl.read_csv(path, separator="\t", comment_prefix="#", **options)


def drivers(genes):
    return dict(read(genes).filter(pl.col("call").is_in(["OG", "TSG"]))["gene", "call"].rows())


def saved(rows, name):
    write_rows(rows, Path(name))
    return name


def contents(folder, names=None):
    """Each file's bytes, hidden files included."""
    files = [folder / name for name in names] if names else Path(folder).rglob("*")
    return {str(path.relative_to(folder)): path.read_bytes() for path in files if path.is_file()}


def start(*argv, env=None, **options):
    """A process in GUST's environment, as a user's shell would start it."""
    ours = {k: v for k, v in os.environ.items() if not k.startswith(("MLFLOW_", "PYTHONUNBUF"))}
    ours["PATH"] = f"{BIN}{os.pathsep}{ours['PATH']}"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen(
        [str(word) for word in argv], env=ours | (env or {}), errors="replace", **options
    )


def finish(process, status=0):
    """Its output and its errors, once it has ended with `status` and no traceback."""
    out, err = process.communicate(timeout=300)
    assert process.returncode == status, err
    assert "Traceback" not in err
    return out, err


def execute(*argv, status=0, **options):
    return finish(start(*argv, **options), status)


def run_steps(run, inputs, out, method, transfer=None):
    """The single steps, each through `run`. `transfer` is None, or the options of that step."""
    steps = ("mutations", "sites", "tumours", "set-aside", "selection", "genes")
    tables = {name: out / f"{name.replace('-', '_')}.tsv" for name in steps}

    def given(*names):
        return [word for name in names for word in (f"--{name}", tables[name])]

    features, model = out / "features.tsv", []
    run("annotate", *inputs, "--method", method, "--out", out)
    run("estimate-selection", *given("mutations", "sites"), "--out", tables["selection"])
    run("featurize", *given("mutations", "sites", "selection"), "--out", features)
    if transfer is not None:
        run("transfer-mouse", features, *transfer, "--no-tracking", "--out", out / "transfer")
        model = ["--model", out / "transfer" / "model.skops"]
    run("predict", "--features", features, *model, "--out", tables["genes"])
    run("interpret", *given("genes", "mutations", "tumours", "set-aside"), "--out", out)
    run("compare-20-20", *given("genes", "mutations"), "--out", out)
