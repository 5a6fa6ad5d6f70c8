"""Figures with a point for each gene of a gene table, and names beside the points."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from gust_models.plots.effects import effects_figure, has_effects
from gust_models.plots.style import (
    GREY,
    INK,
    LIGHT_GREY,
    ROLE_COLOURS,
    ROLE_NAMES,
    SMALL_TEXT,
    legend_above,
    new_figure,
    plain_axes,
    quiet_drawing,
    short_label,
)
from gust_models.vocabulary import DRIVER_ROLES, OG, TSG

NAMED_DRIVERS = 15
_MARKERS = {OG: "o", TSG: "s"}
_DRIVER_STYLE: dict[str, Any] = {"ms": 5.5, "mec": "white", "mew": 0.4, "zorder": 2.8}
_SIZE = (4.6, 4.4)
_LIMITS = (-5.9, 5.9)
# Evidence beyond this would squash the genes that show whether the model fits.
QQ_CEILING = 12

# In points: how far from its point a name may stand, and the room left around each.
_DISTANCES = (7, 14, 22, 31, 41, 52)
_MARGIN, _POINT_RADIUS = 1.2, 3.5
_MAX_LINES = 6
_ANGLES = np.radians([45, 135, 315, 225, 90, 270, 0, 180, 22, 158, 338, 202, 68, 112, 292, 248])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def selection_figure(genes: pl.DataFrame) -> Figure:
    """dN/dS of the drivers most in excess or, in a table without it, every gene's coefficients."""
    if not has_effects(genes):
        return _coefficients_figure(genes)
    drivers = genes.filter(pl.col("call").is_in(DRIVER_ROLES))
    drivers = drivers.sort("excess_mutations", descending=True, maintain_order=True)
    return effects_figure((drivers if len(drivers) else genes).head(NAMED_DRIVERS))


def _coefficients_figure(genes: pl.DataFrame) -> Figure:
    """Log omega against log phi. The strongest drivers have names and 95% intervals."""
    figure = new_figure(*_SIZE)
    axes = plain_axes(
        figure, "Selection on missense mutations, log ω", "Selection on truncating mutations, log φ"
    )
    ticks = [-5, -2.5, 0, 2.5, 5]
    axes.set(xlim=_LIMITS, ylim=_LIMITS, xticks=ticks, yticks=ticks)
    for line in (axes.axhline, axes.axvline):
        line(0, color=GREY, linewidth=0.6, linestyle=":")
    genes = genes.drop_nulls(["log_omega", "log_phi"])
    drivers = genes.filter(pl.col("call").is_in(DRIVER_ROLES))
    named = drivers.head(NAMED_DRIVERS)
    for role in _MARKERS:
        rows = named.filter(call=role)
        style: dict[str, Any] = {
            "colors": ROLE_COLOURS[role],
            "linewidth": 0.7,
            "alpha": 0.45,
            "zorder": 2.2,
        }
        axes.hlines(rows["log_phi"], rows["log_omega_low"], rows["log_omega_high"], **style)
        axes.vlines(rows["log_omega"], rows["log_phi_low"], rows["log_phi_high"], **style)
    _points(axes, genes.select("call", x="log_omega", y="log_phi"))
    # At the caps many coincide, and a name must not point at another gene's mark.
    for role, x, y in named.select("call", "log_omega", "log_phi").reverse().rows():
        axes.plot(x, y, _MARKERS[role], color=ROLE_COLOURS[role], **_DRIVER_STYLE)
    legend_above(figure)
    points = drivers.select("log_omega", "log_phi").to_numpy()
    with quiet_drawing():
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        label_points(axes, named["gene"].to_list(), points)
    return figure


def qq_figure(genes: pl.DataFrame, tested: int | None = None, fdr: float | None = None) -> Figure:
    """The combined evidence against chance.

    `tested` counts the genes that could have been mutated, of which the table has only some.
    Drivers that the cohort alone does not call at `fdr` are hollow.
    """
    rows = genes.drop_nulls("evidence_combined").sort(
        "evidence_combined", descending=True, maintain_order=True
    )
    expected = -np.log10((np.arange(len(rows)) + 0.5) / (tested or len(rows)))
    figure = new_figure(*_SIZE)
    minus_log = "\N{MINUS SIGN}log₁₀ p"
    axes = plain_axes(figure, f"Expected by chance, {minus_log}", f"Observed, {minus_log}")
    reach = expected.max(initial=1) + 0.2
    axes.plot([0, reach], [0, reach], color=GREY, linewidth=0.8, linestyle="--")
    observed = rows["evidence_combined"].clip(upper_bound=QQ_CEILING)
    points = rows.select("call", x=expected, y=observed)
    is_driver = rows["call"].is_in(DRIVER_ROLES)
    is_helped = is_driver & (rows["cohort_q_value"] > fdr).fill_null(False) if fdr else None
    _points(axes, points if is_helped is None else points.filter(~is_helped))
    if is_helped is not None and is_helped.any():
        for role, marker in _MARKERS.items():
            _, x, y = points.filter(is_helped).filter(call=role)
            axes.plot(x, y, marker, color=ROLE_COLOURS[role], mfc="white", ms=4.5, zorder=2.7)
        axes.plot([], [], "o", color=GREY, mfc="white", ms=4.5, label="Needs the atlas")
    if (observed == QQ_CEILING).any():
        ticks = range(0, QQ_CEILING + 1, 2)
        axes.set_yticks(ticks, [*map(str, ticks[:-1]), f"≥{QQ_CEILING}"])
        _name_capped(axes, rows.filter(observed == QQ_CEILING))
    axes.set_xlim(0, reach)
    axes.set_ylim(bottom=0)
    legend_above(figure)
    return figure


