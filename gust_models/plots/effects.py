"""Genes' dN/dS against the fitted background, with intervals."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from gust_models.plots.profiles import MARKS
from gust_models.plots.style import (
    GREY,
    SMALL_TEXT,
    legend_above,
    new_figure,
    plain_axes,
    short_label,
)

_KINDS = ("missense", "truncating", "inframe")
# Powers of ten. One in-frame indel against next to none expected has no useful upper end.
_LOWEST, _HIGHEST = -1, 4
_ROW_HEIGHT, _APART = 0.24, 0.25


def has_effects(genes: pl.DataFrame) -> bool:
    """The published method fits no background, and earlier tables lack the columns."""
    return "dnds_missense" in genes.columns and genes["dnds_missense"].count() > 0


def effects_figure(genes: pl.DataFrame) -> Figure:
    """A line for each of `genes`, with a mark for each kind of mutation that it has."""
    figure = new_figure(4.6, 1.1 + _ROW_HEIGHT * max(len(genes), 3))
    axes = plain_axes(figure, "dN/dS", "")
    for row in range(0, len(genes), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#F4F4F4", linewidth=0, zorder=0)
    axes.axvline(0, color=GREY, linewidth=0.6, linestyle=":")
    for place, (kind, mark) in enumerate(zip(_KINDS, MARKS, strict=False)):
        name = f"dnds_{kind}"
        seen = genes.with_row_index("y").filter(pl.col(name) > 0)
        y = seen["y"].to_numpy() + (place - 1) * _APART
        values = seen.select(name, f"{name}_low", f"{name}_high").to_numpy().T
        x, low, high = np.log10(values.clip(10.0**_LOWEST, 10.0**_HIGHEST))
        axes.hlines(y, low, high, colors=mark.colour, linewidth=0.9)
        axes.plot(x, y, mark.marker, color=mark.colour, ms=3.8, label=mark.name.capitalize())
    ticks = ["≤0.1", "1", "10", "100", "1,000", "≥10,000"]
    axes.set_xticks(range(_LOWEST, _HIGHEST + 1), ticks)
    labels = map(short_label, genes["gene"])
    axes.set_yticks(range(len(genes)), labels, style="italic", parse_math=False)
    axes.tick_params(axis="y", length=0)
    axes.set(xlim=(_LOWEST - 0.1, _HIGHEST + 0.1), ylim=(len(genes) - 0.5, -0.5))
    beside: dict[str, Any] = {
        "size": SMALL_TEXT,
        "ha": "right",
        "transform": axes.get_yaxis_transform(),
    }
    axes.text(1.15, -0.6, "Excess", va="bottom", **beside)
    for row, excess in enumerate(genes["excess_mutations"].fill_null(0)):
        axes.text(1.15, row, f"{excess:,.1f}", va="center", **beside)
    legend_above(figure)
    return figure
