"""Figures about models: how well they separate classes, and on what."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from gust_models.plots.style import BLUE, LIGHT_GREY, PALETTE, ROLE_COLOURS, VERMILION, new_figure

_DASHES = ("-", "--", "-.")


def roc_figure(curves: Mapping[str, tuple[np.ndarray, np.ndarray]], title: str) -> Figure:
    """One curve for each name, from its false and true positive rates."""
    figure = new_figure(4.6, 4.4)
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color=LIGHT_GREY, linestyle=":")
    for (name, (false, true)), colour, dashes in zip(curves.items(), PALETTE, cycle(_DASHES)):
        label = f"{name} (AUC {np.trapezoid(true, false):.3f})"
        axes.plot(false, true, dashes, color=ROLE_COLOURS.get(name, colour), label=label)
    axes.set(xlabel="1 - specificity", ylabel="Sensitivity", title=title)
    axes.legend(loc="lower right", frameon=False)
    return figure


def importance_figure(importances: Mapping[str, float], measure: str) -> Figure:
    names = sorted(importances, key=importances.__getitem__)
    figure = new_figure(6, 1 + 0.24 * len(names))
    axes = figure.subplots()
    axes.barh(range(len(names)), [importances[name] for name in names], color=BLUE)
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set(xlabel=measure, ylim=(-0.7, len(names) - 0.3))
    return figure


def distance_figure(impurity: np.ndarray, distance: np.ndarray, genes: np.ndarray) -> Figure:
    """Whether nodes with mixed labels are also nodes whose genes lie far apart."""
    figure = new_figure()
    axes = figure.subplots()
    points = axes.scatter(impurity, distance, c=genes, s=6, norm="log", rasterized=True)
    figure.colorbar(points, label="Genes in the node")
    axes.set(xlabel="Gini impurity", ylabel="Mean distance between genes")
    return figure


def distributions_figure(
    names: Sequence[str],
    source: np.ndarray,
    target: np.ndarray,
    groups: Sequence[str] = ("Source", "Target"),
) -> Figure:
    """Each feature's cumulative distribution, from quantiles given as [level, feature]."""
    across = 4
    down = -(-len(names) // across)
    figure = new_figure(2.3 * across, 2 * down + 0.4)
    panels = figure.subplots(
        down, across, sharey=True, squeeze=False, gridspec_kw={"hspace": 0.12}
    ).ravel()
    levels = np.linspace(0, 1, len(source))
    is_bulk = np.abs(levels - 0.5) <= 0.49
    for index, (name, axes) in enumerate(zip(names, panels, strict=False)):
        lines = axes.plot(source[:, index], levels, BLUE, target[:, index], levels, VERMILION)
        lines[1].set_linestyle("--")
        axes.set_xlabel(name)
        # The few most extreme genes would squeeze all the others against one edge.
        bulk = np.r_[source[is_bulk, index], target[is_bulk, index]]
        if len(bulk := bulk[np.isfinite(bulk)]) and (margin := np.ptp(bulk) / 12):
            axes.set_xlim(bulk.min() - margin, bulk.max() + margin)
    for axes in panels[len(names) :]:
        axes.remove()
    figure.supylabel("Share of genes", fontsize="medium")
    figure.legend(lines, groups, loc="outside upper center", ncols=2, frameon=False)
    return figure
