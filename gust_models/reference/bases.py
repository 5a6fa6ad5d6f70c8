"""Bases and codons as small integers, and ragged arrays of them."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

Codes = NDArray[np.uint8]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

BASES = "ACGT"
COMPLEMENT = dict(zip(BASES, BASES[::-1], strict=True))
# A code with this bit set is a guess: its low bits serve as context, but nothing is judged by it.
UNKNOWN = 4
STOP = ord("*")
# The standard code, for the codons AAA, AAC, AAG, ... TTT.
AMINO_ACIDS = np.frombuffer(
    b"KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF", np.uint8
)
LETTERS = np.frombuffer(BASES.encode(), np.uint8)

_CODES = bytes(
    BASES.index(c) if c in BASES else UNKNOWN for c in map(chr, bytes(range(256)).upper())
)
_COMPLEMENTS = bytes.maketrans(BASES.encode(), BASES[::-1].encode())


def encode(letters: bytes) -> Codes:
    """A, C, G and T as 0 to 3, so that `code ^ 3` is the complement."""
    return np.frombuffer(letters.translate(_CODES), np.uint8)


def reverse_complement(letters: bytes) -> bytes:
    return letters.translate(_COMPLEMENTS)[::-1]


def codon_numbers(codes: Codes) -> Codes:
    return codes[0::3] * np.uint8(16) + codes[1::3] * np.uint8(4) + codes[2::3]


def translate(letters: bytes) -> bytes:
    """The amino acids of whole codons of A, C, G and T, with `*` for a stop."""
    return AMINO_ACIDS[codon_numbers(encode(letters))].tobytes()


def bounds(lengths: Ints) -> Ints:
    """Where each of several runs starts when they lie end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def expand(lengths: Ints) -> tuple[Ints, Ints]:
    """For each item of runs that lie end to end: its run, and its place in that run."""
    runs = np.repeat(np.arange(len(lengths)), lengths)
    return runs, np.arange(len(runs)) - bounds(lengths)[runs]


def count_while(limits: Ints, holds: Callable[[Ints, int], Mask]) -> Ints:
    """For each row, the steps 0, 1, ... that `holds(rows, step)` lasts, up to the row's limit."""
    counts = np.zeros(len(limits), np.int64)
    rows, step = np.flatnonzero(limits > 0), 0
    while len(rows):
        rows = rows[holds(rows, step)]
        step += 1
        counts[rows] = step
        rows = rows[limits[rows] > step]
    return counts


def first_that_holds(conditions: dict[int, Mask]) -> Ints:
    return np.select(list(conditions.values()), list(conditions))


def to_strings(letters: Codes, lengths: Ints) -> pl.Series:
    """Cut ASCII letters into strings of the given lengths."""
    text = np.insert(letters, bounds(lengths)[1:], ord("\n")).tobytes().decode()
    return pl.Series([text]).str.split("\n")[0][:-1]
