"""Figures of a comparison between cohorts."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from scipy.cluster import hierarchy

from gust_models.calling.reasons import CONTESTED
from gust_models.comparison.compare import CALL_ORDER, Comparison
from gust_models.comparison.options import FIGURES
from gust_models.comparison.summary import differing, strongest
from gust_models.comparison.tables import SUGGESTIVE
from gust_models.plots.style import (
    GREEN,
    GREY,
    LIGHT_GREY,
    PALE,
    PURPLE,
    ROLE_COLOURS,
    new_figure,
    plain_axes,
    short_label,
    without_formulas,
)
from gust_models.vocabulary import DRIVER_ROLES, OG, TSG

_MAP_GENES, _SELECTION_GENES, _HOTSPOT_GENES = 80, 30, 6
_NAME_LENGTH = 28
_SIDES = (("a", "o", GREEN), ("b", "D", PURPLE))
# Inches for a row of text, and for its widest character.
_ROW, _CHARACTER = 0.17, 0.11
_ABSENT, _OPEN = "absent (not called, and far rarer)", "not ruled out"
_CELL_COLOURS = {
    OG: ROLE_COLOURS[OG],
    TSG: ROLE_COLOURS[TSG],
    SUGGESTIVE: "#F0E442",
    _ABSENT: LIGHT_GREY,
    _OPEN: "white",
}


def comparison_figures(comparison: Comparison) -> dict[str, Figure]:
    """Every figure, by its file's name."""
    drawings = (
        map_figure,
        specificity_figure,
        concordance_figure,
        selection_figure,
        hotspots_figure,
    )
    return {name: draw(comparison) for name, draw in zip(FIGURES, drawings, strict=True)}


