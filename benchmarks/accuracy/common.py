"""What several parts of the accuracy benchmark start from."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from gust_models.training.labels import Labelled
from gust_models.workflow.training import LabelledFiles
from recipes.dense_cohorts import SIMULATED
from recipes.models import TRAINING_FOLDER


def training_set(work: Path) -> Labelled:
    folder = work / TRAINING_FOLDER
    return LabelledFiles(sorted(folder.glob("*.?.tsv")), folder / "labels.tsv").read()


def cohort_folds(labelled: Labelled, count: int) -> dict[str, int]:
    """Of the real cohorts. Colon and rectum share their labels, so they are held out together."""
    cohorts = labelled.rows.filter(pl.col("cohort") != SIMULATED)["cohort"].unique().sort()
    units = cohorts.replace("READ", "COAD").rank("dense").to_numpy()
    return dict(zip(cohorts, np.remainder(units, count).tolist(), strict=True))


def without(labelled: Labelled, held_out: pl.Expr) -> Labelled:
    return replace(labelled, rows=labelled.rows.filter(~held_out))


def stand_in_reference(data: Path, work: Path) -> str:
    path, stem = work / "mm10.standin.ref", data / "reference" / "mm10.standin"
    if not path.exists():
        from gust_tools.cli import main

        sources = ["--annotation", f"{stem}.gtf.gz", "--cds", f"{stem}.cds.fa.gz"]
        if main(["build-reference", *sources, "--species", "mouse", "--out", str(path)]):
            raise SystemExit(1)
    return str(path)
