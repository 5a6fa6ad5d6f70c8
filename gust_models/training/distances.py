"""Mean distances between the genes that reach each node of a tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from gust_models.forest.trees import LEAF, Trees

# Above this, an even sample stands in for the genes: all pairs of 20,000 would take 1.6 GB.
MAX_GENES = 2000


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
