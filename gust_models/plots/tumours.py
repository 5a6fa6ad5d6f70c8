"""Figures with a column for each tumour."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gust_models.plots.profiles import MARK, MARKS, SILENT
from gust_models.plots.style import (
    BLUE,
    INK,
    LIGHT_GREY,
    PALE,
    SMALL_TEXT,
    VERMILION,
    legend_above,
    new_figure,
    plain_axes,
    short_label,
    with_doubt,
)

_MAX_NAMED_TUMOURS = 30
_NAMES_HEIGHT = 1.0
# With more tumours than this, gaps between them would be all that one sees.
_MAX_SPACED_TUMOURS = 150
_CELLS = (*((mark.name, mark.colour) for mark in MARKS[:SILENT]), ("several types", INK))


def oncoplot_figure(genes: pl.DataFrame, mutations: pl.DataFrame, samples: Sequence[str]) -> Figure:
    """Which of `samples` have an altered protein in each of `genes`, the most mutated first."""
    genes = genes.sort("tumours", descending=True, maintain_order=True)
    cells = _cells(genes, mutations, samples)
    order = np.lexsort(np.vstack([cells[::-1], cells[::-1] < 0]))
    cells, count = cells[:, order], len(samples)
    is_named = count <= _MAX_NAMED_TUMOURS
    figure = new_figure(9, 0.85 + 0.19 * len(genes) + is_named * _NAMES_HEIGHT)
    altered = (cells >= 0).any(axis=0).sum()
    axes = plain_axes(figure, f"Tumours: {altered:,} of {count:,} have one of these mutations", "")
    axes.set(xlim=(-0.5, count - 0.5), ylim=(len(genes) - 0.5, -0.5), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    _add_cells(axes, np.ones(cells.shape, bool), PALE, None)
    for index, (name, colour) in enumerate(_CELLS):
        if (cells == index).any():
            _add_cells(axes, cells == index, colour, name.capitalize())
    beside: dict[str, Any] = {
        "size": SMALL_TEXT,
        "va": "center",
        "transform": axes.get_yaxis_transform(),
    }
    for row, (gene, call, doubt) in enumerate(genes.select("gene", "call", "role_doubt").rows()):
        axes.text(
            -0.008, row, short_label(gene), ha="right", style="italic", parse_math=False, **beside
        )
        share = (cells[row] >= 0).mean()
        axes.text(1.008, row, f"{with_doubt(call, doubt)}, {share:.1%}", **beside)
    if is_named:
        _name_tumours(axes, [samples[index] for index in order])
    legend_above(figure)
    return figure


def _cells(genes: pl.DataFrame, mutations: pl.DataFrame, samples: Sequence[str]) -> np.ndarray:
    """[gene, tumour]: a place in _CELLS, or -1."""
    columns = pl.DataFrame({"sample": samples}).with_row_index("column")
    hits = (
        mutations.join(genes.select("gene_id").with_row_index("row"), on="gene_id")
        .join(columns, on="sample")
        .with_columns(mark=MARK)
        .filter(pl.col("mark") != SILENT)
        .group_by("row", "column")
        .agg(pl.col("mark").first(), kinds=pl.col("mark").n_unique())
    )
    cells = np.full((len(genes), len(samples)), -1)
    cells[hits["row"], hits["column"]] = np.where(hits["kinds"] > 1, len(_CELLS) - 1, hits["mark"])
    return cells


def _add_cells(axes: Axes, chosen: np.ndarray, colour: str, label: str | None) -> None:
    if chosen.shape[1] <= _MAX_SPACED_TUMOURS:
        rows, columns = np.nonzero(chosen)
        left, right = columns - 0.42, columns + 0.42
    else:
        rows, edges = np.nonzero(np.diff(chosen, prepend=False, append=False))
        rows, left, right = rows[::2], edges[::2] - 0.5, edges[1::2] - 0.5
    low, high = rows - 0.42, rows + 0.42
    boxes = np.array([[left, low], [right, low], [right, high], [left, high]]).transpose(2, 0, 1)
    # The outline keeps one tumour in a thousand visible.
    axes.add_collection(PolyCollection(list(boxes), color=colour, linewidth=0.2, label=label))


def burden_figure(tumours: pl.DataFrame) -> Figure:
    """Each tumour's coding mutations, from the rows of tumours.tsv."""
    rows = tumours.sort("coding_mutations", "sample").with_row_index("place", 1)
    is_named = len(rows) <= _MAX_NAMED_TUMOURS
    figure = new_figure(9, 2.8 + is_named * _NAMES_HEIGHT)
    axes = plain_axes(figure, "Tumours, from fewest mutations to most", "Coding mutations")
    kept, dropped = (rows.filter(pl.col("dropped").is_null() == flag) for flag in (True, False))
    dots: dict[str, Any] = {
        "markersize": 4.5 if len(rows) <= _MAX_SPACED_TUMOURS else 2.5,
        "markeredgewidth": 0,
    }
    axes.plot(
        kept["place"],
        kept["coding_mutations"],
        "o",
        color=BLUE,
        label=f"Kept ({len(kept):,})",
        **dots,
    )
    if len(dropped):
        x, y = dropped["place"], dropped["coding_mutations"]
        axes.plot(x, y, "x", color=VERMILION, markersize=5, label=f"Dropped ({len(dropped):,})")
    shown = rows["coding_mutations"].to_numpy()
    if 5 * kept["used"].sum() < 4 * kept["coding_mutations"].sum():
        label = "Left after screening"
        axes.plot(kept["place"], kept["used"], "s", color=LIGHT_GREY, label=label, **dots)
        shown = np.r_[shown, kept["used"]]
    axes.set_yscale("symlog", linthresh=1, linscale=0.3)
    low, high = shown.min() / 2 - 0.4, 2 * shown.max() + 1
    ticks = [at for at in (0, *np.outer(10 ** np.arange(9), [1, 3]).ravel()) if low <= at <= high]
    axes.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.set_ylim(low, high)
    axes.margins(x=0.02)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if is_named:
        _name_tumours(axes, rows["sample"].to_list(), start=1)
    legend_above(figure)
    return figure


def _name_tumours(axes: Axes, names: Sequence[str], start: int = 0) -> None:
    places = range(start, start + len(names))
    axes.set_xticks(places, map(short_label, names), rotation=90, size=7, parse_math=False)
    axes.tick_params(axis="x", length=0)
