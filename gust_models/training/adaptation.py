"""Fitting trees to genes that have no labels: the mouse paper's two ways, and the safe one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from gust_models.forest.forest import Forest, no_rescaling
from gust_models.forest.trees import LEAF, Trees

# Above this, an even sample stands in for the genes: all pairs of 20,000 would take 1.6 GB.
MAX_GENES = 2000

_WIDENING = 0.1
# Mean distances that differ by less are equal but for rounding.
_TIE = 1e-9

BULK_LEVELS = (0.1, 0.9)
PEERS = 12
# A bulk has shifted when it lies this many times the peers' own range outside that range.
_MARGIN = 0.5
_MAX_STRETCH = 4
# These rightly follow how uneven the cohort's rates are, which the forest is told.
_FOLLOW_THE_COHORT = ("excess_", "expected_", "local_rate", "loss_against_gain")


def even_sample(rows: np.ndarray) -> np.ndarray:
    """Indices of at most MAX_GENES rows, spread evenly and independent of the rows' order."""
    ordered = np.lexsort(rows.T)
    return ordered[np.linspace(0, len(rows) - 1, min(len(rows), MAX_GENES)).astype(int)]


def pairwise_distances(rows: np.ndarray) -> np.ndarray:
    """Euclidean distances between rows, on features that are z-scored within them."""
    spread = rows.std(axis=0)
    scores = (rows - rows.mean(axis=0)) / np.where(spread > 0, spread, 1)
    norms = (scores**2).sum(axis=1)
    squared = norms[:, None] + norms - 2 * scores @ scores.T
    np.fill_diagonal(squared, 0)
    return np.sqrt(np.where(squared > 1e-9, squared, 0))


