"""How known genes differ from the rest."""

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from gust_models.plots.training import distributions_figure
from gust_models.properties.columns import LENGTHS

_LEVELS = np.linspace(0.005, 0.995, 100)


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
    figure = distributions_figure(
        [name.replace("$", r"\$") for name in shown.columns], others, known
    )
    for text, label in zip(
        figure.legends[0].get_texts(), ("Other genes", "Known genes"), strict=True
    ):
        text.set_text(label)
    return figure


def _quantiles(column: pl.Series) -> np.ndarray:
    values = column.filter(column.is_finite()).to_numpy()
    return np.quantile(values, _LEVELS) if len(values) else np.full(len(_LEVELS), np.nan)
