"""Names beside points, each where it covers no other name and no point."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from gust_models.plots.style import INK, SMALL_TEXT, short_label

# In points: how far from its point a name may stand, and the room left around each.
_DISTANCES = (7, 14, 22, 31, 41, 52)
_MARGIN, _POINT_RADIUS = 1.2, 3.5
_MAX_LINES = 6
_ANGLES = np.radians([45, 135, 315, 225, 90, 270, 0, 180, 22, 158, 338, 202, 68, 112, 292, 248])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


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
