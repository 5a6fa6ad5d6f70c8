"""The mutation spectrum, written from the pyrimidine's strand as signatures are."""

from collections import Counter

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gust_models.plots.style import (
    GREEN,
    GREY,
    INK,
    LIGHT_GREY,
    ORANGE,
    PURPLE,
    SKY,
    SMALL_TEXT,
    VERMILION,
    new_figure,
    plain_axes,
)
from gust_models.reference.bases import COMPLEMENT
from gust_models.vocabulary import DELETION, INSERTION

_COLOURS = {
    "C>A": SKY,
    "C>G": INK,
    "C>T": VERMILION,
    "T>A": LIGHT_GREY,
    "T>C": GREEN,
    "T>G": PURPLE,
}
_INDELS = {INSERTION: "Insertion", DELETION: "Deletion"}
_CONTEXTS = [f"{a}[{change}]{b}" for change in _COLOURS for a in "ACGT" for b in "ACGT"]
_MIN_WITH_CONTEXT = 0.9


def spectrum_figure(mutations: pl.DataFrame) -> Figure:
    """96 classes where the neighbouring bases are known; else six, with the indels."""
    is_indel = pl.col("class").is_in(list(_INDELS))
    single = mutations.filter(~is_indel, pl.col("ref").str.len_bytes() == 1)
    figure = new_figure(9, 2.8)
    if single["context"].count() > _MIN_WITH_CONTEXT * len(single):
        counts = _from_pyrimidine(single["context"].drop_nulls())
        axes = plain_axes(figure, "", f"Share of {counts.total():,} substitutions")
        _contexts(axes, np.array([counts[name] for name in _CONTEXTS]) / counts.total())
    else:
        counts = _from_pyrimidine("N[" + single["class"].str.replace("CpG", "C") + "]N")
        indels = [(mutations["class"] == kind).sum() for kind in _INDELS]
        seen = np.array([*(counts[f"N[{change}]N"] for change in _COLOURS), *indels])
        axes = plain_axes(figure, "", f"Share of {seen.sum():,} mutations")
        shares = seen / max(seen.sum(), 1)
        bars = axes.bar(
            [*_COLOURS, *_INDELS.values()], shares, 0.6, color=[*_COLOURS.values(), ORANGE, GREY]
        )
        axes.bar_label(bars, [f"{share:.1%}" for share in shares], size=SMALL_TEXT, padding=2)
        axes.margins(y=0.12)
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5]))
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    return figure


def _from_pyrimidine(contexts: pl.Series) -> Counter[str]:
    counts: Counter[str] = Counter()
    for name, count in contexts.drop_nulls().value_counts().rows():
        flipped = f"{name[-1]}{name[1:-1]}{name[0]}".translate(str.maketrans(COMPLEMENT))
        counts[flipped if name[2] == "A" else name] += count
    return counts


def _contexts(axes: Axes, shares: np.ndarray) -> None:
    bars = [
        [(x - 0.38, 0), (x - 0.38, share), (x + 0.38, share), (x + 0.38, 0)]
        for x, share in enumerate(shares)
    ]
    colours = np.repeat(list(_COLOURS.values()), 16).tolist()
    axes.add_collection(PolyCollection(bars, facecolors=colours, linewidth=0))
    axes.set(xlim=(-1, len(shares)), ylim=(0, 1.1 * shares.max()), xticks=[])
    along = axes.get_xaxis_transform()
    for x, name in enumerate(_CONTEXTS):
        bases = name[0] + name[2] + name[-1]
        axes.text(
            x,
            -0.02,
            bases,
            size=6,
            rotation=90,
            ha="center",
            va="top",
            transform=along,
        )
    for index, (change, colour) in enumerate(_COLOURS.items()):
        start, share = 16 * index, shares[16 * index : 16 * index + 16].sum()
        axes.plot([start, start + 15], [0.99, 0.99], color=colour, linewidth=4, transform=along)
        axes.text(
            start + 7.5,
            1.04,
            f"{change}  {share:.0%}",
            size=SMALL_TEXT,
            ha="center",
            transform=along,
        )
