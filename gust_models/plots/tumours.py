"""Figures with a column for each tumour."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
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
from gust_models.plots.tracks import SheetTrack, sheet_tracks

_MAX_NAMED_TUMOURS = 30
# An oncoplot grows to name its tumours, each in a column of so many inches.
_MAX_NAMED_COLUMNS, _NAMED_COLUMN, _NAME_LENGTH = 120, 0.088, 22
_KEY_COLUMNS = 4
_NAMES_HEIGHT = 1.0
# With more tumours than this, gaps between them would be all that one sees.
_MAX_SPACED_TUMOURS = 150
_CELLS = (*((mark.name, mark.colour) for mark in MARKS[:SILENT]), ("several types", INK))


def oncoplot_figure(
    genes: pl.DataFrame,
    mutations: pl.DataFrame,
    samples: Sequence[str],
    sheet: pl.DataFrame | None = None,
) -> Figure:
    """Which of `samples` have an altered protein in each of `genes`, the most mutated first.

    `sheet` has `sample`, and columns to draw as tracks.
    """
    genes = genes.sort("tumours", descending=True, maintain_order=True)
    cells, count = _cells(genes, mutations, samples), len(samples)
    tracks = []
    if sheet is not None:
        listed = pl.DataFrame({"sample": samples})
        rows = listed.join(sheet, on="sample", how="left", maintain_order="left")
        tracks = sheet_tracks(rows.drop("sample"))
    order = np.lexsort(
        np.vstack([*(it.codes for it in tracks[::-1]), cells[::-1], cells[::-1] < 0])
    )
    cells, is_named = cells[:, order], count <= _MAX_NAMED_COLUMNS
    lines = len(genes) + (len(tracks) + 0.5 if tracks else 0)
    key_lines = -(-sum(len(track.keys) + 1 for track in tracks) // _KEY_COLUMNS)
    figure = new_figure(
        max(9, is_named * (2.6 + _NAMED_COLUMN * count)),
        0.85 + 0.19 * lines + 0.17 * key_lines + is_named * 1.2 * _NAMES_HEIGHT,
    )
    altered = (cells >= 0).any(axis=0).sum()
    axes = plain_axes(figure, f"Tumours: {altered:,} of {count:,} have one of these mutations", "")
    axes.set(xlim=(-0.5, count - 0.5), ylim=(lines - 0.5, -0.5), xticks=[], yticks=[])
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
    if tracks:
        _add_tracks(figure, [it._replace(codes=it.codes[order]) for it in tracks], len(genes) + 0.5)
    return figure


def _add_tracks(figure: Figure, tracks: list[SheetTrack], top: float) -> None:
    axes, handles, labels = figure.axes[0], [], []
    edge = axes.get_yaxis_transform()
    for row, track in enumerate(tracks):
        name, y = short_label(track.name), top + row
        axes.text(
            -0.008,
            y,
            name,
            size=SMALL_TEXT,
            ha="right",
            va="center",
            parse_math=False,
            transform=edge,
        )
        handles.append(Patch(visible=False))
        labels.append(f"{name}:")
        for code, (label, colour) in enumerate(track.keys):
            _add_cells(axes, track.codes[None] == code, colour, None, y)
            handles.append(Patch(color=colour))
            labels.append(label)
    key = figure.legend(
        handles,
        [""] * len(labels),  # it would drop a name that begins with an underscore
        loc="outside lower center",
        ncols=_KEY_COLUMNS,
        frameon=False,
        fontsize=7,
        handlelength=1,
    )
    for text, label, handle in zip(key.get_texts(), labels, handles, strict=True):
        text.set(text=label, parse_math=False, weight="normal" if handle.get_visible() else "bold")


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


def _add_cells(
    axes: Axes, chosen: np.ndarray, colour: str, label: str | None, top: float = 0
) -> None:
    if chosen.shape[1] <= _MAX_SPACED_TUMOURS:
        rows, columns = np.nonzero(chosen)
        left, right = columns - 0.42, columns + 0.42
    else:
        rows, edges = np.nonzero(np.diff(chosen, prepend=False, append=False))
        rows, left, right = rows[::2], edges[::2] - 0.5, edges[1::2] - 0.5
    low, high = top + rows - 0.42, top + rows + 0.42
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
    if len(names) > 1 and max(map(len, names)) > _NAME_LENGTH:
        # What all begin with, such as a study's name, tells none apart.
        starts = [names[0][: mark.end()] for mark in re.finditer(r"[-_. ](?=.)", names[0])]
        shared = [it for it in starts if all(name[:-1].startswith(it) for name in names)]
        names = [name[len(shared[-1]) :] for name in names] if shared else names
    labels = [short_label(name, _NAME_LENGTH) for name in names]
    size = 7 if len(names) <= 2 * _MAX_NAMED_TUMOURS else 6
    axes.set_xticks(places, labels, rotation=90, size=size, parse_math=False)
    axes.tick_params(axis="x", length=0)
