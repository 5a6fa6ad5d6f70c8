"""Facts about amino acids."""

import math

import polars as pl

# Of a missense `protein_change`, such as p.Q61L.
OLD_RESIDUE = pl.col("protein_change").str.slice(2, 1)
NEW_RESIDUE = pl.col("protein_change").str.slice(-1)

# Per cent of a mammal's residues, roughly; then composition, polarity and volume (Grantham 1974).
_PROPERTIES = {
    "A": (7.0, 0, 8.1, 31),
    "C": (2.3, 2.75, 5.5, 55),
    "D": (4.7, 1.38, 13.0, 54),
    "E": (7.1, 0.92, 12.3, 83),
    "F": (3.7, 0, 5.2, 132),
    "G": (6.6, 0.74, 9.0, 3),
    "H": (2.6, 0.58, 10.4, 96),
    "I": (4.3, 0, 5.2, 111),
    "K": (5.7, 0.33, 11.3, 119),
    "L": (10.0, 0, 4.9, 111),
    "M": (2.1, 0, 5.7, 105),
    "N": (3.6, 1.33, 11.6, 56),
    "P": (6.3, 0.39, 8.0, 32.5),
    "Q": (4.8, 0.89, 10.5, 85),
    "R": (5.6, 0.65, 10.5, 124),
    "S": (8.3, 1.42, 9.2, 32),
    "T": (5.4, 0.71, 8.6, 61),
    "V": (6.0, 0, 5.9, 84),
    "W": (1.2, 0.13, 5.4, 170),
    "Y": (2.7, 0.20, 6.2, 136),
}
_WEIGHTS = (0, 1.833, 0.1018, 0.000399)

FREQUENCIES = {residue: values[0] for residue, values in _PROPERTIES.items()}
# Grantham's distance, keyed by the two letters.
DISTANCES = {
    old + new: 50.723
    * math.sqrt(sum(w * (a - b) ** 2 for w, a, b in zip(_WEIGHTS, before, after, strict=True)))
    for old, before in _PROPERTIES.items()
    for new, after in _PROPERTIES.items()
}
