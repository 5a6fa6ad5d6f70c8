"""Real human cohorts, whole and in draws of 25 tumours, each left out of what scores it."""

from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.accuracy.common import cohort_folds, without
from benchmarks.accuracy.scoring import Truth
from gust_models.calling.predict import predict
from gust_models.calling.tables import GENES
from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.methods import TrainOptions
from gust_models.progress import progress
from gust_models.training.train import train
from recipes.cohorts import OTHER, TCGA, annotated_cohort, features_of, human_cohorts, in_processes
from recipes.models import write_training_set

FOLDS, DRAWS, DRAW_SIZE = 6, 2, 25
# Each model calibrates itself on folds of its own training rows.
_OPTIONS = TrainOptions(trees=100, folds=3)


def measure(data: Path, work: Path) -> pl.DataFrame:
    labelled = write_training_set(data, work / "tcga").read()
    folds = cohort_folds(labelled, FOLDS)
    fold_of_row = pl.col("cohort").replace_strict(folds, default=-1)
    models = [
        train(without(labelled, fold_of_row == fold), _OPTIONS).model
        for fold in progress(range(FOLDS + 1), "Training")
    ]
    results: dict[str, dict[str, pl.DataFrame]] = {"tcga": {}, "other": {}, "draws": {}}
    for name, folder in (("tcga", TCGA), ("other", OTHER)):
        paths = human_cohorts(data, folder)
        for cohort, tables in zip(
            paths, in_processes(_tables, [*paths.values()], name), strict=True
        ):
            for number, features in enumerate(tables):
                part, result = ("draws", f"{cohort}.{number}") if number else (name, cohort)
                genes = predict(features, models[folds.get(cohort, FOLDS)])
                (out := work / "held_out" / part / result).mkdir(parents=True, exist_ok=True)
                GENES.write(genes, out / "genes.tsv")
                results[part][result] = genes.rows
    truth = Truth(data / "scoring")
    return pl.DataFrame({"set": name, **truth.scores(genes)} for name, genes in results.items())


def _tables(path: Path) -> list[Table]:
    """The whole cohort's features, then its draws'."""
    try:
        annotated = annotated_cohort(path, "human")
    except GustError as error:
        print(f"Refused {path.name}: {str(error).splitlines()[0][:80]}")
        return []
    rng, samples = np.random.default_rng(25), annotated.samples["sample"].to_numpy()
    draws = DRAWS if len(samples) > DRAW_SIZE else 0
    parts = [annotated.subset(rng.choice(samples, DRAW_SIZE, replace=False)) for _ in range(draws)]
    return [features_of(part) for part in (annotated, *parts)]
