"""The gene-properties, train-ranker and rank-genes steps on files."""

from pathlib import Path

import polars as pl

from gust_models.files.estimators import save_estimator
from gust_models.files.tables import write_json, write_rows
from gust_models.ranking.rank import importances, term_weights
from gust_models.ranking.ranker import Ranker
from gust_models.ranking.train import Training

MODEL_FILE = "ranker.skops"


def write_training(training: Training, folder: Path) -> None:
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


def describe(ranker: Ranker) -> list[str]:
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
