"""A time tree, and Fitch's parsimony on it for many alignment columns at once."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gust_models.errors import GustError
from gust_models.files.compressed import read_bytes

MAX_FILE_BYTES = 1 << 20
MAX_SPECIES = 5_000
# Rounded dates leave the tips of a time tree slightly out of line.
MAX_TIP_SPREAD = 0.05
# Trees in substitutions, or in larger units, are shallower; trees in years are deeper.
PLAUSIBLE_MYR = (5, 4_600)
_TOKEN = re.compile(r"\s+|\[[^\[\]]*]|('(?:[^']|'')*'|[^\s()\[\]':;,]+|\S)")

RESIDUES = b"ACDEFGHIKLMNPQRSTVWYUO"
States = NDArray[np.uint32]

# A set of residues is a bit mask. A species without a residue may have any, and so costs nothing.
_ANY = np.uint32(2 ** len(RESIDUES) - 1)
_STATES = np.full(256, _ANY)
_STATES[list(RESIDUES)] = 1 << np.arange(len(RESIDUES))


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered with children before their parent, so the root is the last."""

    children: list[list[int]]
    # The branch above each node, in billion years.
    lengths: list[float]
    tips: dict[str, int]


def read_tree(path: Path, myr_per_unit: float | None = None) -> Tree:
    """Read a tree in million years, or in the stated unit. One that is not in time is refused."""
    text = read_bytes(path, MAX_FILE_BYTES).decode("utf-8-sig", errors="replace")
    try:
        children, lengths, names = _parse([token for token in _TOKEN.findall(text) if token])
    except ValueError as error:
        raise GustError(f"{path} is not a Newick tree with branch lengths: {error}") from error
    if not 3 <= len(names) <= MAX_SPECIES:
        raise GustError(f"{path} has {len(names):,} species; a tree needs 3 to {MAX_SPECIES:,}")
    name, count = Counter(names.values()).most_common(1)[0]
    if count > 1:
        raise GustError(f"{path} names the species '{name}' {count} times")
    scale = (myr_per_unit or 1) / 1000
    tips = {name: node for node, name in names.items()}
    tree = Tree(children, [length * scale for length in lengths], tips)
    _check_time(tree, path, is_unit_stated=myr_per_unit is not None)
    return tree


def _parse(tokens: list[str]) -> tuple[list[list[int]], list[float], dict[int, str]]:
    """A loop with its own stack, so that no depth of nesting is too deep."""
    children: list[list[int]] = []
    lengths: list[float] = []
    names: dict[int, str] = {}
    open_groups: list[list[int]] = []
    rest = [";", ";", *reversed(tokens)]
    while True:
        while (token := rest.pop()) == "(":
            open_groups.append([])
        if not _is_word(token):
            raise ValueError(f"expected a species before '{token}'")
        names[len(children)] = token.strip("'").replace("''", "'").replace(" ", "_")
        children.append([])
        lengths.append(0)
        while open_groups:
            lengths[-1] += _take_length(rest)
            open_groups[-1].append(len(children) - 1)
            if (token := rest.pop()) == ",":
                break
            if token != ")":
                raise ValueError(f"expected ',' or ')' before '{token[:30]}'")
            # A node with one child only lengthens that child's branch.
            if len(group := open_groups.pop()) > 1:
                children.append(group)
                lengths.append(0)
            if _is_word(rest[-1]):
                rest.pop()
        else:
            if rest[-1] == ":":
                _take_length(rest)
            if set(rest) != {";"}:
                raise ValueError("expected one tree, in one pair of brackets")
            return children, lengths, names


def _is_word(token: str) -> bool:
    return token not in "()[]':;,"


def _take_length(rest: list[str]) -> float:
    if rest.pop() != ":":
        raise ValueError("a branch has no length")
    word = rest.pop()
    if not re.fullmatch(r"[\d.eE+-]{1,40}", word) or not 0 <= float(word) < math.inf:
        raise ValueError(f"'{word[:30]}' is not a branch length")
    return float(word)


def _check_time(tree: Tree, path: Path, is_unit_stated: bool) -> None:
    depths = [0.0] * len(tree.children)
    for node in reversed(range(len(depths))):
        for child in tree.children[node]:
            depths[child] = depths[node] + 1000 * tree.lengths[child]
    ages = [depths[tip] for tip in tree.tips.values()]
    if not min(ages) > (1 - MAX_TIP_SPREAD) * max(ages):
        raise GustError(
            f"{path} is not a rooted time tree: its tips lie {min(ages):.3g} to {max(ages):.3g} "
            "from the root, as in a tree of substitutions (UCSC's .nh files are such). "
            "Give a tree in million years, such as one from TimeTree"
        )
    youngest, oldest = PLAUSIBLE_MYR
    if max(ages) > oldest or (max(ages) < youngest and not is_unit_stated):
        raise GustError(
            f"{path} would be {max(ages):.3g} million years old. If its branches are in time, "
            "give --myr-per-unit (1000 for billion years); one in substitutions cannot be used"
        )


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
