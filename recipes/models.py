"""Remake the bundled models and atlas: python -m recipes.models DATA_DIR WORK_DIR

WORK_DIR receives the feature tables, the labels and each training's plots and metrics.
"""

import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.options import InputOptions
from gust_models.atlas.atlas import BUNDLED_FILE, save_atlas
from gust_models.files.tables import Table, write_rows
from gust_models.forest.model import HUMAN_MODEL, MODEL_FILE, MOUSE_MODEL, bundled_model
from gust_models.genes.table import table_path
from gust_models.methods import DEFAULT, METHODS, PAPER
from gust_models.selection.tables import FEATURES
from gust_models.workflow.atlas import record_atlas
from gust_models.workflow.training import HELD_OUT_FILE, LabelledFiles, train_files
from gust_models.workflow.transfer import describe_transfer, transfer_files
from recipes.atlas import calibrated_atlas, swiss_prot, with_domains
from recipes.cohorts import Sample, features_of, training_samples
from recipes.dense_cohorts import SIMULATED, dense_passengers
from recipes.labels import cohort_labels, literature_roles

TRAINING_FOLDER = "training"


def training_tables(samples: Mapping[str, list[Sample]]) -> dict[str, list[Table]]:
    tables = {name: [sample.features for sample in parts] for name, parts in samples.items()}
    return {**tables, SIMULATED: dense_passengers()}


def remake_models(data: Path, work: Path) -> None:
    literature_roles(data).write_parquet(table_path("human", "roles"))
    samples = training_samples(data)
    labels, folder, paths = cohort_labels(data, list(samples)), work / TRAINING_FOLDER, []
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    write_rows(labels, folder / "labels.tsv")
    # COHORT.0.tsv is the whole cohort, and higher numbers are samples of it.
    for name, tables in training_tables(samples).items():
        for number, table in enumerate(tables):
            paths.append(folder / f"{name}.{number}.tsv")
            FEATURES.write(table, paths[-1])
    training_sets = {
        PAPER: LabelledFiles([data / "published" / "human_benchmark.tsv"]),
        DEFAULT: LabelledFiles(paths, folder / "labels.tsv"),
    }
    for method, given in training_sets.items():
        print(train_files(given, out := work / f"{HUMAN_MODEL}.{method}").tracking)
        shutil.copy(out / MODEL_FILE, bundled_model(HUMAN_MODEL, method))
    scores = pl.read_csv(
        work / f"{HUMAN_MODEL}.{DEFAULT}" / HELD_OUT_FILE, separator="\t", infer_schema_length=None
    )
    atlas = with_domains(calibrated_atlas(samples, scores, labels, swiss_prot(data)), data)
    save_atlas(atlas, BUNDLED_FILE)
    print(record_atlas(atlas, BUNDLED_FILE), dict(atlas.weights))
    for name in METHODS:
        # The one mouse cohort at hand that needs no stand-in sequence to be annotated.
        calls = data / "cohorts" / "mouse" / "mmBRCA.maf.gz"
        features = work / f"mmBRCA.{name}.tsv"
        FEATURES.write(features_of(annotate_inputs(calls, InputOptions("mouse"), name)), features)
        model, tracking = transfer_files([features], out := work / f"{MOUSE_MODEL}.{name}")
        print(describe_transfer(model), tracking)
        shutil.copy(out / MODEL_FILE, bundled_model(MOUSE_MODEL, name))


if __name__ == "__main__":
    remake_models(*map(Path, sys.argv[1:3]))