def map_figure(comparison: Comparison) -> Figure:
    """Drivers by cohorts, with the cohorts clustered on the drivers that they share."""
    drivers, names = comparison.drivers, comparison.cohorts["cohort"]
    if drivers.is_empty():
        return _message("No cohort has a driver.")
    shown = drivers.head(_MAP_GENES)
    width = max(4.2, 1.2 + _width_of(shown["gene"]) + 0.3 * len(names))
    heights = [0.7] * (len(names) > 2) + [0.2 + _ROW * len(shown)]
    figure = new_figure(width, 1.3 + _width_of(names) + sum(heights))
    *above, axes = figure.subplots(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    order = _draw_tree(above[0], _is_driver(comparison)) if above else [0, 1]
    cell = (
        pl.when("absent")
        .then(pl.lit(_ABSENT))
        .when(pl.col("state").is_in(list(_CELL_COLOURS)))
        .then("state")
        .otherwise(pl.lit(_OPEN))
    )
    calls = comparison.calls.head(len(shown) * len(names)).with_columns(cell=cell)
    cells, shares, doubts = (
        calls[name].to_numpy().reshape(len(shown), -1)[:, order]
        for name in ("cell", "share", "role_doubt")
    )
    colours = np.array([[to_rgb(_CELL_COLOURS[cell]) for cell in row] for row in cells])
    axes.pcolormesh(colours, edgecolors=PALE, linewidth=0.5)
    # A large map has room for the drivers' figures only.
    is_called = np.isin(cells, DRIVER_ROLES)
    for row, column in np.argwhere(is_called | np.isnan(shares) | (len(names) <= 6)):
        colour = "white" if is_called[row, column] else "black"
        text = _percent(shares[row, column]) + "*" * (doubts[row, column] == CONTESTED)
        _write(axes, column + 0.5, row + 0.5, text, colour)
    _label_grid(axes, names[order], shown["gene"].fill_null(shown["gene_id"]))
    axes.tick_params(top=True, labeltop=True, bottom=False, labelbottom=False)
    part = f"The {len(shown)} most widespread of {len(drivers):,} drivers"
    figure.suptitle(part if len(shown) < len(drivers) else "Drivers by cohort", fontsize=10)
    footnote = "\n*: role contested by the literature" if CONTESTED in doubts else ""
    figure.legend(
        handles=[Patch(fc=colour, ec=GREY, label=name) for name, colour in _CELL_COLOURS.items()],
        title=f"Numbers: % of tumours; n/a: cannot be compared{footnote}",
        loc="outside lower center",
        ncols=5 if width > 7 else 2,
        fontsize=8,
        title_fontsize=8,
        frameon=False,
    )
    return figure


def specificity_figure(comparison: Comparison) -> Figure:
    """How many drivers are called in one cohort, in two, and so on."""
    drivers = comparison.drivers
    if drivers.is_empty():
        return _message("No cohort has a driver.")
    most = max(2, drivers["cohorts"].to_numpy().max())
    figure = new_figure(max(4.5, 1 + 0.3 * most), 3.2)
    axes = plain_axes(figure, "Cohorts that call the gene a driver", "Genes")
    below = np.zeros(most, int)
    for role, colour in ((OG, ROLE_COLOURS[OG]), (TSG, ROLE_COLOURS[TSG]), ("both", GREY)):
        counts = np.bincount(drivers.filter(role=role)["cohorts"], minlength=most + 1)[1:]
        label = f"{role}: {counts.sum()}, of which {counts[1:].sum()} in several cohorts"
        if counts.any():
            bars = axes.bar(range(1, most + 1), counts, bottom=below, color=colour, label=label)
        below = below + counts
    axes.bar_label(bars, [str(total or "") for total in below], fontsize=8)
    axes.set(xticks=range(1, most + 1), ylim=(0, 1.12 * below.max()))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    figure.legend(loc="outside upper center", fontsize=8, frameon=False)
    return figure


def concordance_figure(comparison: Comparison) -> Figure:
    """Two cohorts' calls against each other or, for more, the drivers that each pair shares."""
    names = comparison.cohorts["cohort"]
    if len(names) == 2:
        figure = new_figure(4.8, 4.4)
        axes = figure.subplots()
        counts = comparison.crossed[0, 1].astype(float)
        counts[-1, -1] = np.nan
        _draw_counts(axes, counts, 10)
        _label_grid(axes, pl.Series(CALL_ORDER), pl.Series(CALL_ORDER), rotation=0)
        axes.set_ylabel(_plain(names[0]), fontsize=9)
        axes.set_xlabel(_plain(names[1]), fontsize=9)
        figure.suptitle("Genes by their call in each cohort", fontsize=10)
        return figure
    side = max(3.5, 0.6 + _width_of(names) + 0.28 * len(names))
    figure = new_figure(side, side + 0.3)
    axes, called = figure.subplots(), _is_driver(comparison)
    order = hierarchy.leaves_list(_linkage(called))
    _draw_counts(axes, called[:, order].T.astype(float) @ called[:, order], 7)
    _label_grid(axes, names[order], names[order])
    figure.suptitle("Drivers that two cohorts share", fontsize=10)
    return figure


def selection_figure(comparison: Comparison) -> Figure:
    """The genes whose selection differs most, each in the pair of cohorts where it does."""
    rows = strongest(comparison, "strength").head(_SELECTION_GENES)
    if rows.is_empty():
        return _message("No driver's selection could be compared.")
    is_pair = len(comparison.cohorts) == 2
    labels = [
        _plain(gene) if is_pair else f"{_plain(gene)}: {_plain(a)} / {_plain(b)}"
        for gene, a, b in rows.select("gene", "cohort_a", "cohort_b").iter_rows()
    ]
    figure = new_figure(5 + _CHARACTER * max(map(len, labels)), 1.9 + 1.2 * _ROW * len(rows))
    axes, places = figure.subplots(), np.arange(len(rows))
    axes.axvline(1, color=LIGHT_GREY, linestyle=":")
    axes.hlines(places, rows["excess_a"], rows["excess_b"], color=LIGHT_GREY, zorder=1)
    keys = comparison.cohorts["cohort"] if is_pair else ("first named", "second named")
    handles: list[Line2D] = []
    count = len(differing(comparison, "strength"))
    for side, marker, colour in _SIDES:
        excess = rows[f"excess_{side}"].to_numpy()
        handles += axes.plot(excess[:count], places[:count], marker, color=colour, ms=5)
        axes.plot(excess[count:], places[count:], marker, color=colour, ms=5, mfc="white")
    if 0 < count < len(rows):
        axes.axhline(count - 0.5, color=GREY, linewidth=0.8)
    rest = "hollow: no clear difference" if count < len(rows) else "the surest are drawn"
    axes.set_title(f"Genes that differ: {count}; {rest}", fontsize=9)
    axes.set_xscale("symlog", linthresh=1, linscale=0.4)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    top = max(10, rows.select("excess_a", "excess_b").to_numpy().max())
    axes.set(xlim=(-0.3, 1.6 * top), ylim=(len(rows) - 0.4, -0.6))
    axes.set_xlabel("Protein-altering mutations, seen over expected", fontsize=9)
    axes.set_yticks(places, labels, fontsize=8)
    right = axes.secondary_yaxis("right")
    right.set_ticks(places, [_q_text(q) for q in rows["q_strength"]], fontsize=8)
    right.tick_params(length=0)
    figure.legend(handles, map(_plain, keys), loc="outside upper center", fontsize=8, frameon=False)
    return figure


def hotspots_figure(comparison: Comparison) -> Figure:
    """The genes whose hotspots differ most: one cohort's mutations above the other's."""
    rows = differing(comparison, "hotspots")
    if rows.is_empty():
        return _message("No driver's hotspots were shown to differ.")
    count, rows = len(rows), rows.head(_HOTSPOT_GENES)
    figure = new_figure(7, 0.8 + 1.9 * len(rows))
    if count > len(rows):
        figure.suptitle(f"The surest {len(rows)} of {count} genes whose hotspots differ", size=10)
    panels = figure.subplots(len(rows), squeeze=False)[:, 0]
    for axes, row in zip(panels, rows.iter_rows(named=True), strict=True):
        _draw_hotspots(axes, row, comparison.changes.filter(gene_id=row["gene_id"]))
    figure.supxlabel("Residue", fontsize=9)
    figure.supylabel("Missense and in-frame mutations", fontsize=9)
    return figure


def _draw_hotspots(axes: Axes, row: dict, changes: pl.DataFrame) -> None:
    length, height, handles = 0, 0, []
    for (side, marker, colour), sign in zip(_SIDES, (1, -1), strict=True):
        own = changes.filter(cohort=row[f"cohort_{side}"])
        residues, counts = np.unique(own["residue"], return_counts=True)
        axes.vlines(residues, 0, sign * counts, color=colour, linewidth=1)
        handles += axes.plot(residues, sign * counts, marker, color=colour, markersize=2.5)
        length = max(length, own["protein_length"][0], residues[-1])
        height = max(height, counts.max())
    start, end = row["hotspot_start"], row["hotspot_end"]
    margin = length / 150
    axes.axvspan(start - margin, end + margin, color=PALE, zorder=0)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set(xlim=(-margin, length + margin), ylim=(-1.15 * height, 1.15 * height))
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True, symmetric=True))
    axes.yaxis.set_major_formatter(lambda value, _: f"{abs(value):.0f}")
    axes.tick_params(labelsize=8)
    where = f"residue {start}" if start == end else f"residues {start}-{end}"
    counted = f"{row['hotspot_a']} against {row['hotspot_b']} at {where}"
    title = f"{_plain(row['gene'])}: {counted}, {_q_text(row['q_hotspots'])}"
    axes.set_title(title, fontsize=9, loc="left")
    keys = [_plain(row[f"cohort_{side}"]) for side in "ab"]
    axes.legend(
        handles,
        keys,
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        fontsize=8,
        frameon=False,
        markerscale=2,
    )


