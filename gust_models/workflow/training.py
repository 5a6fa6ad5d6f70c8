"""The train-human and evaluate steps on files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from gust_models.errors import UsageError
from gust_models.files.outputs import staged_folder
from gust_models.files.quoting import first_few
from gust_models.files.tables import Table, write_rows
from gust_models.forest.model import BUNDLED_PREFIX, MODEL_FILE, load_model, save_model
from gust_models.methods import PAPER, TrainOptions
from gust_models.plots.style import save_figures
from gust_models.plots.training import distance_figure, importance_figure, roc_figure
from gust_models.screening.tables import same_cohort
from gust_models.selection.tables import FEATURES
from gust_models.tracking import Run, Scored, record
from gust_models.training.labels import Labelled, label_features, read_labelled_rows, read_labels
from gust_models.training.metrics import roc_curves
from gust_models.training.train import Trained, evaluate, seen_in_training, train
from gust_models.vocabulary import PG
from gust_models.workflow.records import artifacts, input_hashes, model_run, write_metrics

EVALUATION_EXPERIMENT = "gust-evaluation"
HELD_OUT_FILE = "held_out.tsv"
_NAMED = 5


@dataclass(frozen=True)
class LabelledFiles:
    """Feature tables with `labels`, or rows that carry their own. `cohorts` name the tables."""

    tables: Sequence[Path]
    labels: Path | None = None
    cohorts: Sequence[str] = ()

    @property
    def paths(self) -> list[Path]:
        return [*self.tables, *([self.labels] if self.labels else [])]

    def named_tables(self) -> list[tuple[str, Table]]:
        if self.labels is None:
            return []
        cohorts = self.cohorts or [_cohort_name(path) for path in self.tables]
        if len(cohorts) != len(self.tables):
            raise UsageError("give --cohort once for each feature table, or not at all")
        return list(zip(cohorts, map(FEATURES.read, self.tables), strict=True))

    def labelled(self, tables: list[tuple[str, Table]], own: Sequence[str] = ()) -> Labelled:
        if self.labels is None:
            return read_labelled_rows(self.tables)
        return label_features(tables, read_labels(self.labels), own)

    def read(self) -> Labelled:
        return self.labelled(self.named_tables())


@dataclass(frozen=True)
class Outcome:
    metrics: dict[str, float]
    unused_labels: int
    tracking: str | None
    notes: list[str]


def train_files(
    given: LabelledFiles, out: Path, options: TrainOptions | None = None, tracking: bool = True
) -> Outcome:
    options = options or TrainOptions()
    with staged_folder(out, "train-human", given.paths) as stage:
        tables = given.named_tables()
        labelled = given.labelled(tables, options.features)
        trained = train(labelled, options, input_hashes(given.paths))
        _write_training(trained, stage)
        _write_scores(trained.model.provenance.metrics, labelled, stage)
        files = artifacts(stage, out)
    recorded = record(model_run(trained.model, files, given.paths)) if tracking else None
    notes = training_notes(tables, labelled, options.features)
    return Outcome(trained.model.provenance.metrics, len(labelled.problems), recorded, notes)


def evaluate_files(
    location: str, given: LabelledFiles, name: str, out: Path, tracking: bool = True
) -> Outcome:
    """Score a model on a set of labelled genes, which MLflow knows by `name` and by its hash."""
    with staged_folder(out, "evaluate", [*given.paths, Path(location)]) as stage:
        tables = given.named_tables()
        model = load_model(location, same_cohort(tables[0][1])["method"] if tables else PAPER)
        labelled = given.labelled(tables, model.own_features)
        seen = seen_in_training(model, labelled, input_hashes(given.tables))
        metrics = evaluate(model, labelled) | {"seen_in_training": len(seen)}
        _write_scores(metrics, labelled, stage)
        files = artifacts(stage, out)
    run = Run(
        name=EVALUATION_EXPERIMENT,
        title=f"{'/'.join(Path(location).parts[-2:])} on {name}",
        params={"evaluation_set": name, "model": location, "model_id": model.id},
        metrics=metrics,
        files=files,
        inputs=given.paths,
    )
    scored = Scored(model_run(model), model.version, name, location.startswith(BUNDLED_PREFIX))
    recorded = record(run, scored) if tracking else None
    return Outcome(metrics, len(labelled.problems), recorded, overlap_notes(seen))


def training_notes(
    tables: Sequence[tuple[str, Table]], labelled: Labelled, own: Sequence[str]
) -> list[str]:
    """On added columns that were not asked for, and on features that only restate the labels."""
    added = {name for _, table in tables for name in table.rows.columns} - {*FEATURES.schema, *own}
    notes = [
        f"The column '{name}' was not used; name it as a feature if it is one."
        for name in sorted(added)
    ]
    known = labelled.rows.drop_nulls("role")
    for name in own:
        drivers, passengers = (
            known[name].filter(known["role"].eq(PG) == pg) for pg in (False, True)
        )
        if drivers.min() > passengers.max() or drivers.max() < passengers.min():  # type: ignore[operator]
            notes.append(f"Warning: '{name}' alone tells every driver. Does it restate the labels?")
    return notes


def overlap_notes(seen: Sequence[str]) -> list[str]:
    if not seen:
        return []
    return [
        f"Warning: the model's training included {first_few(list(seen), _NAMED)} (the same data, "
        "or a cohort of that name), so these scores flatter it."
    ]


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
    write_rows(validation.held_out, folder / HELD_OUT_FILE)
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
