"""The forest on the human paper's own 533 rows."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from gust_models.methods import TrainOptions
from gust_models.training.labels import read_labelled_rows
from gust_models.training.train import train
from tests.commands.builders import read


@pytest.fixture(scope="module")
def benchmark(shared):
    return read_labelled_rows([shared / "published/human_benchmark.tsv"])


def test_cross_validation_reaches_the_papers_figures(benchmark, record_property):
    runs = [train(benchmark, TrainOptions(seed=seed)).model.provenance.metrics for seed in range(3)]
    accuracy, auc = (np.mean([run[name] for run in runs]) for name in ("accuracy", "auc"))
    record_property("measured", f"accuracy {accuracy:.4f}, AUC {auc:.4f}")
    assert round(accuracy, 2) >= 0.92 and round(auc, 2) >= 0.98
    assert all(run["distance_falls_share"] > 0.85 for run in runs)


def test_shuffled_labels_cannot_be_learnt(benchmark):
    shuffled = replace(benchmark, rows=benchmark.rows.with_columns(pl.col("role").shuffle(1)))
    metrics = train(shuffled, TrainOptions(trees=20, folds=5)).model.provenance.metrics
    assert metrics["auc"] < 0.58


def test_the_authors_rdata_files_hold_the_same_rows(gust, shared, benchmark):
    files = [shared / "published" / name for name in ("predictors.RData", "md.rf.RData")]
    rows = read_labelled_rows(files).rows
    assert rows["role"].to_list() == benchmark.rows["role"].to_list()
    features = [name for name, kind in benchmark.rows.schema.items() if kind == pl.Float64]
    assert len(features) == 10 and np.allclose(rows[features], benchmark.rows[features], atol=1e-4)
    gust("train-human", *files[::-1], "--trees", 30, "--folds", 3, "--no-tracking", "--out", "m")
    assert dict(read("m/metrics.tsv").rows())["accuracy"] > 0.89
    assert "md.rf.RData" in gust("train-human", files[0], "--out", "half", status=1).err
