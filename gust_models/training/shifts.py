"""The safe transfer: rescale only the features whose passengers differ from any human cohort's.

Nearly all mutated genes are passengers, however common drivers are. So the bulk of a feature
should look the same in any two cohorts of one size, unless the feature itself has shifted.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from gust_models.forest.forest import Forest, no_rescaling

BULK_LEVELS = (0.1, 0.9)
PEERS = 12
# A bulk has shifted when it lies this many times the peers' own range outside that range.
_MARGIN = 0.5
_MAX_STRETCH = 4
# These rightly follow how uneven the cohort's rates are, which the forest is told.
_FOLLOW_THE_COHORT = ("excess_", "expected_", "local_rate", "loss_against_gain")


def cohort_bulks(
    tables: Sequence[pl.DataFrame], features: tuple[str, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """As `Forest.cohort_bulks` and `Forest.cohort_sizes`."""
    bulks = [
        np.quantile(table.select(features).to_numpy(), BULK_LEVELS, axis=0) for table in tables
    ]
    return np.array(bulks), np.array([len(table) for table in tables])


def safe_rescaling(forest: Forest, targets: Sequence[pl.DataFrame]) -> np.ndarray:
    """As `Forest.rescaling`. With several targets, what most of them need."""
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
