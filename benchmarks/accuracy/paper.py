"""The published method against the authors' own results."""

from pathlib import Path

import numpy as np
import polars as pl

from gust_models.methods import PAPER, TrainOptions
from gust_models.training.labels import read_labelled_rows
from gust_models.training.train import train
from gust_models.workflow.options import RunOptions
from gust_models.workflow.run import run

_SEEDS = 5


def measure(data: Path, work: Path) -> pl.DataFrame:
    rows = read_labelled_rows([data / "published" / "human_benchmark.tsv"])
    runs = [train(rows, TrainOptions(seed=seed)).model.provenance.metrics for seed in range(_SEEDS)]
    names = [name for name in runs[0] if name.startswith(("accuracy", "auc", "distance"))]
    figures = {name: np.mean([metrics[name] for metrics in runs]) for name in names}
    cohorts = {"ACC": "other/ACC.gdc.GRCh38.maf.gz", "mmBRCA": "mouse/mmBRCA.maf.gz"}
    for name, path in cohorts.items():
        options = RunOptions(
            method=PAPER.name, transfer=name != "ACC", report=False, tracking=False
        )
        ours = (
            run([data / "cohorts" / path], work / f"{name}.paper", options).cohorts[""].genes.rows
        )
        theirs = pl.read_csv(
            data / "published" / f"{name}.predictions.tsv", separator="\t", infer_schema=False
        )
        same = theirs.join(ours, on=["gene_id", "call"], how="semi")
        figures[f"{name}: share of the authors' {len(theirs)} calls"] = len(same) / len(theirs)
    return pl.DataFrame({"figure": list(figures), "value": list(figures.values())})
