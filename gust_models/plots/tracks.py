"""The sample sheet's columns as coloured tracks under an oncoplot."""

from typing import NamedTuple

import numpy as np
import polars as pl
from matplotlib import colormaps
from matplotlib.colors import to_hex

from gust_models.inputs.rows import BLANKS
from gust_models.plots.style import short_label

_MOST_TRACKS, _MOST_CODES = 6, 5
# The first are unlike the cells' own colours.
_COLOURS = (
    *("#009E73", "#E69F00", "#56B4E9", "#5E3C99", "#F0E442", "#8C510A", "#999999", "#B2182B"),
    *("#A6DBA0", "#08306B", "#FDB9C8", "#556B2F", "#C2A5CF", "#00CED1", "#DFC27D", "#E7298A"),
    *("#01665E", "#FF7F50", "#7F7FFF", "#66A61E", "#4D4D4D", "#C7EAE5", "#67001F", "#BCBD22"),
)
_SHADES = tuple(to_hex(colormaps["Greens"](share)) for share in np.linspace(0.25, 1, 4))


class SheetTrack(NamedTuple):
    name: str
    # For each tumour a place in `keys`, or -1.
    codes: np.ndarray
    # Label and colour.
    keys: list[tuple[str, str]]


def sheet_tracks(sheet: pl.DataFrame) -> list[SheetTrack]:
    """For the first columns that tell tumours apart, and have numbers or few enough values."""
    tracks: list[SheetTrack] = []
    for column in sheet:
        values = column.cast(pl.String).replace(BLANKS, None)
        groups, numbers = values.drop_nulls().unique().sort(), values.cast(float, strict=False)
        if values.n_unique() < 2:
            continue
        if len(groups) > _MOST_CODES and numbers.is_finite().sum() == values.count():
            tracks.append(_quartiles(column.name, numbers.to_numpy()))
        elif len(groups) <= len(_COLOURS):
            places = {group: place for place, group in enumerate(groups)}
            codes = np.array([places.get(value, -1) for value in values])
            # Each track goes on where the last one stopped.
            colours = np.roll(_COLOURS, -sum(len(track.keys) for track in tracks)).tolist()
            keys = [(short_label(g, 28), c) for g, c in zip(groups, colours, strict=False)]
            tracks.append(SheetTrack(column.name, codes, keys))
    return tracks[:_MOST_TRACKS]


def _quartiles(name: str, numbers: np.ndarray) -> SheetTrack:
    edges = np.unique(np.nanquantile(numbers, [0.25, 0.5, 0.75]))
    bins = np.where(np.isnan(numbers), -1, np.searchsorted(edges, numbers))
    used = np.unique(bins[bins >= 0])
    keys = [
        (f"{numbers[bins == at].min():g} to {numbers[bins == at].max():g}", _SHADES[at])
        for at in used
    ]
    return SheetTrack(name, np.where(bins < 0, -1, np.searchsorted(used, bins)), keys)
