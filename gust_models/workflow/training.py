"""The train-human and evaluate steps on files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from gust_models.errors import UsageError
from gust_models.files.outputs import staged_folder
from gust_models.files.tables import write_rows
from gust_models.forest.model import MODEL_FILE, load_model, save_model
from gust_models.methods import TrainOptions
from gust_models.plots.style import save_figures
from gust_models.plots.training import distance_figure, importance_figure, roc_figure
from gust_models.selection.tables import FEATURES
from gust_models.tracking import Run, record
from gust_models.training.labels import Labelled, label_features, read_labelled_rows, read_labels
from gust_models.training.metrics import roc_curves
from gust_models.training.train import Trained, evaluate, train
from gust_models.workflow.records import artifacts, input_hashes, model_run, write_metrics

EVALUATION_EXPERIMENT = "gust-evaluation"


@dataclass(frozen=True)
class LabelledFiles:
    """Feature tables with `labels`, or rows that carry their own. `cohorts` name the tables."""

    tables: Sequence[Path]
    labels: Path | None = None
    cohorts: Sequence[str] = ()

    @property
    def paths(self) -> list[Path]:
        return [*self.tables, *([self.labels] if self.labels else [])]

    def read(self) -> Labelled:
        if self.labels is None:
            return read_labelled_rows(self.tables)
        cohorts = self.cohorts or [_cohort_name(path) for path in self.tables]
        if len(cohorts) != len(self.tables):
            raise UsageError("give --cohort once for each feature table, or not at all")
        tables = list(zip(cohorts, map(FEATURES.read, self.tables), strict=True))
        return label_features(tables, read_labels(self.labels))


@dataclass(frozen=True)
class Outcome:
    metrics: dict[str, float]
    unused_labels: int
    tracking: str | None


def train_files(
    given: LabelledFiles, out: Path, options: TrainOptions | None = None, tracking: bool = True
) -> Outcome:
    with staged_folder(out, "train-human", given.paths) as stage:
        labelled = given.read()
        trained = train(labelled, options or TrainOptions(), input_hashes(given.paths))
        _write_training(trained, stage)
        _write_scores(trained.model.provenance.metrics, labelled, stage)
        files = artifacts(stage, out)
    recorded = record(model_run(trained.model, files, given.paths)) if tracking else None
    return Outcome(trained.model.provenance.metrics, len(labelled.problems), recorded)


def evaluate_files(
    location: str, given: LabelledFiles, name: str, out: Path, tracking: bool = True
) -> Outcome:
    """Score a model on a set of labelled genes, which MLflow knows by `name` and by its hash."""
    with staged_folder(out, "evaluate", [*given.paths, Path(location)]) as stage:
        labelled, model = given.read(), load_model(location)
        metrics = evaluate(model, labelled)
        _write_scores(metrics, labelled, stage)
        files = artifacts(stage, out)
    params = {"evaluation_set": name, "model": location, "model_id": model.id}
    run = Run(
        name=EVALUATION_EXPERIMENT,
        title=f"{model.provenance.name} {model.id} on {name}",
        params=params,
        metrics=metrics,
        files=files,
        inputs=given.paths,
    )
    return Outcome(metrics, len(labelled.problems), record(run) if tracking else None)


def _cohort_name(path: Path) -> str:
    """BRCA for both BRCA/features.tsv and BRCA.features.tsv."""
    stem = path.name.partition(".")[0]
    return path.resolve().parent.name.partition(".")[0] if stem == "features" else stem


def _write_scores(metrics: dict[str, float], labelled: Labelled, folder: Path) -> None:
    write_metrics(metrics, folder)
    write_rows(labelled.problems, folder / "unused_labels.tsv")


def _write_training(trained: Trained, folder: Path) -> None:
    validation = trained.validation
    save_model(trained.model, folder / MODEL_FILE)
    importances = pl.DataFrame(
        list(validation.importances.items()), ["feature", "importance"], orient="row"
    )
    write_rows(importances.sort("importance", descending=True), folder / "importance.tsv")
    splits = validation.splits.select("impurity", "distance", "genes").to_numpy().T
    figures = {
        "roc": roc_figure(
            roc_curves(validation.probabilities, validation.roles),
            "Held out, each against the rest",
        ),
        "importance": importance_figure(validation.importances, "Mean decrease in Gini impurity"),
        "distance_impurity": distance_figure(*splits),
    }
    save_figures(figures, folder)
