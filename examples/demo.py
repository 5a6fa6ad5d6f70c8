"""GUST from end to end on SIMULATED tumours: python examples/demo.py DIR

It trains two human models on cohorts with planted drivers, adapts each to a "mouse" cohort, finds
that cohort's drivers, and compares them with the truth. Each step is a command that you can type.
"""

import os
import shlex
import sys
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

import polars as pl

from gust_tools.cli import main

TRAINING_COHORTS = {"skin": "ultraviolet", "lung": "tobacco", "colon": "ageing"}
STORE = "mlflow.db"


def gust(command: str) -> None:
    print(f"  gust {command}", flush=True)
    with redirect_stdout(StringIO()):
        status = main(shlex.split(command))
    if status:
        sys.exit(status)


def read(path: str) -> pl.DataFrame:
    return pl.read_csv(path, separator="\t", comment_prefix="#", infer_schema=False)


def train_human_models() -> None:
    print("\n1. Three labelled cohorts, and two human models")
    # One made-up genome serves every cohort, as one real genome would.
    gust("simulate --out genome")
    for seed, (cohort, spectrum) in enumerate(TRAINING_COHORTS.items(), 1):
        scenario = f"--spectrum {spectrum} --oncogenes 15 --suppressors 15 --seed {seed}"
        gust(f"simulate --reference genome/simulated.ref {scenario} --out {cohort}")
        gust(f"run {calls_of(cohort)} --no-report --out {cohort}")
    labels = pl.concat(
        read(f"{cohort}/truth.tsv").select("gene", "role", cohort=pl.lit(cohort))
        for cohort in TRAINING_COHORTS
    )
    labels.write_csv("labels.tsv", separator="\t")
    options = "--labels labels.tsv --folds 5"
    gust(f"train-human skin/features.tsv {options} --trees 20 --out human-1")
    tables = " ".join(f"{cohort}/features.tsv" for cohort in TRAINING_COHORTS)
    gust(f"train-human {tables} {options} --trees 100 --out human-2")


def find_mouse_drivers() -> None:
    print("\n2. An unlabelled cohort, and two mouse models adapted to it")
    gust("simulate --reference genome/simulated.ref --spectrum dmba --seed 4 --out mouse")
    gust(f"run {calls_of('mouse')} --no-report --out mouse")
    for version, kind in enumerate(("combined", "safe"), 1):
        source = f"--model models:/gust-human/{version}"
        gust(f"transfer-mouse mouse/features.tsv {source} --kind {kind} --out mouse-{version}")
    gust(f"run {calls_of('mouse')} --model models:/gust-mouse@newest --out results")


def calls_of(cohort: str) -> str:
    return f"{cohort}/simulated.maf --reference genome/simulated.ref"


def compare_with_truth() -> None:
    planted = read("mouse/truth.tsv").select("gene", planted="role")
    genes = read("results/genes.tsv").join(planted, on="gene", how="full", coalesce=True)
    is_called = pl.col("call").is_in(["OG", "TSG"])
    shown = genes.filter(is_called | pl.col("planted").is_not_null()).sort("planted", "gene")
    print(f"\n3. Drivers in the SIMULATED cohort\n  {'gene':12}{'planted':9}{'called':14}why")
    for gene, role, call, why in shown.select("gene", "planted", "call", "reason").rows():
        print(f"  {gene:12}{role or '-':9}{call or '-':14}{why or 'no mutation'}")
    right = len(shown.filter(pl.col("call") == pl.col("planted")))
    print(
        f"Found {right} of {len(planted)} planted drivers in their right role, and called "
        f"{shown['planted'].null_count()} other genes."
    )


def demo(folder: Path) -> None:
    print(f"GUST demo, in {folder}. All data are SIMULATED: no real tumour is behind them.")
    folder.mkdir(parents=True, exist_ok=True)
    # Models of made-up data must never reach the lab's own registry.
    store = os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{folder.resolve() / STORE}"
    with chdir(folder):
        train_human_models()
        find_mouse_drivers()
        compare_with_truth()
    server = [str(Path(sys.executable).with_name("mlflow")), "server", "--backend-store-uri", store]
    print(
        f"\nThe report is {folder / 'results' / 'report.html'}.\n"
        "To compare the model versions, run this and open http://127.0.0.1:5000/#/models\n"
        "  MLFLOW_DISABLE_TELEMETRY=true MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false \\\n"
        f"    {shlex.join(server)} --workers 1"
    )


if __name__ == "__main__":
    demo(Path(sys.argv[1]))
