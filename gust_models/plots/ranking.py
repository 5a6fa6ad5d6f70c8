"""Figures of a trained ranker, and of how its known genes differ from the rest."""

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from gust_models.plots.style import without_formulas
from gust_models.plots.training import distributions_figure, importance_figure, roc_figure
from gust_models.ranking.rank import importances
from gust_models.ranking.tables import LENGTHS
from gust_models.ranking.train import Training

_BARS, _PANELS = 25, 12
_LEVELS = np.linspace(0.005, 0.995, 100)


def ranker_figures(training: Training) -> dict[str, Figure]:
    """Every figure, by its file's name."""
    spreads = importances(training.ranker, training.design)
    curves = {name: roc_curve(training.labels, own)[:2] for name, own in training.scores.items()}
    heaviest = {name: spread for name, spread in list(spreads.items())[:_BARS] if spread > 0}
    figures = {
        "roc": roc_figure(curves, "Held-out genes"),
        "importance": importance_figure(heaviest or spreads, "Standard deviation of the log odds"),
    }
    properties = training.properties
    graded = [n for n in spreads if n in properties.columns and properties[n].n_unique() > 3]
    if graded:
        figures["distributions"] = known_genes_figure(properties[graded[:_PANELS]], training.labels)
    return figures


def known_genes_figure(properties: pl.DataFrame, is_known: np.ndarray) -> Figure:
    """Each property's cumulative distribution; the widest gap is the KS statistic."""
    lengths = [name for name in LENGTHS if name in properties.columns]
    shown = properties.with_columns(pl.col(lengths).log10()).rename(
        {n: f"log10 {n}" for n in lengths}
    )
    others, known = (
        np.column_stack([_quantiles(column.filter(genes)) for column in shown])
        for genes in (~is_known, is_known)
    )
    names = [without_formulas(name) for name in shown.columns]
    return distributions_figure(names, others, known, ("Other genes", "Known genes"))


def _quantiles(column: pl.Series) -> np.ndarray:
    values = column.filter(column.is_finite()).to_numpy()
    return np.quantile(values, _LEVELS) if len(values) else np.full(len(_LEVELS), np.nan)
