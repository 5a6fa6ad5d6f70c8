"""Parsimony changes and rates for many alignment columns at once."""

from collections.abc import Mapping
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from gust_models.conservation.tree import Tree

RESIDUES = b"ACDEFGHIKLMNPQRSTVWYUO"
States = NDArray[np.uint32]

# A set of residues is a bit mask. A species without a residue may have any, and so costs nothing.
_ANY = np.uint32(2 ** len(RESIDUES) - 1)
_STATES = np.full(256, _ANY)
_STATES[list(RESIDUES)] = 1 << np.arange(len(RESIDUES))


def fitch_rates(tree: Tree, rows: Mapping[str, bytes]) -> NDArray[np.float32]:
    """Changes per billion years in each column, or NaN where under two species have a residue."""
    changes, time = count_changes(tree, rows)
    return np.divide(changes, time, out=np.full(len(time), np.nan), where=time > 0).astype("f4")


def count_changes(
    tree: Tree, rows: Mapping[str, bytes]
) -> tuple[NDArray[np.int16], NDArray[np.float64]]:
    """Each column's fewest changes, and the length of the tree that joins its residues."""
    states = {
        tree.tips[name]: _STATES.take(np.frombuffer(row, np.uint8)) for name, row in rows.items()
    }
    present = {node: (tip != _ANY).astype(np.int16) for node, tip in states.items()}
    everyone = reduce(np.add, present.values())
    changes, time = np.zeros_like(everyone), np.zeros(len(everyone))
    for node, children in enumerate(tree.children):
        children = [child for child in children if child in states]
        if not children:
            continue
        for child in children:
            time += tree.lengths[child] * ((present[child] > 0) & (present[child] < everyone))
        present[node] = reduce(np.add, (present.pop(child) for child in children))
        states[node] = _join([states.pop(child) for child in children], changes)
    return changes, time


def _join(children: list[States], changes: NDArray[np.int16]) -> States:
    """The residues that most children allow; each other child adds a change.

    With two children this is Fitch's rule, and with more it is Hartigan's.
    """
    # shared[n] holds the residues that more than n children allow.
    shared: list[States] = []
    for child in children:
        gained = [child, *(level & child for level in shared)]
        shared = [*(old | new for old, new in zip(shared, gained, strict=False)), gained[-1]]
    best = shared[0]
    for level in shared[1:]:
        is_empty = level == 0
        changes += is_empty
        best = level | best * is_empty
    return best
