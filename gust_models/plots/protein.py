"""A gene's mutations along its protein.

A report draws dozens of these, so they are laid out by hand: axes would take four times as long.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from gust_models.files.tables import Table
from gust_models.plots.homology import DOMAIN_COLOURS, Track
from gust_models.plots.profiles import MARKS, Mark, protein_profiles, rate_curves
from gust_models.plots.style import (
    GREY,
    INK,
    LIGHT_GREY,
    PALE,
    ROLE_NAMES,
    SMALL_TEXT,
    short_label,
    with_doubt,
)

SUMMIT_COLOUR = "#FBE3A6"
# Inches from the lower left corner.
_WIDTH, _HEIGHT, _RATES_HEIGHT = 4.6, 2.15, 0.42
_LEFT, _RIGHT, _BASE, _TOP = 0.55, 4.3, 0.42, 1.42
_TICK = 0.035
# With the atlas: the protein's bar, the room beneath it, and a letter of a domain's name.
_BAR, _HANG, _LETTER = 0.15, 0.42, 0.062


def protein_figures(
    genes: pl.DataFrame,
    mutations: pl.DataFrame,
    conservation: Table | None = None,
    tracks: Mapping[str, Track] | None = None,
) -> list[Figure]:
    """A figure for each row of `genes`, which are rows of a gene table.

    `tracks` are the atlas's, from `Findings.atlas_tracks`.
    """
    mutations = mutations.join(genes, on="gene_id", how="semi")
    curves = rate_curves(mutations, conservation)
    headings = genes.select("gene", "call", "role_doubt", "tumours", "calls_before")
    profiles = protein_profiles(genes, mutations).hstack(headings)
    return [
        _Protein(row, curves.get(row["gene_id"], []), (tracks or {}).get(row["gene_id"])).figure
        for row in profiles.to_dicts()
    ]


class _Protein:
    def __init__(
        self, profile: Mapping[str, Any], rates: Sequence[float], track: Track | None
    ) -> None:
        self.profile = profile
        self.stems = np.array(profile["stems"], int).reshape(-1, 3)
        self.peak = self.stems[:, 2].max(initial=2)
        height = _HEIGHT + (_RATES_HEIGHT if rates else 0)
        # The atlas goes beneath, so all else is lifted, and the ticks go down to the foot.
        self.lift = _BAR + _HANG - 0.06 if track else 0
        self.figure = Figure(figsize=(_WIDTH, height + self.lift))
        self.inches = Affine2D().translate(0, self.lift) + self.figure.dpi_scale_trans
        self._heading(height)
        self._summit_and_density()
        self._axes()
        self._stems()
        if track:
            self._atlas(track)
        if rates:
            self._rates(np.array(rates))

    def _heading(self, height: float) -> None:
        gene, y = self.profile, height - 0.16
        name = short_label(gene["gene"])
        self._text(0.08, y, name, size=11 if len(name) < 13 else 8, style="italic")
        tumours = f"{gene['tumours']:,} tumour{'' if gene['tumours'] == 1 else 's'}"
        role = with_doubt(ROLE_NAMES[gene["call"]], gene["role_doubt"])
        self._text(_WIDTH - 0.08, y, f"{role}, {tumours}", ha="right")
        x = 0.12
        for mark, total in zip(MARKS, gene["totals"], strict=True):
            if total:
                key = f"{total:,} {mark.name}"
                self._marks([x], [y - 0.21], mark)
                self._text(x + 0.07, y - 0.21, key)
                x += 0.24 + 0.062 * len(key)
        if not any(gene["totals"]) and gene["calls_before"]:
            self._text(0.08, y - 0.21, f"{gene['calls_before']:,} set aside by the screen")

    def _summit_and_density(self) -> None:
        if self.profile["summit_start"]:
            start, end = self._x([self.profile["summit_start"], self.profile["summit_end"]])
            self._area([start - 0.025, end + 0.025], [_TOP + 0.05] * 2, _BASE, SUMMIT_COLOUR)
        if density := self.profile["density"]:
            x = np.linspace(_LEFT, _RIGHT, len(density))
            self._line(x, _BASE + (_TOP - _BASE) * np.array(density) / 100, LIGHT_GREY, 1)

    def _axes(self) -> None:
        length, step, unplaced = (self.profile[key] for key in ("length", "step", "unplaced"))
        foot = _BASE - 0.06 - self.lift
        if self.lift:
            self._line([_LEFT, _RIGHT], [foot] * 2, GREY, 0.5)
        else:
            self._area([_LEFT, _RIGHT], [_BASE] * 2, foot, LIGHT_GREY)
        ticks = sorted({1, *range(step, int(0.87 * length) + 1, step), length})
        self._uprights(self._x(ticks), foot - _TICK, foot, GREY)
        for x, tick in zip(self._x(ticks), ticks, strict=True):
            self._text(x, foot - 0.12, str(tick), ha="center")
        lacking = f" ({unplaced:,} without one not drawn)" if unplaced else ""
        self._text((_LEFT + _RIGHT) / 2, foot - 0.27, f"Residue{lacking}", ha="center")
        self._scale(_BASE, _TOP, str(self.peak), "Mutations")

    def _stems(self) -> None:
        residues, marks, counts = self.stems.T
        x, y = self._x(residues), _BASE + (_TOP - _BASE) * counts / self.peak
        for label in self.profile["labels"]:
            at = self._x([label["residue"], label["centre"]])
            self._uprights(at[:1], _BASE, _TOP + 0.1, LIGHT_GREY)
            self._text(at[1], _TOP + 0.17, short_label(label["text"]), ha="center")
        self._uprights(x, _BASE, y, GREY)
        for index, mark in reversed(list(enumerate(MARKS))):
            if (chosen := marks == index).any():
                self._marks(x[chosen], y[chosen], mark)

    def _atlas(self, track: Track) -> None:
        under, lowest = _BASE - _BAR, _BASE - _BAR - _HANG + 0.06
        self._area([_LEFT, _RIGHT], [_BASE] * 2, under, PALE)
        named = set()
        for start, end, name, colour in track["domains"]:
            left, right = self._x([start, end])
            self._area([left, right], [_BASE] * 2, under, DOMAIN_COLOURS[colour])
            letters = int((right - left) / _LETTER)
            if letters >= min(len(name), 4) and name not in named:
                named.add(name)
                text = name if len(name) <= letters else name[: letters - 1] + "…"
                self._text((left + right) / 2, under + _BAR / 2, text, size=6, ha="center")
        residues, counts = np.array(track["stems"]).T
        most = max(counts.max(), 2)
        self._uprights(self._x(residues), under, under + (lowest - under) * counts / most, INK)
        x = _LEFT - 0.07
        self._line([x - _TICK, x, x, x - _TICK], [under, under, lowest, lowest], GREY, 0.6)
        self._text(x - 0.06, lowest, str(most), size=7, ha="right")
        self._text(0.12, (under + lowest) / 2 + 0.03, "Atlas", ha="center", rotation=90)
        if track["top"]:
            residue, name = track["top"]
            side, away = (
                ("left", 0.04) if 2 * residue < self.profile["length"] else ("right", -0.04)
            )
            behind = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.3}
            self._text(
                self._x([residue])[0] + away, lowest + 0.03, name, size=7, ha=side, bbox=behind
            )

    def _rates(self, rates: np.ndarray) -> None:
        base, rise, peak = _TOP + 0.33, 0.26, max(np.ceil(rates.max()), 1)
        x = np.linspace(_LEFT, _RIGHT, len(rates) + 1).repeat(2)[1:-1]
        self._area(x, base + rise * rates.clip(0).repeat(2) / peak, base, GREY)
        self._line(x, np.where(rates < 0, np.nan, base).repeat(2), GREY, 0.5)
        self._scale(base, base + rise, f"{peak:.0f}", "Rate")

    def _scale(self, low: float, high: float, peak: str, name: str) -> None:
        x = _LEFT - 0.07
        self._line([x - _TICK, x, x, x - _TICK], [low, low, high, high], GREY, 0.6)
        self._text(x - 0.06, low, "0", ha="right")
        self._text(x - 0.06, high, peak, ha="right")
        self._text(0.12, (low + high) / 2, name, ha="center", rotation=90)

    def _x(self, residues: ArrayLike) -> np.ndarray:
        return _LEFT + (_RIGHT - _LEFT) * np.asarray(residues) / self.profile["length"]

    def _text(self, x: float, y: float, text: str, size: int = SMALL_TEXT, **style: Any) -> None:
        self.figure.text(
            x,
            y,
            text,
            size=size,
            color=INK,
            va="center",
            parse_math=False,
            transform=self.inches,
            **style,
        )

    def _line(self, x: ArrayLike, y: ArrayLike, colour: str, width: float, **style: Any) -> None:
        self.figure.add_artist(Line2D(x, y, color=colour, lw=width, transform=self.inches, **style))

    def _uprights(self, x: np.ndarray, low: float, high: ArrayLike, colour: str) -> None:
        ends = np.column_stack(np.broadcast_arrays(x, low, high, np.nan)[1:])
        self._line(x.repeat(3), ends.ravel(), colour, 0.5)

    def _marks(self, x: ArrayLike, y: ArrayLike, mark: Mark) -> None:
        size = 4.6 if mark.marker in "ov" else 3.7
        self._line(x, y, mark.colour, 0, ls="", marker=mark.marker, ms=size, mec="white", mew=0.3)

    def _area(self, x: ArrayLike, y: ArrayLike, base: float, colour: str) -> None:
        top = np.column_stack([x, y])
        corners = [(top[0, 0], base), *top, (top[-1, 0], base)]
        self.figure.add_artist(Polygon(corners, facecolor=colour, lw=0, transform=self.inches))
