"""Tumours with too many mutations, or too few, to be analysed with the rest."""

import numpy as np

OUTLIER = "tumour with an outlying number of mutations"
HYPERMUTATED = "hypermutated tumour"

_EXOME_FLOOR, _PANEL_FLOOR = 500, 20
_EXOME_SILENT_SITES = 2e7
_HYPERMUTATION_FOLD = 6


def published_outliers(counts: np.ndarray) -> np.ndarray:
    """Whether each log count lies over 1.5 interquartile ranges outside the quartiles."""
    if not counts.any():
        return counts > 0
    logs = np.log2(np.maximum(counts, 0.5))
    first, third = np.quantile(logs[counts > 0], [0.25, 0.75])
    reach = 1.5 * (third - first)
    return (counts > 0) & ((logs < first - reach) | (logs > third + reach))


def hypermutation_floor(is_panel: bool, silent_sites: float) -> float:
    """The most calls that an ordinary tumour has in what was sequenced."""
    share = min(1, silent_sites / _EXOME_SILENT_SITES) if is_panel else 1
    return max(_PANEL_FLOOR, share * _EXOME_FLOOR)


def hypermutators(counts: np.ndarray, floor: float) -> np.ndarray:
    """Far above both the cohort and the floor. Quiet tumours are the most telling."""
    typical = np.median(counts[counts > 0]) if counts.any() else 0
    return counts > max(floor, _HYPERMUTATION_FOLD * typical)