def _name_capped(axes: Axes, genes: pl.DataFrame) -> None:
    """Their marks overlap at the top, so they are listed in the empty corner."""
    if "gene" not in genes.columns:
        return
    names = [short_label(name) for name in genes["gene"].head(NAMED_DRIVERS)]
    more = f" and {len(genes) - len(names):,} more" if len(genes) > len(names) else ""
    text = f"At ≥{QQ_CEILING}:\n" + fill(", ".join(names) + more, 24, break_on_hyphens=False)
    corner = axes.transAxes
    axes.text(0.03, 0.92, text, size=SMALL_TEXT, va="top", parse_math=False, transform=corner)


def _points(axes: Axes, genes: pl.DataFrame) -> None:
    for role, marker in _MARKERS.items():
        if len(rows := genes.filter(call=role)):
            axes.plot(
                rows["x"],
                rows["y"],
                marker,
                color=ROLE_COLOURS[role],
                **_DRIVER_STYLE,
                label=ROLE_NAMES[role].capitalize(),
            )
    # Thousands of genes coincide, and would only slow a PDF down.
    others = genes.filter(~pl.col("call").is_in(DRIVER_ROLES)).select(pl.col("x", "y").round(2))
    x, y = others.unique(maintain_order=True)
    axes.plot(x, y, "o", color=LIGHT_GREY, markersize=2.5, markeredgewidth=0, label="Not called")


def label_points(axes: Axes, names: Sequence[str], points: np.ndarray) -> None:
    """Name the first `points`, in order, leaving out a name that has no room.

    Points that coincide share a label. The figure's layout must be final.
    """
    scale = axes.figure.dpi / 72
    places = axes.transData.transform(points)
    taken = [Bbox([place, place]).padded(_POINT_RADIUS * scale) for place in places]
    sharing: dict[tuple[float, float], list[str]] = {}
    for name, (x, y) in zip(names, points, strict=False):
        sharing.setdefault((x, y), []).append(short_label(name))
    for point, lines in sharing.items():
        if len(lines) > _MAX_LINES:
            lines[_MAX_LINES - 1 :] = [f"and {len(lines) - _MAX_LINES + 1} more"]
        place = axes.transData.transform(point)
        label = axes.text(
            *point,
            "\n".join(lines),
            size=SMALL_TEXT,
            style="italic",
            color=INK,
            ha="center",
            va="center",
            parse_math=False,
            bbox={"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 0.5},
        )
        half = np.array(label.get_window_extent().size) / 2 + _MARGIN * scale
        box = _free_box(place, half, scale, taken, axes.bbox)
        if box is None:
            label.remove()
            continue
        taken.append(box)
        centre, nearest = axes.transData.inverted().transform(
            [box.get_points().mean(axis=0), place.clip(box.min, box.max)]
        )
        label.set_position(centre)
        axes.plot(*np.array([point, nearest]).T, color=INK, linewidth=0.5, zorder=2.5)


def _free_box(
    place: np.ndarray, half: np.ndarray, scale: float, taken: list[Bbox], within: Bbox
) -> Bbox | None:
    to_edge = _DIRECTIONS / np.abs(_DIRECTIONS).max(axis=1, keepdims=True) * half
    centres = np.vstack([place + to_edge + _DIRECTIONS * far * scale for far in _DISTANCES])
    lows, highs = centres - half, centres + half
    others = np.array([box.get_points() for box in taken])
    overlaps = (lows[:, None] < others[:, 1]) & (highs[:, None] > others[:, 0])
    is_inside = ((lows >= within.min) & (highs <= within.max)).all(axis=1)
    # A line that ran under another point would seem to name that one.
    lines = np.linspace(place, place.clip(lows, highs), 12)[:, :, None]
    is_away = np.linalg.norm(lines - place, axis=3) > 2 * _POINT_RADIUS * scale
    crosses = ((lines > others[:, 0]) & (lines < others[:, 1])).all(axis=3) & is_away
    free = np.flatnonzero(is_inside & ~overlaps.all(axis=2).any(axis=1) & ~crosses.any(axis=(0, 2)))
    return Bbox([lows[free[0]], highs[free[0]]]) if len(free) else None
