"""The gene-properties, train-ranker and rank-genes steps on files."""

from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from gust_models.files.estimators import save_estimator
from gust_models.files.outputs import staged_file, staged_folder
from gust_models.files.tables import Table, write_json, write_rows
from gust_models.genes.orthologues import read_orthologues
from gust_models.ranking.design import read_properties
from gust_models.ranking.options import REGISTERED_NAME, TrainOptions
from gust_models.ranking.properties import Sources, build_properties
from gust_models.ranking.rank import importances, rank_genes, term_weights
from gust_models.ranking.ranker import Ranker, load_ranker
from gust_models.ranking.tables import PROPERTIES, RANKING
from gust_models.tracking import Run, record, registered_file

if TYPE_CHECKING:
    from gust_models.ranking.train import Training

MODEL_FILE = "ranker.skops"


def gene_properties_files(sources: Sources, out: Path) -> tuple[Table, list[str]]:
    """The table, and notes on its sources."""
    with staged_file(out, sources.paths()) as path:
        table, notes = build_properties(sources)
        PROPERTIES.write(table, path)
    return table, notes


def train_ranker_files(
    properties: Path, out: Path, options: TrainOptions, tracking: bool = True
) -> list[str]:
    """Returns what was done, in words."""
    # Imported here so that the other two steps wait for neither scikit-learn nor matplotlib.
    from gust_models.plots.ranking import ranker_figures
    from gust_models.plots.style import save_figures
    from gust_models.ranking.train import train_ranker

    inputs = [properties, *options.paths()]
    with staged_folder(out, "train-ranker", inputs) as folder:
        training = train_ranker(read_properties(properties), options)
        _write_training(training, folder)
        save_figures(ranker_figures(training), folder)
        files = [out / path.name for path in folder.iterdir() if path.name != MODEL_FILE]
    ranker = training.ranker
    run = Run(
        name=REGISTERED_NAME,
        title=f"{options.method} on {options.known.name}",
        model=ranker,
        params=ranker.about,
        metrics=ranker.metrics,
        files=files,
        inputs=inputs,
        tags={"method": options.method},
    )
    lines = [*training.notes, *_describe(ranker), f"Wrote {out / MODEL_FILE} and its validation."]
    return [*lines, record(run)] if tracking else lines


def rank_genes_files(properties: Path, model: str, out: Path, orthologues: Path | None) -> Table:
    inputs = [path for path in (properties, Path(model), orthologues) if path]
    with staged_file(out, inputs) as path, registered_file(model) as (ranker, _):
        pairs = read_orthologues(orthologues) if orthologues else None
        ranking = rank_genes(read_properties(properties), load_ranker(ranker), pairs)
        RANKING.write(ranking, path)
    return ranking


def _write_training(training: "Training", folder: Path) -> None:
    ranker = training.ranker
    save_estimator(ranker, folder / MODEL_FILE)
    write_json({**ranker.about, "metrics": ranker.metrics}, folder / "metrics.json")
    spreads = importances(ranker, training.design)
    tables = training.tables | {
        "importance": pl.DataFrame({"variable": list(spreads), "log_odds_sd": spreads.values()}),
        "term_weights": term_weights(ranker),
    }
    for name, rows in tables.items():
        if rows.height:
            rounded = rows.with_columns(pl.col(pl.Float64).round_sig_figs(6))
            write_rows(rounded, folder / f"{name}.tsv")


def _describe(ranker: Ranker) -> list[str]:
    metrics, about = ranker.metrics, ranker.about
    lines = [
        f"Trained the {about['method']} ranker on {metrics['known_genes']:,} known genes "
        f"and {metrics['other_genes']:,} others.",
        f"Held out: AUC {metrics['auc']:.3f}, balanced accuracy {metrics['accuracy']:.3f}, "
        f"sensitivity {metrics['sensitivity']:.3f} at specificity {about['specificity']}.",
        f"With permuted labels: AUC {metrics['permuted_auc']:.3f}.",
    ]
    if "baseline_auc" in metrics:
        lines.append(f"The count of GO terms alone: AUC {metrics['baseline_auc']:.3f}.")
    if "matched_auc" in metrics:
        lines.append(
            f"Against genes matched on {about['matched_on']}: AUC {metrics['matched_auc']:.3f}."
        )
    return lines
