"""Remake the bundled models: python -m recipes.models DATA_DIR WORK_DIR

WORK_DIR receives the feature tables, the labels and each training's plots and metrics.
"""

import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from gust_models.files.tables import Table, write_rows
from gust_models.forest.model import HUMAN_MODEL, MODEL_FILE, MOUSE_MODEL, bundled_model
from gust_models.methods import DEFAULT, METHODS, PAPER
from gust_models.selection.tables import FEATURES
from gust_models.workflow.training import LabelledFiles, train_files
from gust_models.workflow.transfer import describe_transfer, transfer_files
from recipes.cohorts import (
    TCGA,
    annotated_cohort,
    features_of,
    human_cohorts,
    in_processes,
    training_tables,
)
from recipes.dense_cohorts import SIMULATED, dense_passengers
from recipes.labels import tcga_labels


def write_training_set(data: Path, folder: Path) -> LabelledFiles:
    """COHORT.0.tsv is the whole cohort, and higher numbers are samples of it."""
    folder.mkdir(parents=True, exist_ok=True)
    cohorts = human_cohorts(data, TCGA)
    tables = dict(zip(cohorts, in_processes(_tables, [*cohorts.values()], "Cohorts"), strict=True))
    tables[SIMULATED] = dense_passengers()
    paths = [path for name in tables for path in _write_numbered(tables[name], folder / name)]
    write_rows(tcga_labels(data, list(cohorts)), folder / "labels.tsv")
    return LabelledFiles(paths, folder / "labels.tsv")


def _tables(path: Path) -> list[Table]:
    return list(training_tables(annotated_cohort(path, "human")))


def _write_numbered(tables: Iterable[Table], stem: Path) -> Iterator[Path]:
    for number, table in enumerate(tables):
        FEATURES.write(table, path := stem.with_suffix(f".{number}.tsv"))
        yield path


def remake_models(data: Path, work: Path) -> None:
    training_sets = {
        PAPER: LabelledFiles([data / "published" / "human_benchmark.tsv"]),
        DEFAULT: write_training_set(data, work / "tcga"),
    }
    for method in METHODS.values():
        human, mouse = (work / f"{name}.{method}" for name in (HUMAN_MODEL, MOUSE_MODEL))
        print(train_files(training_sets[method], human).tracking)
        shutil.copy(human / MODEL_FILE, bundled_model(HUMAN_MODEL, method))
        # The one mouse cohort at hand that needs no stand-in sequence to be annotated.
        target = annotated_cohort(data / "cohorts" / "mouse" / "mmBRCA.maf.gz", "mouse", method)
        features = work / f"mmBRCA.{method}.tsv"
        FEATURES.write(features_of(target), features)
        model, tracking = transfer_files([features], mouse)
        print(describe_transfer(model), tracking)
        shutil.copy(mouse / MODEL_FILE, bundled_model(MOUSE_MODEL, method))


if __name__ == "__main__":
    remake_models(*map(Path, sys.argv[1:3]))
