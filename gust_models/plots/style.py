"""One look for every figure."""

from pathlib import Path

from matplotlib.figure import Figure

from gust_models.vocabulary import OG, PG, TSG, UNDETERMINED

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
SKY, PURPLE, GREY, LIGHT_GREY = "#56B4E9", "#CC79A7", "#666666", "#BBBBBB"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, GREY)
ROLE_COLOURS = {OG: VERMILION, TSG: BLUE, PG: GREY, UNDETERMINED: LIGHT_GREY}


def new_figure(width: float = 5, height: float = 4) -> Figure:
    """An empty figure, in inches."""
    return Figure(figsize=(width, height), layout="constrained")


def save_figure(figure: Figure, path: Path) -> None:
    figure.savefig(path, dpi=200)