def _is_driver(comparison: Comparison) -> np.ndarray:
    """[driver, cohort]"""
    called = comparison.calls["state"].is_in(DRIVER_ROLES).to_numpy()
    return called.reshape(-1, len(comparison.cohorts))


def _linkage(called: np.ndarray) -> np.ndarray:
    """Average linkage on Jaccard distances. Drivers of one cohort alone relate it to no other."""
    shared = called[called.sum(axis=1) > 1].astype(float)
    both = shared.T @ shared
    either = both.diagonal()[:, None] + both.diagonal() - both
    distances = 1 - both / np.maximum(either, 1)
    return hierarchy.linkage(distances[np.triu_indices(len(both), 1)], "average")


def _draw_tree(axes: Axes, called: np.ndarray) -> list[int]:
    """Returns the cohorts' order."""
    tree = hierarchy.dendrogram(_linkage(called), no_plot=True)
    for across, up in zip(tree["icoord"], tree["dcoord"], strict=True):
        axes.plot(np.divide(across, 10), up, color=GREY, linewidth=0.8)
    axes.set(xlim=(0, called.shape[1]), ylim=(0, 1.05))
    axes.set_axis_off()
    return tree["leaves"]


def _draw_counts(axes: Axes, counts: np.ndarray, size: int) -> None:
    scale = LogNorm(1, max(10, np.nanmax(counts) + 1))
    axes.pcolormesh(counts + 1, cmap="Blues", norm=scale, edgecolors="white", linewidth=0.5)
    for row, column in np.argwhere(~np.isnan(counts)):
        count = counts[row, column]
        colour = "white" if scale(count + 1) > 0.6 else "black"
        _write(axes, column + 0.5, row + 0.5, f"{count:,.0f}", colour, size)


def _label_grid(axes: Axes, columns: pl.Series, rows: pl.Series, rotation: int = 90) -> None:
    axes.set_xticks(np.arange(len(columns)) + 0.5, map(_plain, columns), rotation=rotation)
    axes.set_yticks(np.arange(len(rows)) + 0.5, map(_plain, rows))
    axes.tick_params(length=0, labelsize=8)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()


def _write(axes: Axes, x: float, y: float, text: str, colour: str, size: int = 7) -> None:
    axes.text(
        x, y, text, color=colour, size=size, ha="center", va="center_baseline", in_layout=False
    )


def _message(text: str) -> Figure:
    figure = new_figure(5, 1)
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def _percent(share: float) -> str:
    if np.isnan(share):
        return "n/a"
    return "<1" if 0 < share < 0.01 else f"{100 * share:.0f}"


def _q_text(q: float) -> str:
    return "q < 1e-99" if q < 1e-99 else f"q = {q:.2g}"


def _width_of(names: pl.Series) -> float:
    return _CHARACTER * min(_NAME_LENGTH, max(len(name or "") for name in names))


def _plain(name: str) -> str:
    return without_formulas(short_label(name, _NAME_LENGTH))
