"""Roughly how often a gene must be mutated for a cohort to show it."""

import numpy as np

from gust_models.features.hotspots import Recurrence
from gust_models.features.neutral import NeutralModel
from gust_models.features.tails import tail
from gust_models.vocabulary import FRAMESHIFT, MISSENSE, NONSENSE, SPLICE

# The evidence from which most genes are called: about Bonferroni's level for an exome.
_CHANCE = 3e-6
_COUNTS = np.arange(2, 2000)


def mutations_needed(neutral: NeutralModel, recurrence: Recurrence) -> dict[str, int]:
    """For the median gene: mutations at one residue, truncating ones, or missense anywhere."""
    due = {kind: np.median(expected) for kind, expected in neutral.expected.items()}
    truncating = due[NONSENSE] + due[SPLICE] + due[FRAMESHIFT]
    chances = {
        "hotspot": recurrence.chance(_COUNTS, 1, due[MISSENSE], np.median(neutral.codons)),
        "truncating": tail(_COUNTS, truncating, neutral.shape),
        "missense": tail(_COUNTS, due[MISSENSE], neutral.shape),
    }
    return {name: int(_COUNTS[(chance[:-1] > _CHANCE).sum()]) for name, chance in chances.items()}
