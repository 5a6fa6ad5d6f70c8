"""Random time trees as nested tuples, and a plain parsimony count to check ours against."""

import math
from itertools import pairwise

TREE = "((hg38:10,pan:10):90,(mm10:20,rn6:20):80);"


def random_tree(draw, names, age=100.0):
    """A name, or a list of (subtree, branch length), with two to four children a node."""
    if len(names) == 1:
        return names[0]
    count = min(len(names), draw.choice([2, 2, 2, 3, 4]))
    cuts = [0, *sorted(draw.sample(range(1, len(names)), count - 1)), len(names)]
    groups = [names[a:b] for a, b in pairwise(cuts)]
    ages = [age * draw.uniform(0.3, 0.9) * (len(group) > 1) for group in groups]
    return [(random_tree(draw, g, a), age - a) for g, a in zip(groups, ages, strict=True)]


def newick(tree):
    if isinstance(tree, str):
        return tree
    return "(" + ",".join(f"{newick(child)}:{length!r}" for child, length in tree) + ")"


def pruned(tree, column):
    """Without the species that `column` lacks; None if nothing is left."""
    if isinstance(tree, str):
        return tree if tree in column else None
    return [(kept, length) for child, length in tree if (kept := pruned(child, column))] or None


def total_length(tree, is_root=True):
    if isinstance(tree, str):
        return 0
    if is_root and len(tree) == 1:
        return total_length(tree[0][0])
    return sum(length + total_length(child, False) for child, length in tree)


def sankoff(tree, column):
    """The fewest changes below a node for each residue at it, by dynamic programming."""
    residues = set(column.values())
    if isinstance(tree, str):
        return {residue: 0 if residue == column[tree] else math.inf for residue in residues}
    below = [sankoff(child, column) for child, _ in tree]
    return {r: sum(min(costs[r], min(costs.values()) + 1) for costs in below) for r in residues}


def by_protein(proteins):
    return "".join(
        f">{name}_{species} SYM{name}\n{row}\n"
        for name, rows in proteins.items()
        for species, row in rows.items()
    )


def by_exon(proteins, size):
    """As UCSC writes it: Z for the stop, and an empty line after each exon."""
    text = ""
    for name, rows in proteins.items():
        starts = range(0, len(rows["hg38"]), size)
        for exon, start in enumerate(starts, 1):
            for species, row in rows.items():
                part = row[start : start + size].replace("*", "Z")
                text += (
                    f">{name}_{species}_{exon}_{len(starts)} {len(part)} 0 0 chr1:1-9+\n{part}\n"
                )
            text += "\n"
    return text
