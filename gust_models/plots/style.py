"""One look for every figure."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gust_models.files.quoting import printable
from gust_models.vocabulary import OG, PG, TSG, UNDETERMINED

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
SKY, PURPLE, GREY, LIGHT_GREY = "#56B4E9", "#CC79A7", "#666666", "#BBBBBB"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, GREY)
ROLE_COLOURS = {OG: VERMILION, TSG: BLUE, PG: GREY, UNDETERMINED: LIGHT_GREY}
ROLE_NAMES = {OG: "oncogene", TSG: "tumour suppressor", PG: "passenger", UNDETERMINED: UNDETERMINED}
INK, PALE = "#222222", "#E8E8E8"
# Points. Figures are drawn at the size of a journal's column or page, and need no scaling.
SMALL_TEXT, TEXT = 8, 9


def new_figure(width: float = 5, height: float = 4) -> Figure:
    """An empty figure, in inches."""
    return Figure(figsize=(width, height), layout="constrained")


def quiet_drawing() -> AbstractContextManager[object]:
    """Matplotlib warns of each letter that its font lacks, and of a layout that names crowd."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)


def save_figure(figure: Figure, path: Path) -> None:
    with quiet_drawing():
        if path.suffix == ".png":
            # Harder compression would take half as long again, to save a fifteenth.
            figure.savefig(path, dpi=200, pil_kwargs={"compress_level": 3})
        else:
            # Without a date, a rerun gives the same bytes.
            figure.savefig(path, dpi=200, metadata={"CreationDate": None})


def save_figures(
    figures: Mapping[str, Figure], folder: Path, suffixes: Sequence[str] = ("png",)
) -> None:
    for name, figure in figures.items():
        for suffix in suffixes:
            save_figure(figure, folder / f"{name}.{suffix}")


def plain_axes(figure: Figure, xlabel: str, ylabel: str) -> Axes:
    """The figure's one pair of axes, open to the top and right."""
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=SMALL_TEXT)
    axes.set_xlabel(xlabel, size=TEXT)
    axes.set_ylabel(ylabel, size=TEXT)
    return axes


def legend_above(figure: Figure) -> None:
    """Outside the axes, where it can hide no point."""
    figure.legend(
        loc="outside upper center",
        ncols=4,
        frameon=False,
        fontsize=SMALL_TEXT,
        handlelength=1,
        handletextpad=0.4,
        columnspacing=1.2,
    )


def with_doubt(role: str, doubt: str | None) -> str:
    return f"{role} ({doubt})" if doubt else role


def short_label(name: str, width: int = 18) -> str:
    """A user's name on one line. Draw it with `parse_math=False`, or `$x$` becomes a formula."""
    name = printable(name)
    if len(name) <= width:
        return name
    end = width // 3
    return f"{name[: width - end - 1]}\N{HORIZONTAL ELLIPSIS}{name[-end:]}"


def without_formulas(text: str) -> str:
    """For ticks and legends, where matplotlib would read a formula between two dollar signs."""
    return text.replace("$", r"\$")
