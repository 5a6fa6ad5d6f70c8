"""The mouse paper's two ways to fit trees to genes that have no labels."""

from dataclasses import replace

import numpy as np

from gust_models.forest.trees import LEAF, Trees
from gust_models.training.distances import Group, walk_splits

_WIDENING = 0.1
# Mean distances that differ by less are equal but for rounding.
_TIE = 1e-9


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
