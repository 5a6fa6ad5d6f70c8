"""Decision trees as flat node arrays, which can be edited and which outlive any scikit-learn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

LEAF = -1
# Pairs of a row and a tree that are walked together: enough for numpy, few enough for the cache.
_WALKS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Trees:
    """Any number of trees. A row goes left when its feature is at most the threshold.

    A tree's nodes lie together, from its root on, and a child comes after its parent.
    """

    roots: np.ndarray
    feature: np.ndarray  # LEAF at a leaf
    threshold: np.ndarray
    left: np.ndarray
    right: np.ndarray
    value: np.ndarray  # [node, output], at inner nodes too

    @classmethod
    def from_sklearn(cls, estimators: Iterable[Any]) -> Self:
        """From fitted scikit-learn trees, such as a forest's `estimators_`."""
        return cls.join(
            [
                cls(
                    roots=np.zeros(1, np.int32),
                    feature=np.where(tree.children_left < 0, LEAF, tree.feature),
                    threshold=tree.threshold,
                    left=tree.children_left,
                    right=tree.children_right,
                    value=tree.value[:, 0, :],
                )
                for tree in (estimator.tree_ for estimator in estimators)
            ]
        )

    @classmethod
    def join(cls, parts: Sequence["Trees"]) -> Self:
        starts = np.cumsum([0, *(len(part.feature) for part in parts)])[:-1]

        def indices(name: str) -> np.ndarray:
            moved = [getattr(p, name) + start for p, start in zip(parts, starts, strict=True)]
            return np.concatenate(moved).astype(np.int32)

        feature = np.concatenate([part.feature for part in parts]).astype(np.int32)
        return cls(
            roots=indices("roots"),
            feature=feature,
            threshold=np.concatenate([part.threshold for part in parts]).astype(np.float64),
            left=np.where(feature == LEAF, LEAF, indices("left")),
            right=np.where(feature == LEAF, LEAF, indices("right")),
            value=np.concatenate([part.value for part in parts]).astype(np.float32),
        )

    def arrays(self) -> dict[str, np.ndarray]:
        """What a model file stores; `Trees(**arrays)` is the way back."""
        return dict(vars(self))

    def check(self, features: int, outputs: int) -> None:
        """Raise ValueError unless every walk stays inside the arrays and ends at a leaf."""
        nodes = len(self.feature)
        indices = (self.roots, self.feature, self.left, self.right)
        if not all(isinstance(array, np.ndarray) for array in vars(self).values()):
            raise ValueError("a part of the trees is no array")
        if any(array.dtype.kind != "i" or array.ndim != 1 for array in indices):
            raise ValueError("node indices are not whole numbers")
        if any(array.shape != (nodes,) for array in (self.threshold, self.left, self.right)):
            raise ValueError("node arrays differ in length")
        if self.value.shape != (nodes, outputs) or not np.isfinite(self.value).all():
            raise ValueError("node values are missing")
        if not np.isfinite(self.threshold).all():
            raise ValueError("thresholds are missing")
        if not len(self.roots) or ((self.feature < LEAF) | (self.feature >= features)).any():
            raise ValueError("a node reads a feature that the model does not have")
        inner = np.flatnonzero(self.feature != LEAF)
        left, right = self.left[inner], self.right[inner]
        reached = np.sort(np.concatenate([self.roots, left, right]))
        if (
            not np.array_equal(reached, np.arange(nodes))
            or (np.minimum(left, right) <= inner).any()
        ):
            raise ValueError("the nodes do not form trees")

    def leaves(self, rows: np.ndarray) -> np.ndarray:
        """The leaf that each row reaches in each tree, as [row, tree]."""
        # scikit-learn chose the thresholds among single-precision values.
        cells = np.ascontiguousarray(rows, dtype=np.float32).ravel()
        children = np.column_stack([self.left, self.right]).ravel()
        reached = np.tile(self.roots, len(rows))
        walks = np.flatnonzero(self.feature[reached] != LEAF)
        node, row_start = reached[walks], walks // len(self.roots) * rows.shape[1]
        feature = self.feature[node]
        while len(walks):
            goes_right = cells.take(row_start + feature) > self.threshold.take(node)
            node = children.take(2 * node + goes_right)
            feature = self.feature.take(node)
            reached[walks] = node
            going = np.flatnonzero(feature != LEAF)
            walks, node, row_start, feature = (
                array.take(going) for array in (walks, node, row_start, feature)
            )
        return reached.reshape(len(rows), len(self.roots))

    def predict(self, rows: np.ndarray) -> np.ndarray:
        """The mean over the trees of each row's leaf values, as [row, output]."""
        step = max(1, _WALKS_AT_ONCE // len(self.roots))
        by_output = np.ascontiguousarray(self.value.T, dtype=np.float64)
        means = np.empty((len(rows), len(by_output)))
        for start in range(0, len(rows), step):
            leaves = self.leaves(rows[start : start + step])
            means[start : start + step] = by_output.take(leaves, axis=1).mean(axis=2).T
        return means

    def cut_below(self, nodes: np.ndarray) -> "Trees":
        """The trees in which `nodes` are leaves, without what hung below them."""
        feature = self.feature.copy()
        feature[nodes] = LEAF
        kept = np.zeros(len(feature), bool)
        level = self.roots
        while len(level):
            kept[level] = True
            level = level[feature[level] != LEAF]
            level = np.concatenate([self.left[level], self.right[level]])
        place = np.cumsum(kept) - 1
        cut = Trees(
            roots=place[self.roots],
            feature=feature[kept],
            threshold=self.threshold[kept],
            left=place[self.left[kept]],
            right=place[self.right[kept]],
            value=self.value[kept],
        )
        return Trees.join([cut])
