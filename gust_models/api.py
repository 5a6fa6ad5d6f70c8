"""The library's front door: `from gust_models import api as gust`. See docs/python.md."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.options import InputOptions
from gust_models.atlas.atlas import Atlas, load_atlas
from gust_models.calling.predict import predict
from gust_models.calling.rule_20_20 import compare_20_20
from gust_models.calling.tables import GENES
from gust_models.comparison.compare import compare_cohorts
from gust_models.comparison.results import read_results
from gust_models.conservation.rates import read_rates, residue_rates
from gust_models.errors import GustError, UsageError
from gust_models.files.delimited import Frame
from gust_models.files.tables import Table
from gust_models.forest.model import Model, bundled_model, load_model, save_model
from gust_models.genes.names import resolve_names
from gust_models.genes.orthologues import read_orthologues
from gust_models.inputs.calls import as_paths, iter_calls, read_calls
from gust_models.inputs.options import ReadOptions
from gust_models.interpretation.interpret import interpret
from gust_models.methods import CallOptions, TrainOptions
from gust_models.plots.comparison import comparison_figures, hotspots_figure
from gust_models.plots.genes import qq_figure, selection_figure
from gust_models.plots.protein import protein_figures
from gust_models.plots.spectrum import spectrum_figure
from gust_models.plots.tumours import burden_figure, oncoplot_figure
from gust_models.reference.assemble import assemble_reference
from gust_models.reference.consequences import annotate_variants
from gust_models.reference.named import open_reference
from gust_models.reference.storage import save_reference
from gust_models.report.findings import read_findings
from gust_models.screening.cohort import build_cohort
from gust_models.screening.tables import MUTATIONS, SITES, same_cohort
from gust_models.selection.estimate import estimate_selection
from gust_models.selection.featurize import featurize
from gust_models.selection.tables import FEATURES, SELECTION
from gust_models.simulation.cohort import simulate
from gust_models.simulation.options import Scenario
from gust_models.training import train as training
from gust_models.training.labels import label_features, read_labels
from gust_models.training.transfer import transfer
from gust_models.workflow.atlas import build_atlas_files
from gust_models.workflow.options import RunOptions
from gust_models.workflow.run import Analysis, analyse, run
from gust_models.workflow.training import overlap_notes, training_notes

__all__ = [
    "FEATURES",
    "GENES",
    "MUTATIONS",
    "SELECTION",
    "SITES",
    "Analysis",
    "Atlas",
    "CallOptions",
    "GustError",
    "InputOptions",
    "Model",
    "ReadOptions",
    "RunOptions",
    "Scenario",
    "Table",
    "analyse",
    "annotate_inputs",
    "annotate_variants",
    "assemble_reference",
    "build_atlas",
    "build_cohort",
    "bundled_model",
    "burden_figure",
    "compare_20_20",
    "compare_cohorts",
    "comparison_figures",
    "estimate_selection",
    "evaluate",
    "featurize",
    "hotspots_figure",
    "interpret",
    "iter_calls",
    "load_atlas",
    "load_model",
    "oncoplot_figure",
    "open_reference",
    "predict",
    "protein_figures",
    "qq_figure",
    "read_calls",
    "read_findings",
    "read_orthologues",
    "read_rates",
    "read_results",
    "residue_rates",
    "resolve_names",
    "run",
    "save_model",
    "save_reference",
    "selection_figure",
    "simulate",
    "spectrum_figure",
    "train",
    "transfer",
]

# By name, which the labels' `cohort` refers to: an analysis, its feature table, or that file.
Cohorts = Mapping[str, Analysis | Table | str | Path]


def train(
    cohorts: Cohorts,
    labels: Frame | str | Path,
    features: Sequence[str] = (),
    *,
    trees: int = TrainOptions.trees,
    folds: int = TrainOptions.folds,
    seed: int = TrainOptions.seed,
) -> Model:
    """A model of `labels` (gene, role and, optionally, cohort) that also reads your `features`.

    Its cross-validated scores are in `model.provenance.metrics`.
    """
    own = (features,) if isinstance(features, str) else tuple(features)
    tables = _feature_tables(cohorts)
    labelled = label_features(tables, read_labels(labels), own)
    model = training.train(labelled, TrainOptions(trees, folds, seed, own)).model
    _warn(training_notes(tables, labelled, own))
    return model


def evaluate(
    model: Model | str | Path, cohorts: Cohorts, labels: Frame | str | Path
) -> dict[str, float]:
    """The metrics of `gust evaluate`. Warns if the model was trained on one of the cohorts."""
    tables = _feature_tables(cohorts)
    model = load_model(model, same_cohort(tables[0][1])["method"])
    labelled = label_features(tables, read_labels(labels), model.own_features)
    _warn(overlap_notes(training.seen_in_training(model, labelled, {})))
    return training.evaluate(model, labelled)


def build_atlas(
    results: str | Path | Sequence[str | Path],
    out: str | Path,
    *,
    add_to: str | Path | None = None,
    cancer_types: str | Path | None = None,
    proteins: str | Path | Sequence[str | Path] = (),
) -> Atlas:
    """As `gust build-atlas --no-tracking`: from folders of human results, written to `out`."""
    if not results:
        raise UsageError("give one or more folders that `gust run` wrote")
    base, types = str(add_to) if add_to else None, Path(cancer_types) if cancer_types else None
    fastas = as_paths(proteins) if proteins else []
    return build_atlas_files(as_paths(results), Path(out), base, types, fastas, tracking=False)[0]


def _feature_tables(cohorts: Cohorts) -> list[tuple[str, Table]]:
    def table(cohort: Analysis | Table | str | Path) -> Table:
        if isinstance(cohort, Analysis):
            return cohort.features
        return cohort if isinstance(cohort, Table) else FEATURES.read(cohort)

    if not isinstance(cohorts, Mapping) or not cohorts:
        raise UsageError("give the cohorts as a dictionary, such as {'LUAD': result}")
    return [(name, table(cohort)) for name, cohort in cohorts.items()]


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