@dataclass(frozen=True)
class Group:
    """Some genes, and each one's summed distance to the others."""

    genes: np.ndarray
    sums: np.ndarray

    @classmethod
    def of_all(cls, distances: np.ndarray) -> Self:
        return cls(np.arange(len(distances)), distances.sum(axis=1))

    @property
    def mean_distance(self) -> float:
        count = len(self.genes)
        return self.sums.sum() / (count * (count - 1)) if count > 1 else np.nan

    def split(self, goes_left: np.ndarray, distances: np.ndarray) -> tuple["Group", "Group"]:
        to_left = self.sums_to(goes_left, distances)
        goes_right = ~goes_left
        return (
            Group(self.genes[goes_left], to_left[goes_left]),
            Group(self.genes[goes_right], (self.sums - to_left)[goes_right]),
        )

    def sums_to(self, chosen: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """Each gene's summed distance to the chosen ones, by way of the smaller side."""
        if 2 * np.count_nonzero(chosen) > len(chosen):
            return self.sums - self.sums_to(~chosen, distances)
        return distances.take(self.genes[chosen], axis=0).sum(axis=0).take(self.genes)


def walk_splits(
    trees: Trees, rows: np.ndarray, distances: np.ndarray
) -> Iterator[tuple[int, Group, list[tuple[int, Group]]]]:
    """Each inner node, parents first, with its genes and its two children with theirs.

    A caller that clears the list of children stops the walk below that node.
    """
    columns = np.ascontiguousarray(rows.T, dtype=np.float32).astype(float)
    everyone = Group.of_all(distances)
    pending = [(root, everyone) for root in trees.roots.tolist()]
    while pending:
        node, group = pending.pop()
        if trees.feature[node] != LEAF:
            goes_left = columns[trees.feature[node]].take(group.genes) <= trees.threshold[node]
            left, right = group.split(goes_left, distances)
            children = [(trees.left[node], left), (trees.right[node], right)]
            yield node, group, children
            pending.extend(children)


def prune(trees: Trees, rows: np.ndarray, distances: np.ndarray) -> Trees:
    """Cut below each node that is tighter than both children, or leaves one under two genes."""
    cuts = []
    for node, group, children in walk_splits(trees, rows, distances):
        too_few = any(len(child.genes) < 2 for _, child in children)
        if too_few or all(group.mean_distance + _TIE < c.mean_distance for _, c in children):
            cuts.append(node)
            children.clear()
    return trees.cut_below(np.array(cuts, dtype=int))


def shift(
    trees: Trees, rows: np.ndarray, distances: np.ndarray, low: np.ndarray, high: np.ndarray
) -> Trees:
    """Move each threshold, root first, to where in [low, high] the two children are tightest."""
    columns = np.ascontiguousarray(rows.T, dtype=np.float32).astype(float)
    thresholds = trees.threshold.copy()
    everyone = Group.of_all(distances)
    pending = [(root, everyone) for root in trees.roots.tolist()]
    while pending:
        node, group = pending.pop()
        if trees.feature[node] == LEAF or len(group.genes) < 4:
            continue
        values = columns[trees.feature[node]].take(group.genes)
        thresholds[node] = _best_threshold(
            values, group, distances, thresholds[node], low[node], high[node]
        )
        left, right = group.split(values <= thresholds[node], distances)
        pending += [(trees.left[node], left), (trees.right[node], right)]
    return replace(trees, threshold=thresholds)


def search_ranges(
    trees: Trees, source_quantiles: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each node, from its threshold to the target's value at the same quantile, widened.

    Unbounded, the search would only ever split off the closest pair of genes.
    """
    levels = np.linspace(0, 1, len(source_quantiles))
    matched = trees.threshold.copy()
    for feature in range(rows.shape[1]):
        nodes = trees.feature == feature
        level = np.interp(trees.threshold[nodes], source_quantiles[:, feature], levels)
        matched[nodes] = np.quantile(rows[:, feature], level)
    low, high = np.minimum(trees.threshold, matched), np.maximum(trees.threshold, matched)
    margin = _WIDENING * (high - low)
    return low - margin, high + margin


def _best_threshold(
    values: np.ndarray, group: Group, distances: np.ndarray, old: float, low: float, high: float
) -> float:
    """The cut in [low, high] with the least sum of mean distances, nearest to `old`."""
    movable = np.flatnonzero((values > low) & (values <= high))
    if not len(movable):
        return old
    movable = movable[np.argsort(values[movable], kind="stable")]
    cost = _split_costs(values <= low, movable, group, distances)
    # Cut k sends the first k movable genes left; it exists only between two different values.
    edges = np.concatenate([[low], values[movable], [np.nextafter(high, np.inf)]])
    cost[edges[:-1] >= edges[1:]] = np.inf
    if not np.isfinite(cost.min()):
        return old
    best = np.flatnonzero(cost <= cost.min() + _TIE)
    start, end = edges[best], edges[best + 1]
    if ((start <= old) & (old < end)).any():
        return old
    middles = (start + end) / 2
    return middles[np.abs(middles - old).argmin()]


def _split_costs(
    fixed_left: np.ndarray, movable: np.ndarray, group: Group, distances: np.ndarray
) -> np.ndarray:
    """The children's summed mean distances as the movable genes go left one by one."""
    to_fixed = group.sums_to(fixed_left, distances)
    genes = group.genes[movable]
    to_earlier = np.tril(distances.take(genes, axis=0).take(genes, axis=1)).sum(axis=1)
    within_left = np.cumsum([to_fixed[fixed_left].sum(), *(2 * (to_fixed[movable] + to_earlier))])
    left_to_all = np.cumsum([group.sums[fixed_left].sum(), *group.sums[movable]])
    within_right = group.sums.sum() - 2 * left_to_all + within_left
    left = np.count_nonzero(fixed_left) + np.arange(len(movable) + 1)
    right = len(group.genes) - left
    cost = within_left / np.maximum(left * (left - 1), 1)
    cost += within_right / np.maximum(right * (right - 1), 1)
    return np.where((left >= 2) & (right >= 2), cost, np.inf)


def cohort_bulks(
    tables: Sequence[pl.DataFrame], features: tuple[str, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """As `Forest.cohort_bulks` and `Forest.cohort_sizes`."""
    bulks = [
        np.quantile(table.select(features).to_numpy(), BULK_LEVELS, axis=0) for table in tables
    ]
    return np.array(bulks), np.array([len(table) for table in tables])


def safe_rescaling(forest: Forest, targets: Sequence[pl.DataFrame]) -> np.ndarray:
    """As `Forest.rescaling`. With several targets, what most of them need.

    Nearly all mutated genes are passengers, so the bulk of a feature should look the same in any
    two cohorts of one size, unless the feature itself has shifted.
    """
    bulks, sizes = cohort_bulks(targets, forest.features)
    return np.median([_rescaling(forest, *target) for target in zip(bulks, sizes, strict=True)], 0)


def _rescaling(forest: Forest, bulk: np.ndarray, size: int) -> np.ndarray:
    assert forest.cohort_bulks is not None and forest.cohort_sizes is not None
    nearest = np.argsort(np.abs(np.log(forest.cohort_sizes / size)), kind="stable")[:PEERS]
    peers = forest.cohort_bulks[nearest]
    usual, margin = np.median(peers, axis=0), _MARGIN * np.ptp(peers, axis=0)
    usual_width, width = usual[1] - usual[0], bulk[1] - bulk[0]
    margin += 0.1 * usual_width
    is_outside = (bulk < peers.min(axis=0) - margin) | (bulk > peers.max(axis=0) + margin)
    # A feature that is constant in a cohort describes the cohort, or is absent: it has no scale.
    is_shifted = is_outside.any(axis=0) & (usual_width > 0) & (width > 0)
    is_shifted &= len(peers) >= PEERS
    is_shifted &= [not name.startswith(_FOLLOW_THE_COHORT) for name in forest.features]
    scale = np.clip(usual_width / np.where(width > 0, width, 1), 1 / _MAX_STRETCH, _MAX_STRETCH)
    mapped = np.array([scale, usual[0] - scale * bulk[0]])
    return np.where(is_shifted, mapped, no_rescaling(len(scale)))
