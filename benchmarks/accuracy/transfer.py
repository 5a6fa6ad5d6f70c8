"""Each kind of transfer, scored on labelled targets that look like mouse studies."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.accuracy.common import cohort_folds, stand_in_reference, training_set, without
from benchmarks.accuracy.simulations import simulated_features, varied_scenario
from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.annotated import Annotated
from gust_models.annotation.options import InputOptions
from gust_models.files.tables import Table
from gust_models.forest.model import HUMAN_MODEL, Model, bundled_model, load_model
from gust_models.methods import DEFAULT, TrainOptions
from gust_models.progress import progress
from gust_models.tracking import Run, record
from gust_models.training.labels import Labelled, label_features, read_labels
from gust_models.training.train import evaluate, train
from gust_models.training.transfer import adapt
from gust_models.vocabulary import PG
from gust_models.workflow.training import EVALUATION_EXPERIMENT
from recipes.cohorts import TCGA, features_of, human_cohorts
from recipes.models import TRAINING_FOLDER

# The kinds that change the forest.
_KINDS = ("safe", "combined", "pruned", "shifted")
_COHORT_FOLDS = 3
_SIMULATION_SEEDS = range(300, 316)
_MOST_MUTATIONS = 60
# A neutral model that fits a species badly overstates or understates every tail.
_SHIFTS = {"none": 1.0, **{f"evidence x {factor}": factor for factor in (0.6, 1.6, 2.5)}}


def measure(data: Path, work: Path) -> pl.DataFrame:
    targets = {"cut-down TCGA": _human_targets(data, work), "simulated": _simulated(data, work)}
    errors = pl.DataFrame(
        {"targets": name, "shift": shift, **_errors(source, _shifted(target, factor))}
        for name, pairs in targets.items()
        for source, target in progress(pairs, name)
        for shift, factor in _SHIFTS.items()
    )
    table = errors.group_by("targets", "shift", maintain_order=True).sum()
    for row in table.iter_rows(named=True):
        for kind in ("source", *_KINDS):
            params = {"evaluation_set": row["targets"], "shift": row["shift"], "kind": kind}
            title = ", ".join(params.values())
            inputs = [work / TRAINING_FOLDER / "labels.tsv"]
            record(
                Run(EVALUATION_EXPERIMENT, title, None, params, {"errors": row[kind]}, (), inputs)
            )
    return table


def _errors(source: Model, target: Labelled) -> dict[str, int]:
    """Passengers called, drivers missed and wrong roles, together."""
    models = {"source": source}
    for kind in _KINDS:
        forest, _ = adapt(source.forests[0], [target.rows], DEFAULT, kind)
        models[kind] = replace(source, forests=(forest,))
    return {kind: int(evaluate(model, target)["errors"]) for kind, model in models.items()}


def _shifted(target: Labelled, factor: float) -> Labelled:
    return replace(target, rows=target.rows.with_columns(pl.col("^evidence_.*$") * factor))


def _human_targets(data: Path, work: Path) -> Iterator[tuple[Model, Labelled]]:
    """Each with a source forest that did not see its cohort."""
    labelled, labels = training_set(work), read_labels(work / TRAINING_FOLDER / "labels.tsv")
    folds = cohort_folds(labelled, _COHORT_FOLDS)
    fold_of_row = pl.col("cohort").replace_strict(folds, default=-1)
    sources = [
        train(without(labelled, fold_of_row == fold), TrainOptions(trees=100, folds=3)).model
        for fold in range(_COHORT_FOLDS)
    ]
    rng = np.random.default_rng(1)
    for cohort, path in human_cohorts(data, TCGA).items():
        annotated = annotate_inputs(path, InputOptions("human", atlas=None))
        target = label_features([(cohort, _like_a_mouse_study(annotated, rng))], labels)
        yield sources[folds[cohort]], target


def _like_a_mouse_study(annotated: Annotated, rng: np.random.Generator) -> Table:
    """20 to 100 tumours, from among the quiet ones."""
    burdens = annotated.mutations["sample"].value_counts().sort("count", "sample")
    quiet = burdens.filter((pl.col("count") <= _MOST_MUTATIONS) | (pl.row_index() < 20))["sample"]
    size = min(len(quiet), rng.integers(20, 101))
    return features_of(annotated.subset(rng.choice(quiet.to_numpy(), size, replace=False)))


def _simulated(data: Path, work: Path) -> Iterator[tuple[Model, Labelled]]:
    source, reference = (
        load_model(bundled_model(HUMAN_MODEL, DEFAULT)),
        stand_in_reference(data, work),
    )
    scenarios = [varied_scenario(seed, 3, most_tumours=100) for seed in _SIMULATION_SEEDS]
    scenarios = [replace(s, burden=min(s.burden, _MOST_MUTATIONS)) for s in scenarios]
    for _, features, truth in simulated_features(scenarios, reference, (reference,)):
        rows = features.rows.join(truth.select("gene_id", "role"), on="gene_id", how="left")
        rows = rows.with_columns(pl.col("role").fill_null(PG), table=0)
        yield source, Labelled(rows, DEFAULT, features.facts["feature_version"])
